//! The variables, fields and functions that an expression names, so that they can be checked before it runs.

use std::ptr;

use rhai::{AST, ASTFlags, ASTNode, Expr, FnCallExpr, Position, Stmt};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::wiring) enum Variable {
    Message,
    Mapped,
    Acted,
}

impl Variable {
    pub(in crate::wiring) const ALL: [Self; 3] = [Self::Message, Self::Mapped, Self::Acted];

    pub(in crate::wiring) fn name(self) -> &'static str {
        match self {
            Self::Message => "message",
            Self::Mapped => "mapped",
            Self::Acted => "acted",
        }
    }
}

/// Some text, and the offset in an expression to which it belongs.
pub(in crate::wiring) struct Word {
    pub(in crate::wiring) text: String,
    pub(in crate::wiring) at: usize,
}

impl Word {
    pub(super) fn new(text: impl Into<String>, position: Position, source: &str) -> Self {
        let earlier_lines = source.split_inclusive('\n').take(position.line().unwrap_or(1) - 1);
        let start: usize = earlier_lines.map(str::len).sum();
        let column = source[start..].char_indices().nth(position.position().unwrap_or(1) - 1);
        Self { text: text.into(), at: column.map_or(source.len(), |(offset, _)| start + offset) }
    }
}

/// A variable, and the fields that are read from it for as long as they are known: `message.at.x`.
pub(in crate::wiring) struct Chain {
    pub(in crate::wiring) variable: Word,
    pub(in crate::wiring) fields: Vec<Word>,
}

#[derive(Default)]
pub(super) struct Names {
    pub(super) chains: Vec<Chain>,
    pub(super) functions: Vec<Word>,
    /// Where it does more than compute a value.
    pub(super) statements: Vec<Position>,
    pub(super) spells_fields: bool,
}

impl Names {
    pub(super) fn of(ast: &AST, source: &str) -> Self {
        let mut names = Self::default();
        ast.walk(&mut |path| {
            match *path {
                [.., parent, ASTNode::Expr(expr @ Expr::Variable(variable, _, position))] => {
                    let name = if variable.2.is_empty() { "".into() } else { format!("{}::", variable.2) }
                        + variable.1.as_str();
                    let fields = fields_after(expr, parent, source);
                    names.chains.push(Chain { variable: Word::new(name, *position, source), fields });
                }
                [.., ASTNode::Expr(Expr::ThisPtr(position))] => {
                    names.chains.push(Chain { variable: Word::new("this", *position, source), fields: Vec::new() });
                }
                [.., ASTNode::Expr(Expr::FnCall(call, position) | Expr::MethodCall(call, position))]
                | [.., ASTNode::Stmt(Stmt::FnCall(call, position))] => {
                    names.functions.extend(function_name(call).map(|name| Word::new(name, *position, source)));
                }
                [.., ASTNode::Expr(Expr::Map(..))] => names.spells_fields = true,
                [.., ASTNode::Stmt(Stmt::Expr(_) | Stmt::If(..) | Stmt::Block(_) | Stmt::Noop(_))] => {}
                [.., ASTNode::Stmt(statement)] => names.statements.push(statement.position()),
                _ => {}
            }
            true
        });
        names
    }
}

/// Gives `None` for an operator.
fn function_name(call: &FnCallExpr) -> Option<String> {
    if !call.namespace.is_empty() {
        return Some(format!("{}::{}", call.namespace, call.name));
    }
    if call.capture_parent_scope {
        return Some(format!("{}!", call.name));
    }
    call.name.contains(char::is_alphabetic).then(|| call.name.to_string())
}

/// Rhai nests `a.b["c"].d` to the right, with each link marked by the kind of step that follows it.
fn fields_after(variable: &Expr, parent: ASTNode<'_>, source: &str) -> Vec<Word> {
    let mut link = match parent {
        ASTNode::Expr(link @ (Expr::Dot(sides, ..) | Expr::Index(sides, ..))) if ptr::eq(&sides.lhs, variable) => link,
        _ => return Vec::new(),
    };
    let mut fields = Vec::new();
    while let Expr::Dot(sides, flags, _) | Expr::Index(sides, flags, _) = link {
        let is_last = matches!(link, Expr::Index(..)) && flags.contains(ASTFlags::BREAK);
        let (step, rest) = match &sides.rhs {
            rest @ (Expr::Dot(next, ..) | Expr::Index(next, ..)) if !is_last => (&next.lhs, Some(rest)),
            step => (step, None),
        };
        match step {
            Expr::Property(property, position) => fields.push(Word::new(&*property.2, *position, source)),
            Expr::StringConstant(name, position) => fields.push(Word::new(&**name, *position, source)),
            _ => break,
        }
        let Some(rest) = rest else { break };
        link = rest;
    }
    fields
}
