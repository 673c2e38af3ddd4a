//! The game, in stores that each keep their own invariants.
//!
//! No store runs a handler or knows of another. What spans several is in [`queries`], which read, and in [`routing`],
//! [`ops`] and [`image`]. Code outside this directory can change a store only through those, or through the few methods
//! that a delivery needs, which are marked `pub(in crate::kernel)`.

mod flags;
pub(crate) mod image;
mod nodes;
pub(super) mod ops;
mod part_index;
mod paths;
mod queries;
mod queue;
pub(super) mod routing;
mod send_times;
mod stand_ins;
mod tasks;
mod time;

pub(crate) use flags::{Flags, Role};
pub(crate) use nodes::Nodes;
pub(crate) use part_index::{PartIndex, PartQuery};
pub(crate) use paths::Paths;
pub(crate) use queue::Queue;
pub(crate) use routing::registry::Registry;
pub(crate) use routing::setup::Persistence;
pub(crate) use routing::{Interest, Kept, RoutingStores, Sticky, Taps, WireEnds, WireRecord, Wires};
pub(crate) use tasks::{Awaited, Outcomes, Tasks, WaitRecord};
pub use time::Clock;
pub(crate) use time::{
    ClockKind, ClockState, Clocks, FASTEST, LoneFrame, NORMAL_SPEED, Phase, Round, Terms, Time, TimerStore,
};
