//! General containers over typed indices, from which the stores are built.

mod agenda;
mod chains;
mod counts;
mod fifo;
mod keys;
mod table;

pub(crate) use agenda::{Agenda, Due, Position};
pub(crate) use chains::{Chains, Relation};
pub(crate) use counts::Counts;
pub(crate) use fifo::Fifo;
pub(crate) use keys::Keys;
#[cfg(feature = "tracing")]
pub(crate) use table::cold;
pub(crate) use table::{PushGently, Table};
