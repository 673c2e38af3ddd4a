//! The one way in which listeners, wires, tasks and their timers end. It has three stages, and none is recursive.
//!
//! 1. **Ended**, at once: its key is free, it has no timers, and its parts have ended too. It hears only last words.
//! 2. **Dropped**, when the follow-ups are done: its value goes.
//! 3. **Released**, when nothing names it any more: its slot is free.
//!
//! *Last words* are the messages of the call that removed something. What that call removed still hears its follow-ups.
//! A wire from a source that has ended also hears that source's queued broadcasts, and so ends only after them.

use super::editor::Editor;
use crate::defer::on_panic;
use crate::kernel::pending::{Call, Change, OuterChange, Work};
use crate::kernel::world::nodes::Node;
use crate::kernel::world::{Flags, Role};
use crate::model::id::{Handle, ListenerId};
use crate::model::index::Slot;
use crate::model::lifecycle::LifeEvent;

impl Editor<'_> {
    /// Ends a node on behalf of the running call. Says whether there was anything to end.
    #[inline]
    pub(in crate::kernel) fn remove(&mut self, node: Handle<Slot>) -> bool {
        self.world.nodes.find_by_handle(node, Flags::ENDED).map(|slot| self.end(slot, self.current_call())).is_some()
    }

    /// Ends a listener and gives its value.
    pub(crate) fn take<L: 'static>(&mut self, id: ListenerId) -> Option<L> {
        let slot = self.world.nodes.live(id)?;
        self.end(slot, None);
        self.world.routing.take_value(slot)
    }

    /// Ends a node with all that it owns. It runs no user's code.
    #[inline]
    pub(crate) fn end(&mut self, root: Slot, by: Option<Call>) {
        self.reborrow().end_all(Some(root), by);
    }

    /// The same from the game loop, while no work waits. If that leaves none either, the node is dropped at once.
    #[inline(always)]
    pub(in crate::kernel) fn end_and_drop(&mut self, slot: Slot) {
        self.end_one(slot, None, true);
        if self.has_dependants(slot) || self.pending.signals.has_any() {
            self.end_dependants(slot, None);
            let next = self.pending.endings.pop_dependant();
            return self.reborrow().end_all(next, None);
        }
        // As in `drop_ended`, a panic in `Drop` must not leak the slot.
        on_panic(self, |this| this.drop_one(slot), |this| this.pending.revisit(slot));
    }

    #[inline(never)]
    fn end_all(mut self, mut next: Option<Slot>, by: Option<Call>) {
        while let Some(slot) = next {
            if !self.world.nodes.has_ended(slot) {
                self.end_one(slot, by, true);
                self.end_dependants(slot, by);
            }
            next = self.pending.endings.pop_dependant();
        }
    }

    /// Ends one node and its timers. With `is_event` off, the game is not to know. The caller must have it
    /// dropped, as [`end_dependants`](Self::end_dependants) does.
    #[inline(always)]
    pub(in crate::kernel::world) fn end_one(&mut self, slot: Slot, by: Option<Call>, is_event: bool) {
        if let Some(call) = by {
            self.reborrow().allow_last_words(slot, call);
        }
        let Node { role, kind, .. } = self.world.nodes.end(slot);
        self.world.paths.retire(slot);
        if role == Role::Listener {
            self.listening().end_listener(slot, kind);
            if is_event {
                self.announce_life(slot, kind, LifeEvent::Removed);
            }
        } else {
            self.reborrow().end_attached(slot, role, is_event);
        }
        if self.world.timers().tied_to(slot).next().is_some() {
            self.reborrow().end_timers_of(slot, is_event);
        }
        if self.world.wires().has_unheard(slot) {
            let owner = self.world.nodes.owner(slot);
            self.listening().add_unheard(owner);
        }
    }

    #[inline(never)]
    fn end_attached(mut self, slot: Slot, role: Role, is_event: bool) {
        match role {
            Role::Wire => self.listening().end_wire(slot),
            Role::Task => self.end_task(slot, is_event),
            _ => self.world.routing.invalidate_all(),
        }
    }

    #[inline(never)]
    fn end_timers_of(mut self, slot: Slot, is_event: bool) {
        while let Some(timer) = { self.world.timers().tied_to(slot).next() } {
            if is_event && self.host.watch.is_recording() {
                self.host.tell_of_timer_end(self.world, self.frame, timer, Some(slot));
            }
            if let Some(value) = self.timing().end_timer(timer) {
                self.pending.defer(Change::DiscardTimer(value));
            }
        }
    }

    #[inline(never)]
    fn allow_last_words(mut self, slot: Slot, call: Call) {
        if call.actor == Some(slot) {
            self.note_losses(call);
        }
        let (world, last_words) = (&*self.world, &mut self.pending.last_words);
        let has_handlers = !world.registry().bindings_of(world.nodes.kind(slot)).is_empty();
        last_words.insert(slot, call, has_handlers || !matches!(world.nodes.role(slot), Role::Listener | Role::Task));
        if let Some(key) = world.paths.key(slot) {
            last_words.insert_key(slot, call, world.paths.scope(slot), key.clone());
        }
    }

    #[inline]
    fn has_dependants(&self, slot: Slot) -> bool {
        self.world.nodes.has(slot, Flags::HAS_PARTS) || self.world.wires().to(slot).next().is_some()
    }

    /// Lists a node that has just ended to be dropped, and its parts and the wires to it to end next.
    #[inline]
    pub(in crate::kernel::world) fn end_dependants(&mut self, slot: Slot, by: Option<Call>) {
        self.pending.revisit(slot);
        if self.has_dependants(slot) {
            self.reborrow().list_dependants(slot, by);
        }
    }

    #[inline(never)]
    fn list_dependants(self, slot: Slot, by: Option<Call>) {
        self.world.nodes.sort_parts(slot);
        let (world, pending) = (&*self.world, &mut *self.pending);
        for part in world.nodes.parts(slot) {
            // A wire with a source is judged once the handler is done, because it is spared if that has gone too.
            if world.wires().ends(part).is_some_and(|ends| ends.source.is_some()) {
                pending.defer_outer(OuterChange::EndIfOrphan { wire: world.nodes.id(part), owner: slot, by });
                by.into_iter().for_each(|call| pending.last_words.expect_hearers(call, slot));
            } else {
                pending.endings.push_dependant(part);
            }
        }
        world.wires().to(slot).for_each(|wire| pending.endings.push_dependant(wire));
    }

    /// Ends a wire whose owner has ended, unless it may yet hear a source that has gone too.
    pub(in crate::kernel) fn end_or_spare(&mut self, wire: ListenerId, owner: Slot, by: Option<Call>) {
        let nodes = &self.world.nodes;
        let is_left = |&wire: &Slot| nodes.owner(wire) == Some(owner) && nodes.has_ended(owner);
        // Nothing can enable an owner that has ended.
        let is_useless = |&wire: &Slot| {
            self.world.is_orphan(wire, &self.pending.last_words, None) || nodes.has(owner, Flags::DISABLED)
        };
        if let Some(wire) = nodes.live(wire).filter(is_left).filter(is_useless) {
            self.end(wire, by);
        }
    }

    /// Ends the listeners whose guards have been dropped. It runs no user's code.
    #[cold]
    pub(in crate::kernel) fn end_unguarded(&mut self) {
        while let Some(id) = self.pending.signals.next_dropped_guard() {
            self.end_for_guard(id);
        }
        // The call that is beginning must find them gone, as it would after `remove` or in a copy of the game.
        if !self.frame.is_delivering() && self.pending.signals.has(Work::ENDED) {
            self.pending.defer_outer(OuterChange::EndIdleWires);
        }
        self.pending.signals.clear(Work::GUARDS);
    }

    pub(in crate::kernel) fn end_for_guard(&mut self, id: ListenerId) {
        if let Some(slot) = self.world.nodes.live(id) {
            if !self.world.nodes.is_transient(slot) {
                self.host.tell_of_meddling();
            }
            let by = self.current_call();
            self.end(slot, by);
            if by.is_none() {
                // Its value is dropped only after the call that is beginning, which must not find its clocks.
                self.timing().end_own_clocks(slot);
            }
        }
    }
}
