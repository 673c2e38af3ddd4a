//! Nodes on their way from ended to released. Each list is first in, first out.

use std::mem;

use crate::collections::Worklist;
use crate::model::index::Slot;

#[derive(Default)]
pub(crate) struct Endings {
    /// Those that are about to end, with the one that is ending now.
    dependants: Worklist<Slot>,
    /// Those that have ended, and may now be dropped or released. A slot may have been released since it was listed.
    ended: Worklist<Slot>,
    /// Ended ones that must stay readable until the notices have been delivered.
    announced: Vec<Slot>,
}

impl Endings {
    #[inline]
    pub(in crate::kernel) fn push_dependant(&mut self, slot: Slot) {
        self.dependants.push(slot);
    }

    #[inline]
    pub(in crate::kernel) fn pop_dependant(&mut self) -> Option<Slot> {
        self.dependants.pop()
    }

    #[inline]
    pub(in crate::kernel) fn ended(&self) -> &Worklist<Slot> {
        &self.ended
    }

    #[inline]
    pub(in crate::kernel) fn push_ended(&mut self, slot: Slot) {
        self.ended.push(slot);
    }

    #[inline]
    pub(in crate::kernel) fn pop_ended(&mut self) {
        self.ended.pop();
    }

    pub(in crate::kernel) fn keep_announced(&mut self, slot: Slot) {
        self.announced.push(slot);
    }

    pub(in crate::kernel) fn take_announced(&mut self) -> Vec<Slot> {
        mem::take(&mut self.announced)
    }

    pub(in crate::kernel) fn shrink_to_fit(&mut self) {
        self.dependants.shrink_to_fit();
        self.ended.shrink_to_fit();
        self.announced.shrink_to_fit();
    }
}
