//! What each listener can hear, what it has asked for, and its place in the order.

use std::rc::Rc;

use super::interests::Interest;
use super::registry::Registry;
use super::setup::Persistence;
use crate::kernel::state::{Kernel, Routing};
use crate::kernel::world::{Flags, Nodes};
use crate::linking::registration_works;
use crate::model::category::{CategoryInfo, CategoryRules, CategorySet};
use crate::model::error::ListenError;
use crate::model::id::ListenerId;
use crate::model::index::{BindingId, Kind, RouteId, Slot};
use crate::model::rank::Rank;

/// A listener's place in the order of a message that it handles.
#[inline]
pub(super) fn rank(nodes: &Nodes, registry: &Registry<Kernel>, slot: Slot, binding: BindingId) -> Rank {
    registry.binding(binding).rank(nodes.priority(slot), nodes.stamp(slot))
}

impl Routing {
    #[inline]
    pub(crate) fn interest(&self, slot: Slot, binding: BindingId) -> Interest {
        self.arena.pool_index(slot).map_or(Interest::None, |index| self.interests.get(binding, index))
    }

    /// Where a listener stands towards each handler that it has.
    #[inline]
    pub(in crate::kernel::world) fn interests_of(
        &self,
        kind: Kind,
        slot: Slot,
    ) -> impl Iterator<Item = (RouteId, Interest)> {
        let index = self.arena.pool_index(slot);
        self.registry.bindings_of(kind).iter().filter_map(move |&id| {
            let (binding, interest) =
                (self.registry.binding(id), index.map_or(Interest::None, |it| self.interests.get(id, it)));
            (binding.is_registered || interest != Interest::None).then_some((binding.spec.message.route, interest))
        })
    }

    #[inline]
    pub(crate) fn rank(&self, nodes: &Nodes, slot: Slot, binding: BindingId) -> Rank {
        rank(nodes, &self.registry, slot, binding)
    }

    /// The broadcasts that a listener or a wire has asked for.
    pub(in crate::kernel) fn heard_routes(&self, nodes: &Nodes, slot: Slot) -> impl Iterator<Item = RouteId> {
        let bindings = self.registry.bindings_of(nodes.kind(slot)).iter();
        let handled = bindings.filter(move |&&it| self.interest(slot, it) == Interest::Listening);
        let wired = self.wires.ends(slot).filter(|_| !nodes.has(slot, Flags::UNLISTENED));
        handled.map(|&binding| self.registry.route_of(binding)).chain(wired.map(|ends| ends.route))
    }

    /// Whether it has asked for this one.
    pub(crate) fn listens_to(&self, nodes: &Nodes, slot: Slot, route: RouteId) -> bool {
        self.heard_routes(nodes, slot).any(|it| it == route)
    }

    /// Whether it has, and is enabled.
    pub(in crate::kernel) fn would_hear(&self, nodes: &Nodes, slot: Slot, route: RouteId) -> bool {
        !nodes.has(slot, Flags::DISABLED) && self.listens_to(nodes, slot, route)
    }

    /// The slot of one who was to join, if it still is.
    pub(in crate::kernel) fn still_joining(&self, nodes: &Nodes, id: ListenerId, binding: BindingId) -> Option<Slot> {
        let slot = nodes.find(id, Flags::ENDED | Flags::DISABLED)?;
        (self.interest(slot, binding) == Interest::Listening).then_some(slot)
    }

    #[inline]
    pub(crate) fn is_saved_kind(&self, kind: Kind) -> bool {
        self.registry.listener_type(kind).persistence == Persistence::Saved
    }

    /// The categories that a saved listener has named.
    pub(in crate::kernel) fn choice(&self, nodes: &Nodes, slot: Slot) -> Option<&Rc<CategoryRules>> {
        self.choices.get(slot).filter(|_| self.is_saved_kind(nodes.kind(slot)))
    }

    /// Whether a listener has a handler of its type; with no `slot`, whether a new one would.
    #[inline]
    pub(in crate::kernel) fn has_handler(&self, slot: Option<Slot>, binding: BindingId) -> bool {
        self.registry.binding(binding).is_registered
            || slot.is_some_and(|it| self.interest(it, binding) != Interest::None)
    }

    /// Whether it has, and the handler's message is in these categories.
    pub(super) fn has_handler_in(&self, slot: Option<Slot>, binding: BindingId, categories: CategorySet) -> bool {
        self.has_handler(slot, binding) && categories.covers(self.registry.category(self.registry.route_of(binding)))
    }

    /// Refuses a category in which a listener, or with no `slot` a new one, would hear nothing.
    pub(super) fn check_categories(
        &self,
        kind: Kind,
        slot: Option<Slot>,
        named: CategorySet,
    ) -> Result<(), ListenError> {
        let registry = &self.registry;
        let handled = || {
            let bindings = registry.bindings_of(kind).iter().filter(|&&binding| self.has_handler(slot, binding));
            let wired = slot.and_then(|slot| self.wires.ends(slot)).map(|ends| ends.route);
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
