//! What must be seen to between messages. It is shared with guards, which have no way to the messenger.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use crate::model::id::ListenerId;

bitflags::bitflags! {
    /// One word, so that a delivery with nothing to see to pays for one test.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub(crate) struct Work: u16 {
        const GUARDS = 1;
        const CHANGES = 1 << 1;
        const OUTER_CHANGES = 1 << 2;
        const REPLAYS = 1 << 3;
        /// Tasks have been woken.
        const READY = 1 << 4;
        /// Follow-ups wait, or steps have been counted.
        const CASCADE = 1 << 5;
        /// The cascade has refused a step.
        const RUNAWAY = 1 << 6;
        /// Life-cycle messages wait for a delivering call.
        const NOTICES = 1 << 7;
        /// Ended listeners wait for the follow-ups to be done.
        const ENDED = 1 << 8;
        /// A fault waits for the outer call to end.
        const FAULT = 1 << 9;
        /// Raised for as long as there is a supervisor.
        const SUPERVISED = 1 << 10;
        /// A panic may have left messages from the game loop undelivered.
        const STRANDED = 1 << 11;
    }
}

#[derive(Default)]
pub(crate) struct Signals {
    /// The bits of a [`Work`], whose every method would be a call in a debug build. They stand twice, or else the compiler
    /// would change them a byte at a time, and the processor would stall on the next read of the word.
    work: Cell<u32>,
    dropped_guards: RefCell<VecDeque<ListenerId>>,
}

#[inline(always)]
const fn twice(work: Work) -> u32 {
    work.bits() as u32 * 0x1_0001
}

impl Signals {
    #[inline(always)]
    pub(in crate::kernel) fn has_any(&self) -> bool {
        self.work.get() != 0
    }

    #[inline(always)]
    pub(in crate::kernel) fn has(&self, any_of: Work) -> bool {
        self.work.get() & any_of.bits() as u32 != 0
    }

    #[inline(always)]
    pub(in crate::kernel) fn has_only(&self, work: Work) -> bool {
        self.work.get() == twice(work)
    }

    #[inline(always)]
    pub(in crate::kernel) fn raise(&self, work: Work) {
        self.work.set(self.work.get() | twice(work));
    }

    #[inline]
    pub(in crate::kernel) fn clear(&self, work: Work) {
        self.work.set(self.work.get() & !twice(work));
    }

    pub(crate) fn guard_dropped(&self, id: ListenerId) {
        self.dropped_guards.borrow_mut().push_back(id);
        self.raise(Work::GUARDS);
    }

    /// The listeners whose guards have been dropped, and that have yet to be removed.
    pub(crate) fn unguarded(&self) -> Vec<ListenerId> {
        self.dropped_guards.borrow().iter().copied().collect()
    }

    pub(in crate::kernel) fn next_dropped_guard(&self) -> Option<ListenerId> {
        self.dropped_guards.borrow_mut().pop_front()
    }
}
