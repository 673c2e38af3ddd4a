//! Work that must wait until the current message has reached everyone.

use std::any::Any;
use std::collections::VecDeque;

use super::frame::Call;
use crate::kernel::value::TimerValue;
use crate::model::fault::Fault;
use crate::model::id::ListenerId;
use crate::model::index::{RouteId, Slot};

/// Some users' values.
pub(crate) trait Replaced {
    /// Drops them one by one, so that a panic leaves the rest here.
    fn drop_each(&mut self);
}

impl<T> Replaced for VecDeque<T> {
    fn drop_each(&mut self) {
        while self.pop_front().is_some() {}
    }
}

/// Done before the next message, even a nested one.
pub(crate) enum Change {
    Prioritise(ListenerId, i32),
    /// Tells those who wait for a task that has ended, and drops its future.
    FinishTask(Slot),
    /// That of a listener which has ended, ahead of the rest of it.
    DropValue(ListenerId),
    /// The values that listeners had before an image was put back.
    DropReplaced(Box<dyn Replaced>),
    /// Users' values are dropped only when the world is whole, since their `Drop` may panic.
    Discard(#[expect(dead_code, reason = "held only to be dropped")] Box<dyn Any>),
    DiscardTimer(#[expect(dead_code, reason = "held only to be dropped")] TimerValue),
}

/// Done only when no message at all is on its way.
pub(crate) enum OuterChange {
    /// Adds those who are joining to a dispatch list.
    Join(RouteId),
    Refresh(RouteId),
    /// A dispatch list has many blanks.
    Compact(RouteId),
    /// Ends a wire that has lost its owner in this call, unless it may yet hear a source that has ended too.
    EndIfOrphan {
        wire: ListenerId,
        owner: Slot,
        by: Option<Call>,
    },
    /// Ends the wires from those that have ended, unless they wait for queued broadcasts.
    EndIdleWires,
    /// A fault, unless the listener has ended.
    Report(Box<Fault>, Option<ListenerId>),
}

/// Each list is first in, first out.
#[derive(Default)]
pub(crate) struct Changes {
    next: VecDeque<Change>,
    outer: VecDeque<OuterChange>,
}

impl Changes {
    #[inline]
    pub(in crate::kernel) fn push(&mut self, change: Change) {
        self.next.push_back(change);
    }

    #[inline]
    pub(in crate::kernel) fn pop(&mut self) -> Option<Change> {
        self.next.pop_front()
    }

    #[inline]
    pub(in crate::kernel) fn push_outer(&mut self, change: OuterChange) {
        self.outer.push_back(change);
    }

    #[inline]
    pub(in crate::kernel) fn pop_outer(&mut self) -> Option<OuterChange> {
        self.outer.pop_front()
    }

    pub(in crate::kernel) fn shrink_to_fit(&mut self) {
        self.next.shrink_to_fit();
        self.outer.shrink_to_fit();
    }
}
