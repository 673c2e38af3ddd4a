//! Which broadcasts a listener has asked for. Categories are resolved here, never when a message is sent.

use crate::category::{CategoryInfo, CategorySet};
use crate::error::ListenError;
use crate::handler::HandlerSpec;
use crate::id::ListenerId;
use crate::index::{BindingId, Index, Kind, RouteId, Slot};
use crate::linking::registration_works;
use crate::raw::Flags;
use crate::state::{State, Tap};
use crate::store::routes::{Interest, Role, Route, TapRules};

impl State {
    pub(crate) fn listen(&mut self, id: ListenerId, categories: CategorySet) -> Result<bool, ListenError> {
        let Some(slot) = self.alive(id) else { return Ok(false) };
        if self.arena.holds::<Tap>(slot) {
            return Ok(self.set_tapping(id, categories, true));
        }
        self.check_categories(id.kind, Some(slot), categories)?;
        Ok(self.set_listening(slot, categories, true))
    }

    pub(crate) fn unlisten(&mut self, id: ListenerId, categories: CategorySet) -> bool {
        match self.alive(id) {
            Some(slot) if self.arena.holds::<Tap>(slot) => self.set_tapping(id, categories, false),
            Some(slot) => self.set_listening(slot, categories, false),
            None => false,
        }
    }

    pub(crate) fn subscribe(&mut self, id: ListenerId, handler: &HandlerSpec) -> bool {
        let Some(slot) = self.alive(id) else { return false };
        let binding = self.bind(id.kind, handler, Role::Attached);
        self.set_interest(slot, binding, true)
    }

    pub(crate) fn unsubscribe(&mut self, id: ListenerId, route: RouteId) -> bool {
        let Some(slot) = self.alive(id) else { return false };
        self.binding(id.kind, route).is_some_and(|binding| self.set_interest(slot, binding, false))
    }

    /// The messages that a listener handles; with no `slot`, those that a new listener of the type would.
    fn handled(&self, kind: Kind, slot: Option<Slot>) -> impl Iterator<Item = &Route> {
        let bindings = self.arena.bindings_of(kind).iter().map(|id| &self.bindings[id.position()]);
        bindings
            .filter(move |it| slot.map_or(it.role == Role::Registered, |slot| it.serves(self.arena.berth(slot))))
            .map(|binding| &self.routes[binding.route])
    }

    pub(super) fn check_categories(
        &self,
        kind: Kind,
        slot: Option<Slot>,
        named: CategorySet,
    ) -> Result<(), ListenError> {
        let is_empty = |category: &CategoryInfo| !self.handled(kind, slot).any(|it| it.category.is_within(category));
        let Some(category) = named.find(is_empty) else { return Ok(()) };
        let names = |route: &Route| (route.message.info.type_name, route.category.type_name);
        Err(ListenError {
            listener: self.kinds[kind].type_name,
            category: category.type_name,
            handlers: self.handled(kind, slot).map(names).collect(),
            registration_works: registration_works(),
        })
    }

    pub(super) fn set_listening(&mut self, slot: Slot, categories: CategorySet, on: bool) -> bool {
        let mut changed = false;
        self.each_binding(slot, |state, id| {
            let binding = &state.bindings[id.position()];
            if binding.serves(state.arena.berth(slot)) && categories.covers(state.routes[binding.route].category) {
                changed |= state.set_interest(slot, id, on);
            }
        });
        changed
    }

    /// Says whether anything changed.
    #[inline]
    pub(super) fn set_interest(&mut self, slot: Slot, binding: BindingId, on: bool) -> bool {
        if self.is_listening(slot, binding) == on {
            return false;
        }
        let interest = if on { Interest::Listening } else { Interest::CarvedOut };
        self.bindings[binding.position()].interests.set(self.arena.berth(slot), interest);
        if !self.arena.has(slot, Flags::ASLEEP) {
            if on { self.join(slot, binding) } else { self.leave(slot, binding) }
        }
        true
    }

    pub(crate) fn add_tap(&mut self, owner: Option<Slot>, tap: Tap, categories: CategorySet) -> ListenerId {
        let kind = self.kind::<Tap>();
        if owner.is_some_and(|owner| self.is_dead(owner)) {
            return self.arena.stillborn(kind);
        }
        let slot = self.admit(kind, owner, tap);
        self.set_tapping(self.arena.id(slot), categories, true);
        self.arena.id(slot)
    }

    fn set_tapping(&mut self, tap: ListenerId, categories: CategorySet, on: bool) -> bool {
        let rules: &mut TapRules = self.taps.entry(tap).or_default();
        let mut changed = false;
        categories.each(|category| changed |= rules.set(category, on));
        self.forget_taps();
        if !on && self.envelope.route.is_some_and(|route| categories.covers(self.routes[route].category)) {
            self.hush(tap.slot);
        }
        changed
    }
}
