//! Making listeners.

use super::editor::Editor;
use crate::kernel::handler::HandlerSpec;
use crate::kernel::raw::KindOf;
use crate::kernel::world::routing::registry::ListenerType;
use crate::kernel::world::{Flags, Persistence, Role, stand_ins};
use crate::model::category::CategorySet;
use crate::model::error::ListenError;
use crate::model::id::{Id, ListenerId};
use crate::model::index::{BindingId, Kind, RouteId, Slot};
use crate::model::lifecycle::LifeEvent;
use crate::model::message::AnyMessage;
use crate::model::names::short_type_name;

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
        let kind = self.kind::<L>();
        let handlers = self.world.routing.choose_handlers(kind, categories)?;
        let Ok(owner) = self.world.nodes.all_live(owner) else { return Ok(Id::new(self.world.nodes.stale_id(kind))) };
        let slot = self.add_listener_node(kind, owner, categories, is_transient);
        self.world.routing.insert_value(slot, kind, listener);
        Ok(Id::new(self.start_listening(slot, &handlers)))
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
    fn add_listener_node(
        &mut self,
        kind: Kind,
        owner: Option<Slot>,
        categories: CategorySet,
        is_transient: bool,
    ) -> Slot {
        let ListenerType { persistence, name, .. } = *self.world.registry().listener_type(kind);
        assert!(
            persistence != Persistence::Saved || !owner.is_some_and(|owner| self.world.nodes.is_transient(owner)),
            "a `{}` is saved, so it cannot be a part of something transient: give it a saved owner, or none",
            short_type_name(name)
        );
        let is_transient = is_transient || persistence == Persistence::Transient;
        let slot = self.add_node_as(None, kind, Role::Listener, owner, is_transient);
        if persistence == Persistence::Saved {
            self.world.routing.begin_choice(slot, categories);
        }
        slot
    }

    fn start_listening(&mut self, slot: Slot, handlers: &[BindingId]) -> ListenerId {
        let id = self.world.nodes.id(slot);
        let is_plain = !self.frame.is_delivering() && !self.world.nodes.has(slot, Flags::DISABLED);
        for &binding in handlers {
            if !(is_plain && self.world.routing.listen_at_once(slot, id.stamp, binding)) {
                self.listen_with_care(slot, binding);
            }
        }
        self.world.offer_to_indexes(slot);
        self.announce_life(slot, id.kind, LifeEvent::Added);
        id
    }

    #[inline(never)]
    fn listen_with_care(&mut self, slot: Slot, binding: BindingId) {
        self.listening().set_listening(slot, binding, true);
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
            self.world.nodes.join_owner(slot, owner);
            self.note_part(slot, owner);
            self.world.paths.inherit(slot, Some(owner));
            self.world.nodes.set_clock(slot, self.world.nodes.clock(owner));
        }
        self.host.tell_of_node(&self.world.nodes, slot);
        slot
    }
}
