//! General containers over typed indices, from which the stores are built.

mod agenda;
mod chains;
mod counts;
mod front;
mod keys;
mod one_of_each;
mod short_queue;
mod slab;
mod table;
mod worklist;

pub(crate) use agenda::{Agenda, Due, DueOrder};
pub(crate) use chains::{Chains, Links};
pub(crate) use counts::Counts;
pub(crate) use keys::Keys;
pub(crate) use one_of_each::OneOfEach;
pub(crate) use short_queue::ShortQueue;
pub(crate) use slab::Slab;
pub(crate) use table::{PushGently, Table, growth};
pub(crate) use worklist::Worklist;
