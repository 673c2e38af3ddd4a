//! Keeping the latest broadcast of a sticky message, and noting who is owed a replay of it.

use super::listening::Listening;
use super::sticky::Kept;
use crate::kernel::pending::{Edge, Trail, Work};
use crate::model::address::Marks;
use crate::model::index::{RouteId, Slot};

impl Listening<'_> {
    /// Gives the message that it replaces, for the caller to drop.
    pub(in crate::kernel) fn keep(&mut self, kept: Kept) -> Option<Kept> {
        self.nodes.retain(kept.sender);
        let replaced = self.forget(kept.route);
        self.routing.sticky.insert(kept);
        replaced
    }

    /// Gives the kept message, for the caller to drop.
    pub(crate) fn forget(&mut self, route: RouteId) -> Option<Kept> {
        let kept = self.routing.sticky.remove(route)?;
        self.pending.revisit_any(self.nodes.release(kept.sender));
        Some(kept)
    }

    /// Says whether a live node has heard a value that has just been kept. If not, it is late for it.
    pub(crate) fn set_has_heard(&mut self, slot: Slot, route: RouteId, has_heard: bool) {
        match (self.routing.would_hear(self.nodes, slot, route), has_heard) {
            (true, false) => self.arrive_late(slot, route),
            (false, true) => self.routing.sticky.set_served(route, self.nodes.id(slot), true),
            _ => {}
        }
    }

    /// Owes the kept message to one who has begun to listen, unless it has had it.
    #[inline(never)]
    pub(super) fn arrive_late(&mut self, slot: Slot, route: RouteId) {
        let (id, frame, pending) = (self.nodes.id(slot), self.frame, &mut *self.pending);
        if !self.routing.sticky.join(route, id) {
            return;
        }
        // A replay that makes more late listeners could go on for ever, with no follow-up to count.
        let is_replaying = frame.is_open() && frame.address().marks.contains(Marks::REPLAYED);
        let edge = || Edge { from: frame.route(), to: Some(route), line: None };
        let trail = frame.trail();
        if trail != Trail::NONE {
            pending.signals.raise(Work::CASCADE);
            pending.cascade.trace_replay(route, id, trail);
        }
        if !is_replaying && trail == Trail::NONE || pending.cascade.admit(self.limits.cascade, edge) {
            self.routing.sticky.set_late(route, id, true);
            pending.signals.raise(Work::REPLAYS);
        } else {
            pending.signals.raise(Work::RUNAWAY);
        }
    }

    /// Notes that one who listens to a kept message is about to stop.
    #[inline(never)]
    pub(super) fn leave_sticky(&mut self, slot: Slot, route: RouteId) {
        let arena = &self.routing.arena;
        let find_called =
            |level, from| arena.cursor_of_lent(route, level, from).expect("only a member's call can make one leave");
        let is_unreached = self.pending.unreached.leave(route, slot, arena.cursor_of(route, slot), find_called);
        self.routing.sticky.leave(route, self.nodes.id(slot), is_unreached);
    }
}
