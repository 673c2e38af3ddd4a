//! What must be seen to between messages. It is shared with guards, which have no way to the messenger.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use crate::id::ListenerId;

bitflags::bitflags! {
    /// One byte, so that a delivery with nothing to see to pays for one test.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub(crate) struct Work: u8 {
        const GUARDS = 1;
        const CHORES = 1 << 1;
        const REPLAYS = 1 << 2;
        /// Follow-ups or task steps wait, or have been counted.
        const CASCADE = 1 << 3;
        /// Removed listeners wait for the follow-ups to be done.
        const GRAVES = 1 << 4;
        /// A fault waits for the outer call to end.
        const FAULT = 1 << 5;
    }
}

#[derive(Default)]
pub(crate) struct Signals {
    work: Cell<Work>,
    dropped_guards: RefCell<VecDeque<ListenerId>>,
}

impl Signals {
    #[inline(always)]
    pub(crate) fn has(&self, any_of: Work) -> bool {
        self.work.get().intersects(any_of)
    }

    #[inline(always)]
    pub(crate) fn raise(&self, work: Work) {
        self.work.set(self.work.get() | work);
    }

    #[inline(always)]
    pub(crate) fn clear(&self, work: Work) {
        self.work.set(self.work.get() - work);
    }

    pub(crate) fn guard_dropped(&self, id: ListenerId) {
        self.dropped_guards.borrow_mut().push_back(id);
        self.raise(Work::GUARDS);
    }

    /// The listeners whose guards have been dropped, and that have yet to be removed.
    #[cfg(feature = "serde")]
    pub(crate) fn unguarded(&self) -> Vec<ListenerId> {
        self.dropped_guards.borrow().iter().copied().collect()
    }

    pub(crate) fn next_dropped_guard(&self) -> Option<ListenerId> {
        self.dropped_guards.borrow_mut().pop_front()
    }
}
