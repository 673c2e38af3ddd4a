//! Those who are to hear a message, but not by way of its dispatch list.

use crate::kernel::raw::Cursor;
use crate::model::index::{BindingId, Slot, WaitSlot};
use crate::model::rank::Rank;

/// By what a recipient hears.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Way {
    Handler(BindingId),
    Wire,
    Tap,
    /// The recipient is the task.
    Wait(WaitSlot),
    Observer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Recipient {
    pub(crate) rank: Rank,
    pub(crate) slot: Slot,
    pub(crate) way: Way,
    /// Its place among the members of the dispatch list, where that is walked in runs. It is the end until found.
    pub(crate) cursor: Cursor,
}

/// Spare buffers, one for each level of nesting, so that delivering allocates nothing.
pub(crate) struct Buffers<T>(Vec<Vec<T>>);

impl<T> Default for Buffers<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Buffers<T> {
    #[inline]
    pub(crate) fn take(&mut self) -> Vec<T> {
        self.0.pop().unwrap_or_default()
    }

    #[inline]
    pub(crate) fn put_back(&mut self, mut buffer: Vec<T>) {
        buffer.clear();
        self.0.push(buffer);
    }
}
