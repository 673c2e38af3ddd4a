//! The game: all that a checkpoint copies, in stores that each keep their own invariants.
//!
//! No store runs users' code or knows of another. What spans several is in [`queries`], which read, and in [`routing`],
//! [`ops`] and [`image`]. Code outside this directory can change a store only through those, or through the few methods
//! that a delivery needs, which are marked `pub(in crate::kernel)`.

mod clock;
mod clocks;
mod deadlines;
pub(crate) mod image;
mod nodes;
pub(super) mod ops;
mod part_index;
mod paths;
mod queries;
mod queue;
pub(super) mod routing;
mod send_times;
mod tasks;
mod time;
mod timers;

pub use clock::Clock;
pub(crate) use clock::{ClockKind, ClockState, FASTEST, NORMAL_SPEED};
pub(crate) use clocks::{Clocks, LoneFrame};
pub(crate) use nodes::{Flags, Nodes, Role};
pub(crate) use part_index::{PartIndex, PartQuery};
pub(crate) use paths::Paths;
pub(crate) use queue::Queue;
pub(crate) use routing::registry::{Persistence, Registry};
pub(crate) use routing::{Interest, Kept, RoutingStores, Sticky, Taps, WireEnds, WireRecord, Wires};
pub(crate) use tasks::{Awaited, Outcomes, Tasks, WaitRecord};
pub(crate) use time::Time;
pub(crate) use timers::{Phase, Round, Terms, TimerStore};
