//! Every dispatch list of an arena, and where each listener stands in them.
//!
//! # Invariants
//!
//! 1. A binding's functions were made for its kind's type and its route's message type. So were those in `direct`.
//! 2. `positions` finds every member that has a value, so that eviction can blank it, and finds nothing else. Each place
//!    counts its members. A binding's route has an entry, and so does the binding before it.
//! 3. While a route's hearers are known, its list is walkable and has no blanks. If they are plain, the route is *open* and
//!    `entry` walks the list. Otherwise, or if the list is empty, `entry` calls nobody or is a [`WalkOthers`] of the holder's.

use std::{iter, ptr};

use super::arena::{Arena, HANDED_BACK, Holder, Kinds, LoanLevel, Place};
use super::cursor::Cursor;
use super::list::{List, Members, Position};
use super::members::{LEAST_DENSE, Member, Run, RunFn, RunFns};
use super::walk::{WalkOthers, walk_nobody, walk_others, walk_runs, walk_segments};
use crate::collections::Table;
use crate::model::hearers::Hearers;
use crate::model::index::{BindingId, Index, Kind, PoolIndex, RouteId, Slot};
use crate::model::rank::Rank;

pub(super) struct Route<H> {
    /// The list's one run, or a function that is given its runs or its segments in place of members.
    pub(super) entry: Run<H>,
    pub(super) hearers: Hearers,
    pub(super) list: List<H>,
    /// Every kind that has a binding to it.
    pub(super) kinds: Kinds,
    /// The handlers that every listener of a kind has.
    pub(super) direct: Table<Kind, Option<(RunFn<H>, BindingId)>>,
}

impl<H> Default for Route<H> {
    fn default() -> Self {
        let (entry, (list, kinds, direct)) =
            (Run { call: walk_nobody, first: ptr::null(), len: 0 }, Default::default());
        Self { entry, hearers: Hearers::empty(), list, kinds, direct }
    }
}

impl<H> Route<H> {
    #[inline]
    fn close(&mut self) {
        (self.entry.call, self.hearers) = (walk_nobody, Hearers::empty());
    }
}

pub(super) struct BindingEntry<H> {
    pub(super) calls: RunFns<H>,
    pub(super) kind: Kind,
    pub(super) route: RouteId,
    /// The one before it with the same kind.
    previous: Option<BindingId>,
    positions: Table<PoolIndex, Option<Position>>,
}

impl<H> BindingEntry<H> {
    /// Takes a listener, which must be of its kind, out of its list. Says whether that has made the list sparse.
    #[inline(always)]
    fn leave(&mut self, place: &mut Place, routes: &mut Table<RouteId, Route<H>>, is_disturbed: &mut bool) -> bool {
        let Some(position) = self.positions.take(place.index) else { return false };
        // SAFETY: by invariant 2 the route has an entry, and a member stands there.
        let route = unsafe {
            let route = routes.peek_mut(self.route).unwrap_unchecked();
            route.list.blank(position);
            route
        };
        route.close();
        (place.lists, *is_disturbed) = (place.lists - 1, true);
        route.list.has_become_sparse()
    }
}

pub(super) struct Lists<H> {
    pub(super) routes: Table<RouteId, Route<H>>,
    pub(super) bindings: Vec<BindingEntry<H>>,
    last_bindings: Table<Kind, Option<BindingId>>,
    /// Whether the segment that is being walked may have blanks, which a dense run would not see.
    pub(super) is_disturbed: bool,
    /// Counts the blanks that walks have passed over, but for those of nested walks that are done.
    pub(super) blanks_passed: u32,
}

impl<H> Default for Lists<H> {
    fn default() -> Self {
        let (routes, bindings, last_bindings) = Default::default();
        Self { routes, bindings, last_bindings, is_disturbed: false, blanks_passed: 0 }
    }
}

impl<H> Lists<H> {
    pub(super) fn bind(&mut self, kind: Kind, route: RouteId, calls: RunFns<H>, is_direct: bool) -> BindingId {
        let (id, entry) = (BindingId::at(self.bindings.len()), self.routes.entry(route));
        entry.kinds.insert(kind);
        if is_direct {
            *entry.direct.entry(kind) = Some((calls.one, id));
        }
        let previous = self.last_bindings.entry(kind).replace(id);
        self.bindings.push(BindingEntry { calls, kind, route, previous, positions: Table::default() });
        id
    }

    #[inline(always)]
    pub(super) fn pass_blank(&mut self) {
        self.blanks_passed = self.blanks_passed.wrapping_add(1);
    }

    /// Says whether any list has become sparse.
    #[inline(always)]
    pub(super) fn leave_all(&mut self, place: &mut Place) -> bool {
        let (mut next, mut is_sparse) = (self.last_bindings.get(place.kind), false);
        while place.lists > 0 {
            // SAFETY: by invariant 2, a member is left among the bindings of its kind that have not been looked at.
            let binding = unsafe { self.bindings.get_unchecked_mut(next.unwrap_unchecked().position()) };
            next = binding.previous;
            is_sparse |= binding.leave(place, &mut self.routes, &mut self.is_disturbed);
        }
        is_sparse
    }

    pub(super) fn shrink_positions(&mut self, kind: Kind, end: PoolIndex) {
        self.bindings.iter_mut().filter(|it| it.kind == kind).for_each(|binding| binding.positions.truncate(end));
    }
}

/// How much is to be done to a list.
#[derive(Clone, Copy)]
pub(crate) enum Upkeep {
    /// It need not be walkable afterwards.
    Compact,
    Refresh,
    /// Any member's rank may have changed.
    Rebuild,
}

struct Refresh<'a, H, F> {
    places: &'a Table<Slot, Option<Place>>,
    bindings: &'a mut [BindingEntry<H>],
    rank: F,
}

impl<H, F: Fn(Slot, BindingId) -> Rank> Members<H> for Refresh<'_, H, F> {
    fn rank(&self, member: &Member) -> Rank {
        (self.rank)(member.slot, member.binding)
    }

    #[inline]
    unsafe fn moved(&mut self, member: &Member, to: Position) {
        // SAFETY: by invariant 2, a member that has a value has a place and a position.
        unsafe {
            let index = self.places.find(member.slot).unwrap_unchecked().index;
            let positions = &mut self.bindings.get_unchecked_mut(member.binding.position()).positions;
            *positions.peek_mut(index).unwrap_unchecked() = Some(to);
        }
    }

    #[inline]
    fn calls(&self, member: &Member) -> &RunFns<H> {
        &self.bindings[member.binding.position()].calls
    }
}

impl<H: Holder> Arena<H> {
    /// Puts a listener in its binding's list, unless it is there already.
    #[inline(never)]
    pub(crate) fn join(&mut self, slot: Slot, id: BindingId, rank: Rank) {
        let (place, binding) = (&mut self.places[slot], &mut self.lists.bindings[id.position()]);
        assert!(self.loan.is_none() && place.kind == binding.kind);
        assert!(place.lists < u16::MAX, "a listener has too many handlers");
        // SAFETY: by invariant 2, it has an entry.
        let route = unsafe { self.lists.routes.peek_mut(binding.route).unwrap_unchecked() };
        // The usual case makes no call, and so need save few registers.
        if let Some(position @ None) = binding.positions.peek_mut(place.index)
            && let Some(last) =
                route.list.try_append(Member { value: Some(place.value).into(), slot, binding: id }, rank)
        {
            (*position, place.lists) = (Some(last), place.lists + 1);
            return route.close();
        }
        self.join_anywhere(slot, id, rank);
    }

    #[inline(never)]
    fn join_anywhere(&mut self, slot: Slot, id: BindingId, rank: Rank) {
        let (place, binding) = (&mut self.places[slot], &mut self.lists.bindings[id.position()]);
        if let position @ None = binding.positions.entry(place.index) {
            let route = self.lists.routes.entry(binding.route);
            route.close();
            *position = Some(route.list.add(Member { value: Some(place.value).into(), slot, binding: id }, rank));
            place.lists += 1;
        }
    }

    /// Takes a listener out of its binding's list, at once. Says whether that has made the list [sparse](Self::is_sparse).
    #[inline]
    pub(crate) fn leave(&mut self, slot: Slot, id: BindingId) -> bool {
        let Some(place) = self.places.find_mut(slot) else { return false };
        let binding = &mut self.lists.bindings[id.position()];
        assert!(place.kind == binding.kind);
        binding.leave(place, &mut self.lists.routes, &mut self.lists.is_disturbed)
    }

    /// The same for every list that it is in.
    #[inline(always)]
    pub(crate) fn leave_all(&mut self, slot: Slot) -> bool {
        self.places.find_mut(slot).is_some_and(|place| self.lists.leave_all(place))
    }

    /// Whether a list has so many blanks that it should be refreshed, even if nobody broadcasts to it.
    pub(crate) fn is_sparse(&self, route: RouteId) -> bool {
        self.lists.routes.peek(route).is_some_and(|route| route.list.has_become_sparse())
    }

    /// Puts a list in order, and frees it of blanks.
    pub(crate) fn refresh(&mut self, route: RouteId, upkeep: Upkeep, rank: impl Fn(Slot, BindingId) -> Rank) {
        assert!(self.loan.is_none() || self.loan == Some(HANDED_BACK) && !self.is_walkable(route));
        let (route, bindings) = (self.lists.routes.entry(route), &mut self.lists.bindings[..]);
        let members = &mut Refresh { places: &self.places, bindings, rank };
        route.close();
        // Members move before their positions are put right, so a panic in between must not be survived.
        let mut is_done = false;
        let mut guard = crate::defer::finally(&mut is_done, |is_done| assert!(*is_done, "ranking members panicked"));
        match upkeep {
            Upkeep::Compact => _ = route.list.compact(members),
            Upkeep::Refresh => route.list.refresh(members),
            Upkeep::Rebuild => route.list.rebuild(members),
        }
        *guard = true;
    }

    /// Notes who hears beside the members, if the list is fit for [`walk_plain`](super::walk_plain). Any change to the
    /// list makes it forget.
    pub(crate) fn set_hearers(&mut self, route: RouteId, others: Hearers) {
        let route = self.lists.routes.entry(route);
        route.close();
        let Some((first, len)) = route.list.segments().filter(|_| !route.list.has_blanks()) else { return };
        route.hearers = others | Hearers::KNOWN;
        route.hearers.set(Hearers::MEMBERS, !route.list.is_empty());
        if route.hearers.is_plain() {
            route.entry = match route.list.only_runs() {
                // A dense run would need `is_disturbed` cleared.
                Some([only]) if only.len < LEAST_DENSE => Run { ..*only },
                Some(runs) => Run { call: walk_runs, first: runs.as_ptr().cast(), len: runs.len() },
                None => Run { call: walk_segments, first: first.cast(), len },
            };
        }
    }

    /// Has the plain walk leave a message to `W`, until the list changes or its hearers are forgotten or set anew.
    pub(crate) fn leave_to<W: WalkOthers<H>>(&mut self, route: RouteId) {
        self.lists.routes.entry(route).entry =
            Run { call: walk_others::<H, W>, first: ptr::null(), len: route.number() };
    }

    #[inline]
    pub(crate) fn forget_hearers(&mut self, route: RouteId) {
        self.lists.routes.entry(route).close();
    }

    #[inline]
    pub(crate) fn hearers(&self, route: RouteId) -> Hearers {
        self.lists.routes.peek(route).map_or(Hearers::empty(), |route| route.hearers)
    }

    /// Whether a refresh would change nothing.
    #[inline]
    pub(crate) fn is_fresh(&self, route: RouteId) -> bool {
        self.lists.routes.peek(route).is_none_or(|route| route.list.is_walkable() && !route.list.has_blanks())
    }

    /// Whether a list is in order and can be walked, though it may have blanks.
    #[inline]
    pub(crate) fn is_walkable(&self, route: RouteId) -> bool {
        self.lists.routes.peek(route).is_none_or(|route| route.list.is_walkable())
    }

    #[inline]
    pub(crate) fn has_members(&self, route: RouteId) -> bool {
        self.lists.routes.peek(route).is_some_and(|route| !route.list.is_empty())
    }

    /// How many members and blanks a list has.
    pub(crate) fn list_len(&self, route: RouteId) -> usize {
        self.lists.routes.peek(route).map_or(0, |route| route.list.len())
    }

    /// The place before a listener, if it is a member. It tells the order only if the list is walkable.
    pub(crate) fn cursor_of(&self, route: RouteId, slot: Slot) -> Option<Cursor> {
        let (lists, place) = (&self.lists, self.places.find(slot)?);
        let binding = |id: Option<BindingId>| id.map(|id| &lists.bindings[id.position()]);
        let mut of_kind = iter::successors(binding(lists.last_bindings.get(place.kind)), |it| binding(it.previous));
        Some(of_kind.find(|it| it.route == route)?.positions.find(place.index)?.cursor())
    }

    /// The place, from `from` on, of the listener that was lent out at a level. It may have left the list since.
    pub(crate) fn cursor_of_lent(&self, route: RouteId, level: LoanLevel, from: Cursor) -> Option<Cursor> {
        Some(self.lists.routes.peek(route)?.list.find(self.lent_at(level)?, from)?.0)
    }

    /// The members of a list: in order if it is walkable.
    pub(crate) fn members(&self, route: RouteId) -> impl Iterator<Item = (Slot, BindingId)> {
        let members = self.lists.routes.peek(route).into_iter().flat_map(|route| route.list.members());
        members.map(|member| (member.slot, member.binding))
    }

    /// Shows `each` the members of a walkable list whose kinds are wanted, in order and with the place before each.
    pub(crate) fn each_member_of(
        &self,
        route: RouteId,
        is_wanted: impl Fn(Kind) -> bool,
        mut each: impl FnMut(Cursor, Slot, BindingId),
    ) {
        if let Some(route) = self.lists.routes.peek(route) {
            let is_wanted = |id: BindingId| is_wanted(self.lists.bindings[id.position()].kind);
            route.list.each_wanted(is_wanted, |cursor, member| each(cursor, member.slot, member.binding));
        }
    }

    /// See [`List::cursor`].
    pub(crate) fn cursor(
        &self,
        route: RouteId,
        rank: Rank,
        misplaced: &[Cursor],
        rank_of: impl Fn(Slot, BindingId) -> Rank,
    ) -> Cursor {
        let cursor = |route: &Route<H>| route.list.cursor(rank, misplaced, |it| rank_of(it.slot, it.binding));
        self.lists.routes.peek(route).map_or(Cursor::START, cursor)
    }
}
