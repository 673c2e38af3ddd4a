//! Expressions. The language is part of the file format, so it is defined here and by no dependency.
//!
//! Text is read (`cursor`, `literals`, `parser`, `precedence`) into a `tree`, whose `names` are checked on loading.
//! `evaluate` runs it. There are no loops, so a run visits each node at most once.

mod allowance;
mod arithmetic;
mod compare;
mod cursor;
mod evaluate;
mod expression;
mod functions;
mod literals;
mod names;
mod parser;
mod precedence;
mod tree;

pub(super) use allowance::Allowance;
pub(super) use evaluate::Inputs;
pub(super) use expression::Expression;
pub(super) use names::{FieldPath, Variable};
pub(super) use tree::Word;

/// A value, or why there is none.
type Evaluated<T> = Result<T, String>;
