//! Which broadcasts each listener has asked for. Categories are resolved here, never when a message is sent.

use std::rc::Rc;

use super::interests::Interest;
use super::setup::Setup;
use crate::kernel::pending::{Change, Frame, Work};
use crate::kernel::state::{Pending, Routing};
use crate::kernel::world::{Flags, Nodes, Role};
use crate::model::category::{CategoryRules, CategorySet};
use crate::model::error::ListenError;
use crate::model::id::ListenerId;
use crate::model::index::{BindingId, Kind, RouteId, Slot};
use crate::model::limits::Limits;
use crate::model::stamp::Stamp;

/// Changes who hears what.
pub(crate) struct Listening<'k> {
    pub(in crate::kernel::world) routing: &'k mut Routing,
    pub(in crate::kernel::world) nodes: &'k mut Nodes,
    pub(in crate::kernel::world) pending: &'k mut Pending,
    pub(in crate::kernel::world) frame: &'k Frame,
    pub(in crate::kernel::world) limits: &'k Limits,
}

/// What a program asks for.
impl Listening<'_> {
    /// See `Editor::reborrow`.
    #[inline]
    fn reborrow(&mut self) -> Listening<'_> {
        Listening { routing: self.routing, nodes: self.nodes, pending: self.pending, ..*self }
    }

    pub(crate) fn listen(&mut self, id: ListenerId, categories: CategorySet) -> Result<bool, ListenError> {
        let Some(slot) = self.nodes.live(id) else { return Ok(false) };
        if !matches!(self.nodes.role(slot), Role::Tap | Role::Observer) {
            self.routing.check_categories(id.kind, Some(slot), categories)?;
        }
        Ok(self.set_categories(slot, categories, true))
    }

    pub(crate) fn unlisten(&mut self, id: ListenerId, categories: CategorySet) -> bool {
        self.nodes.live(id).is_some_and(|slot| self.set_categories(slot, categories, false))
    }

    pub(crate) fn unsubscribe(&mut self, id: ListenerId, route: RouteId) -> bool {
        let Some(slot) = self.nodes.live(id) else { return false };
        if let Some(ends) = self.routing.wires.ends(slot) {
            return ends.route == route && self.set_wire_listening(slot, route, false);
        }
        self.routing.registry.find_binding(id.kind, route).is_some_and(|it| self.set_listening(slot, it, false))
    }

    pub(crate) fn set_priority(&mut self, id: ListenerId, priority: i32) {
        if self.nodes.live(id).is_some() {
            self.pending.defer(Change::Prioritise(id, priority));
        }
    }

    fn set_categories(&mut self, slot: Slot, categories: CategorySet, on: bool) -> bool {
        match (self.nodes.role(slot), self.routing.wires.ends(slot)) {
            (Role::Tap | Role::Observer, _) => self.set_tapping(slot, categories, on),
            (_, Some(ends)) => {
                let is_named = categories.covers(self.routing.registry.category(ends.route));
                is_named && self.set_wire_listening(slot, ends.route, on)
            }
            _ => {
                if self.routing.is_saved_kind(self.nodes.kind(slot)) {
                    self.routing.choices.change(slot, categories, on);
                    self.nodes.touch(slot);
                }
                let mut changed = false;
                self.each_binding(slot, |this, binding| {
                    if this.routing.has_handler_in(Some(slot), binding, categories) {
                        changed |= this.set_listening(slot, binding, on);
                    }
                });
                changed
            }
        }
    }
}

/// Interests.
impl Listening<'_> {
    #[inline]
    pub(super) fn each_binding(&mut self, slot: Slot, mut visit: impl FnMut(&mut Self, BindingId)) {
        let kind = self.nodes.kind(slot);
        for position in 0..self.routing.registry.bindings_of(kind).len() {
            visit(self, self.routing.registry.bindings_of(kind)[position]);
        }
    }

    /// Says whether anything changed.
    #[inline]
    pub(in crate::kernel::world) fn set_listening(&mut self, slot: Slot, binding: BindingId, on: bool) -> bool {
        let is_change = (self.routing.interest(slot, binding) == Interest::Listening) != on;
        if is_change {
            self.set_interest(slot, binding, if on { Interest::Listening } else { Interest::CarvedOut });
        }
        is_change
    }

    #[inline]
    fn set_interest(&mut self, slot: Slot, binding: BindingId, interest: Interest) {
        let Some(index) = self.routing.arena.pool_index(slot) else { return };
        let was_on = self.routing.interests.get(binding, index) == Interest::Listening;
        let on = interest == Interest::Listening;
        self.routing.interests.set(binding, index, interest);
        self.nodes.touch(slot);
        if was_on != on {
            let message = self.routing.registry.binding(binding).spec.message;
            self.routing.plans.count_listener(message, if on { 1 } else { -1 });
            match (self.nodes.has(slot, Flags::DISABLED), on) {
                (true, _) => {}
                (false, true) => self.join(slot, binding),
                (false, false) => {
                    self.leave(slot, binding);
                    self.note_departure(slot, Some(message.route));
                }
            }
        }
    }

    /// Gives a listener these interests and no others, and the categories that it is to have named.
    pub(in crate::kernel::world) fn set_interests(
        &mut self,
        slot: Slot,
        interests: &[(RouteId, Interest)],
        categories: Option<Rc<CategoryRules>>,
    ) {
        self.each_binding(slot, |this, binding| {
            let route = this.routing.registry.route_of(binding);
            this.set_interest(
                slot,
                binding,
                interests.iter().find(|it| it.0 == route).map_or(Interest::None, |it| it.1),
            );
        });
        self.routing.choices.set(slot, categories);
    }

    /// As [`Routing::join_all`], for any listener and at any time.
    #[inline(never)]
    pub(in crate::kernel::world) fn start_with_care(mut self, slot: Slot, setup: &Setup) {
        let is_enabled = !self.nodes.has(slot, Flags::DISABLED);
        for &(binding, _) in &setup.lists {
            self.routing.plans.count_listener(self.routing.registry.binding(binding).spec.message, 1);
            if is_enabled {
                self.join(slot, binding);
            }
        }
    }

    /// Takes a listener that has just ended out of its lists. It keeps its interests, for last words.
    #[inline(always)]
    pub(in crate::kernel::world) fn end_listener(&mut self, slot: Slot, kind: Kind) {
        if self.routing.registry.tracks_kind(kind) {
            self.routing.end_tracking(self.nodes, slot, kind);
        }
        if self.routing.arena.leave_all(slot) {
            self.reborrow().compact_sparse(kind);
        }
    }

    #[cold]
    fn compact_sparse(self, kind: Kind) {
        let routes = self.routing.registry.bindings_of(kind).iter().map(|&it| self.routing.registry.route_of(it));
        routes.filter(|&it| self.routing.arena.is_sparse(it)).for_each(|route| self.pending.defer_compaction(route));
    }

    /// A node starts or stops hearing all that it has asked for.
    pub(in crate::kernel::world) fn set_hearing(&mut self, slot: Slot, on: bool) {
        self.each_binding(slot, |this, binding| match this.routing.interest(slot, binding) {
            Interest::Listening if on => this.join(slot, binding),
            Interest::Listening => this.leave(slot, binding),
            _ => {}
        });
        if let Some(ends) = self.routing.wires.ends(slot).filter(|_| !self.nodes.has(slot, Flags::UNLISTENED)) {
            self.set_wire_hearing(slot, ends.route, on);
        }
        if !on {
            self.note_departure(slot, None);
        }
    }

    /// Keeps a node from the rest of each message that is on its way, even if it is in a list that was made before.
    pub(super) fn note_departure(&mut self, slot: Slot, route: Option<RouteId>) {
        if self.frame.is_delivering() {
            self.nodes.set(slot, Flags::HAS_LEFT, true);
            self.pending.departures.insert(slot, route);
            self.pending.signals.raise(Work::OUTER_CHANGES);
        }
    }

    /// No message may be on its way.
    #[inline]
    pub(in crate::kernel) fn forget_departures(&mut self) {
        self.pending.departures.clear(|slot| self.nodes.set(slot, Flags::HAS_LEFT, false));
    }
}

impl Routing {
    /// Puts a new listener in its lists. It must be enabled, its setup plain, and no message on its way.
    #[inline]
    pub(in crate::kernel::world) fn join_all(&mut self, slot: Slot, stamp: Stamp, setup: &Setup) {
        setup.lists.iter().for_each(|&(binding, rank)| self.arena.join(slot, binding, rank.with_stamp(stamp)));
    }

    /// Stops counting a listener that has ended, and owes it no replay.
    #[inline(never)]
    fn end_tracking(&mut self, nodes: &Nodes, slot: Slot, kind: Kind) {
        for &binding in self.registry.bindings_of(kind) {
            let message = self.registry.binding(binding).spec.message;
            if self.interest(slot, binding) == Interest::Listening {
                self.plans.count_listener(message, -1);
            }
            self.sticky.forget(message.route, || nodes.id(slot));
        }
    }

    /// As [`Listening::set_interests`], for a listener that is disabled and has none yet.
    #[inline]
    pub(in crate::kernel::world) fn begin_interests(
        &mut self,
        slot: Slot,
        kind: Kind,
        interests: &[(RouteId, Interest)],
        categories: Option<Rc<CategoryRules>>,
    ) {
        let index = self.arena.pool_index(slot);
        for &(route, interest) in interests {
            if let Some((binding, index)) = self.registry.find_binding(kind, route).zip(index) {
                self.interests.set(binding, index, interest);
                let message = self.registry.binding(binding).spec.message;
                self.plans.count_listener(message, (interest == Interest::Listening).into());
            }
        }
        self.choices.set(slot, categories);
    }
}
