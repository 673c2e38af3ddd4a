//! General containers over typed indices, from which the stores are built.

mod agenda;
mod chains;
mod counts;
mod keys;
mod table;

pub(crate) use agenda::{Agenda, Due};
pub(crate) use chains::{Chains, Relation};
pub(crate) use counts::Counts;
pub(crate) use keys::Keys;
pub(crate) use table::{PushGently, Table, cold};
