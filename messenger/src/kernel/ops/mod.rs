//! Changes to the game that span several stores. None runs a handler.

mod attached;
mod clear;
mod clocks;
mod family;
mod keys;
mod listening;
mod register;
mod removal;
mod restore;
mod schedule;
mod select;
mod tasks;

pub(crate) use attached::NewWire;
pub(crate) use restore::{ClockSetting, Countdown};
pub(crate) use tasks::Until;
