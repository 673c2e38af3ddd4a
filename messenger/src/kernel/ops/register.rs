//! Making listeners, and the types and handlers that they bring with them.

use std::any::{TypeId, type_name};
use std::panic::Location;
use std::rc::Rc;

use crate::collections::cold;
use crate::kernel::handler::{HandlerSpec, declared_handlers, persistence_of};
use crate::kernel::pending::{Notice, OuterChange, Work};
use crate::kernel::registry::{ListenerType, Persistence};
use crate::kernel::world::{Awaited, Flags, Role};
use crate::kernel::{Activity, Kernel, KindOf};
use crate::linking::check_nothing_dropped;
use crate::model::address::{Address, Marks};
use crate::model::category::{CategoryRules, CategorySet};
use crate::model::error::ListenError;
use crate::model::id::{Id, ListenerId};
use crate::model::index::{BindingId, Kind, RouteId, Slot};
use crate::model::lifecycle::{Added, LifeEvent, Removed};
use crate::model::message::{AnyMessage, MessageType};
use crate::model::names::short_type_name;

fn announce<L: 'static>(event: LifeEvent, id: ListenerId) -> Box<dyn AnyMessage> {
    match event {
        LifeEvent::Added => Box::new(Added::<L> { id: Id::new(id) }),
        LifeEvent::Removed => Box::new(Removed::<L> { id: Id::new(id) }),
    }
}

impl Kernel {
    /// With `is_transient`, the listener is so whatever its type.
    #[track_caller]
    pub(crate) fn register<L: 'static>(
        &mut self,
        owner: Option<ListenerId>,
        listener: L,
        categories: CategorySet,
        is_transient: bool,
    ) -> Result<Id<L>, ListenError> {
        let kind = self.kind::<L>();
        let handlers = self.choose_handlers(kind, categories)?;
        let Ok(owner) = self.all_live(owner) else { return Ok(Id::new(self.world.nodes.stale_id(kind))) };
        let slot = self.add_listener_node(kind, owner, categories, is_transient);
        self.arena.insert(slot, kind, listener);
        Ok(Id::new(self.start_listening(slot, &handlers)))
    }

    #[inline(always)]
    fn choose_handlers(&mut self, kind: Kind, categories: CategorySet) -> Result<Rc<[BindingId]>, ListenError> {
        if let Some(known) = self.registry.chosen(kind, categories) {
            return Ok(known);
        }
        self.check_categories(kind, None, categories)?;
        let chosen: Rc<[_]> = self.handlers_in(kind, None, categories).collect();
        self.registry.remember_choice(kind, categories, Rc::clone(&chosen));
        Ok(chosen)
    }

    #[track_caller]
    #[inline(never)]
    fn add_listener_node(
        &mut self,
        kind: Kind,
        owner: Option<Slot>,
        categories: CategorySet,
        is_transient: bool,
    ) -> Slot {
        let ListenerType { persistence, name, .. } = *self.registry.listener_type(kind);
        assert!(
            persistence != Persistence::Saved || !owner.is_some_and(|owner| self.world.nodes.is_transient(owner)),
            "a `{}` is saved, so it cannot be a part of something transient: give it a saved owner, or none",
            short_type_name(name)
        );
        let slot =
            self.add_node_as(None, kind, Role::Listener, owner, is_transient || persistence == Persistence::Transient);
        if persistence == Persistence::Saved {
            self.world.choices.begin(slot, categories);
        }
        slot
    }

    fn start_listening(&mut self, slot: Slot, handlers: &[BindingId]) -> ListenerId {
        let id = self.world.nodes.id(slot);
        self.listen_from_birth(slot, id.stamp, handlers);
        self.offer_to_indexes(slot);
        self.announce_life(slot, id.kind, LifeEvent::Added);
        id
    }

    /// The slot of a listener that may be left out, or an error if it is named and has ended.
    #[inline]
    pub(crate) fn all_live(&self, id: Option<ListenerId>) -> Result<Option<Slot>, ()> {
        id.map(|id| self.world.nodes.live(id).ok_or(())).transpose()
    }

    /// Adds a node that hears nothing yet. Its owner must be live.
    pub(super) fn add_node(&mut self, kind: Kind, role: Role, owner: Option<Slot>, is_transient: bool) -> Slot {
        self.add_node_as(None, kind, role, owner, is_transient)
    }

    #[inline(always)]
    pub(super) fn add_node_as(
        &mut self,
        id: Option<ListenerId>,
        kind: Kind,
        role: Role,
        owner: Option<Slot>,
        is_transient: bool,
    ) -> Slot {
        let inherited =
            owner.map_or(Flags::empty(), |it| self.world.nodes.flags(it) & (Flags::DISABLED | Flags::TRANSIENT));
        let mut own = if is_transient { Flags::OWN_TRANSIENT | Flags::TRANSIENT } else { Flags::empty() };
        if (inherited | own).contains(Flags::TRANSIENT) {
            own.set(Flags::MADE_BY_THE_GAME, self.acting().is_some_and(|maker| !self.world.nodes.is_transient(maker)));
        }
        let slot = self.world.nodes.insert(id, kind, role, inherited | own);
        if let Some(owner) = owner {
            self.link(slot, owner);
            self.world.paths.inherit(slot, Some(owner));
            self.world.nodes.set_clock(slot, self.world.nodes.clock(owner));
        }
        self.supervise(Activity::Made(slot));
        slot
    }

    /// An id that has already gone stale, for something of type `T`.
    pub(super) fn stale_id<T: 'static>(&mut self) -> ListenerId {
        self.world.nodes.stale_id(Kind::of(TypeId::of::<T>()))
    }

    /// The route of a listener type's `Added` or `Removed`, if any handler, wire or task watches for it.
    #[inline]
    pub(crate) fn watched_life_route(&self, kind: Kind, event: LifeEvent) -> Option<RouteId> {
        let is_awaited = |route| self.world.tasks.waits_for(Awaited::Message(route)).next().is_some();
        self.registry.life_route(kind, event).filter(|&route| self.plans.is_wanted(route) || is_awaited(route))
    }

    /// Sends a listener's `Added` or `Removed`, if anyone watches for it.
    #[inline]
    pub(super) fn announce_life(&mut self, slot: Slot, kind: Kind, event: LifeEvent) {
        if self.pending.news.is_held() || self.registry.life_route(kind, event).is_some() {
            self.send_life_message(slot, event);
        }
    }

    #[inline(never)]
    fn send_life_message(&mut self, slot: Slot, event: LifeEvent) {
        if self.pending.news.is_held() {
            self.note_news(slot, event);
        }
        let id = self.world.nodes.id(slot);
        let Some(route) = self.watched_life_route(id.kind, event) else { return };
        // While frames are played again, transient listeners are told only of the difference at the end.
        let marks = if self.pending.news.is_held() { Marks::NOT_TO_TRANSIENT } else { Marks::empty() };
        let marks = marks | self.marks_for_notice(slot, route);
        if !self.frame.is_delivering() {
            self.world.nodes.set(slot, Flags::ANNOUNCED, true);
            self.add_life_notice(id, event, marks);
        } else if self.count_step(Some(route), None) {
            self.push_notice(self.signed(Address { marks, ..Address::OPEN }), (id, event));
        }
    }

    /// Has an `Added` or a `Removed` go first in the next delivering call.
    pub(crate) fn add_life_notice(&mut self, id: ListenerId, event: LifeEvent, marks: Marks) {
        self.pending.carried.push_notice(Notice { about: (id, event), marks });
        self.pending.signals.raise(Work::NOTICES);
    }

    #[inline]
    pub(crate) fn is_saved_kind(&self, kind: Kind) -> bool {
        self.registry.listener_type(kind).persistence == Persistence::Saved
    }

    /// The categories that a saved listener has named.
    pub(in crate::kernel) fn choice(&self, slot: Slot) -> Option<&Rc<CategoryRules>> {
        self.world.choices.get(slot).filter(|_| self.is_saved_kind(self.world.nodes.kind(slot)))
    }

    #[inline]
    #[track_caller]
    pub(crate) fn kind<L: 'static>(&mut self) -> Kind {
        let of = KindOf::<L>::new();
        let kind = of.get();
        if !self.registry.knows_kind(kind) {
            self.arena.add_kind(&of);
            let life_messages = [TypeId::of::<Added<L>>(), TypeId::of::<Removed<L>>()];
            let (type_id, name, persistence) = (TypeId::of::<L>(), type_name::<L>(), Persistence::Undeclared);
            let (line, announce) = (Location::caller(), announce::<L>);
            self.add_kind(kind, ListenerType { type_id, name, line, persistence, life_messages, announce });
        }
        kind
    }

    #[cold]
    fn add_kind(&mut self, kind: Kind, listener: ListenerType) {
        check_nothing_dropped();
        self.registry.add_kind(kind, ListenerType { persistence: persistence_of(listener.type_id), ..listener });
        for spec in declared_handlers().get(&listener.type_id).into_iter().flatten() {
            self.bind(kind, spec, true);
        }
    }

    /// The binding for a handler, made if need be.
    pub(in crate::kernel) fn bind(&mut self, kind: Kind, spec: &HandlerSpec, is_registered: bool) -> BindingId {
        let route = spec.message.route;
        self.registry.find_binding(kind, route).unwrap_or_else(|| {
            self.add_route(spec.message);
            let id = self.arena.bind(kind, &spec.caller, is_registered);
            if self.registry.add_binding(id, kind, spec.clone(), is_registered) && self.arena.has_members(route) {
                self.plans.set_reordered(route, true);
                self.invalidate(route);
                self.defer_outer(OuterChange::Refresh(route));
                if !self.frame.is_delivering() {
                    self.refresh(route);
                }
            }
            if !is_registered {
                self.world.part_index.clear();
            }
            id
        })
    }

    /// Makes sure that a message type has a route.
    #[inline]
    pub(crate) fn add_route(&mut self, message: MessageType) {
        if !self.registry.knows_route(message.route) {
            cold(|| self.registry.add_route(message));
        }
    }

    /// The route of a message, made if need be.
    pub(crate) fn route(&mut self, message: &dyn AnyMessage) -> RouteId {
        let message = message.message_type();
        self.add_route(message);
        message.route
    }
}
