//! Keeping the dispatch lists equal to the listeners' interests, and each route's plan true.
//!
//! Leaving takes effect at once. Joining waits until no message is on its way, though a nested message already counts
//! those who wait.

use std::mem;

use super::listening::Listening;
use super::reading::rank;
use crate::kernel::pending::OuterChange;
use crate::kernel::raw::{Cursor, Upkeep};
use crate::kernel::state::Routing;
use crate::kernel::world::Nodes;
use crate::model::hearers::Hearers;
use crate::model::index::{BindingId, Kind, RouteId, Slot};
use crate::model::message::MessageType;

impl Listening<'_> {
    pub(super) fn join(&mut self, slot: Slot, binding: BindingId) {
        let route = self.routing.registry.route_of(binding);
        if self.routing.sticky.get(route).is_some() {
            self.arrive_late(slot, route);
        }
        self.take_place(slot, binding, route);
    }

    #[inline(always)]
    fn take_place(&mut self, slot: Slot, binding: BindingId, route: RouteId) {
        let routing = &mut *self.routing;
        if !self.frame.is_delivering() {
            routing.arena.join(slot, binding, routing.rank(self.nodes, slot, binding));
            return;
        }
        if routing.plans.joining(route).is_empty() {
            self.pending.defer_outer(OuterChange::Join(route));
            routing.invalidate(route);
        }
        routing.plans.joining_mut(route).push((self.nodes.id(slot), binding));
    }

    #[inline]
    pub(super) fn leave(&mut self, slot: Slot, binding: BindingId) {
        let route = self.routing.registry.route_of(binding);
        if self.routing.sticky.get(route).is_some() {
            self.leave_sticky(slot, route);
        }
        self.leave_place(slot, binding);
    }

    #[inline]
    fn leave_place(&mut self, slot: Slot, binding: BindingId) {
        if self.routing.arena.leave(slot, binding) {
            self.pending.defer_compaction(self.routing.registry.route_of(binding));
        }
    }

    pub(in crate::kernel) fn admit_joining(&mut self, route: RouteId) {
        let mut joining = mem::take(self.routing.plans.joining_mut(route));
        for (id, binding) in joining.drain(..) {
            if let Some(slot) = self.routing.still_joining(self.nodes, id, binding) {
                // One with a new priority still stands in its old place.
                self.leave_place(slot, binding);
                self.routing.arena.join(slot, binding, self.routing.rank(self.nodes, slot, binding));
            }
        }
        *self.routing.plans.joining_mut(route) = joining;
    }

    pub(in crate::kernel) fn apply_priority(&mut self, slot: Slot, priority: Option<i32>) {
        self.nodes.set_priority(slot, priority);
        self.each_binding(slot, |this, binding| {
            if this.routing.still_joining(this.nodes, this.nodes.id(slot), binding).is_some() {
                if !this.frame.is_delivering() {
                    this.leave_place(slot, binding);
                }
                this.take_place(slot, binding, this.routing.registry.route_of(binding));
            }
        });
    }

    /// Makes a dispatch list walkable and free of blanks. No message may be on its way, but for one that has yet to
    /// reach anyone.
    pub(in crate::kernel) fn refresh(&mut self, route: RouteId) {
        self.keep_up(route, Upkeep::Refresh);
    }

    /// The same for a list that may get no broadcast before it next changes, so it need not become walkable.
    pub(in crate::kernel) fn compact(&mut self, route: RouteId) {
        self.keep_up(route, Upkeep::Compact);
    }

    fn keep_up(&mut self, route: RouteId, least: Upkeep) {
        self.admit_joining(route);
        let Routing { arena, registry, plans, .. } = &mut *self.routing;
        let (nodes, is_reordered) = (&*self.nodes, plans.set_reordered(route, false));
        if is_reordered || !arena.is_fresh(route) {
            let upkeep = if is_reordered { Upkeep::Rebuild } else { least };
            arena.refresh(route, upkeep, |slot, binding| rank(nodes, registry, slot, binding));
        }
    }

    /// For a nested message: makes a dispatch list walkable, and says whether it is then in order, but for a few
    /// [misplaced](Routing::misplaced) members. Those who are joining go on waiting, and the blanks of a walkable list stay,
    /// since an outer walk may be among them.
    pub(in crate::kernel) fn refresh_nested(&mut self, route: RouteId) -> bool {
        // Finding the new place of each may take a search through a whole segment.
        let most_misplaced = 8 + self.routing.arena.list_len(route) / 128;
        if self.routing.plans.is_reordered(route) {
            return false;
        } else if self.routing.arena.is_walkable(route) {
            return self.routing.misplaced(self.nodes, route).nth(most_misplaced).is_none();
        }
        let (Routing { arena, registry, plans, .. }, nodes) = (&mut *self.routing, &*self.nodes);
        // No walk is under way in it, so none would miss them.
        for &(id, binding) in plans.joining(route) {
            nodes.live(id).inspect(|&slot| _ = arena.leave(slot, binding));
        }
        arena.refresh(route, Upkeep::Refresh, |slot, binding| rank(nodes, registry, slot, binding));
        true
    }

    /// No message may be on its way.
    pub(in crate::kernel::world) fn shrink_to_fit(&mut self) {
        for route in self.routing.registry.routes().collect::<Vec<_>>() {
            self.routing.plans.set_reordered(route, true);
            self.refresh(route);
            *self.routing.plans.joining_mut(route) = Vec::new();
        }
        let Routing { arena, registry, interests, choices, wires, taps, .. } = &mut *self.routing;
        arena.shrink_to_fit(|kind, end| {
            registry.bindings_of(kind).iter().for_each(|&binding| interests.shrink_to(binding, end));
        });
        choices.shrink_to(self.nodes.end_of_slots());
        wires.shrink_to(self.nodes.end_of_slots());
        taps.shrink_to_fit();
    }
}

impl Routing {
    /// The places of the members that have been given new priorities, and wait to join anew. Some may come twice.
    #[inline]
    pub(in crate::kernel) fn misplaced(&self, nodes: &Nodes, route: RouteId) -> impl Iterator<Item = Cursor> {
        self.plans.joining(route).iter().filter_map(move |&(id, _)| self.arena.cursor_of(route, nodes.live(id)?))
    }

    /// Must be called whenever a broadcast of a message type may need more than it did.
    #[inline]
    pub(super) fn invalidate(&mut self, route: RouteId) {
        self.arena.forget_hearers(route);
    }

    /// The same, when listeners of a kind have been given other ids, and so other places in the order.
    pub(in crate::kernel::world) fn note_renewal(&mut self, kind: Kind) {
        self.arena.forget_slices(kind);
        for &binding in self.registry.bindings_of(kind) {
            let route = self.registry.route_of(binding);
            self.plans.set_reordered(route, true);
            self.arena.forget_hearers(route);
        }
    }

    /// The same, for a wait that has begun.
    #[inline]
    pub(in crate::kernel::world) fn expect_waits(&mut self, message: MessageType) {
        if !self.arena.hearers(message.route).contains(Hearers::WAITS) {
            self.add_route(message);
            self.invalidate(message.route);
        }
    }

    /// The same for every message type, after a change to taps, observers or the watch.
    pub(in crate::kernel) fn invalidate_all(&mut self) {
        for route in self.registry.routes().collect::<Vec<_>>() {
            self.plans.set_taps(route, None);
            self.invalidate(route);
        }
    }

    /// Lists the taps and observers that cover a message type in its plan, unless they are there.
    #[inline]
    pub(in crate::kernel) fn plan_taps(&mut self, nodes: &Nodes, route: RouteId) {
        if self.plans.taps(route).is_none() {
            let covering = self.taps.covering(self.registry.category(route));
            self.plans.set_taps(route, Some(covering.filter(|&tap| !nodes.has_ended(tap)).collect()));
        }
    }
}
