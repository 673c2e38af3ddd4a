//! Wires and taps.

#[path = "../common/mod.rs"]
mod common;

mod chains;
mod endings;
mod lifetime;
mod sources;
mod taps;
