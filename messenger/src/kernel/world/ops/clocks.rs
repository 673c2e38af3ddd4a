//! Making, nesting and removing clocks, and which clock each listener and timer has by default.

use std::rc::Rc;

use super::timers::Timing;
use crate::kernel::world::{Clock, ClockKind, Flags};
use crate::model::id::ClockId;
use crate::model::index::{ClockSlot, Slot};
use crate::model::time::Nanos;

impl<'k> Timing<'k> {
    /// Must be called before a change to a clock.
    fn changing(&self, clock: ClockSlot) {
        self.host.changing(self.frame, || !self.time.clocks().is_transient(self.nodes, clock));
    }

    /// `asker` is whoever is acting.
    pub(super) fn add_clock(&mut self, asker: Option<Slot>, name: &str, is_transient: bool) -> ClockSlot {
        if asker.is_none_or(|it| self.nodes.is_transient(it)) {
            self.time.note_named_from_outside(name);
        }
        self.time.clocks().named(name).unwrap_or_else(|| {
            self.host.changing(self.frame, || !is_transient);
            self.time.add_clock(None, ClockKind::Named { name: Rc::from(name), is_transient }, None, Nanos::ZERO)
        })
    }

    #[track_caller]
    pub(super) fn add_clock_in(&mut self, asker: Option<Slot>, parent: ClockId, name: &str) -> ClockId {
        let Some(parent) = self.time.clocks().find(parent) else { return self.time.stale_clock_id() };
        let clock = self.add_clock(asker, name, self.time.clocks().is_transient(self.nodes, parent));
        assert!(clock != ClockSlot::MAIN, "the main clock cannot be nested in another");
        let is_cycle = self.time.clocks().lineage(parent).any(|it| it == clock);
        assert!(!is_cycle, "the clock `{name}` would be nested in itself");
        self.changing(clock);
        self.time.set_parent(clock, Some(parent));
        self.time.clocks().id(clock)
    }

    /// The listener and its parts must then inherit afresh.
    pub(super) fn add_own_clock(&mut self, slot: Slot) -> ClockSlot {
        self.host.changing(self.frame, || !self.nodes.is_transient(slot));
        let parent = self.nodes.clock(slot);
        self.time.add_clock(None, ClockKind::Own(slot), Some(parent), self.time.clocks().now(parent))
    }

    #[track_caller]
    pub(crate) fn clock_mut(self, id: ClockId) -> &'k mut Clock {
        let clock = self.time.clocks().find(id);
        clock.into_iter().for_each(|clock| self.changing(clock));
        self.time.clock_mut(clock)
    }

    #[track_caller]
    pub(crate) fn remove_clock(&mut self, id: ClockId) -> bool {
        let clock = self.time.clocks().find(id).filter(|&clock| clock != ClockSlot::MAIN);
        clock.map(|clock| self.remove_clock_slot(clock)).is_some()
    }

    /// Removes the own clocks of a listener that has ended, and of its parts.
    pub(super) fn end_own_clocks(&mut self, root: Slot) {
        let ended = self.nodes.tree(root, Flags::empty()).filter(|&it| self.nodes.has_ended(it));
        let clocks: Vec<_> = ended.filter_map(|it| self.time.clocks().own(it)).collect();
        clocks.into_iter().for_each(|clock| self.remove_clock_slot(clock));
    }

    /// Passes all that is on a clock to its parent, or to the main clock.
    pub(in crate::kernel::world) fn remove_clock_slot(&mut self, clock: ClockSlot) {
        self.changing(clock);
        let heir = self.time.clocks().parent(clock).unwrap_or(ClockSlot::MAIN);
        let mut users: Vec<_> = self.nodes.assigned_to(clock).collect();
        users.iter().for_each(|&slot| self.nodes.assign_clock(slot, Some(heir)));
        users.extend(if let ClockKind::Own(listener) = *self.time.clocks().kind(clock) {
            Some(listener)
        } else {
            None
        });
        self.time.remove_clock(clock, heir);
        // Ended nodes are among these, so that none is left naming the slot.
        let mut reclocked = Vec::new();
        for root in users {
            let mut next = Some(root);
            while let Some(slot) = next {
                let had_it = self.nodes.clock(slot) == clock;
                if had_it {
                    self.nodes.set_clock(slot, heir);
                    reclocked.push(slot);
                }
                next = self.nodes.after(slot, root, had_it || self.nodes.has_ended(slot));
            }
        }
        self.move_timers_of(reclocked);
    }

    /// Works out a node's default clock again, and nests its own in the right one. Says whether the default changed.
    #[inline]
    pub(in crate::kernel::world) fn inherit_clock(&mut self, slot: Slot) -> bool {
        let nodes = &mut *self.nodes;
        let base = nodes.assigned_clock(slot).or(nodes.owner(slot).map(|owner| nodes.clock(owner))).unwrap_or_default();
        let (before, own) = (nodes.clock(slot), self.time.clocks().own(slot));
        if let Some(own) = own {
            self.time.set_parent(own, Some(base));
        }
        nodes.set_clock(slot, own.unwrap_or(base));
        own.unwrap_or(base) != before
    }

    /// Gives an ended node the clock that its owner no longer has, so that removing that clock finds it.
    pub(super) fn keep_clock(&mut self, slot: Slot) {
        let clock = self.nodes.clock(slot);
        let is_inherited = self.nodes.assigned_clock(slot).is_none() && self.time.clocks().own(slot).is_none();
        if is_inherited && self.nodes.owner(slot).is_some_and(|owner| self.nodes.clock(owner) != clock) {
            self.nodes.assign_clock(slot, Some(clock));
        }
    }

    /// Moves the timers and sleeps that took their clock from nodes whose default has changed.
    pub(in crate::kernel::world) fn move_timers_of(&mut self, reclocked: Vec<Slot>) {
        for slot in reclocked {
            let timers = self.time.timers();
            for timer in timers.tied_to(slot).filter(|&timer| timers.has_default_clock(timer)).collect::<Vec<_>>() {
                let terms = self.time.timers().terms(timer);
                self.time.move_to_clock(timer, self.time.clocks().default_for(self.nodes, terms.owner, terms.target));
            }
        }
    }
}
