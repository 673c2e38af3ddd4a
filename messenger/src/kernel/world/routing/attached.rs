//! What wires, taps and observers hear.

use std::rc::Rc;

use super::listening::Listening;
use super::wires::{WireEnds, WireRecord};
use crate::kernel::raw::DirectRc;
use crate::kernel::state::{Routing, TapBody, WireBody};
use crate::kernel::world::{Flags, Role};
use crate::model::category::CategorySet;
use crate::model::index::{RouteId, Slot};

/// Wires.
impl Listening<'_> {
    pub(in crate::kernel::world) fn link_wire(&mut self, slot: Slot, ends: WireEnds, body: Rc<dyn WireBody>) {
        self.routing.wires.insert(slot, ends, body.into());
        self.count_wire(ends, 1);
        ends.source.into_iter().for_each(|source| self.nodes.set(source, Flags::HAS_WIRES, true));
    }

    fn count_wire(&mut self, ends: WireEnds, change: i32) {
        if self.routing.plans.count_wire(ends.route, ends.source.is_some(), change) {
            self.routing.invalidate(ends.route);
        }
    }

    /// Takes a wire out of every index.
    pub(in crate::kernel::world) fn unlink_wire(&mut self, slot: Slot) {
        let ends = self.routing.wires.unlink(slot);
        self.count_wire(ends, -1);
        if let Some(source) = ends.source.filter(|&source| self.routing.wires.from(source).next().is_none()) {
            self.nodes.set(source, Flags::HAS_WIRES, false);
            self.pending.revisit_if_ended(self.nodes, Some(source));
        }
    }

    pub(in crate::kernel::world) fn end_wire(&mut self, slot: Slot) {
        if let Some(ends) = self.routing.wires.ends(slot) {
            self.routing.sticky.forget(ends.route, || self.nodes.id(slot));
            self.unlink_wire(slot);
        }
    }

    /// Says whether anything changed.
    pub(super) fn set_wire_listening(&mut self, slot: Slot, route: RouteId, on: bool) -> bool {
        let is_change = self.nodes.has(slot, Flags::UNLISTENED) == on;
        self.nodes.set(slot, Flags::UNLISTENED, !on);
        if is_change && !self.nodes.has(slot, Flags::DISABLED) {
            self.set_wire_hearing(slot, route, on);
            if !on {
                self.note_departure(slot, Some(route));
            }
        }
        is_change
    }

    pub(in crate::kernel::world) fn set_wire_hearing(&mut self, slot: Slot, route: RouteId, on: bool) {
        match self.routing.sticky.get(route) {
            Some(_) if on => self.arrive_late(slot, route),
            Some(_) => self.leave_sticky(slot, route),
            None => {}
        }
    }

    /// Counts a queued broadcast of `sender`. One that has ended passes the count on, so that its owners' wires wait too.
    #[inline]
    pub(in crate::kernel::world) fn add_unheard(&mut self, sender: Option<Slot>) {
        let mut next = sender;
        while let Some(slot) = next.filter(|&it| self.routing.wires.add_unheard(it) && self.nodes.has_ended(it)) {
            next = self.nodes.owner(slot);
        }
    }

    /// The reverse, once that broadcast has left the queue.
    #[inline]
    pub(in crate::kernel::world) fn subtract_unheard(&mut self, sender: Option<Slot>) {
        let mut next = sender;
        while let Some(slot) = next.filter(|&it| self.routing.wires.subtract_unheard(it) && self.nodes.has_ended(it)) {
            self.pending.revisit(slot);
            next = self.nodes.owner(slot);
        }
    }
}

/// Taps and observers.
impl Listening<'_> {
    pub(in crate::kernel::world) fn link_tap(&mut self, slot: Slot, categories: CategorySet, body: Rc<TapBody>) {
        self.routing.taps.insert(slot, body, self.nodes.role(slot) == Role::Observer);
        self.set_tapping(slot, categories, true);
    }

    pub(super) fn set_tapping(&mut self, tap: Slot, categories: CategorySet, on: bool) -> bool {
        let mut changed = false;
        categories.each(|category| changed |= self.routing.taps.set(tap, category, on));
        self.routing.invalidate_all();
        if !on && self.frame.is_delivering() {
            let registry = &self.routing.registry;
            let left: Vec<_> = registry.routes().filter(|&it| categories.covers(registry.category(it))).collect();
            left.into_iter().for_each(|route| self.note_departure(tap, Some(route)));
        }
        changed
    }
}

/// The code of those that have ended, for the caller to drop.
impl Routing {
    pub(in crate::kernel::world) fn take_wire(&mut self, slot: Slot) -> Option<Rc<WireRecord<DirectRc<dyn WireBody>>>> {
        self.wires.remove(slot)
    }

    pub(in crate::kernel::world) fn take_tap(&mut self, slot: Slot, role: Role) -> Option<Rc<TapBody>> {
        self.taps.remove(slot, role == Role::Observer)
    }
}
