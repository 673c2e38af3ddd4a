//! Nested delivery, targets, the life cycle and observers. `.ci/optimised` also runs these optimised.

#[path = "../common/mod.rs"]
mod common;
#[path = "../support/counting.rs"]
mod counting;

mod allocations;
mod by_type;
mod caster;
mod closures;
mod crowds;
mod depth;
mod failing;
mod family;
mod history;
mod lifecycle;
mod nesting;
mod observing;
#[cfg(feature = "serde")]
mod runs;
#[cfg(feature = "serde")]
mod serialising;
mod soundness;
mod targets;
mod tasks;
mod watchers;
