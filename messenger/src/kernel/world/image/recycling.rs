//! Emptying a fork that has been dropped, and filling it again as the next. Most of its nodes and timers are still right.
//!
//! An emptied world has only saved listeners, timers and clocks, and none of the users' values. Once it has been refilled
//! and an image has been put back, it differs from a new one only in the types that it has met.

use super::records::Numbering;
use crate::kernel::world::ops::editor::Editor;
use crate::kernel::world::{Queue, Role, Tasks};
use crate::model::id::ListenerId;

impl Editor<'_> {
    /// Ends all that an image would leave in place, or could not use. The messenger must then be tidied.
    pub(in crate::kernel) fn end_unusable(&mut self, forked_at: Numbering) {
        self.drop_messages();
        // It has counts of its own.
        self.world.queue = Queue::default();
        // Only what the fork has made can be transient or undeclared, and it may be in the slots that the next image needs.
        // The code of a wire or a task holds users' values.
        let has_code = !self.world.tasks.is_unused() || !self.world.wires().is_unused();
        if has_code || self.world.nodes.progress() != forked_at.nodes {
            let is_unusable = |&(_, stamp, role): &_| forked_at.nodes.is_before(stamp) || role != Role::Listener;
            for (slot, ..) in self.world.nodes.stamped().filter(is_unusable).collect::<Vec<_>>() {
                self.end_unnoticed(slot, |_, _| false);
            }
            self.drop_news();
            if self.world.structure.last().is_some_and(|last| last.has_wires()) {
                self.world.forget_structure();
            }
            // As in any messenger that is dropped, what a future asks for in its `Drop` is never done.
            self.world.tasks = Tasks::default();
        }
        if self.world.timers().progress() != forked_at.timers {
            let made = self.world.timers().iter().filter(|&(_, stamp, _)| forked_at.timers.is_before(stamp));
            let made: Vec<_> = made.map(|(timer, ..)| timer).collect();
            self.timing().discard_timers(made);
        }
    }

    /// Drops the users' values that are left.
    pub(in crate::kernel) fn empty(&mut self) {
        let clocks = self.world.clocks();
        for clock in clocks.all_named().filter(|&it| clocks.is_transient(&self.world.nodes, it)).collect::<Vec<_>>() {
            self.timing().remove_clock_slot(clock);
        }
        self.world.time.empty();
        self.world.nodes.forget_progress();
        self.world.routing.empty_values();
    }

    /// Gives a listener its value if it has been emptied, or else hands that back.
    #[inline]
    pub(crate) fn refill<L: 'static>(&mut self, id: ListenerId, listener: L) -> Result<(), L> {
        match self.world.nodes.live_at_home(id) {
            Some(slot) => self.world.routing.refill_value(slot, listener),
            None => Err(listener),
        }
    }

    /// An image must be put back next, which ends the listeners that have been given no value.
    pub(crate) fn end_refill(&mut self) {
        self.listening().end_refill();
    }
}
