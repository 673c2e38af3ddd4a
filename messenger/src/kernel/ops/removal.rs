//! The one way in which listeners, wires, tasks and their timers end. It has three stages, and none is recursive.
//!
//! 1. **Ended**, at once: its key is free, it has no timers, and its parts have ended too. It hears only last words.
//! 2. **Dropped**, when the follow-ups are done: its value goes.
//! 3. **Released**, when nothing names it any more: its slot is free.
//!
//! *Last words* are the messages of the call that removed something. What that call removed still hears its follow-ups.
//! A wire from a source that has ended also hears that source's queued broadcasts, and so ends only after them.

use crate::kernel::pending::{Call, Change, OuterChange, Work};
use crate::kernel::world::{Flags, Interest, Role};
use crate::kernel::{Event, Kernel};
use crate::model::address::Address;
use crate::model::id::ListenerId;
use crate::model::index::Slot;
use crate::model::lifecycle::LifeEvent;

impl Kernel {
    /// Ends a node on behalf of the running call. Says whether there was anything to end.
    #[inline]
    pub(crate) fn remove(&mut self, id: ListenerId) -> bool {
        self.world.nodes.live(id).map(|slot| self.end(slot, self.current_call())).is_some()
    }

    /// Ends a listener and gives its value.
    pub(crate) fn take<L: 'static>(&mut self, id: ListenerId) -> Option<L> {
        let slot = self.world.nodes.live(id)?;
        self.end(slot, None);
        self.forget_interests(slot);
        self.arena.take(slot)
    }

    /// Ends a node with all that it owns. It runs no user's code.
    pub(crate) fn end(&mut self, root: Slot, by: Option<Call>) {
        let mut next = Some(root);
        while let Some(slot) = next {
            if !self.world.nodes.has_ended(slot) {
                self.end_one(slot, by, true);
                self.end_dependants(slot, by);
            }
            next = self.pending.endings.pop_dependant();
        }
    }

    /// Ends one node and its timers. With `is_event` off, the game is not to know.
    #[inline]
    pub(in crate::kernel) fn end_one(&mut self, slot: Slot, by: Option<Call>, is_event: bool) {
        let role = self.world.nodes.role(slot);
        if let Some(call) = by {
            if call.actor == Some(slot) {
                self.note_losses(call);
            }
            let has_handlers = !self.registry.bindings_of(self.world.nodes.kind(slot)).is_empty();
            self.pending.last_words.insert(slot, call, has_handlers || !matches!(role, Role::Listener | Role::Task));
            if let Some(key) = self.world.paths.key(slot) {
                self.pending.last_words.insert_key(slot, call, self.world.paths.scope(slot), key.clone());
            }
        }
        self.world.nodes.end(slot);
        self.world.paths.retire(slot);
        match role {
            Role::Listener => self.end_listener(slot, is_event),
            Role::Wire => self.end_wire(slot),
            Role::Tap | Role::Observer => self.invalidate_all(),
            Role::Task => self.end_task(slot, is_event),
        }
        while let Some(timer) = { self.timers().tied_to(slot).next() } {
            if is_event && self.host.watch.is_recording() {
                self.tell_monitors(Event::TimerEnding { timer: self.timers().id(timer), with: Some(slot) });
            }
            if let Some(value) = self.end_timer(timer) {
                self.defer(Change::DiscardTimer(value));
            }
        }
        if let Some(owner) = self.world.nodes.owner(slot).filter(|_| self.world.wires.has_unheard(slot)) {
            self.add_unheard(owner);
        }
        self.revisit(slot);
    }

    #[inline(always)]
    fn end_listener(&mut self, slot: Slot, is_event: bool) {
        let (kind, index) = (self.world.nodes.kind(slot), self.arena.pool_index(slot));
        for &binding in self.registry.bindings_of(kind) {
            let route = self.registry.route_of(binding);
            if index.is_some_and(|index| self.world.interests.get(binding, index) == Interest::Listening) {
                self.plans.count_listener(route, -1);
                if self.arena.leave(slot, binding) {
                    self.pending.changes.push_outer(OuterChange::Refresh(route));
                    self.pending.signals.raise(Work::OUTER_CHANGES);
                }
            }
            self.world.sticky.forget(route, || self.world.nodes.id(slot));
        }
        if is_event {
            self.announce_life(slot, kind, LifeEvent::Removed);
        }
    }

    fn end_wire(&mut self, slot: Slot) {
        if let Some(ends) = self.world.wires.ends(slot) {
            self.world.sticky.forget(ends.route, || self.world.nodes.id(slot));
            self.unlink_wire(slot);
        }
    }

    /// Lists the parts of a node that has just ended, and the wires to it, to end next.
    #[inline]
    pub(in crate::kernel) fn end_dependants(&mut self, slot: Slot, by: Option<Call>) {
        self.world.nodes.sort_parts(slot);
        let (world, endings) = (&self.world, &mut self.pending.endings);
        for part in world.nodes.parts(slot) {
            // A wire with a source is judged once the handler is done, because it is spared if that has gone too.
            if world.wires.ends(part).is_some_and(|ends| ends.source.is_some()) {
                self.pending.changes.push_outer(OuterChange::EndIfOrphan {
                    wire: world.nodes.id(part),
                    owner: slot,
                    by,
                });
                self.pending.signals.raise(Work::OUTER_CHANGES);
                if let Some(call) = by {
                    self.pending.last_words.expect_hearers(call, slot);
                }
            } else {
                endings.push_dependant(part);
            }
        }
        world.wires.to(slot).for_each(|wire| endings.push_dependant(wire));
    }

    /// Ends a wire whose owner has ended, unless it may yet hear a source that has gone too.
    pub(in crate::kernel) fn end_or_spare(&mut self, wire: ListenerId, owner: Slot, by: Option<Call>) {
        let nodes = &self.world.nodes;
        let is_left = |&wire: &Slot| nodes.owner(wire) == Some(owner) && nodes.has_ended(owner);
        // Nothing can enable an owner that has ended.
        let is_useless = |&wire: &Slot| self.is_orphan(wire, None) || nodes.has(owner, Flags::DISABLED);
        if let Some(wire) = nodes.live(wire).filter(is_left).filter(is_useless) {
            self.end(wire, by);
        }
    }

    /// Has an ended node looked at once the follow-ups are done.
    #[inline]
    pub(in crate::kernel) fn revisit(&mut self, slot: Slot) {
        self.pending.endings.push_ended(slot);
        self.pending.signals.raise(Work::ENDED);
    }

    #[inline]
    pub(in crate::kernel) fn revisit_if_ended(&mut self, slot: Slot) {
        if self.world.nodes.has_ended(slot) {
            self.revisit(slot);
        }
    }

    /// Notes that one thing fewer names a slot.
    #[inline]
    pub(in crate::kernel) fn release(&mut self, slot: Option<Slot>) {
        if let Some(slot) = slot.filter(|&slot| self.world.nodes.release(slot)) {
            self.revisit(slot);
        }
    }

    /// Keeps the slots that a queued message names, and the wires that wait for it.
    #[inline]
    pub(in crate::kernel) fn retain_address(&mut self, address: Address) {
        address.sender.into_iter().chain(address.target).for_each(|slot| self.world.nodes.retain(slot));
        if let Some(sender) = address.wired_sender() {
            self.add_unheard(sender);
        }
    }

    #[inline]
    pub(in crate::kernel) fn release_address(&mut self, address: Address) {
        self.release(address.sender);
        self.release(address.target);
        let mut next = address.wired_sender();
        while let Some(slot) =
            next.filter(|&it| self.world.wires.subtract_unheard(it) && self.world.nodes.has_ended(it))
        {
            self.revisit(slot);
            next = self.world.nodes.owner(slot);
        }
    }

    /// Counts a queued broadcast of `sender`. One that has ended passes the count on, so that its owners' wires wait too.
    #[inline]
    fn add_unheard(&mut self, sender: Slot) {
        let mut next = Some(sender);
        while let Some(slot) = next.filter(|&it| self.world.wires.add_unheard(it) && self.world.nodes.has_ended(it)) {
            next = self.world.nodes.owner(slot);
        }
    }

    /// Drops and releases the nodes that have ended, until there are none or that has made more urgent work.
    pub(in crate::kernel) fn drop_ended(&mut self) {
        self.pending.last_words.clear();
        // A node leaves the list only afterwards, so that a panic in `Drop` does not leak its slot.
        while let Some(&slot) = self.pending.endings.ended().front() {
            if self.world.nodes.holds_ended(slot) {
                if let Some(clock) = self.clocks().own(slot) {
                    self.remove_clock_slot(clock);
                }
                if self.world.nodes.has(slot, Flags::ANNOUNCED) && self.pending.signals.has(Work::NOTICES) {
                    self.pending.endings.keep_announced(slot);
                    // Only its value waits, or else a transient watcher would change how long a saved wire or clock lasts.
                    self.end_wires_from(slot);
                } else {
                    self.drop_value(slot);
                    self.free_upwards(slot);
                }
            }
            self.pending.endings.pop_ended();
            if self.pending.signals.has(Work::CHANGES | Work::OUTER_CHANGES | Work::GUARDS) {
                return;
            }
        }
        self.pending.signals.clear(Work::ENDED);
    }

    /// Lets go of those who were kept for the notices, which are now among the follow-ups.
    pub(in crate::kernel) fn release_announced(&mut self) {
        self.pending.endings.take_announced().into_iter().for_each(|slot| self.revisit(slot));
    }

    #[inline]
    fn drop_value(&mut self, slot: Slot) {
        if self.world.nodes.has(slot, Flags::DROPPED) {
            return;
        }
        self.world.nodes.set(slot, Flags::DROPPED, true);
        match self.world.nodes.role(slot) {
            Role::Listener => {
                self.forget_interests(slot);
                let is_announced = self.world.nodes.has(slot, Flags::ANNOUNCED);
                match is_announced.then(|| self.pending.news.hide(self.world.nodes.id(slot), slot)).flatten() {
                    Some(true) => self.world.nodes.retain(slot),
                    Some(false) => {}
                    None => self.arena.drop_value(slot),
                }
            }
            Role::Wire => drop(self.world.wires.remove(slot)),
            role @ (Role::Tap | Role::Observer) => drop(self.world.taps.remove(slot, role == Role::Observer)),
            Role::Task => drop(self.world.tasks.remove(slot)),
        }
    }

    #[inline]
    pub(in crate::kernel) fn forget_interests(&mut self, slot: Slot) {
        if let Some(index) = self.arena.pool_index(slot) {
            let bindings = self.registry.bindings_of(self.world.nodes.kind(slot));
            bindings.iter().for_each(|&binding| self.world.interests.set(binding, index, Interest::None));
        }
    }

    /// Ends the wires from a node that has ended, unless they wait for its queued broadcasts. Says whether they have.
    #[inline]
    fn end_wires_from(&mut self, slot: Slot) -> bool {
        if self.world.wires.has_unheard(slot) {
            return false;
        }
        while let Some(wire) = { self.world.wires.from(slot).next() } {
            self.end(wire, None);
        }
        true
    }

    #[cold]
    pub(in crate::kernel) fn end_idle_wires(&mut self) {
        // Only a panic leaves follow-ups for a later call, and those wires may be waiting for them.
        if self.pending.follow_ups.has_messages() {
            return;
        }
        let count = self.pending.endings.ended().len();
        for at in 0..count {
            if let Some(slot) = Some(self.pending.endings.ended()[at]).filter(|&it| self.world.nodes.holds_ended(it)) {
                self.end_wires_from(slot);
            }
        }
        if self.pending.endings.ended().len() > count {
            self.defer_outer(OuterChange::EndIdleWires);
        }
    }

    /// Releases a dropped node if nothing names it, and then each of its owners that was waiting only for that.
    #[inline]
    fn free_upwards(&mut self, mut slot: Slot) {
        if !self.end_wires_from(slot) {
            return;
        }
        loop {
            let owner = self.world.nodes.owner(slot);
            if !self.world.nodes.free(slot) {
                return;
            }
            self.world.paths.remove(slot);
            self.world.part_index.forget(slot);
            let Some(owner) = owner else { return };
            slot = owner;
        }
    }
}
