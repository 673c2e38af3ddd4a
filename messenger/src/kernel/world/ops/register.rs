//! Making listeners.

use std::rc::Rc;

use super::editor::Editor;
use crate::kernel::handler::HandlerSpec;
use crate::kernel::raw::KindOf;
use crate::kernel::world::routing::setup::Setup;
use crate::kernel::world::{Flags, Persistence, Role, stand_ins};
use crate::model::category::CategorySet;
use crate::model::error::ListenError;
use crate::model::id::{Id, ListenerId};
use crate::model::index::{Kind, PoolIndex, RouteId, Slot};
use crate::model::lifecycle::LifeEvent;
use crate::model::message::AnyMessage;
use crate::model::names::short_type_name;
use crate::model::stamp::Stamp;

impl Editor<'_> {
    /// With `is_transient`, the listener is so whatever its type.
    #[track_caller]
    pub(crate) fn register<L: 'static>(
        &mut self,
        owner: Option<ListenerId>,
        listener: L,
        categories: CategorySet,
        is_transient: bool,
    ) -> Result<Id<L>, ListenError> {
        let kind = KindOf::<L>::new();
        let setup = match self.world.registry().setup(kind.get(), categories) {
            Some(setup) => setup,
            None => self.add_setup::<L>(categories)?,
        };
        let Ok(owner) = self.world.nodes.all_live(owner) else {
            return Ok(Id::new(self.world.nodes.stale_id(kind.get())));
        };
        let (slot, stamp) = self.add_listener_node(&setup, owner, is_transient);
        let index = self.world.routing.insert_value(slot, &kind, listener);
        self.start_listener(slot, stamp, index, &setup);
        Ok(Id::new(ListenerId { stamp, home: slot, kind: kind.get() }))
    }

    #[cold]
    #[track_caller]
    fn add_setup<L: 'static>(&mut self, categories: CategorySet) -> Result<Rc<Setup>, ListenError> {
        let kind = self.kind::<L>();
        self.world.routing.add_setup(kind, categories)
    }

    /// The kind of a listener type, made with its handlers if need be.
    #[inline]
    #[track_caller]
    pub(crate) fn kind<L: 'static>(&mut self) -> Kind {
        let of = KindOf::<L>::new();
        if !self.world.registry().knows_kind(of.get()) {
            self.listening().add_type(&of);
        }
        of.get()
    }

    /// The route of a message, made if need be.
    pub(crate) fn route(&mut self, message: &dyn AnyMessage) -> RouteId {
        self.world.routing.route(message)
    }

    /// The kind that all nodes with one role have, unless they are listeners.
    pub(crate) fn kind_of_role(&mut self, role: Role) -> Kind {
        match role {
            Role::Wire => self.kind::<stand_ins::Wire>(),
            Role::Tap => self.kind::<stand_ins::Tap>(),
            Role::Observer => self.kind::<stand_ins::Observer>(),
            Role::Task => self.kind::<stand_ins::Task>(),
            Role::Listener => unreachable!("a listener's kind is its type"),
        }
    }

    /// Attaches one handler to a listener. Says whether anything changed.
    pub(crate) fn subscribe(&mut self, id: ListenerId, handler: &HandlerSpec) -> bool {
        let Some(slot) = self.world.nodes.live(id) else { return false };
        if self.world.registry().find_binding(id.kind, handler.message.route).is_none() {
            // All of its type may now answer a query for the message.
            self.world.part_index.clear();
        }
        let binding = self.listening().bind(id.kind, handler, false);
        self.listening().set_listening(slot, binding, true)
    }

    #[track_caller]
    #[inline(never)]
    fn add_listener_node(&mut self, setup: &Setup, owner: Option<Slot>, is_transient: bool) -> (Slot, Stamp) {
        let Setup { kind, categories, persistence, .. } = *setup;
        assert!(
            persistence != Persistence::Saved || !owner.is_some_and(|owner| self.world.nodes.is_transient(owner)),
            "a `{}` is saved, so it cannot be a part of something transient: give it a saved owner, or none",
            short_type_name(self.world.registry().listener_type(kind).name)
        );
        let is_transient = is_transient || persistence == Persistence::Transient;
        let (slot, stamp) = self.insert_node(None, kind, Role::Listener, owner, is_transient);
        if persistence == Persistence::Saved {
            self.world.routing.begin_choice(slot, categories);
        }
        (slot, stamp)
    }

    #[inline(never)]
    fn start_listener(&mut self, slot: Slot, stamp: Stamp, index: PoolIndex, setup: &Setup) {
        self.listening().start_listener(slot, stamp, index, setup);
        self.world.offer_to_indexes(slot);
        self.announce_life(slot, setup.kind, LifeEvent::Added);
    }

    /// Adds a node that hears nothing yet. Its owner must be live.
    pub(super) fn add_node(&mut self, kind: Kind, role: Role, owner: Option<Slot>, is_transient: bool) -> Slot {
        self.insert_node(None, kind, role, owner, is_transient).0
    }

    /// The same, perhaps under an id that it has had before.
    #[inline(always)]
    pub(super) fn insert_node(
        &mut self,
        id: Option<ListenerId>,
        kind: Kind,
        role: Role,
        owner: Option<Slot>,
        is_transient: bool,
    ) -> (Slot, Stamp) {
        let inherited =
            owner.map_or(Flags::empty(), |it| self.world.nodes.flags(it) & (Flags::DISABLED | Flags::TRANSIENT));
        let mut own = if is_transient { Flags::OWN_TRANSIENT | Flags::TRANSIENT } else { Flags::empty() };
        if (inherited | own).contains(Flags::TRANSIENT) {
            own.set(Flags::MADE_BY_THE_GAME, self.acting().is_some_and(|maker| !self.world.nodes.is_transient(maker)));
        }
        let (slot, stamp) = self.world.nodes.insert(id, kind, role, inherited | own);
        if let Some(owner) = owner {
            self.world.nodes.join_owner(slot, owner);
            self.note_part(slot, owner);
            self.world.paths.inherit(slot, Some(owner));
            self.world.nodes.set_clock(slot, self.world.nodes.clock(owner));
        }
        self.host.tell_of_node(&self.world.nodes, slot);
        (slot, stamp)
    }
}
