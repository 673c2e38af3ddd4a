//! An engine that can compute a value and do nothing else.
//!
//! Rhai's expression mode alone is no sandbox, so the engine starts empty: no packages, no module resolver, no output.
//! What is built into the language itself, such as `eval` and `Fn`, is refused by name when an expression is loaded.

use rhai::{Engine, OptimizationLevel};

use super::compare;
use super::functions::{self, Unprintable};

/// The size of the longest expression, in bytes.
pub(super) const MAX_EXPRESSION_BYTES: usize = 4096;
/// Rhai's parser takes two or three of these for a pair of brackets, and one for each operator in a row.
pub(super) const MAX_DEPTH: usize = 64;
const MAX_OPERATIONS: u64 = 10_000;
pub(super) const MAX_TEXT_BYTES: usize = 1 << 20;
pub(super) const MAX_ITEMS: usize = 1 << 16;

pub(in crate::wiring) struct Sandbox {
    pub(super) engine: Engine,
    pub(super) unprintable: Unprintable,
}

impl Default for Sandbox {
    fn default() -> Self {
        let mut engine = Engine::new_raw();
        engine.disable_symbol("eval");
        engine
            .set_allow_anonymous_fn(false)
            .set_allow_looping(false)
            .set_allow_statement_expression(false)
            .set_allow_switch_expression(false)
            .set_fail_on_invalid_map_property(true)
            .set_max_expr_depths(MAX_DEPTH, MAX_DEPTH)
            .set_max_operations(MAX_OPERATIONS)
            .set_max_string_size(MAX_TEXT_BYTES)
            .set_max_array_size(MAX_ITEMS)
            .set_max_map_size(MAX_ITEMS)
            // The optimiser would drop branches before their names have been checked.
            .set_optimization_level(OptimizationLevel::None)
            // Only then do our comparisons take the place of Rhai's.
            .set_fast_operators(false);
        compare::register(&mut engine);
        let unprintable = Unprintable::default();
        functions::register(&mut engine, unprintable.clone());
        Self { engine, unprintable }
    }
}
