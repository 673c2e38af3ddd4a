//! Meeting message types, listener types and handlers for the first time.

use std::any::{TypeId, type_name};
use std::rc::Rc;

use super::interests::Interest;
use super::listening::Listening;
use super::registry::ListenerType;
use super::setup::{Persistence, Setup};
use crate::hints::cold;
use crate::kernel::handler::{HandlerSpec, declared_handlers, persistence_of};
use crate::kernel::pending::OuterChange;
use crate::kernel::raw::KindOf;
use crate::kernel::state::Routing;
use crate::linking::check_nothing_dropped;
use crate::model::category::CategorySet;
use crate::model::error::ListenError;
use crate::model::id::{Id, ListenerId};
use crate::model::index::{BindingId, Kind, RouteId};
use crate::model::lifecycle::{Added, LifeEvent, Removed};
use crate::model::message::{AnyMessage, MessageType};
use crate::model::origin::CallSite;
use crate::model::stamp::Stamp;

fn announce<L: 'static>(event: LifeEvent, id: ListenerId) -> Box<dyn AnyMessage> {
    match event {
        LifeEvent::Added => Box::new(Added::<L> { id: Id::new(id) }),
        LifeEvent::Removed => Box::new(Removed::<L> { id: Id::new(id) }),
    }
}

impl Routing {
    /// Makes sure that a message type has a route.
    #[inline]
    pub(in crate::kernel) fn add_route(&mut self, message: MessageType) {
        if !self.registry.knows_route(message.route) {
            cold(|| self.registry.add_route(message));
        }
    }

    /// The route of a message, made if need be.
    pub(in crate::kernel) fn route(&mut self, message: &dyn AnyMessage) -> RouteId {
        let message = message.message_type();
        self.add_route(message);
        message.route
    }

    /// The registry must know the kind, and have no such setup.
    #[cold]
    pub(in crate::kernel::world) fn add_setup(
        &mut self,
        kind: Kind,
        categories: CategorySet,
    ) -> Result<Rc<Setup>, ListenError> {
        self.check_categories(kind, None, categories)?;
        let (registry, bindings) = (&self.registry, self.registry.bindings_of(kind).iter().copied());
        let listens = |&id: &BindingId| self.has_handler_in(None, id, categories);
        let interest = |id| if listens(&id) { Interest::Listening } else { Interest::None };
        let heard = bindings.clone().filter(listens);
        let setup = Rc::new(Setup {
            kind,
            categories,
            persistence: registry.listener_type(kind).persistence,
            interests: bindings.map(|id| (id, interest(id))).collect(),
            is_plain: !heard.clone().any(|id| registry.binding(id).is_tracked),
            lists: heard.map(|id| (id, registry.binding(id).rank(None, Stamp::NOBODY))).collect(),
        });
        self.registry.remember_setup(&setup);
        Ok(setup)
    }
}

impl Listening<'_> {
    /// The type must be new to this messenger.
    #[cold]
    pub(in crate::kernel::world) fn add_type<L: 'static>(mut self, line: CallSite) {
        let kind = KindOf::<L>::new();
        self.routing.arena.add_kind(&kind);
        let life_messages = [TypeId::of::<Added<L>>(), TypeId::of::<Removed<L>>()];
        let (type_id, name, persistence) = (TypeId::of::<L>(), type_name::<L>(), Persistence::Undeclared);
        let announce = announce::<L>;
        self.add_kind(kind.get(), ListenerType { type_id, name, line, persistence, life_messages, announce });
    }

    #[cold]
    fn add_kind(&mut self, kind: Kind, listener: ListenerType) {
        check_nothing_dropped();
        let persistence = persistence_of(listener.type_id);
        self.routing.registry.add_kind(kind, ListenerType { persistence, ..listener });
        for spec in declared_handlers().get(&listener.type_id).into_iter().flatten() {
            self.bind(kind, spec, true);
        }
    }

    /// The binding for a handler, made if need be.
    pub(in crate::kernel::world) fn bind(&mut self, kind: Kind, spec: &HandlerSpec, is_registered: bool) -> BindingId {
        let (routing, route) = (&mut *self.routing, spec.message.route);
        if let Some(known) = routing.registry.find_binding(kind, route) {
            return known;
        }
        routing.add_route(spec.message);
        let id = routing.arena.bind(kind, &spec.caller, is_registered);
        if routing.registry.add_binding(id, kind, spec.clone(), is_registered) && routing.arena.has_members(route) {
            routing.plans.set_reordered(route, true);
            routing.invalidate(route);
            self.pending.defer_outer(OuterChange::Refresh(route));
            if !self.frame.is_delivering() {
                self.refresh(route);
            }
        }
        id
    }
}
