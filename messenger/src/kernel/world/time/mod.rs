//! Clocks and timers. No code outside this directory can move a deadline or a clock but through [`Time`].

mod clock;
mod clocks;
mod deadlines;
mod store;
mod terms;
mod timers;

pub use clock::Clock;
pub(crate) use clock::{ClockKind, ClockState, FASTEST, NORMAL_SPEED};
pub(crate) use clocks::{Clocks, LoneFrame};
pub(crate) use store::Time;
pub(crate) use terms::{Phase, Round, Terms};
pub(crate) use timers::TimerStore;
