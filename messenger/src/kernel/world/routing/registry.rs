//! What a messenger knows of each message type, listener type and handler. It only ever grows.

use std::any::TypeId;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::setup::{Persistence, Setup};
use crate::collections::Table;
use crate::kernel::raw::Caller;
use crate::model::category::{CategoryInfo, CategorySet};
use crate::model::id::ListenerId;
use crate::model::index::{BindingId, Index, Kind, RouteId};
use crate::model::lifecycle::LifeEvent;
use crate::model::message::{AnyMessage, MessageType};
use crate::model::origin::CallSite;
use crate::model::rank::{Rank, Tier};
use crate::model::route::MaybeRoute;
use crate::model::stamp::Stamp;

/// One listener type's handler for one message type. `H` is what it is given beside the message.
pub(crate) struct HandlerSpec<H> {
    pub(crate) listener_name: &'static str,
    /// Without its module paths, if its message goes `by_type`.
    pub(in crate::kernel) short_name: Option<Arc<str>>,
    pub(crate) message: MessageType,
    /// With the arguments of a generic type.
    pub(crate) message_name: &'static str,
    pub(crate) priority: i32,
    pub(in crate::kernel) caller: Caller<H>,
}

impl<H> Clone for HandlerSpec<H> {
    fn clone(&self) -> Self {
        Self { caller: self.caller.clone(), short_name: self.short_name.clone(), ..*self }
    }
}

/// One listener type.
#[derive(Clone, Copy)]
pub(crate) struct ListenerType {
    pub(crate) type_id: TypeId,
    pub(crate) name: &'static str,
    /// Where the first was registered.
    pub(crate) line: CallSite,
    pub(crate) persistence: Persistence,
    /// The types of its `Added` and its `Removed`.
    pub(super) life_messages: [TypeId; 2],
    pub(in crate::kernel) announce: fn(LifeEvent, ListenerId) -> Box<dyn AnyMessage>,
}

struct KindEntry {
    listener: ListenerType,
    bindings: Vec<BindingId>,
    by_route: Table<RouteId, Option<BindingId>>,
    /// The routes of its `Added` and its `Removed`, once those exist.
    life_routes: [Option<RouteId>; 2],
}

/// A handler that this messenger has met.
pub(crate) struct Binding<H> {
    pub(crate) spec: HandlerSpec<H>,
    /// Found through `inventory`, so every listener of the type has it. A `manual` one is attached to one at a time.
    pub(crate) is_registered: bool,
    /// The place of its listener type among those that handle a `by_type` message; otherwise 0.
    type_order: u16,
    /// Whether more than the dispatch list must know who listens: a sticky message is replayed to newcomers, and `Added`
    /// and `Removed`, which are generic, are sent only if anyone does.
    pub(super) is_tracked: bool,
}

impl<H> Binding<H> {
    /// The place in the order of a listener that has this handler, and perhaps a `priority` of its own.
    #[inline]
    pub(super) fn rank(&self, priority: Option<i32>, stamp: Stamp) -> Rank {
        Rank::new(Tier::Listeners, priority.unwrap_or(self.spec.priority), self.type_order, stamp)
    }
}

struct RouteEntry {
    message: MessageType,
    category: &'static CategoryInfo,
    bindings: Vec<BindingId>,
}

pub(crate) struct Registry<H> {
    kinds: Table<Kind, Option<KindEntry>>,
    /// See [`tracks_kind`](Self::tracks_kind), which is asked for each listener that comes or goes.
    is_tracked: Table<Kind, bool>,
    /// A cache, which any new binding may outdate.
    setups: Table<Kind, Vec<Rc<Setup>>>,
    bindings: Vec<Binding<H>>,
    routes: Table<RouteId, Option<RouteEntry>>,
    /// Whether each has an entry, which every `enqueue` asks.
    is_known: Table<RouteId, bool>,
    /// Those of generic messages, among which are `Added` and `Removed`.
    generic_routes: FxHashMap<TypeId, RouteId>,
}

impl<H> Default for Registry<H> {
    fn default() -> Self {
        Self {
            kinds: Table::default(),
            is_tracked: Table::default(),
            setups: Table::default(),
            bindings: Vec::new(),
            routes: Table::default(),
            is_known: Table::default(),
            generic_routes: FxHashMap::default(),
        }
    }
}

impl<H> Registry<H> {
    #[inline]
    pub(crate) fn knows_kind(&self, kind: Kind) -> bool {
        self.kinds.find(kind).is_some()
    }

    #[inline]
    pub(crate) fn listener_type(&self, kind: Kind) -> &ListenerType {
        &self.kinds[kind].listener
    }

    #[inline]
    pub(crate) fn knows_route(&self, route: RouteId) -> bool {
        self.is_known.get(route)
    }

    #[inline(always)]
    pub(in crate::kernel) fn knows_maybe_route(&self, route: MaybeRoute) -> bool {
        matches!(self.is_known.peek_number(route.number()), Some(true))
    }

    #[inline]
    pub(crate) fn message(&self, route: RouteId) -> MessageType {
        self.routes[route].message
    }

    /// A message's stable name.
    pub(crate) fn name(&self, route: RouteId) -> &'static str {
        self.message(route).info.stable_name()
    }

    pub(crate) fn category(&self, route: RouteId) -> &'static CategoryInfo {
        self.routes[route].category
    }

    pub(crate) fn kinds(&self) -> impl Iterator<Item = Kind> {
        self.kinds.iter().map(|(kind, _)| kind)
    }

    pub(crate) fn routes(&self) -> impl Iterator<Item = RouteId> {
        self.routes.iter().map(|(route, _)| route)
    }

    #[inline]
    pub(crate) fn binding(&self, id: BindingId) -> &Binding<H> {
        &self.bindings[id.position()]
    }

    #[inline]
    pub(crate) fn route_of(&self, id: BindingId) -> RouteId {
        self.binding(id).spec.message.route
    }

    #[inline]
    pub(crate) fn find_binding(&self, kind: Kind, route: RouteId) -> Option<BindingId> {
        self.kinds.find(kind)?.by_route.get(route)
    }

    #[inline]
    pub(crate) fn bindings_of(&self, kind: Kind) -> &[BindingId] {
        &self.kinds[kind].bindings
    }

    /// If not, it has neither a [tracked](Binding::is_tracked) binding nor [life routes](Self::has_life_routes).
    #[inline]
    pub(in crate::kernel::world) fn tracks_kind(&self, kind: Kind) -> bool {
        self.is_tracked.get(kind)
    }

    #[inline]
    pub(crate) fn life_route(&self, kind: Kind, event: LifeEvent) -> Option<RouteId> {
        self.kinds[kind].life_routes[event as usize]
    }

    /// If not, nobody has ever watched a type come or go.
    #[inline]
    pub(crate) fn has_life_routes(&self, kind: Kind) -> bool {
        self.kinds[kind].life_routes != [None; 2]
    }

    #[inline]
    pub(in crate::kernel::world) fn setup(&self, kind: Kind, categories: CategorySet) -> Option<Rc<Setup>> {
        self.setups.peek(kind)?.iter().find(|setup| setup.categories.is(categories)).cloned()
    }

    pub(super) fn remember_setup(&mut self, setup: &Rc<Setup>) {
        self.setups.entry(setup.kind).push(Rc::clone(setup));
    }

    pub(super) fn add_kind(&mut self, kind: Kind, listener: ListenerType) {
        let life_routes = listener.life_messages.map(|message| self.generic_routes.get(&message).copied());
        self.is_tracked.set(kind, life_routes != [None; 2]);
        let (bindings, by_route) = (Vec::new(), Table::default());
        *self.kinds.entry(kind) = Some(KindEntry { listener, bindings, by_route, life_routes });
    }

    pub(super) fn add_route(&mut self, message: MessageType) {
        let category = (message.info.category)();
        self.is_known.set(message.route, true);
        *self.routes.entry(message.route) = Some(RouteEntry { message, category, bindings: Vec::new() });
        if message.info.options.generic {
            self.generic_routes.insert(message.type_id, message.route);
            for kind in self.kinds().collect::<Vec<_>>() {
                let entry = &mut self.kinds[kind];
                if let Some(event) = entry.listener.life_messages.iter().position(|&it| it == message.type_id) {
                    entry.life_routes[event] = Some(message.route);
                    self.is_tracked.set(kind, true);
                }
            }
        }
    }

    /// Says whether the ranks of listeners that already hear the message may have changed.
    pub(super) fn add_binding(&mut self, id: BindingId, kind: Kind, spec: HandlerSpec<H>, is_registered: bool) -> bool {
        assert_eq!(id.position(), self.bindings.len());
        let message = spec.message;
        let is_tracked = message.info.options.sticky || message.info.options.generic;
        self.bindings.push(Binding { spec, is_registered, type_order: 0, is_tracked });
        *self.is_tracked.entry(kind) |= is_tracked;
        self.setups.entry(kind).clear();
        let kind = &mut self.kinds[kind];
        kind.bindings.push(id);
        kind.by_route.set(message.route, Some(id));
        if message.info.options.by_type {
            let alike = &mut self.routes[message.route].bindings;
            let spec = |id: &BindingId| &self.bindings[id.position()].spec;
            let key = |id: &BindingId| (spec(id).short_name.as_deref(), spec(id).listener_name);
            let own = key(&id);
            alike.insert(alike.partition_point(|other| key(other) <= own), id);
            alike.iter().zip(0..).for_each(|(id, order)| self.bindings[id.position()].type_order = order);
            self.setups.items_mut().for_each(Vec::clear);
        }
        message.info.options.by_type
    }
}
