//! For each message type, the listeners that hear its broadcasts, as runs of neighbours with the same handler.
//!
//! A roster knows nothing of order: its members stand as they were seated.
//!
//! # Invariants
//!
//! 1. The runs of a roster cover its members exactly, and each run's function is that of its members' binding.
//! 2. A binding's function was made for its kind's type and its roster's message type.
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
/// The members and the message must be of the types for which it was made, and the host's arena must be marked as
/// lending with none of them lent out. The message must be unique if it is `mutable`.
pub(super) type RunFn<H> = unsafe fn(&mut H, NonNull<()>, *const Member, usize) -> usize;

pub(super) struct Run<H> {
    pub(super) call: RunFn<H>,
    pub(super) len: u32,
}

pub(super) struct Roster<H> {
    pub(super) message: TypeId,
    pub(super) members: Vec<Member>,
    pub(super) runs: Vec<Run<H>>,
    departed: usize,
}

pub(super) struct Binding<H> {
    pub(super) call: RunFn<H>,
    pub(super) message: TypeId,
    pub(super) kind: Kind,
    route: RouteId,
    /// Each member's position, plus one.
    seats: Table<Berth, Option<NonZeroU32>>,
}

pub(super) struct Rosters<H> {
    pub(super) by_route: Table<RouteId, Option<Roster<H>>>,
    pub(super) bindings: Vec<Binding<H>>,
    by_kind: Table<Kind, Option<Vec<BindingId>>>,
}

impl<H> Default for Rosters<H> {
    fn default() -> Self {
        Self { by_route: Table::default(), bindings: Vec::new(), by_kind: Table::default() }
    }
}

impl<H> Rosters<H> {
    pub(super) fn bind(&mut self, kind: Kind, route: RouteId, message: TypeId, call: RunFn<H>) -> BindingId {
        assert!(self.by_route[route].message == message);
        let id = BindingId::at(self.bindings.len());
        self.bindings.push(Binding { call, message, kind, route, seats: Table::default() });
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
    fn unseat(&mut self, berth: Berth, rosters: &mut Table<RouteId, Option<Roster<H>>>) {
        if let Some(seat) = self.seats.get(berth) {
            self.seats.set(berth, None);
            let roster = &mut rosters[self.route];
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
            Some(run) if same_as_last => run.len += 1,
            _ => runs.push_gently(Run { call: binding.call, len: 1 }),
        }
    }
}

impl<H> Arena<H> {
    pub(crate) fn add_roster(&mut self, message: MessageType) {
        let roster = || Roster { message: message.type_id, members: Vec::new(), runs: Vec::new(), departed: 0 };
        self.rosters.by_route.entry(message.route).get_or_insert_with(roster);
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
        assert!(!self.lending && place.kind == binding.kind && place.value.is_some());
        if binding.seats.get(place.berth).is_none() {
            let Roster { members, runs, .. } = &mut self.rosters.by_route[binding.route];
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
        let roster = &self.rosters.by_route[binding.route];
        roster.departed * 4 > roster.members.len()
    }

    /// How many positions a roster has, gaps included.
    pub(crate) fn roster_len(&self, route: RouteId) -> usize {
        self.rosters.by_route[route].members.len()
    }

    #[inline]
    pub(crate) fn member(&self, route: RouteId, position: usize) -> Option<(Slot, BindingId)> {
        let member = &self.rosters.by_route[route].members[position];
        member.value.get().map(|_| (member.slot, member.binding))
    }

    /// Closes a roster's gaps.
    pub(crate) fn sweep(&mut self, route: RouteId) {
        assert!(!self.lending);
        let Roster { members, runs, departed, .. } = &mut self.rosters.by_route[route];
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
