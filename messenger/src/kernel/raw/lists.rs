//! Every dispatch list of an arena, and where each listener stands in them.
//!
//! # Invariants
//!
//! 1. A binding's functions were made for its kind's type and its route's message type. So were those in `direct`.
//! 2. `positions` finds every member that has a value, so that eviction can blank it. Each place counts its members.
//! 3. While a route's hearers are known, its list is walkable and has no blanks. If they are plain, the route is *open* and
//!    `entry` walks the list. Otherwise, or if the list is empty, `entry` calls nobody or is a [`WalkOthers`] of the holder's.

use std::cell::Cell;
use std::ptr;

use super::arena::{Arena, HANDED_BACK, Holder, Kinds, Place};
use super::call::{WalkOthers, walk_nobody, walk_others, walk_runs, walk_segments};
use super::list::{Cursor, List, Member, Members, Position, Run, RunFn, RunFns};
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

pub(super) struct Lists<H> {
    pub(super) routes: Table<RouteId, Route<H>>,
    pub(super) bindings: Vec<BindingEntry<H>>,
    last_bindings: Table<Kind, Option<BindingId>>,
    /// Whether the segment that is being walked may have blanks, which a dense run would not see.
    pub(super) is_disturbed: bool,
}

impl<H> Default for Lists<H> {
    fn default() -> Self {
        Self { routes: Table::default(), bindings: Vec::new(), last_bindings: Table::default(), is_disturbed: false }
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

    /// `sparse` is told of each list that now has too many blanks.
    #[inline(always)]
    pub(super) fn leave_all(&mut self, place: &mut Place, mut sparse: impl FnMut(RouteId)) {
        let mut next = self.last_bindings.get(place.kind);
        while let Some(id) = next.filter(|_| place.lists > 0) {
            next = self.bindings[id.position()].previous;
            self.leave(place, id, &mut sparse);
        }
    }

    /// The binding must be of the place's kind.
    #[inline]
    fn leave(&mut self, place: &mut Place, id: BindingId, sparse: impl FnOnce(RouteId)) {
        let binding = &mut self.bindings[id.position()];
        let Some(position) = binding.positions.take(place.index) else { return };
        let route = self.routes.entry(binding.route);
        route.list.blank(position);
        route.close();
        (place.lists, self.is_disturbed) = (place.lists - 1, true);
        if route.list.has_become_sparse() {
            sparse(binding.route);
        }
    }

    pub(super) fn shrink_positions(&mut self, kind: Kind, end: PoolIndex) {
        self.bindings.iter_mut().filter(|it| it.kind == kind).for_each(|binding| binding.positions.truncate(end));
    }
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
    fn moved(&mut self, member: &Member, to: Position) {
        *self.bindings[member.binding.position()].positions.entry(self.places[member.slot].index) = Some(to);
    }

    #[inline]
    fn calls(&self, member: &Member) -> &RunFns<H> {
        &self.bindings[member.binding.position()].calls
    }
}

impl<H: Holder> Arena<H> {
    /// Puts a listener in its binding's list, unless it is there already.
    #[inline(always)]
    pub(crate) fn join(&mut self, slot: Slot, id: BindingId, rank: Rank) {
        let (place, binding) = (&mut self.places[slot], &mut self.lists.bindings[id.position()]);
        assert!(self.loan.is_none() && place.kind == binding.kind);
        if let position @ None = binding.positions.entry(place.index) {
            place.lists = place.lists.checked_add(1).expect("too many handlers");
            let route = self.lists.routes.entry(binding.route);
            route.close();
            *position = Some(route.list.add(Member { value: Cell::new(Some(place.value)), slot, binding: id }, rank));
        }
    }

    /// Takes a listener out of its binding's list, at once. `sparse` is told if the list should now be refreshed.
    #[inline]
    pub(crate) fn leave(&mut self, slot: Slot, id: BindingId, sparse: impl FnOnce(RouteId)) {
        if let Some(place) = self.places.find_mut(slot) {
            assert!(place.kind == self.lists.bindings[id.position()].kind);
            self.lists.leave(place, id, sparse);
        }
    }

    /// The same for every list that it is in.
    #[inline(always)]
    pub(crate) fn leave_all(&mut self, slot: Slot, sparse: impl FnMut(RouteId)) {
        if let Some(place) = self.places.find_mut(slot) {
            self.lists.leave_all(place, sparse);
        }
    }

    /// Makes a list walkable and free of blanks. With `is_reordered`, any member's rank may have changed.
    pub(crate) fn refresh(&mut self, route: RouteId, is_reordered: bool, rank: impl Fn(Slot, BindingId) -> Rank) {
        assert!(self.loan.is_none() || self.loan == Some(HANDED_BACK) && !self.is_walkable(route));
        let (route, bindings) = (self.lists.routes.entry(route), &mut self.lists.bindings[..]);
        let members = &mut Refresh { places: &self.places, bindings, rank };
        route.close();
        // Members move before their positions are put right, so a panic in between must not be survived.
        let mut is_done = false;
        let mut guard = crate::defer::finally(&mut is_done, |is_done| assert!(*is_done, "ranking members panicked"));
        if is_reordered {
            route.list.rebuild(members)
        } else {
            route.list.refresh(members)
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
                Some([only @ Run { len: 1, .. }]) => Run { ..*only },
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

    /// Whether a listener is in its binding's list.
    pub(crate) fn is_member(&self, slot: Slot, id: BindingId) -> bool {
        let positions = &self.lists.bindings[id.position()].positions;
        self.places.find(slot).is_some_and(|place| positions.find(place.index).is_some())
    }

    /// The members of a list: in order if it is walkable.
    pub(crate) fn members(&self, route: RouteId) -> impl Iterator<Item = (Slot, BindingId)> {
        let members = self.lists.routes.peek(route).into_iter().flat_map(|route| route.list.members());
        members.map(|member| (member.slot, member.binding))
    }

    /// The place in a walkable list after all members that rank before `rank`.
    pub(crate) fn cursor(&self, route: RouteId, rank: Rank, rank_of: impl Fn(Slot, BindingId) -> Rank) -> Cursor {
        let cursor = |route: &Route<H>| route.list.cursor(rank, |member| rank_of(member.slot, member.binding));
        self.lists.routes.peek(route).map_or(Cursor::START, cursor)
    }
}
