//! Wires, taps and observers: nodes that are made of closures.

use std::rc::Rc;

use crate::kernel::world::{Flags, Role, WireEnds};
use crate::kernel::{Kernel, TapBody, WireBody};
use crate::model::category::CategorySet;
use crate::model::id::ListenerId;
use crate::model::index::{Kind, RouteId, Slot};
use crate::model::message::MessageType;

// These only lend their names to nodes that have no value.
struct Wire;
struct Tap;
struct Observer;
struct Task;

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

impl Kernel {
    /// The kind that all nodes with one role have, unless they are listeners.
    pub(crate) fn kind_of_role(&mut self, role: Role) -> Kind {
        match role {
            Role::Wire => self.kind::<Wire>(),
            Role::Tap => self.kind::<Tap>(),
            Role::Observer => self.kind::<Observer>(),
            Role::Task => self.kind::<Task>(),
            Role::Listener => unreachable!("a listener's kind is its type"),
        }
    }

    pub(crate) fn connect(&mut self, wire: NewWire, body: Rc<dyn WireBody>) -> ListenerId {
        let owner = wire.owner.or(self.acting().map(|slot| self.world.nodes.id(slot))).or(wire.source);
        let [Ok(source), Ok(target), Ok(owner)] = [wire.source, wire.target, owner].map(|id| self.all_live(id)) else {
            return self.stale_id::<Wire>();
        };
        let kind = self.kind_of_role(Role::Wire);
        let slot = self.add_node(kind, Role::Wire, owner, wire.is_transient);
        if wire.priority != 0 {
            self.world.nodes.set_priority(slot, Some(wire.priority));
        }
        self.add_route(wire.message);
        self.link_wire(slot, WireEnds { route: wire.message.route, source, target, once: wire.once }, body);
        if !self.world.nodes.has(slot, Flags::DISABLED) {
            self.set_wire_hearing(slot, wire.message.route, true);
        }
        self.world.nodes.id(slot)
    }

    pub(in crate::kernel) fn link_wire(&mut self, slot: Slot, ends: WireEnds, body: Rc<dyn WireBody>) {
        self.world.wires.insert(slot, ends, body.into());
        self.count_wire(ends, 1);
        ends.source.into_iter().for_each(|source| self.world.nodes.set(source, Flags::HAS_WIRES, true));
        self.offer_to_indexes(slot);
    }

    fn count_wire(&mut self, ends: WireEnds, change: i32) {
        if self.plans.count_wire(ends.route, ends.source.is_some(), change) {
            self.invalidate(ends.route);
        }
    }

    /// Takes a wire that is ending out of every index.
    pub(in crate::kernel) fn unlink_wire(&mut self, slot: Slot) {
        let ends = self.world.wires.unlink(slot);
        self.count_wire(ends, -1);
        if let Some(source) = ends.source.filter(|&source| self.world.wires.from(source).next().is_none()) {
            self.world.nodes.set(source, Flags::HAS_WIRES, false);
            self.revisit_if_ended(source);
        }
    }

    /// Says whether anything changed.
    pub(super) fn set_wire_listening(&mut self, slot: Slot, route: RouteId, on: bool) -> bool {
        let is_change = self.world.nodes.has(slot, Flags::UNLISTENED) == on;
        self.world.nodes.set(slot, Flags::UNLISTENED, !on);
        if is_change && !self.world.nodes.has(slot, Flags::DISABLED) {
            self.set_wire_hearing(slot, route, on);
            if !on {
                self.note_departure(slot, Some(route));
            }
        }
        is_change
    }

    pub(super) fn set_wire_hearing(&mut self, slot: Slot, route: RouteId, on: bool) {
        match self.world.sticky.get(route) {
            Some(_) if on => self.arrive_late(slot, route),
            Some(_) => self.leave_sticky(slot, route),
            None => {}
        }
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
        self.world.taps.insert(slot, body, role == Role::Observer);
        self.set_tapping(slot, categories, true);
        self.world.nodes.id(slot)
    }

    pub(super) fn set_tapping(&mut self, tap: Slot, categories: CategorySet, on: bool) -> bool {
        let mut changed = false;
        categories.each(|category| changed |= self.world.taps.set(tap, category, on));
        self.invalidate_all();
        if !on && self.frame.is_delivering() {
            let left: Vec<_> =
                self.registry.routes().filter(|&it| categories.covers(self.registry.category(it))).collect();
            left.into_iter().for_each(|route| self.note_departure(tap, Some(route)));
        }
        changed
    }
}
