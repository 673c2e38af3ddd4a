//! For each message type, the listeners that hear its broadcasts, as runs of neighbours with the same handler.
//!
//! A roster knows nothing of order: its members stand as they were seated.
//!
//! # Invariants
//!
//! 1. The runs of a roster cover its members exactly, none is empty, and each run's function is the one that its
//!    members' binding has for that many.
//! 2. A binding's functions were made for its kind's type and its roster's message type.
//! 3. `seats` gives the position of every member that has a value, so that eviction can find it.
//! 4. While anything is lent out, a roster only loses members, in place. Its vectors do not move.

use std::any::TypeId;
use std::cell::Cell;
use std::num::NonZeroU32;
use std::ptr::NonNull;

use super::arena::Arena;
use crate::collections::{PushGently, Table};
use crate::index::{Berth, BindingId, Index, Kind, RouteId, Slot};
use crate::message::MessageType;

pub(super) struct Member {
    /// `None` once it has left.
    pub(super) value: Cell<Option<NonNull<u8>>>,
    pub(super) slot: Slot,
    pub(super) binding: BindingId,
}

/// Calls one handler for so many members, and says how many heard.
///
/// # Safety
///
/// There must be at least one member. They and the message must be of the types for which it was made, and none may be
/// lent out. It leaves the last that it called marked as lent out. The message must be unique if it is `mutable`.
pub(super) type RunFn<H> = unsafe fn(&mut H, NonNull<()>, *const Member, usize) -> usize;

/// One handler's two functions. Most runs have one member, and a loop would cost them as much as the handler does.
pub(super) struct RunFns<H> {
    /// Must be given exactly one member.
    pub(super) one: RunFn<H>,
    pub(super) many: RunFn<H>,
}

pub(super) struct Run<H> {
    pub(super) call: RunFn<H>,
    pub(super) len: usize,
}

pub(super) struct Roster<H> {
    /// The message type while a broadcast needs nothing but a walk, and otherwise [`Closed`]. So one comparison both
    /// checks the type and chooses the path.
    pub(super) express: TypeId,
    pub(super) message: TypeId,
    pub(super) members: Vec<Member>,
    pub(super) runs: Vec<Run<H>>,
    departed: usize,
}

enum Closed {}

impl<H> Default for Roster<H> {
    fn default() -> Self {
        let closed = TypeId::of::<Closed>();
        Self { express: closed, message: closed, members: Vec::new(), runs: Vec::new(), departed: 0 }
    }
}

pub(super) struct Binding<H> {
    pub(super) calls: RunFns<H>,
    pub(super) message: TypeId,
    pub(super) kind: Kind,
    route: RouteId,
    /// Each member's position, plus one.
    seats: Table<Berth, Option<NonZeroU32>>,
}

pub(super) struct Rosters<H> {
    pub(super) by_route: Table<RouteId, Roster<H>>,
    pub(super) bindings: Vec<Binding<H>>,
    by_kind: Table<Kind, Option<Vec<BindingId>>>,
}

impl<H> Default for Rosters<H> {
    fn default() -> Self {
        Self { by_route: Table::default(), bindings: Vec::new(), by_kind: Table::default() }
    }
}

impl<H> Rosters<H> {
    pub(super) fn bind(&mut self, kind: Kind, route: RouteId, message: TypeId, calls: RunFns<H>) -> BindingId {
        assert!(self.by_route.entry(route).message == message);
        let id = BindingId::at(self.bindings.len());
        self.bindings.push(Binding { calls, message, kind, route, seats: Table::default() });
        self.by_kind.entry(kind).get_or_insert_default().push(id);
        id
    }

    #[inline]
    pub(super) fn unseat_everywhere(&mut self, kind: Kind, berth: Berth) {
        for id in self.by_kind.find(kind).into_iter().flatten() {
            self.bindings[id.position()].unseat(berth, &mut self.by_route);
        }
    }
}

impl<H> Binding<H> {
    #[inline]
    fn unseat(&mut self, berth: Berth, rosters: &mut Table<RouteId, Roster<H>>) {
        if let Some(seat) = self.seats.get(berth) {
            self.seats.set(berth, None);
            let roster = rosters.entry(self.route);
            roster.members[seat.get() as usize - 1].value.set(None);
            roster.departed += 1;
        }
    }
}

impl<H> Roster<H> {
    /// Notes that `member` stands at `position`, just after those that the runs cover.
    #[inline]
    fn cover(runs: &mut Vec<Run<H>>, binding: &mut Binding<H>, berth: Berth, position: usize, same_as_last: bool) {
        let seat = u32::try_from(position + 1).ok().and_then(NonZeroU32::new).expect("too many listeners");
        binding.seats.set(berth, Some(seat));
        match runs.last_mut() {
            Some(run) if same_as_last => *run = Run { call: binding.calls.many, len: run.len + 1 },
            _ => runs.push_gently(Run { call: binding.calls.one, len: 1 }),
        }
    }
}

impl<H> Arena<H> {
    pub(crate) fn add_roster(&mut self, message: MessageType) {
        let roster = self.rosters.by_route.entry(message.route);
        assert!(roster.message == TypeId::of::<Closed>());
        roster.message = message.type_id;
    }

    /// Says whether [`walk_express`](super::walk_express) may serve a roster.
    pub(crate) fn set_express(&mut self, route: RouteId, open: bool) {
        let roster = self.rosters.by_route.entry(route);
        roster.express = if open { roster.message } else { TypeId::of::<Closed>() };
    }

    pub(crate) fn close_every_express(&mut self) {
        self.rosters.by_route.items_mut().for_each(|roster| roster.express = TypeId::of::<Closed>());
    }

    #[inline]
    pub(crate) fn bindings_of(&self, kind: Kind) -> &[BindingId] {
        self.rosters.by_kind.find(kind).map_or(&[], Vec::as_slice)
    }

    /// Puts a listener at the end of its binding's roster, unless it is there already.
    #[inline]
    pub(crate) fn seat(&mut self, slot: Slot, id: BindingId) {
        let place = &self.places[slot.position()];
        let binding = &mut self.rosters.bindings[id.position()];
        assert!(self.lent.is_none() && place.kind == binding.kind && place.value.is_some());
        if binding.seats.get(place.berth).is_none() {
            let Roster { members, runs, .. } = self.rosters.by_route.entry(binding.route);
            let same_as_last = members.last().is_some_and(|last| last.binding == id);
            Roster::cover(runs, binding, place.berth, members.len(), same_as_last);
            members.push_gently(Member { value: Cell::new(place.value), slot, binding: id });
        }
    }

    /// Takes a listener out of its binding's roster, at once, and says whether gaps now make up too much of it.
    #[inline]
    pub(crate) fn unseat(&mut self, slot: Slot, id: BindingId) -> bool {
        let binding = &mut self.rosters.bindings[id.position()];
        binding.unseat(self.places[slot.position()].berth, &mut self.rosters.by_route);
        let roster = self.rosters.by_route.entry(binding.route);
        roster.departed * 4 > roster.members.len()
    }

    /// How many positions a roster has, gaps included.
    pub(crate) fn roster_len(&self, route: RouteId) -> usize {
        self.rosters.by_route.peek(route).map_or(0, |roster| roster.members.len())
    }

    #[inline]
    pub(crate) fn member(&self, route: RouteId, position: usize) -> Option<(Slot, BindingId)> {
        let member = &self.rosters.by_route.peek(route)?.members[position];
        member.value.get().map(|_| (member.slot, member.binding))
    }

    /// Closes a roster's gaps.
    pub(crate) fn sweep(&mut self, route: RouteId) {
        assert!(!self.is_lending());
        let Roster { members, runs, departed, .. } = self.rosters.by_route.entry(route);
        members.retain(|member| member.value.get().is_some());
        *departed = 0;
        runs.clear();
        let mut last = None;
        for (position, member) in members.iter().enumerate() {
            let binding = &mut self.rosters.bindings[member.binding.position()];
            let berth = self.places[member.slot.position()].berth;
            Roster::cover(runs, binding, berth, position, last.replace(member.binding) == Some(member.binding));
        }
    }
}
