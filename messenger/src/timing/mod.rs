//! Clocks and timers: setting them, picking them out, and moving time.

mod advance;
mod clocks;
mod schedule;
mod select;

#[cfg(feature = "serde")]
pub(crate) use schedule::alarm_for;
