//! Counts of what still refers to each slot, so that waiting messages can name a listener in four bytes.

use super::Table;
use crate::model::index::Slot;

#[derive(Default)]
pub(crate) struct Counts(Table<Slot, u32>);

impl Counts {
    #[inline]
    pub(crate) fn is_zero(&self, slot: Slot) -> bool {
        self.0.get(slot) == 0
    }

    pub(crate) fn truncate(&mut self, end: Slot) {
        self.0.truncate(end);
    }

    /// Says whether this is the first.
    #[inline]
    pub(crate) fn add(&mut self, slot: Slot) -> bool {
        let count = self.0.entry(slot);
        *count = count.checked_add(1).expect("too many messages name one listener");
        *count == 1
    }

    /// Says whether this was the last.
    #[inline]
    pub(crate) fn subtract(&mut self, slot: Slot) -> bool {
        let count = self.0.entry(slot);
        *count -= 1;
        *count == 0
    }
}
