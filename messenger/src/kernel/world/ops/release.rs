//! Dropping and releasing the nodes that have ended: the later two stages of a [removal](super::removal).

use super::editor::Editor;
use crate::kernel::pending::{OuterChange, Work};
use crate::kernel::world::nodes::Node;
use crate::kernel::world::{Flags, Role};
use crate::model::id::ListenerId;
use crate::model::index::Slot;

impl Editor<'_> {
    /// Drops and releases the nodes that have ended, until there are none or that has made more urgent work.
    #[inline(always)]
    pub(in crate::kernel) fn drop_ended(&mut self) {
        self.pending.last_words.clear();
        // A node leaves the list only afterwards, so that a panic in `Drop` does not leak its slot.
        while let Some(slot) = self.pending.endings.ended().first() {
            self.drop_one(slot);
            self.pending.endings.pop_ended();
            if self.pending.signals.has(Work::CHANGES | Work::OUTER_CHANGES | Work::GUARDS) {
                return;
            }
        }
        self.pending.signals.clear(Work::ENDED);
    }

    /// Drops and releases a node that has ended, as far as that can be done yet.
    #[inline(always)]
    pub(super) fn drop_one(&mut self, slot: Slot) {
        let Some(&node) = self.world.nodes.ended(slot) else { return };
        if let Some(clock) = self.world.clocks().own(slot) {
            self.timing().remove_clock_slot(clock);
        }
        if node.flags.contains(Flags::ANNOUNCED) && self.pending.signals.has(Work::NOTICES) {
            self.pending.endings.keep_announced(slot);
            // Only its value waits, or else a transient watcher would change how long a saved wire or clock lasts.
            self.reborrow().end_wires_from(slot);
        } else {
            self.drop_value(slot, node);
            if node.flags.contains(Flags::HAS_WIRES) {
                self.reborrow().end_wires_from(slot);
            }
            self.free_upwards(slot);
        }
    }

    #[inline(always)]
    fn drop_value(&mut self, slot: Slot, node: Node) {
        if !node.flags.contains(Flags::DROPPED) {
            self.world.nodes.set_dropped(slot);
            match node.role == Role::Listener && !node.flags.contains(Flags::ANNOUNCED) {
                true => self.world.routing.drop_value(slot),
                false => self.reborrow().drop_other_value(slot, node),
            }
        }
    }

    #[inline(never)]
    fn drop_other_value(self, slot: Slot, node: Node) {
        let world = self.world;
        match node.role {
            Role::Listener => match self.pending.news.hide(world.nodes.id(slot), slot) {
                Some(is_newly_hidden) => {
                    world.routing.forget_interests(slot, node.kind);
                    world.nodes.retain(is_newly_hidden.then_some(slot));
                }
                None => world.routing.drop_value(slot),
            },
            Role::Wire => drop(world.routing.take_wire(slot)),
            Role::Tap | Role::Observer => drop(world.routing.take_tap(slot, node.role)),
            Role::Task => drop(world.tasks.remove(slot)),
        }
    }

    /// Drops the value of a listener that has ended, ahead of the rest of it.
    pub(in crate::kernel) fn drop_value_early(&mut self, id: ListenerId) {
        if let Some(slot) = self.world.nodes.any(id).filter(|&slot| self.world.nodes.has_ended(slot)) {
            self.world.routing.drop_value(slot);
        }
    }

    /// Ends the wires from a node that has ended, unless they wait for its queued broadcasts.
    #[inline(never)]
    fn end_wires_from(mut self, slot: Slot) {
        if !self.world.wires().has_unheard(slot) {
            while let Some(wire) = { self.world.wires().from(slot).next() } {
                self.end(wire, None);
            }
        }
    }

    #[cold]
    pub(in crate::kernel) fn end_idle_wires(&mut self) {
        // Only a panic leaves follow-ups for a later call, and those wires may be waiting for them.
        if self.pending.follow_ups.has_messages() {
            return;
        }
        let count = self.pending.endings.ended().as_slice().len();
        for at in 0..count {
            if let Some(slot) =
                Some(self.pending.endings.ended().as_slice()[at]).filter(|&it| self.world.nodes.holds_ended(it))
            {
                self.reborrow().end_wires_from(slot);
            }
        }
        if self.pending.endings.ended().as_slice().len() > count {
            self.pending.defer_outer(OuterChange::EndIdleWires);
        }
    }

    /// Releases a dropped node if nothing names it, and then each of its owners that was waiting only for that.
    #[inline(always)]
    fn free_upwards(&mut self, mut slot: Slot) {
        while self.world.nodes.is_unused(slot) {
            self.world.paths.remove(slot);
            self.world.part_index.forget(slot);
            let Some(owner) = self.world.nodes.free(slot) else { return };
            slot = owner;
        }
    }
}
