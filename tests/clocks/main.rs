//! Clocks and timers.

#[path = "../common/mod.rs"]
mod common;

mod ageing;
mod changes;
mod crowds;
mod firing;
mod frames;
mod idling;
mod limits;
mod losses;
mod nesting;
mod own;
mod ownership;
mod repeats;
mod retiming;
mod selections;
mod speed;
