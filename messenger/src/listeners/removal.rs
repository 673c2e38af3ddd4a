//! The one way in which listeners, wires, tasks and their timers end. It has three stages, and none is recursive.
//!
//! 1. **Ended**, at once: it hears nothing, has no key and no timers, and its parts have ended too.
//! 2. **Buried**, when the follow-ups are done: its value is dropped.
//! 3. **Released**, when no waiting message names it: the wires that lingered for it end, and its slot is free.

use crate::id::ListenerId;
use crate::index::{Index, Slot, TimerSlot};
use crate::raw::{Capsule, Flags};
use crate::state::{Alarm, Chore, Event, Job, State};
use crate::store::routes::Interest;
use crate::store::signals::Work;

impl State {
    /// Says whether there was anything to end.
    #[inline]
    pub(crate) fn remove(&mut self, id: ListenerId) -> bool {
        self.alive(id).map(|slot| self.end(slot)).is_some()
    }

    /// Ends a listener with all that it owns. It runs no user's code.
    pub(crate) fn end(&mut self, root: Slot) {
        let mut next = Some(root);
        while let Some(slot) = next {
            if !self.is_dead(slot) {
                self.end_one(slot);
            }
            next = self.doomed.pop_front();
        }
    }

    /// Whether this is a wire that has lost its owner but not its source. It hears nothing, and a chore will end it.
    #[inline]
    pub(crate) fn is_orphan(&self, slot: Slot) -> bool {
        self.arena.has(slot, Flags::DETACHED) && self.wire_sources.head(slot).is_some_and(|it| !self.is_dead(it))
    }

    #[inline]
    fn end_one(&mut self, slot: Slot) {
        let id = self.arena.id(slot);
        self.arena.set(slot, Flags::DEAD, true);
        self.stop_listening(slot);
        self.by_kind.remove(id.kind, slot);
        if self.watch.records {
            self.observe(Event::Ending(slot));
        }
        self.keys.remove(slot);
        if !self.taps.is_empty() && self.taps.remove(&id).is_some() {
            self.forget_taps();
        }
        while let Some(timer) = self.timers.tied_to(slot) {
            if let Some(alarm) = self.end_timer(timer) {
                self.add_chore(Chore::DiscardAlarm(alarm));
            }
        }
        self.doom_parts(slot);
        self.doomed.extend(self.wire_targets.members.iter(slot));
        self.wire_targets.unlink(slot);
        self.detach(slot);
        if let Some(owner) = self.owners.head(slot).filter(|_| !self.in_flight.is_zero(slot)) {
            self.take_off(owner);
        }
        if self.arena.has(slot, Flags::HIDDEN) {
            self.add_chore(Chore::Bury(slot));
        }
        self.visit_grave(slot);
    }

    /// A wire with a source is judged once the handler is done, because it is spared if that has gone too.
    #[inline]
    fn doom_parts(&mut self, owner: Slot) {
        let mut wires = Vec::new();
        for part in self.owners.members.iter(owner) {
            if self.arena.has(part, Flags::SOURCED) { wires.push(part) } else { self.doomed.push_back(part) }
        }
        for wire in wires {
            self.detach(wire);
            self.add_chore(Chore::EndIfOrphan(self.arena.id(wire)));
        }
    }

    #[inline]
    fn stop_listening(&mut self, slot: Slot) {
        let is_sourced = self.wire_sources.unlink(slot).is_some();
        self.each_binding(slot, |state, id| {
            if state.is_listening(slot, id) {
                state.leave(slot, id);
            }
            let binding = &mut state.bindings[id.position()];
            binding.interests.set(state.arena.berth(slot), Interest::None);
            let route = &mut state.routes[binding.route];
            route.sourced -= usize::from(is_sourced);
            if let Some(kept) = &mut route.kept {
                kept.served.remove(&state.arena.id(slot));
            }
        });
    }

    /// Takes a listener out of its owner's parts, but lets it go on naming that owner.
    #[inline]
    fn detach(&mut self, slot: Slot) {
        if !self.arena.has(slot, Flags::DETACHED) {
            self.arena.set(slot, Flags::DETACHED, true);
            let owner = self.leave_owner(slot);
            self.pin(owner);
        }
    }

    /// Gives the timer's alarm, unless that is ringing, for the caller to drop when the state is whole.
    #[inline]
    pub(crate) fn end_timer(&mut self, timer: TimerSlot) -> Option<Capsule<dyn Alarm>> {
        let record = self.timers.remove(timer);
        self.unpin(record.terms.sender);
        record.alarm
    }

    /// Counts a queued broadcast of `sender`. A dead one passes the count on, so that its owners' wires wait too.
    #[inline]
    pub(crate) fn take_off(&mut self, sender: Slot) {
        let mut next = Some(sender);
        while let Some(slot) = next.filter(|&slot| self.in_flight.add(slot) && self.is_dead(slot)) {
            next = self.owners.head(slot);
        }
    }

    #[inline]
    pub(crate) fn land(&mut self, sender: Slot) {
        let mut next = Some(sender);
        while let Some(slot) = next.filter(|&slot| self.in_flight.subtract(slot) && self.is_dead(slot)) {
            self.visit_grave(slot);
            next = self.owners.head(slot);
        }
    }

    /// Drops a dead listener's value.
    #[inline]
    pub(crate) fn bury(&mut self, slot: Slot) {
        self.arena.set(slot, Flags::BURIED, true);
        if self.arena.has(slot, Flags::HIDDEN)
            && let Some(Job(Some(steps))) = self.arena.take(slot)
        {
            steps.end(self);
        }
        self.arena.drop_value(slot);
    }

    /// Buries and releases the dead, until there are none or that has made more urgent work.
    #[inline]
    pub(crate) fn tend_graves(&mut self) {
        // A grave leaves the list only afterwards, so that a panic in `Drop` does not leak its slot.
        while let Some(&slot) = self.graves.front() {
            if self.is_dead(slot) && self.arena.has(slot, Flags::DETACHED) {
                self.bury(slot);
                self.release_if_unnamed(slot);
            }
            self.graves.pop_front();
            if self.signals.has(Work::CHORES) {
                return;
            }
        }
        self.signals.clear(Work::GRAVES);
    }

    #[inline]
    fn release_if_unnamed(&mut self, slot: Slot) {
        if !self.in_flight.is_zero(slot) {
            return;
        }
        while let Some(wire) = self.wire_sources.members.first(slot) {
            self.end(wire);
        }
        if self.pins.is_zero(slot) {
            self.let_go_of_owner(slot);
            self.scopes.set(slot, None);
            self.default_clocks.set(slot, Default::default());
            self.arena.release(slot);
        }
    }
}
