//! Changes to the game that span several stores. Each file's type borrows what it may change, and never the kernel, so
//! none can run a handler.

mod attached;
mod clear;
mod clocks;
pub(in crate::kernel) mod editor;
mod family;
pub(super) mod keys;
mod life;
mod losses;
mod queue;
mod register;
mod release;
mod removal;
mod restore;
mod schedule;
mod tasks;
pub(super) mod timers;

pub(crate) use attached::NewWire;
pub(in crate::kernel) use register::Newcomer;
pub(crate) use restore::ClockSetting;
pub(crate) use tasks::Until;
pub(crate) use timers::Countdown;
