//! The dispatch list of one message type: its listeners in order, as runs of neighbours with the same handler.
//!
//! Members stand in *segments* of a few hundred, so that a change costs one segment's work however long the list is.
//! A change only notes which segment is out of date; [`List::refresh`] does the work before the next broadcast.
//!
//! # Invariants
//!
//! 1. While `is_walkable`, the runs cover the members exactly and in order, each with a function made for its members.
//!    Otherwise their pointers may dangle.
//! 2. The members of a dense run were neighbours in their pool, in order, when the list was last refreshed.
//! 3. No member of a segment ranks before its `bound`, or at or after the next one's.

use std::cell::Cell;
use std::mem;
use std::ptr::{self, NonNull};

use crate::collections::PushGently;
use crate::model::index::{BindingId, Slot};
use crate::model::rank::Rank;

const SEGMENT: usize = 256;
/// A shorter stretch of neighbours is not worth a call of its own.
const LEAST_DENSE: usize = 16;

pub(super) struct Member {
    /// `None` once it has left.
    pub(super) value: Cell<Option<NonNull<u8>>>,
    pub(super) slot: Slot,
    pub(super) binding: BindingId,
}

/// Where a member stands.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Position {
    segment: u32,
    offset: u32,
}

impl Position {
    pub(super) const NONE: Self = Self { segment: 0, offset: 0 };

    fn new(segment: usize, offset: usize) -> Self {
        Self { segment: segment as u32 + 1, offset: offset as u32 }
    }
}

/// Calls one handler for so many members, and says how many heard.
///
/// # Safety
///
/// The members and the message must be of the types for which it was made, and no value may be lent out or handed back
/// unless the members' pointers were just read from their places. It leaves the last that it called marked as lent out.
/// The message must be unique if it is `mutable`.
pub(super) type RunFn<H> = unsafe fn(&mut H, NonNull<()>, *const Member, usize) -> usize;

/// One handler's functions.
pub(super) struct RunFns<H> {
    /// For exactly one member. Most runs have one, and a loop would cost them as much as the handler does.
    pub(super) one: RunFn<H>,
    pub(super) many: RunFn<H>,
    /// For members that are neighbours in their pool, where the loop need read no pointers.
    pub(super) dense: RunFn<H>,
}

pub(super) struct Run<H> {
    pub(super) call: RunFn<H>,
    pub(super) first: *const Member,
    pub(super) len: usize,
}

/// A place between two members of a walkable list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cursor {
    pub(super) run: usize,
    pub(super) offset: usize,
}

impl Cursor {
    pub(crate) const START: Self = Self { run: 0, offset: 0 };
    pub(crate) const END: Self = Self { run: usize::MAX, offset: 0 };
}

#[derive(Default)]
struct Segment {
    members: Vec<Member>,
    bound: Rank,
    /// How many members, from the first, are in order.
    sorted: usize,
    /// How many of the list's runs are this segment's.
    runs: usize,
    is_stale: bool,
}

/// What a refresh needs to know of members.
pub(super) trait Members<H> {
    fn rank(&self, member: &Member) -> Rank;
    fn moved(&mut self, member: &Member, to: Position);
    /// The member's functions, and the distance between neighbours in its pool.
    fn calls(&self, member: &Member) -> (&RunFns<H>, usize);
}

pub(super) struct List<H> {
    segments: Vec<Segment>,
    runs: Vec<Run<H>>,
    /// No member ranks after this.
    last: Rank,
    len: usize,
    blanks: usize,
    is_walkable: bool,
}

impl<H> Default for List<H> {
    fn default() -> Self {
        Self { segments: Vec::new(), runs: Vec::new(), last: Rank::FIRST, len: 0, blanks: 0, is_walkable: true }
    }
}

impl<H> List<H> {
    #[inline(always)]
    pub(super) fn runs(&self) -> Option<&[Run<H>]> {
        self.is_walkable.then_some(&self.runs)
    }

    #[inline(always)]
    pub(super) fn has_blanks(&self) -> bool {
        self.blanks > 0
    }

    /// Whether most of it is blanks, which a list that nobody broadcasts to would otherwise gather for ever.
    #[inline]
    pub(super) fn is_sparse(&self) -> bool {
        self.blanks > SEGMENT && self.blanks * 4 > self.len
    }

    /// Those who have not left, roughly in order.
    pub(super) fn members(&self) -> impl Iterator<Item = &Member> {
        self.segments.iter().flat_map(|segment| &segment.members).filter(|member| member.value.get().is_some())
    }

    #[inline]
    pub(super) fn add(&mut self, member: Member, rank: Rank) -> Position {
        let is_last = self.last < rank;
        if is_last && self.segments.last().is_none_or(|last| last.members.len() >= SEGMENT) {
            let bound = if self.segments.is_empty() { Rank::FIRST } else { rank };
            self.segments.push_gently(Segment { bound, ..Segment::default() });
        }
        let at = if is_last { self.segments.len() } else { self.segments.partition_point(|it| it.bound <= rank) } - 1;
        let segment = &mut self.segments[at];
        segment.sorted += usize::from(is_last && segment.sorted == segment.members.len());
        segment.members.push(member);
        segment.is_stale = true;
        (self.last, self.len, self.is_walkable) = (self.last.max(rank), self.len + 1, false);
        Position::new(at, segment.members.len() - 1)
    }

    /// Moves nothing, so it can be done during a walk.
    #[inline]
    pub(super) fn blank(&mut self, position: Position) {
        let segment = &mut self.segments[position.segment as usize - 1];
        // A shared reference, since a walk may be reading these members.
        segment.members.as_slice()[position.offset as usize].value.set(None);
        segment.is_stale = true;
        self.blanks += 1;
    }

    /// Closes the gaps, sorts the newcomers in and makes the list walkable.
    pub(super) fn refresh(&mut self, members: &mut impl Members<H>) {
        if self.is_walkable && self.blanks == 0 {
            return;
        }
        self.is_walkable = false;
        self.len -= mem::take(&mut self.blanks);
        self.segments.iter_mut().filter(|it| it.is_stale).for_each(|segment| segment.sort(members));
        let is_uneven = self.segments.iter().any(|segment| segment.members.len() > SEGMENT * 2);
        if is_uneven || self.segments.len() > self.len * 2 / SEGMENT + 2 {
            self.cut_anew(members);
        }
        let mut first_run = 0;
        for (at, segment) in self.segments.iter_mut().enumerate() {
            if mem::take(&mut segment.is_stale) {
                let old = self.runs.len() - segment.runs;
                self.runs.drain(first_run..first_run + segment.runs);
                segment
                    .members
                    .iter()
                    .enumerate()
                    .for_each(|(offset, it)| members.moved(it, Position::new(at, offset)));
                segment.push_runs(&mut self.runs, members);
                segment.runs = self.runs.len() - old;
                self.runs[first_run..].rotate_right(segment.runs);
            }
            first_run += segment.runs;
        }
        self.is_walkable = true;
    }

    /// As [`refresh`](Self::refresh), for when any member's rank may have changed. It also gives back spare memory.
    pub(super) fn rebuild(&mut self, members: &mut impl Members<H>) {
        let all = mem::take(&mut self.segments).into_iter().flat_map(|segment| segment.members).collect();
        self.segments.push(Segment { members: all, is_stale: true, ..Segment::default() });
        (self.runs, self.is_walkable) = (Vec::new(), false);
        self.segments[0].sort(members);
        self.cut_anew(members);
        self.refresh(members);
    }

    /// Makes the segments, which must be sorted, even again.
    fn cut_anew(&mut self, members: &impl Members<H>) {
        let mut all = mem::take(&mut self.segments).into_iter().flat_map(|segment| segment.members).peekable();
        self.last = Rank::FIRST;
        while let Some(first) = all.peek() {
            let bound = if self.segments.is_empty() { Rank::FIRST } else { members.rank(first) };
            let some: Vec<_> = all.by_ref().take(SEGMENT).collect();
            self.last = some.last().map_or(self.last, |last| members.rank(last));
            self.segments.push(Segment { sorted: some.len(), members: some, bound, runs: 0, is_stale: true });
        }
        self.runs.clear();
    }
}

impl Segment {
    fn sort<H>(&mut self, members: &impl Members<H>) {
        let is_present = |member: &Member| member.value.get().is_some();
        let newcomers = self.members[self.sorted..].iter().filter(|it| is_present(it)).count();
        self.members.retain(is_present);
        self.sorted = self.members.len();
        if newcomers > 8 {
            return self.members.sort_by_cached_key(|member| members.rank(member));
        }
        for at in self.sorted - newcomers..self.sorted {
            let rank = members.rank(&self.members[at]);
            let place = self.members[..at].partition_point(|member| members.rank(member) < rank);
            self.members[place..=at].rotate_right(1);
        }
    }

    fn push_runs<H>(&self, runs: &mut Vec<Run<H>>, members: &impl Members<H>) {
        // Pointers come from the vector's own, so that they last for as long as it does not move.
        let (first, mut at) = (self.members.as_ptr(), 0);
        for alike in self.members.chunk_by(|one, next| one.binding == next.binding) {
            let (calls, stride) = members.calls(&alike[0]);
            let mut push = |len: usize, is_dense: bool| {
                let call = if is_dense {
                    calls.dense
                } else if len == 1 {
                    calls.one
                } else {
                    calls.many
                };
                runs.extend((len > 0).then_some(Run { call, first: first.wrapping_add(at), len }));
                at += len;
            };
            let address = |member: &Member| member.value.get().map_or(ptr::null_mut(), NonNull::as_ptr).addr();
            let mut scattered = 0;
            for neighbours in alike.chunk_by(|one, next| address(one) + stride == address(next)) {
                if neighbours.len() < LEAST_DENSE {
                    scattered += neighbours.len();
                } else {
                    push(mem::take(&mut scattered), false);
                    push(neighbours.len(), true);
                }
            }
            push(scattered, false);
        }
    }
}
