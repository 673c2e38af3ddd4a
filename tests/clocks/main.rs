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
mod ownership;
mod repeats;
mod selections;
mod speed;
