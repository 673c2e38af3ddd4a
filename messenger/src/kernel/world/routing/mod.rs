//! Who hears what: the stores of [`RoutingStores`], and the code that keeps them in step.
//!
//! # Invariants
//!
//! 1. A dispatch list holds the enabled listeners that listen through its bindings, but for those who wait in its plan.
//! 2. A plan counts the live listeners and wires that have asked for its message.
//! 3. A route forgets its hearers whenever a broadcast may need more than it did.
//!
//! Code outside this directory changes an interest, a list, a plan, a wire or a tap only through the methods here.

mod attached;
mod choices;
mod interests;
mod late;
pub(in crate::kernel) mod listening;
mod lists;
mod plans;
mod reading;
pub(in crate::kernel) mod registry;
pub(super) mod setup;
mod sticky;
mod stores;
mod taps;
mod types;
mod values;
mod wires;

pub(crate) use interests::Interest;
pub(crate) use sticky::{Kept, Sticky};
pub(crate) use stores::RoutingStores;
pub(crate) use taps::Taps;
pub(crate) use wires::{WireEnds, WireRecord, Wires};
