//! Naming a clock: by its name, or by the listener whose own it is.

use std::fmt;

use super::listener_name::ListenerName;
use super::text::{clipped, one_line};
use crate::kernel::{ClockKind, Kernel};
use crate::model::id::ClockId;
use crate::model::index::ClockSlot;

/// In bytes.
const LONGEST_NAME: usize = 200;

/// A clock as reports name it: `the clock "ui"`, or `the own clock of Orc "orc-17"`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClockName {
    /// Its id, which may have ended since.
    pub id: ClockId,
    /// Its [name](crate::Clock::name). Past 200 bytes it is cut short with a `…`.
    pub name: String,
    /// The listener whose own clock it is.
    pub own_of: Option<Box<ListenerName>>,
}

impl ClockName {
    pub(super) fn of(kernel: &Kernel, slot: ClockSlot) -> Self {
        let clocks = kernel.clocks();
        let own_of = match *clocks.kind(slot) {
            ClockKind::Own(listener) => Some(Box::new(ListenerName::of(kernel.world(), listener))),
            ClockKind::Main | ClockKind::Named { .. } => None,
        };
        let name = clipped(format_args!("{}", clocks.get(Some(slot)).name()), LONGEST_NAME);
        Self { id: clocks.id(slot), name, own_of }
    }
}

impl fmt::Display for ClockName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.own_of {
            Some(listener) => write!(f, "the own clock of {listener}"),
            None if self.id == ClockId::MAIN => f.write_str("the main clock"),
            None => write!(f, "the clock \"{}\"", one_line(&self.name)),
        }
    }
}
