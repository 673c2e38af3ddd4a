//! Making listeners, and the types and handlers that they bring with them.

use std::any::{TypeId, type_name};

use crate::category::CategorySet;
use crate::collections::Table;
use crate::error::ListenError;
use crate::handler::{HandlerSpec, declared_handlers};
use crate::id::{Id, ListenerId};
use crate::index::{BindingId, Index, Kind, RouteId, Slot};
use crate::linking::check_nothing_dropped;
use crate::message::{MessageType, route_of};
use crate::raw::{Call, Flags};
use crate::state::State;
use crate::store::routes::{Binding, KindInfo, Role, Route};

impl State {
    pub(crate) fn register<L: 'static>(
        &mut self,
        owner: Option<ListenerId>,
        listener: L,
        categories: CategorySet,
    ) -> Result<Id<L>, ListenError> {
        let kind = self.kind::<L>();
        self.check_categories(kind, None, categories)?;
        let Ok(owner) = self.all_alive(owner) else { return Ok(Id::new(self.arena.stillborn(kind))) };
        let slot = self.admit(kind, owner, listener);
        self.set_listening(slot, categories, true);
        Ok(Id::new(self.arena.id(slot)))
    }

    /// The slot of a listener that may be left out, or an error if it is named and has been removed.
    #[inline]
    pub(crate) fn all_alive(&self, id: Option<ListenerId>) -> Result<Option<Slot>, ()> {
        id.map(|id| self.alive(id).ok_or(())).transpose()
    }

    /// Adds a listener that hears nothing yet. Its owner must be alive.
    #[inline]
    pub(crate) fn admit<L: 'static>(&mut self, kind: Kind, owner: Option<Slot>, listener: L) -> Slot {
        let slot = self.arena.insert(kind, listener);
        self.by_kind.push(kind, slot);
        if let Some(owner) = owner {
            self.adopt(slot, owner);
        }
        slot
    }

    /// Adds a listener that users never see.
    pub(crate) fn admit_hidden<L: 'static>(&mut self, owner: Option<Slot>, listener: L) -> Slot {
        let kind = self.kind::<L>();
        let slot = self.admit(kind, owner, listener);
        self.arena.set(slot, Flags::HIDDEN, true);
        slot
    }

    #[inline]
    pub(crate) fn kind<L: 'static>(&mut self) -> Kind {
        let kind = Kind::of(TypeId::of::<L>());
        if self.kinds.find(kind).is_none() {
            check_nothing_dropped();
            self.arena.add_kind::<L>(kind);
            self.add_kind(kind, TypeId::of::<L>(), type_name::<L>());
        }
        kind
    }

    #[cold]
    fn add_kind(&mut self, kind: Kind, type_id: TypeId, type_name: &'static str) {
        *self.kinds.entry(kind) = Some(KindInfo { type_name, bindings: Table::default() });
        for spec in declared_handlers().get(&type_id).into_iter().flatten() {
            self.bind(kind, spec, Role::Registered);
        }
    }

    #[inline(always)]
    pub(crate) fn binding(&self, kind: Kind, route: RouteId) -> Option<BindingId> {
        self.kinds[kind].bindings.get(route)
    }

    /// The binding for a handler, made if need be.
    pub(crate) fn bind(&mut self, kind: Kind, spec: &HandlerSpec, role: Role) -> BindingId {
        let route = spec.message.route;
        self.binding(kind, route).unwrap_or_else(|| {
            self.route(spec.message);
            let id = self.arena.bind(kind, route, &spec.caller);
            debug_assert_eq!(id.position(), self.bindings.len());
            self.bindings.push(Binding { route, role, priority: spec.priority, interests: Table::default() });
            self.kinds[kind].bindings.set(route, Some(id));
            self.routes[route].bindings.push(id);
            id
        })
    }

    /// Makes one of our own listeners hear broadcasts through `C`.
    pub(crate) fn attach<C: Call<Self>>(&mut self, slot: Slot, role: Role) {
        let kind = self.arena.id(slot).kind;
        let known = self.binding(kind, route_of::<C::Message>());
        let binding = known.unwrap_or_else(|| self.bind(kind, &HandlerSpec::calling::<C>(), role));
        self.set_interest(slot, binding, true);
    }

    /// The route of a message type, made if need be.
    pub(crate) fn route(&mut self, message: MessageType) -> &mut Route {
        self.routes.entry(message.route).get_or_insert_with(|| {
            self.arena.add_roster(message);
            Route::new(message)
        })
    }
}
