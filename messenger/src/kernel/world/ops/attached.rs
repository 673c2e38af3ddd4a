//! Making wires, taps and observers: nodes that are made of closures.

use std::rc::Rc;

use super::editor::Editor;
use crate::kernel::state::{TapBody, WireBody};
use crate::kernel::world::{Flags, Role, WireEnds};
use crate::model::category::CategorySet;
use crate::model::id::ListenerId;
use crate::model::index::Slot;
use crate::model::message::MessageType;

/// All that the kernel needs to know of a wire.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NewWire {
    pub(crate) message: MessageType,
    pub(crate) source: Option<ListenerId>,
    pub(crate) target: Option<ListenerId>,
    /// With none, it is the running listener, or else the source.
    pub(crate) owner: Option<ListenerId>,
    pub(crate) priority: i32,
    pub(crate) once: bool,
    pub(crate) is_transient: bool,
}

impl NewWire {
    pub(crate) fn on(message: MessageType) -> Self {
        Self { message, source: None, target: None, owner: None, priority: 0, once: false, is_transient: false }
    }
}

impl Editor<'_> {
    pub(crate) fn connect(&mut self, wire: NewWire, body: Rc<dyn WireBody>) -> ListenerId {
        let (kind, nodes) = (self.kind_of_role(Role::Wire), &self.world.nodes);
        let owner = wire.owner.or(self.acting().map(|slot| nodes.id(slot))).or(wire.source);
        let [Ok(source), Ok(target), Ok(owner)] = [wire.source, wire.target, owner].map(|id| nodes.all_live(id)) else {
            return self.world.nodes.stale_id(kind);
        };
        let slot = self.add_node(kind, Role::Wire, owner, wire.is_transient);
        if wire.priority != 0 {
            self.world.nodes.set_priority(slot, Some(wire.priority));
        }
        self.world.routing.add_route(wire.message);
        self.link_wire(slot, WireEnds { route: wire.message.route, source, target, once: wire.once }, body);
        if !self.world.nodes.has(slot, Flags::DISABLED) {
            self.listening().set_wire_hearing(slot, wire.message.route, true);
        }
        self.world.nodes.id(slot)
    }

    pub(in crate::kernel::world) fn link_wire(&mut self, slot: Slot, ends: WireEnds, body: Rc<dyn WireBody>) {
        self.listening().link_wire(slot, ends, body);
        self.world.offer_to_indexes(slot);
    }

    /// Adds a tap or an observer.
    pub(crate) fn add_tap(
        &mut self,
        role: Role,
        owner: Option<Slot>,
        categories: CategorySet,
        body: Rc<TapBody>,
    ) -> ListenerId {
        let kind = self.kind_of_role(role);
        if owner.is_some_and(|owner| self.world.nodes.has_ended(owner)) {
            return self.world.nodes.stale_id(kind);
        }
        let slot = self.add_node(kind, role, owner, true);
        self.listening().link_tap(slot, categories, body);
        self.world.nodes.id(slot)
    }
}
