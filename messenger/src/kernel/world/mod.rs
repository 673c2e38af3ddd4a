//! The game: all that a checkpoint copies, in stores that each keep their own invariants.
//!
//! No store runs users' code or knows of another. What spans several is in [`ops`](super::ops).

mod choices;
mod clock;
mod clocks;
mod deadlines;
mod interests;
mod nodes;
mod part_index;
mod paths;
mod queue;
mod send_times;
mod sticky;
mod taps;
mod tasks;
mod time;
mod timers;
mod wires;

pub(crate) use choices::Choices;
pub use clock::Clock;
pub(crate) use clock::{ClockKind, ClockState, FASTEST, NORMAL_SPEED};
pub(crate) use clocks::Clocks;
pub(crate) use interests::{Interest, Interests};
pub(crate) use nodes::{Flags, Nodes, Role};
pub(crate) use part_index::{PartIndex, PartQuery};
pub(crate) use paths::Paths;
pub(crate) use queue::Queue;
pub(crate) use sticky::{Kept, Sticky};
pub(crate) use taps::Taps;
pub(crate) use tasks::{Awaited, Outcomes, Tasks, WaitRecord};
pub(crate) use time::Time;
pub(crate) use timers::{Phase, Round, Terms, TimerStore};
pub(crate) use wires::{WireEnds, WireRecord, Wires};
