//! Which broadcasts each listener has asked for, and keeping the dispatch lists equal to that.
//!
//! Categories are resolved here, never when a message is sent. Leaving takes effect at once. Joining waits until no
//! message is on its way, though a nested message already counts those who wait.

use std::mem;

use crate::kernel::Kernel;
use crate::kernel::handler::HandlerSpec;
use crate::kernel::pending::{Change, OuterChange, Work};
use crate::kernel::registry::{Binding, Registry};
use crate::kernel::world::{Flags, Interest, Nodes, Role};
use crate::linking::registration_works;
use crate::model::category::{CategoryInfo, CategorySet};
use crate::model::error::ListenError;
use crate::model::id::ListenerId;
use crate::model::index::{BindingId, Kind, RouteId, Slot};
use crate::model::rank::{Rank, Tier};
use crate::model::stamp::Stamp;

#[inline]
fn rank(nodes: &Nodes, registry: &Registry<Kernel>, slot: Slot, binding: BindingId) -> Rank {
    let binding = registry.binding(binding);
    Rank::new(
        Tier::Listeners,
        nodes.priority(slot).unwrap_or(binding.spec.priority),
        binding.type_order,
        nodes.stamp(slot),
    )
}

/// What a program asks for.
impl Kernel {
    pub(crate) fn listen(&mut self, id: ListenerId, categories: CategorySet) -> Result<bool, ListenError> {
        let Some(slot) = self.world.nodes.live(id) else { return Ok(false) };
        if !matches!(self.world.nodes.role(slot), Role::Tap | Role::Observer) {
            self.check_categories(id.kind, Some(slot), categories)?;
        }
        Ok(self.set_categories(slot, categories, true))
    }

    pub(crate) fn unlisten(&mut self, id: ListenerId, categories: CategorySet) -> bool {
        self.world.nodes.live(id).is_some_and(|slot| self.set_categories(slot, categories, false))
    }

    pub(crate) fn subscribe(&mut self, id: ListenerId, handler: &HandlerSpec) -> bool {
        let Some(slot) = self.world.nodes.live(id) else { return false };
        let binding = self.bind(id.kind, handler, false);
        self.set_listening(slot, binding, true)
    }

    pub(crate) fn unsubscribe(&mut self, id: ListenerId, route: RouteId) -> bool {
        let Some(slot) = self.world.nodes.live(id) else { return false };
        match self.world.wires.ends(slot) {
            Some(ends) => ends.route == route && self.set_wire_listening(slot, route, false),
            None => self.registry.find_binding(id.kind, route).is_some_and(|it| self.set_listening(slot, it, false)),
        }
    }

    pub(crate) fn set_priority(&mut self, id: ListenerId, priority: i32) {
        if self.world.nodes.live(id).is_some() {
            self.defer(Change::Prioritise(id, priority));
        }
    }

    pub(super) fn set_categories(&mut self, slot: Slot, categories: CategorySet, on: bool) -> bool {
        match (self.world.nodes.role(slot), self.world.wires.ends(slot)) {
            (Role::Tap | Role::Observer, _) => self.set_tapping(slot, categories, on),
            (_, Some(ends)) => {
                categories.covers(self.registry.category(ends.route)) && self.set_wire_listening(slot, ends.route, on)
            }
            _ => {
                if self.is_saved_kind(self.world.nodes.kind(slot)) {
                    self.world.choices.change(slot, categories, on);
                    self.world.nodes.touch(slot);
                }
                let mut changed = false;
                self.each_binding(slot, |kernel, binding| {
                    if kernel.has_handler(Some(slot), binding) && kernel.is_in(binding, categories) {
                        changed |= kernel.set_listening(slot, binding, on);
                    }
                });
                changed
            }
        }
    }

    /// Whether a listener has a handler of its type; with no `slot`, whether a new one would.
    #[inline]
    pub(in crate::kernel) fn has_handler(&self, slot: Option<Slot>, binding: BindingId) -> bool {
        self.registry.binding(binding).is_registered
            || slot.is_some_and(|it| self.interest(it, binding) != Interest::None)
    }

    fn is_in(&self, binding: BindingId, categories: CategorySet) -> bool {
        categories.covers(self.registry.category(self.registry.route_of(binding)))
    }

    pub(super) fn handlers_in(
        &self,
        kind: Kind,
        slot: Option<Slot>,
        categories: CategorySet,
    ) -> impl Iterator<Item = BindingId> {
        self.registry
            .bindings_of(kind)
            .iter()
            .copied()
            .filter(move |&it| self.has_handler(slot, it) && self.is_in(it, categories))
    }

    pub(super) fn check_categories(
        &self,
        kind: Kind,
        slot: Option<Slot>,
        named: CategorySet,
    ) -> Result<(), ListenError> {
        let registry = &self.registry;
        let handled = || {
            let bindings = registry.bindings_of(kind).iter().filter(|&&binding| self.has_handler(slot, binding));
            let wired = slot.and_then(|slot| self.world.wires.ends(slot)).map(|ends| ends.route);
            bindings.map(|&binding| registry.route_of(binding)).chain(wired)
        };
        let is_empty = |category: &CategoryInfo| !handled().any(|route| registry.category(route).is_within(category));
        let Some(category) = named.find(is_empty) else { return Ok(()) };
        Err(ListenError {
            listener: registry.listener_type(kind).name,
            category: category.type_name,
            handlers: handled()
                .map(|it| (registry.message(it).info.type_name, registry.category(it).type_name))
                .collect(),
            registration_works: registration_works(),
        })
    }
}

/// Interests, and the lists that follow from them.
impl Kernel {
    #[inline]
    pub(crate) fn interest(&self, slot: Slot, binding: BindingId) -> Interest {
        self.arena.pool_index(slot).map_or(Interest::None, |index| self.world.interests.get(binding, index))
    }

    /// A listener's place in the order of a message that it handles.
    #[inline]
    pub(crate) fn rank(&self, slot: Slot, binding: BindingId) -> Rank {
        rank(&self.world.nodes, &self.registry, slot, binding)
    }

    /// The broadcasts that a listener or a wire has asked for.
    pub(crate) fn heard_routes(&self, slot: Slot) -> impl Iterator<Item = RouteId> {
        let bindings = self.registry.bindings_of(self.world.nodes.kind(slot)).iter();
        let handled = bindings.filter(move |&&it| self.interest(slot, it) == Interest::Listening);
        let wired = self.world.wires.ends(slot).filter(|_| !self.world.nodes.has(slot, Flags::UNLISTENED));
        handled.map(|&binding| self.registry.route_of(binding)).chain(wired.map(|ends| ends.route))
    }

    #[inline]
    pub(in crate::kernel) fn each_binding(&mut self, slot: Slot, mut visit: impl FnMut(&mut Self, BindingId)) {
        let kind = self.world.nodes.kind(slot);
        for position in 0..self.registry.bindings_of(kind).len() {
            visit(self, self.registry.bindings_of(kind)[position]);
        }
    }

    /// Says whether anything changed.
    #[inline]
    pub(super) fn set_listening(&mut self, slot: Slot, binding: BindingId, on: bool) -> bool {
        let is_change = (self.interest(slot, binding) == Interest::Listening) != on;
        if is_change {
            self.set_interest(slot, binding, if on { Interest::Listening } else { Interest::CarvedOut });
        }
        is_change
    }

    #[inline]
    pub(in crate::kernel) fn set_interest(&mut self, slot: Slot, binding: BindingId, interest: Interest) {
        let Some(index) = self.arena.pool_index(slot) else { return };
        let (was_on, on) =
            (self.world.interests.get(binding, index) == Interest::Listening, interest == Interest::Listening);
        self.world.interests.set(binding, index, interest);
        self.world.nodes.touch(slot);
        if was_on != on {
            let route = self.registry.route_of(binding);
            self.plans.count_listener(route, if on { 1 } else { -1 });
            match (self.world.nodes.has(slot, Flags::DISABLED), on) {
                (true, _) => {}
                (false, true) => self.join(slot, binding),
                (false, false) => {
                    self.leave(slot, binding);
                    self.note_departure(slot, Some(route));
                }
            }
        }
    }

    /// As [`set_listening`](Self::set_listening), for a listener that has just been made.
    #[inline(always)]
    pub(super) fn listen_from_birth(&mut self, slot: Slot, stamp: Stamp, bindings: &[BindingId]) {
        let Some(index) = self.arena.pool_index(slot) else { return };
        let is_enabled = !self.world.nodes.has(slot, Flags::DISABLED);
        for &binding in bindings {
            let &Binding { spec: HandlerSpec { message, priority, .. }, type_order, .. } =
                self.registry.binding(binding);
            self.world.interests.set(binding, index, Interest::Listening);
            self.plans.count_listener(message.route, 1);
            match is_enabled {
                false => {}
                true if self.frame.is_delivering() || message.info.options.sticky => self.join(slot, binding),
                true => self.arena.join(slot, binding, Rank::new(Tier::Listeners, priority, type_order, stamp)),
            }
        }
    }

    /// A node starts or stops hearing all that it has asked for.
    pub(super) fn set_hearing(&mut self, slot: Slot, on: bool) {
        self.each_binding(slot, |kernel, binding| match kernel.interest(slot, binding) {
            Interest::Listening if on => kernel.join(slot, binding),
            Interest::Listening => kernel.leave(slot, binding),
            _ => {}
        });
        if let Some(ends) = self.world.wires.ends(slot).filter(|_| !self.world.nodes.has(slot, Flags::UNLISTENED)) {
            self.set_wire_hearing(slot, ends.route, on);
        }
        if !on {
            self.note_departure(slot, None);
        }
    }

    /// Keeps a node from the rest of each message that is on its way, even if it is in a list that was made before.
    pub(super) fn note_departure(&mut self, slot: Slot, route: Option<RouteId>) {
        if self.frame.is_delivering() {
            self.world.nodes.set(slot, Flags::HAS_LEFT, true);
            self.pending.departures.insert(slot, route);
            self.pending.signals.raise(Work::OUTER_CHANGES);
        }
    }

    fn join(&mut self, slot: Slot, binding: BindingId) {
        let route = self.registry.route_of(binding);
        if self.world.sticky.get(route).is_some() {
            self.arrive_late(slot, route);
        }
        self.take_place(slot, binding, route);
    }

    #[inline(always)]
    fn take_place(&mut self, slot: Slot, binding: BindingId, route: RouteId) {
        if !self.frame.is_delivering() {
            return self.arena.join(slot, binding, self.rank(slot, binding));
        }
        if self.plans.joining(route).is_empty() {
            self.defer_outer(OuterChange::Join(route));
            self.invalidate(route);
        }
        self.plans.joining_mut(route).push((self.world.nodes.id(slot), binding));
    }

    #[inline]
    fn leave(&mut self, slot: Slot, binding: BindingId) {
        let route = self.registry.route_of(binding);
        if self.world.sticky.get(route).is_some() {
            self.leave_sticky(slot, route);
        }
        self.leave_place(slot, binding);
    }

    #[inline(always)]
    pub(super) fn leave_place(&mut self, slot: Slot, binding: BindingId) {
        if self.arena.leave(slot, binding) {
            self.defer_outer(OuterChange::Refresh(self.registry.route_of(binding)));
        }
    }

    /// The slot of one who was to join, if it still is.
    pub(in crate::kernel) fn still_joining(&self, id: ListenerId, binding: BindingId) -> Option<Slot> {
        let slot = self.world.nodes.find(id, Flags::ENDED | Flags::DISABLED)?;
        (self.interest(slot, binding) == Interest::Listening).then_some(slot)
    }

    pub(in crate::kernel) fn admit_joining(&mut self, route: RouteId) {
        let mut joining = mem::take(self.plans.joining_mut(route));
        for (id, binding) in joining.drain(..) {
            if let Some(slot) = self.still_joining(id, binding) {
                // One with a new priority still stands in its old place.
                self.leave_place(slot, binding);
                self.arena.join(slot, binding, self.rank(slot, binding));
            }
        }
        *self.plans.joining_mut(route) = joining;
    }

    pub(in crate::kernel) fn apply_priority(&mut self, slot: Slot, priority: Option<i32>) {
        self.world.nodes.set_priority(slot, priority);
        self.each_binding(slot, |kernel, binding| {
            if kernel.still_joining(kernel.world.nodes.id(slot), binding).is_some() {
                if !kernel.frame.is_delivering() {
                    kernel.leave_place(slot, binding);
                }
                kernel.take_place(slot, binding, kernel.registry.route_of(binding));
            }
        });
    }

    /// Makes a dispatch list walkable and free of blanks. No message may be on its way, but for one that has yet to
    /// reach anyone.
    pub(in crate::kernel) fn refresh(&mut self, route: RouteId) {
        self.admit_joining(route);
        let is_reordered = self.plans.set_reordered(route, false);
        if is_reordered || !self.arena.is_fresh(route) {
            self.arena
                .refresh(route, is_reordered, |slot, binding| rank(&self.world.nodes, &self.registry, slot, binding));
        }
    }
}
