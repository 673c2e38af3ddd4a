//! Expressions, and the sandbox in which Rhai runs them.

mod allowance;
mod compare;
mod convert;
mod expression;
mod functions;
mod names;
mod sandbox;

pub(super) use allowance::Allowance;
pub(super) use expression::{Expression, Inputs};
pub(super) use names::{Chain, Variable, Word};
pub(super) use sandbox::Sandbox;
