//! Keeps each roster equal to the listeners that are listening and awake, in the one order of delivery.
//!
//! Leaving takes effect at once. Joining waits until the current message is done, and sorting until the next
//! broadcast, whose cost it shares.

use std::cmp::Reverse;

use crate::id::ListenerId;
use crate::index::{BindingId, Index, RouteId, Slot};
use crate::raw::Flags;
use crate::state::{Chore, Guest, State};
use crate::store::cascade::Edge;
use crate::store::queue::Marks;
use crate::store::routes::{Interest, Rank, Role};
use crate::store::signals::Work;

impl State {
    #[inline]
    pub(crate) fn rank(&self, slot: Slot, binding: BindingId) -> Rank {
        let binding = &self.bindings[binding.position()];
        let priority = match binding.role {
            Role::Waiter => i64::MIN,
            _ => self.own_priority(slot).unwrap_or(binding.priority).into(),
        };
        Rank { priority: Reverse(priority), stamp: self.arena.id(slot).stamp }
    }

    #[inline]
    pub(crate) fn own_priority(&self, slot: Slot) -> Option<i32> {
        self.arena.has(slot, Flags::OWN_PRIORITY).then(|| self.priorities.get(slot))
    }

    #[inline]
    pub(crate) fn guest(&self, slot: Slot, binding: BindingId) -> Guest {
        Guest { rank: self.rank(slot, binding), slot, binding }
    }

    #[inline]
    pub(crate) fn is_listening(&self, slot: Slot, binding: BindingId) -> bool {
        self.bindings[binding.position()].interests.get(self.arena.berth(slot)) == Interest::Listening
    }

    #[inline]
    pub(super) fn each_binding(&mut self, slot: Slot, mut visit: impl FnMut(&mut Self, BindingId)) {
        let kind = self.arena.id(slot).kind;
        for position in 0..self.arena.bindings_of(kind).len() {
            visit(self, self.arena.bindings_of(kind)[position]);
        }
    }

    #[inline]
    pub(crate) fn add_chore(&mut self, chore: Chore) {
        self.chores.push_back(chore);
        self.signals.raise(Work::CHORES);
    }

    pub(crate) fn set_priority(&mut self, slot: Slot, priority: i32) {
        self.priorities.set(slot, priority);
        self.arena.set(slot, Flags::OWN_PRIORITY, true);
        self.each_binding(slot, |state, binding| {
            if state.is_listening(slot, binding) && !state.arena.has(slot, Flags::SOURCED) {
                state.note_disorder(state.bindings[binding.position()].route, Rank::FIRST);
            }
        });
        if self.taps.contains_key(&self.arena.id(slot)) {
            self.forget_taps();
        }
    }

    /// A listener starts to hear a message type.
    #[inline]
    pub(super) fn join(&mut self, slot: Slot, binding: BindingId) {
        if self.routes[self.bindings[binding.position()].route].kept.is_some() {
            self.arrive_late(slot, binding);
        }
        if self.arena.has(slot, Flags::SOURCED) {
            self.hush(slot);
        } else if self.arena.is_lending() {
            self.add_chore(Chore::Seat(self.arena.id(slot), binding));
        } else {
            self.seat(slot, binding);
        }
    }

    /// A listener stops hearing a message type.
    #[inline]
    pub(super) fn leave(&mut self, slot: Slot, binding: BindingId) {
        let route = self.bindings[binding.position()].route;
        if self.routes[route].kept.is_some() {
            self.note_served(slot, binding);
        }
        if self.arena.unseat(slot, binding) && !self.routes[route].sweep_due {
            self.routes[route].sweep_due = true;
            self.add_chore(Chore::Sweep(route));
        }
    }

    /// Keeps a listener from the rest of the current message, even if it is in a list that was made before.
    pub(super) fn hush(&mut self, slot: Slot) {
        if self.arena.is_lending() && !self.arena.has(slot, Flags::HUSHED) {
            self.arena.set(slot, Flags::HUSHED, true);
            self.add_chore(Chore::Unhush(slot));
        }
    }

    pub(crate) fn seat_if_still_wanted(&mut self, id: ListenerId, binding: BindingId) {
        let slot = self.arena.find(id, Flags::DEAD | Flags::ASLEEP);
        if let Some(slot) = slot.filter(|&slot| self.is_listening(slot, binding)) {
            self.seat(slot, binding);
        }
    }

    #[inline]
    fn seat(&mut self, slot: Slot, binding: BindingId) {
        let rank = self.rank(slot, binding);
        let route = self.bindings[binding.position()].route;
        match &mut self.routes[route].last {
            last if *last <= rank => *last = rank,
            _ => self.note_disorder(route, rank),
        }
        self.arena.seat(slot, binding);
    }

    fn note_disorder(&mut self, route: RouteId, from: Rank) {
        let disorder = &mut self.routes[route].disorder;
        *disorder = Some(disorder.map_or(from, |known| known.min(from)));
        self.arena.set_express(route, false);
    }

    pub(crate) fn sweep(&mut self, route: RouteId) {
        self.arena.sweep(route);
        self.routes[route].sweep_due = false;
    }

    /// Sorts as much of a roster's tail as is out of order.
    pub(crate) fn sort_roster(&mut self, route: RouteId) {
        let Some(from) = self.routes[route].disorder.take() else { return };
        let mut tail = std::mem::take(&mut self.guests);
        let members = (0..self.arena.roster_len(route)).rev().filter_map(|at| self.arena.member(route, at));
        tail.extend(members.map(|(slot, binding)| self.guest(slot, binding)).take_while(|it| it.rank >= from));
        tail.sort_unstable();
        if tail.iter().fold(false, |_, member| self.arena.unseat(member.slot, member.binding)) {
            self.arena.sweep(route);
        }
        self.routes[route].last = tail.last().map_or(from, |member| member.rank);
        for member in tail.drain(..) {
            self.arena.seat(member.slot, member.binding);
        }
        self.guests = tail;
    }

    pub(super) fn forget_taps(&mut self) {
        self.routes.values_mut().for_each(|route| route.taps = None);
        self.arena.close_every_express();
    }

    /// Owes a listener the kept message, unless it has had it.
    #[inline(never)]
    pub(crate) fn arrive_late(&mut self, slot: Slot, binding: BindingId) {
        let is_replaying = self.arena.is_lending() && self.envelope.address.marks.contains(Marks::REPLAYED);
        // One that left and came back during a replay waits for the next round of it.
        if is_replaying && self.envelope.route == Some(self.bindings[binding.position()].route) {
            self.hush(slot);
        }
        let (id, binding) = (self.arena.id(slot), &self.bindings[binding.position()]);
        let Some(kept) = &mut self.routes[binding.route].kept else { return };
        if binding.role == Role::Waiter || kept.served.remove(&id) {
            return;
        }
        // A replay that makes more late listeners could go on for ever, with no follow-up to count.
        let edge = || Edge { from: self.envelope.route, to: Some(binding.route), line: None };
        if !is_replaying || self.cascade.admit(self.limits.cascade, edge) {
            kept.late.insert(id);
        }
        self.signals.raise(Work::REPLAYS);
    }

    #[inline(never)]
    fn note_served(&mut self, slot: Slot, binding: BindingId) {
        let (id, route) = (self.arena.id(slot), self.bindings[binding.position()].route);
        let is_under_way = self.envelope.route == Some(route) && !self.envelope.stopped;
        let missed_its_turn = is_under_way && self.turn.is_some_and(|turn| turn < self.rank(slot, binding));
        if let Some(kept) = &mut self.routes[route].kept
            && !kept.late.remove(&id)
            && !missed_its_turn
        {
            kept.served.insert(id);
        }
    }
}
