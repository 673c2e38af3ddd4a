//! Listing who is to hear the current message, in order. The list is fixed before anyone hears.

use super::walk::Walk;
use crate::kernel::Kernel;
use crate::kernel::pending::{Call, Recipient, Way};
use crate::kernel::raw::Cursor;
use crate::kernel::world::{Awaited, Flags, PartQuery, Role};
use crate::model::address::Marks;
use crate::model::index::{BindingId, RouteId, Slot, WaitSlot};
use crate::model::rank::{Rank, Tier};
use crate::model::target::Reach;

pub(super) fn sort(recipients: &mut [Recipient]) {
    if recipients.len() > 1 {
        recipients.sort_unstable_by_key(|recipient| recipient.rank);
    }
}

impl Kernel {
    /// The place of a wire, a tap or an observer.
    #[inline]
    pub(crate) fn rank_of_attached(&self, slot: Slot, route: RouteId) -> Rank {
        let nodes = &self.world.nodes;
        let (tier, type_order) = match nodes.role(slot) {
            Role::Tap => (Tier::Taps, 0),
            Role::Observer => (Tier::Observers, 0),
            _ => (Tier::Listeners, if self.registry().message(route).info.options.by_type { u16::MAX } else { 0 }),
        };
        Rank::new(tier, nodes.priority(slot).unwrap_or(0), type_order, nodes.stamp(slot))
    }

    #[inline]
    pub(super) fn listener(&self, slot: Slot, binding: BindingId) -> Recipient {
        Recipient {
            rank: self.routing().rank(self.nodes(), slot, binding),
            slot,
            way: Way::Handler(binding),
            cursor: Cursor::END,
        }
    }

    #[inline]
    fn attached(&self, slot: Slot, route: RouteId, way: Way) -> Recipient {
        Recipient { rank: self.rank_of_attached(slot, route), slot, way, cursor: Cursor::END }
    }

    #[inline]
    fn waiter(&self, wait: WaitSlot) -> Recipient {
        let tasks = &self.world.tasks;
        let rank = Rank::new(Tier::Tasks, 0, 0, tasks.wait_handle(wait).stamp);
        Recipient { rank, slot: tasks.wait(wait).task, way: Way::Wait(wait), cursor: Cursor::END }
    }

    fn tap(&self, slot: Slot, route: RouteId) -> Recipient {
        self.attached(slot, route, if self.world.nodes.role(slot) == Role::Tap { Way::Tap } else { Way::Observer })
    }

    /// Lists those who hear a broadcast: with the members of its dispatch list, or without.
    #[inline]
    pub(super) fn list_hearers(&mut self, walk: &Walk, with_members: bool, list: &mut Vec<Recipient>) {
        let route = walk.route;
        for &tap in self.world.routing.plans.taps(route).unwrap_or_default() {
            list.extend(self.is_listening(tap).then(|| self.tap(tap, route)));
        }
        if with_members {
            list.extend(self.world.routing.arena().members(route).map(|(slot, binding)| self.listener(slot, binding)));
        }
        for &(id, binding) in self.world.routing.plans.joining(route) {
            list.extend(self.routing().still_joining(self.nodes(), id, binding).map(|it| self.listener(it, binding)));
        }
        if self.world.routing.plans.has_unsourced_wires(route) {
            self.each_wire(route, None, |wire| list.push(self.attached(wire, route, Way::Wire)));
        }
        self.list_sender_wires(route, list);
        for wait in self.world.tasks.waits_for(Awaited::Message(route)) {
            list.extend(Some(self.waiter(wait)).filter(|it| self.is_listening(it.slot)));
        }
        if let Some(call) = walk.last_words_of {
            self.list_removed_hearers(call, route, list);
        }
        sort(list);
        // One may have joined twice, or be a member too.
        list.dedup();
    }

    /// Lists the wires that hear a broadcast because of who has sent it.
    #[inline]
    pub(super) fn list_sender_wires(&self, route: RouteId, list: &mut Vec<Recipient>) {
        if self.world.routing.plans.has_sourced_wires(route) {
            self.each_sender_wire(route, |wire| list.push(self.attached(wire, route, Way::Wire)));
            sort(list);
        }
    }

    #[inline]
    pub(super) fn each_sender_wire(&self, route: RouteId, mut each: impl FnMut(Slot)) {
        let mut next = self.frame.address().sender;
        while let Some(source) = self.next_source(next) {
            if self.speaks_for(source) {
                self.each_wire(route, Some(source), &mut each);
            }
            next = self.world.nodes.owner(source);
        }
    }

    /// The first that has wires from it, of a node and its owners.
    #[inline]
    pub(super) fn next_source(&self, mut next: Option<Slot>) -> Option<Slot> {
        while let Some(slot) = next.filter(|&it| !self.world.nodes.has(it, Flags::HAS_WIRES)) {
            next = self.world.nodes.owner(slot);
        }
        next
    }

    /// Those that listen for a message type from this source, or from any sender.
    #[inline]
    fn each_wire(&self, route: RouteId, source: Option<Slot>, each: impl FnMut(Slot)) {
        let wires = &self.world.routing.wires;
        let all = std::iter::successors(wires.first_hearing(route, source), |&wire| wires.next_hearing(wire));
        all.filter(|&wire| self.is_listening(wire)).for_each(each);
    }

    /// Whether a wire, a tap or a task is switched on.
    #[inline]
    pub(super) fn is_listening(&self, slot: Slot) -> bool {
        !self.world.nodes.has(slot, Flags::DISABLED.union(Flags::UNLISTENED))
    }

    /// Whether the current message counts as coming from `source`, which is its sender or an owner of that.
    #[inline]
    pub(crate) fn speaks_for(&self, source: Slot) -> bool {
        !(self.frame.address().marks.contains(Marks::POSTHUMOUS) && self.world.nodes.has_ended(source))
    }

    /// Whether a wire's source, if it has one, sent the current message.
    pub(super) fn hears_sender(&self, wire: Slot) -> bool {
        let Some(source) = self.world.routing.wires.ends(wire).and_then(|ends| ends.source) else { return true };
        self.frame.address().sender.is_some_and(|it| self.world.nodes.is_within(it, source)) && self.speaks_for(source)
    }

    /// Lists those whom the sending call has removed, and who would otherwise hear its broadcast.
    #[cold]
    fn list_removed_hearers(&mut self, call: Call, route: RouteId, list: &mut Vec<Recipient>) {
        let mut last_words = std::mem::take(&mut self.pending.last_words);
        let routes = |slot, each: &mut dyn FnMut(Option<RouteId>)| match self.world.nodes.role(slot) {
            Role::Tap | Role::Observer => each(None),
            _ => self.routing().heard_routes(self.nodes(), slot).for_each(|route| each(Some(route))),
        };
        for slot in last_words.hearers(call, route, routes).filter(|&it| !self.world.nodes.has(it, Flags::DISABLED)) {
            list.extend(match self.world.routing.taps.rules(slot) {
                Some(rules) => rules.covers(self.registry().category(route)).then(|| self.tap(slot, route)),
                None => self.as_late_hearer(slot, route).filter(|_| self.hears_sender(slot)),
            });
        }
        self.pending.last_words = last_words;
    }

    /// A listener or a wire, as the recipient of a message that it is known to listen to.
    pub(super) fn as_late_hearer(&self, slot: Slot, route: RouteId) -> Option<Recipient> {
        match self.world.nodes.role(slot) {
            Role::Wire => Some(self.attached(slot, route, Way::Wire)),
            _ => Some(self.listener(slot, self.registry().find_binding(self.world.nodes.kind(slot), route)?)),
        }
    }

    /// The handler by which a direct message reaches a listener.
    #[inline]
    pub(crate) fn handler_of(&self, slot: Slot, route: RouteId) -> Option<BindingId> {
        self.registry()
            .find_binding(self.world.nodes.kind(slot), route)
            .filter(|&it| self.routing().has_handler(Some(slot), it))
    }

    /// Lists those who hear a direct message.
    pub(super) fn list_addressees(&mut self, walk: &Walk, list: &mut Vec<Recipient>) {
        let (address, route) = (self.frame.address(), walk.route);
        match (address.target, address.reach()) {
            (None, _) => {}
            (Some(target), Reach::Parts) => {
                self.each_present(target, PartQuery::Hearing(route), walk, |it| self.list_node(it, walk, list));
                sort(list);
            }
            (Some(target), Reach::Only) => self.list_step(target, walk, false, list),
            (Some(target), Reach::Upward) if self.is_present(target, walk.last_words_of) => {
                self.world.nodes.lineage(target).for_each(|step| self.list_step(step, walk, true, list));
                // Tasks hear last, and the sort leaves the rest in the order of the steps.
                list.sort_by_key(|it| matches!(it.way, Way::Wait(_)).then_some(it.rank));
            }
            (Some(_), Reach::Upward) => {}
        }
        if self.world.routing.taps.has_observers() {
            let (first, nodes) = (list.len(), &self.world.nodes);
            let covering = self.world.routing.taps.covering(self.registry().category(route));
            let observers = covering.filter(|&it| nodes.role(it) == Role::Observer && !nodes.has(it, Flags::DISABLED));
            list.extend(observers.map(|observer| self.tap(observer, route)));
            sort(&mut list[first..]);
        }
    }

    /// Lists one listener with its tasks, and perhaps with the wires that it owns.
    fn list_step(&self, step: Slot, walk: &Walk, with_wires: bool, list: &mut Vec<Recipient>) {
        let first = list.len();
        self.each_present(step, PartQuery::AttachedHearing(walk.route), walk, |slot| {
            if with_wires || slot == step || self.world.nodes.role(slot) == Role::Task {
                self.list_node(slot, walk, list);
            }
        });
        sort(&mut list[first..]);
    }

    /// Whether a node is live, or was removed by the call whose last words are being delivered.
    #[inline]
    pub(super) fn is_present(&self, slot: Slot, last_words_of: Option<Call>) -> bool {
        self.world.is_present(slot, &self.pending.last_words, last_words_of)
    }

    fn list_node(&self, slot: Slot, walk: &Walk, list: &mut Vec<Recipient>) {
        let (route, tasks) = (walk.route, &self.world.tasks);
        match self.world.nodes.role(slot) {
            _ if self.world.nodes.has(slot, Flags::DISABLED) => {}
            Role::Listener => list.extend(self.handler_of(slot, route).map(|binding| self.listener(slot, binding))),
            Role::Wire if self.world.may_hear_direct(slot, route) => list.push(self.attached(slot, route, Way::Wire)),
            Role::Task => {
                let waits = tasks.waits_of(slot).filter(|&wait| tasks.wait(wait).awaited == Awaited::Message(route));
                list.extend(waits.map(|wait| self.waiter(wait)));
            }
            Role::Wire | Role::Tap | Role::Observer => {}
        }
    }

    /// Shows `each` an owner, and then those present among its parts that answer a query.
    fn each_present(&self, owner: Slot, query: PartQuery, walk: &Walk, mut each: impl FnMut(Slot)) {
        if self.is_present(owner, walk.last_words_of) {
            each(owner);
            self.world.each_part(owner, query, |part| {
                if self.is_present(part, walk.last_words_of) {
                    each(part);
                }
            });
        }
    }
}
