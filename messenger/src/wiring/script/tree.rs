//! An expression once it has been parsed.

use crate::wiring::value::Value;

/// Some text, and the offset in an expression to which it belongs.
#[derive(Clone)]
pub(in crate::wiring) struct Word {
    pub(in crate::wiring) text: String,
    pub(in crate::wiring) at: usize,
}

pub(super) enum Node {
    Literal(Value),
    Variable(Word),
    /// The pieces of `` `text with ${values}` ``.
    Text(Vec<Node>),
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
    /// `!`, `-` or `+`.
    Prefix(char, Box<Node>),
    /// Worked out from left to right. It is flat, so that a long row needs no deep stack.
    Row(Box<Node>, Vec<(Operator, Node)>),
    /// The condition and the two branches.
    If(Box<[Node; 3]>),
    Call(Word, Vec<Node>),
    Steps(Box<Node>, Vec<Step>),
}

pub(super) struct Step {
    /// After a `?`, a `()` skips this step and those that follow.
    pub(super) is_optional: bool,
    pub(super) access: Access,
}

pub(super) enum Access {
    Field(Word),
    Index(Node),
    Method(Word, Vec<Node>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operator {
    Or,
    And,
    Fallback,
    Test(Test),
    Bits(Bits),
    Arithmetic(Arithmetic),
    Range { is_inclusive: bool },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Test {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    NotIn,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bits {
    And,
    Or,
    Xor,
    Left,
    Right,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

impl Operator {
    /// Each comes before any that it starts with.
    pub(super) const ALL: [(&str, Self); 24] = [
        ("||", Self::Or),
        ("&&", Self::And),
        ("??", Self::Fallback),
        ("..=", Self::Range { is_inclusive: true }),
        ("..", Self::Range { is_inclusive: false }),
        ("<<", Self::Bits(Bits::Left)),
        (">>", Self::Bits(Bits::Right)),
        ("&", Self::Bits(Bits::And)),
        ("|", Self::Bits(Bits::Or)),
        ("^", Self::Bits(Bits::Xor)),
        ("==", Self::Test(Test::Equal)),
        ("!=", Self::Test(Test::NotEqual)),
        ("<=", Self::Test(Test::AtMost)),
        (">=", Self::Test(Test::AtLeast)),
        ("<", Self::Test(Test::Less)),
        (">", Self::Test(Test::Greater)),
        ("in", Self::Test(Test::In)),
        ("!in", Self::Test(Test::NotIn)),
        ("**", Self::Arithmetic(Arithmetic::Power)),
        ("+", Self::Arithmetic(Arithmetic::Add)),
        ("-", Self::Arithmetic(Arithmetic::Subtract)),
        ("*", Self::Arithmetic(Arithmetic::Multiply)),
        ("/", Self::Arithmetic(Arithmetic::Divide)),
        ("%", Self::Arithmetic(Arithmetic::Remainder)),
    ];

    pub(super) fn symbol(self) -> &'static str {
        Self::ALL.iter().find(|(_, operator)| *operator == self).map_or("", |(symbol, _)| symbol)
    }
}

impl Node {
    /// Shows `visit` this node and all inside it, parents first.
    pub(super) fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        match self {
            Self::Literal(_) | Self::Variable(_) => {}
            Self::Text(nodes) | Self::List(nodes) | Self::Call(_, nodes) => nodes.iter().for_each(|it| it.walk(visit)),
            Self::Map(entries) => entries.iter().for_each(|(_, it)| it.walk(visit)),
            Self::Prefix(_, operand) => operand.walk(visit),
            Self::If(parts) => parts.iter().for_each(|it| it.walk(visit)),
            Self::Row(first, rest) => {
                first.walk(visit);
                rest.iter().for_each(|(_, it)| it.walk(visit));
            }
            Self::Steps(start, steps) => {
                start.walk(visit);
                for step in steps {
                    match &step.access {
                        Access::Field(_) => {}
                        Access::Index(index) => index.walk(visit),
                        Access::Method(_, arguments) => arguments.iter().for_each(|it| it.walk(visit)),
                    }
                }
            }
        }
    }
}
