//! Which operator goes first.
//!
//! `&`, `|` and `^` have two places. Between numbers they go before comparisons, as in `flags & 4 != 0`. Between
//! booleans they stand with `&&` and `||`, as in `x > 1 & y > 2`.

use super::names::FieldPath;
use super::tree::{Access, Arithmetic, Bits, Node, Operator, Test, Word};
use crate::wiring::value::Value;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BitsJoin {
    Booleans,
    Numbers,
}

/// Higher goes first.
pub(super) fn rank(operator: Operator, bits: BitsJoin) -> u8 {
    match operator {
        Operator::Or => 1,
        Operator::Bits(Bits::Or | Bits::Xor) if bits == BitsJoin::Booleans => 1,
        Operator::And => 2,
        Operator::Bits(Bits::And) if bits == BitsJoin::Booleans => 2,
        Operator::Test(Test::Equal | Test::NotEqual) => 3,
        Operator::Test(Test::In | Test::NotIn) => 4,
        Operator::Test(_) => 5,
        Operator::Bits(Bits::Or | Bits::Xor) => 6,
        Operator::Bits(Bits::And) => 7,
        Operator::Fallback => 8,
        Operator::Range { .. } => 9,
        Operator::Arithmetic(Arithmetic::Add | Arithmetic::Subtract) => 10,
        Operator::Arithmetic(Arithmetic::Multiply | Arithmetic::Divide | Arithmetic::Remainder) => 11,
        Operator::Arithmetic(Arithmetic::Power) => 12,
        Operator::Bits(Bits::Left | Bits::Right) => 13,
    }
}

/// Says whether what a field path reads is known to be a boolean.
pub(super) type IsFlag<'a> = &'a dyn Fn(&FieldPath) -> bool;

/// Whether some `&`, `|` or `^` has a boolean on one side only.
pub(super) fn mixes_kinds(tree: &Node, is_flag: IsFlag<'_>) -> bool {
    let mut mixes = false;
    tree.walk(&mut |node| {
        let Node::Row(first, rest) = node else { return };
        let mut left = is_boolean(first, is_flag);
        for (operator, operand) in rest {
            let right = is_boolean(operand, is_flag);
            mixes |= matches!(operator, Operator::Bits(_)) && left != right;
            left = gives_boolean(*operator, left, right);
        }
    });
    mixes
}

fn gives_boolean(operator: Operator, left: bool, right: bool) -> bool {
    match operator {
        Operator::Test(_) => true,
        Operator::Fallback => right,
        _ => left && right,
    }
}

fn is_boolean(node: &Node, is_flag: IsFlag<'_>) -> bool {
    let is_test = |function: &Word| matches!(&*function.text, "contains" | "ends_with" | "is_empty" | "starts_with");
    match node {
        Node::Literal(Value::Bool(_)) | Node::Prefix('!', _) => true,
        Node::Call(function, _) => is_test(function),
        Node::If(parts) => is_boolean(&parts[1], is_flag),
        Node::Row(first, rest) => rest.iter().fold(is_boolean(first, is_flag), |left, (operator, right)| {
            gives_boolean(*operator, left, is_boolean(right, is_flag))
        }),
        Node::Steps(_, steps) => match steps.last().map(|step| &step.access) {
            Some(Access::Method(function, _)) => is_test(function),
            _ => FieldPath::of(node)
                .is_some_and(|field_path| field_path.fields.len() == steps.len() && is_flag(&field_path)),
        },
        _ => FieldPath::of(node).is_some_and(|field_path| is_flag(&field_path)),
    }
}
