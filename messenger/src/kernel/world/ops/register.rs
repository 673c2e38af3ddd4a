//! Making listeners.

use std::panic::Location;
use std::rc::Rc;

use super::editor::Editor;
use crate::kernel::handler::HandlerSpec;
use crate::kernel::raw::{KindOf, NewValue};
use crate::kernel::world::routing::listening::Listening;
use crate::kernel::world::routing::setup::Setup;
use crate::kernel::world::{Flags, Persistence, Role, stand_ins};
use crate::model::category::CategorySet;
use crate::model::error::ListenError;
use crate::model::id::{Handle, ListenerId};
use crate::model::index::{Kind, RouteId, Slot};
use crate::model::lifecycle::LifeEvent;
use crate::model::message::AnyMessage;
use crate::model::names::short_type_name;
use crate::model::origin::CallSite;
use crate::model::stamp::Stamp;

/// A listener that is about to be registered, with its type erased.
pub(in crate::kernel) struct Newcomer<'a> {
    value: NewValue<'a>,
    add_type: fn(Listening<'_>, CallSite),
    categories: CategorySet,
    owner: Option<Handle<Slot>>,
    is_transient: bool,
}

impl<'a> Newcomer<'a> {
    /// With `is_transient`, the listener is so whatever its type.
    #[inline]
    pub(in crate::kernel) fn new<L: 'static>(
        listener: &'a mut Option<L>,
        categories: CategorySet,
        owner: Option<ListenerId>,
        is_transient: bool,
    ) -> Self {
        let (value, owner) = (NewValue::new(&KindOf::new(), listener), owner.map(ListenerId::handle));
        Self { value, add_type: |listening, line| listening.add_type::<L>(line), categories, owner, is_transient }
    }

    #[inline]
    pub(in crate::kernel) fn kind(&self) -> Kind {
        self.value.kind()
    }
}

impl Editor<'_> {
    /// The handle is stale if the owner has ended.
    #[inline(always)]
    #[track_caller]
    pub(in crate::kernel) fn add_listener(&mut self, newcomer: &mut Newcomer<'_>) -> Handle<Slot> {
        let setup = match self.world.registry().setup(newcomer.kind(), newcomer.categories) {
            Some(setup) => setup,
            None => self.reborrow().add_setup(newcomer),
        };
        let is_transient = newcomer.is_transient || setup.persistence == Persistence::Transient;
        let (slot, stamp, is_enabled) = match newcomer.owner {
            None => self.insert_node(None, setup.kind, Role::Listener, None, is_transient),
            Some(owner) => {
                let Some(owner) = self.world.nodes.find_by_handle(owner, Flags::ENDED) else {
                    return self.world.nodes.stale_id(setup.kind).handle();
                };
                assert!(
                    setup.persistence != Persistence::Saved || !self.world.nodes.is_transient(owner),
                    "a `{}` is saved, so it cannot be a part of something transient: give it a saved owner, or none",
                    short_type_name(self.world.registry().listener_type(setup.kind).name)
                );
                self.insert_node(None, setup.kind, Role::Listener, Some(owner), is_transient)
            }
        };
        self.world.routing.insert_value(slot, &mut newcomer.value, &setup);
        if setup.is_plain && is_enabled && !self.frame.is_delivering() {
            self.world.routing.join_all(slot, stamp, &setup);
        } else {
            self.listening().start_with_care(slot, &setup);
        }
        self.world.offer_to_indexes(slot);
        self.announce_life(slot, setup.kind, LifeEvent::Added);
        Handle { stamp, home: slot }
    }

    #[cold]
    #[track_caller]
    fn add_setup(mut self, newcomer: &Newcomer<'_>) -> Rc<Setup> {
        if !self.world.registry().knows_kind(newcomer.kind()) {
            (newcomer.add_type)(self.listening(), Location::caller());
        }
        match self.world.routing.add_setup(newcomer.kind(), newcomer.categories) {
            Ok(setup) => setup,
            Err(mistake) => panic!("{mistake}"),
        }
    }

    /// Refuses a category in which a new `L` would hear nothing.
    #[track_caller]
    pub(crate) fn check_categories<L: 'static>(&mut self, categories: CategorySet) -> Result<(), ListenError> {
        let kind = self.kind::<L>();
        match self.world.registry().setup(kind, categories) {
            Some(_) => Ok(()),
            None => self.world.routing.add_setup(kind, categories).map(drop),
        }
    }

    /// The kind of a listener type, made with its handlers if need be.
    #[inline]
    #[track_caller]
    pub(crate) fn kind<L: 'static>(&mut self) -> Kind {
        let kind = KindOf::<L>::new().get();
        if !self.world.registry().knows_kind(kind) {
            self.listening().add_type::<L>(Location::caller());
        }
        kind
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

    /// Adds a node that hears nothing yet. Its owner must be live.
    pub(super) fn add_node(&mut self, kind: Kind, role: Role, owner: Option<Slot>, is_transient: bool) -> Slot {
        self.insert_node(None, kind, role, owner, is_transient).0
    }

    /// The same, perhaps under an id that it has had before. Also says whether it is enabled.
    #[inline(always)]
    pub(super) fn insert_node(
        &mut self,
        id: Option<ListenerId>,
        kind: Kind,
        role: Role,
        owner: Option<Slot>,
        is_transient: bool,
    ) -> (Slot, Stamp, bool) {
        let inherited =
            owner.map_or(Flags::empty(), |it| self.world.nodes.flags(it) & (Flags::DISABLED | Flags::TRANSIENT));
        let mut own = if is_transient { Flags::OWN_TRANSIENT | Flags::TRANSIENT } else { Flags::empty() };
        if (inherited | own).contains(Flags::TRANSIENT) {
            own.set(Flags::MADE_BY_THE_GAME, self.acting().is_some_and(|maker| !self.world.nodes.is_transient(maker)));
        }
        let (slot, stamp) = self.world.nodes.insert(id, kind, role, inherited | own);
        if let Some(owner) = owner {
            self.world.nodes.join_owner(slot, owner, id.is_none());
            self.note_part(slot, owner);
            self.world.paths.inherit(slot, Some(owner));
            self.world.nodes.set_clock(slot, self.world.nodes.clock(owner));
        }
        self.host.tell_of_node(&self.world.nodes, slot);
        (slot, stamp, !inherited.contains(Flags::DISABLED))
    }
}
