//! The dispatch list of one message type: its listeners in order, as runs of neighbours with the same handler.
//!
//! Members stand in *segments*, each with its own runs, so that a change costs one segment's work however long the list
//! is. A change only notes which segment is out of date; [`List::refresh`] does the work before the next broadcast.
//!
//! # Invariants
//!
//! 1. While `is_walkable`, each segment's runs cover its members exactly and in order, each with a function made for
//!    its members. Otherwise their pointers may dangle.
//! 2. The members of a dense run were neighbours in their pool, in order, when the list was last refreshed.
//! 3. No member of a segment ranks before its `bound`, or at or after the next one's.
//! 4. While `is_walkable`, no slot stands twice, even as a blank: one that joins again waits for a refresh, which drops those.

use std::mem;
use std::num::NonZeroU32;
use std::ops::Range;

use super::cursor::Cursor;
use super::members::{LEAST_DENSE, Member, Run, RunFns, cut_into_runs};
use crate::collections::PushGently;
use crate::hints::cold;
use crate::model::index::{BindingId, Slot};
use crate::model::rank::Rank;

const SEGMENT: usize = 128;
/// A list of no more members than this keeps its spare room, and so soon stops allocating.
const SHORT: usize = 8 * SEGMENT;
/// A count of a segment's members that stays true as more are added.
const ALL: usize = usize::MAX;

/// Where a member stands.
#[derive(Clone, Copy)]
pub(super) struct Position {
    /// Counts from 1, so that an `Option` takes no more room.
    segment: NonZeroU32,
    offset: u32,
}

impl Position {
    /// There are fewer members than slots, so both fit.
    #[inline]
    fn new(segment: usize, offset: usize) -> Self {
        Self { segment: NonZeroU32::new(segment as u32 + 1).expect("too many listeners"), offset: offset as u32 }
    }

    /// The place just before it.
    pub(super) fn cursor(self) -> Cursor {
        Cursor { segment: self.segment.get() - 1, offset: self.offset }
    }
}

pub(super) struct Segment<H> {
    members: Vec<Member>,
    runs: Vec<Run<H>>,
    bound: Rank,
    /// How many members, from the first, are in order. It may be [`ALL`].
    sorted: usize,
    /// How many, from the first, are no blanks and stand where their positions say. It may be [`ALL`].
    intact: usize,
    is_stale: bool,
}

/// What a refresh needs to know of members.
pub(super) trait Members<H> {
    fn rank(&self, member: &Member) -> Rank;
    /// # Safety
    ///
    /// It must be a member of the list, and no blank.
    unsafe fn moved(&mut self, member: &Member, to: Position);
    fn calls(&self, member: &Member) -> &RunFns<H>;
}

pub(super) struct List<H> {
    segments: Vec<Segment<H>>,
    /// No member ranks after this.
    last: Rank,
    len: usize,
    blanks: u32,
    is_walkable: bool,
}

impl<H> Default for List<H> {
    fn default() -> Self {
        Self { segments: Vec::new(), last: Rank::FIRST, len: 0, blanks: 0, is_walkable: true }
    }
}

impl<H> List<H> {
    #[inline]
    pub(super) fn is_walkable(&self) -> bool {
        self.is_walkable
    }

    /// The first segment of a walkable list, and how many there are. The pointer outlasts a [`blank`](Self::blank).
    #[inline]
    pub(super) fn segments(&self) -> Option<(*const Segment<H>, usize)> {
        self.is_walkable.then_some((self.segments.as_ptr(), self.segments.len()))
    }

    /// The runs of a walkable list that has but one segment.
    pub(super) fn only_runs(&self) -> Option<&[Run<H>]> {
        let [only] = &self.segments[..] else { return None };
        self.is_walkable.then_some(&only.runs)
    }

    /// Its members and its blanks.
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// Whether it has neither members nor blanks.
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub(super) fn has_blanks(&self) -> bool {
        self.blanks > 0
    }

    /// Whether the last blank has made them many. A list that nobody broadcasts to would otherwise gather them for ever.
    #[inline]
    pub(super) fn has_become_sparse(&self) -> bool {
        (self.blanks as usize).is_multiple_of(SEGMENT) && self.blanks as usize > self.len / 3
    }

    /// Those who have not left, roughly in order.
    pub(super) fn members(&self) -> impl Iterator<Item = &Member> {
        self.segments.iter().flat_map(|segment| &segment.members).filter(|member| member.value.get().is_some())
    }

    /// Shows `each` those members of a walkable list whose bindings are wanted, with the place before each. It asks once
    /// for each run.
    pub(super) fn each_wanted(&self, is_wanted: impl Fn(BindingId) -> bool, mut each: impl FnMut(Cursor, &Member)) {
        for (segment, Segment { members, runs, .. }) in (0..).zip(&self.segments) {
            let mut first = 0;
            for run in runs {
                if is_wanted(members[first].binding) {
                    let present = (first..first + run.len).filter(|&at| members[at].value.get().is_some());
                    present.for_each(|at| each(Cursor { segment, offset: at as u32 }, &members[at]));
                }
                first += run.len;
            }
        }
    }

    /// The place in a walkable list after all members that rank before `rank`. Those that stand at `misplaced`, which must
    /// be in order, are taken for blanks.
    pub(super) fn cursor(&self, rank: Rank, misplaced: &[Cursor], rank_of: impl Fn(&Member) -> Rank) -> Cursor {
        if self.last < rank {
            return Cursor::END;
        }
        let Some(at) = self.segments.partition_point(|it| it.bound < rank).checked_sub(1) else { return Cursor::START };
        let (members, segment) = (&self.segments[at].members, at as u32);
        let misplaced = &misplaced[misplaced.partition_point(|it| it.segment < segment)..];
        if !self.segments[at].may_have_blanks() && misplaced.first().is_none_or(|it| it.segment > segment) {
            return Cursor { segment, offset: members.partition_point(|member| rank_of(member) < rank) as u32 };
        }
        // One that has left may have another rank by now.
        let is_passed = |&(offset, member): &(u32, &Member)| {
            member.value.get().is_none()
                || rank_of(member) < rank
                || misplaced.binary_search(&Cursor { segment, offset }).is_ok()
        };
        Cursor { segment, offset: (0..).zip(members).take_while(is_passed).count() as u32 }
    }

    /// The place before the first member or blank with this slot from `from` on, and how many stand between the two.
    pub(super) fn find(&self, slot: Slot, from: Cursor) -> Option<(Cursor, usize)> {
        let (mut first, mut ahead) = (from.offset, 0);
        for (segment, Segment { members, .. }) in (from.segment..).zip(self.segments.get(from.segment as usize..)?) {
            let rest = members.get(first as usize..)?;
            if let Some(at) = rest.iter().position(|member| member.slot == slot) {
                return Some((Cursor { segment, offset: first + at as u32 }, ahead + at));
            }
            (first, ahead) = (0, ahead + rest.len());
        }
        None
    }

    /// Adds a member that goes last, if there is room for it as the list is.
    #[inline(always)]
    pub(super) fn try_append(&mut self, member: Member, rank: Rank) -> Option<Position> {
        let (at, segment) = (self.segments.len().checked_sub(1)?, self.segments.last_mut()?);
        let offset = segment.members.len();
        if offset == segment.members.capacity() || offset >= SEGMENT || self.last >= rank {
            return None;
        }
        segment.members.push(member);
        segment.is_stale = true;
        (self.last, self.len, self.is_walkable) = (rank, self.len + 1, false);
        Some(Position::new(at, offset))
    }

    pub(super) fn add(&mut self, member: Member, rank: Rank) -> Position {
        if self.last >= rank && self.blanks as usize == self.len && self.len > SEGMENT {
            // After a load, each newcomer would otherwise have to be sorted in among those who have left.
            cold(|| *self = Self::default());
        }
        let is_last = self.last < rank;
        if is_last && self.segments.last().is_none_or(|last| last.members.len() >= SEGMENT) {
            let bound = if self.segments.is_empty() { Rank::FIRST } else { rank };
            let members = Vec::with_capacity(self.len.clamp(LEAST_DENSE, SEGMENT));
            self.segments.push_gently(Segment { intact: ALL, ..Segment::new(members, bound) });
        }
        let at = if is_last { self.segments.len() } else { self.segments.partition_point(|it| it.bound <= rank) } - 1;
        let segment = &mut self.segments[at];
        if !is_last {
            segment.sorted = segment.sorted.min(segment.members.len());
        }
        if self.len > SHORT {
            segment.members.push_gently(member)
        } else {
            segment.members.push(member)
        }
        segment.is_stale = true;
        (self.last, self.len, self.is_walkable) = (self.last.max(rank), self.len + 1, false);
        Position::new(at, segment.members.len() - 1)
    }

    /// Moves nothing, so it can be done during a walk.
    ///
    /// # Safety
    ///
    /// A member must stand there.
    #[inline]
    pub(super) unsafe fn blank(&mut self, position: Position) {
        // SAFETY: the caller vouches for the position.
        let segment = unsafe { self.segments.get_unchecked_mut(position.segment.get() as usize - 1) };
        // SAFETY: the same. It is a shared reference, since a walk may be reading these members.
        unsafe { segment.members.as_slice().get_unchecked(position.offset as usize) }.value.set(None);
        (segment.is_stale, segment.intact) = (true, segment.intact.min(position.offset as usize));
        self.blanks += 1;
    }

    /// Drops the blanks, sorts the newcomers in and makes the list walkable.
    pub(super) fn refresh(&mut self, members: &mut impl Members<H>) {
        if !self.is_walkable || self.has_blanks() {
            let stale = self.compact(members);
            self.segments[stale].iter_mut().filter(|it| it.is_stale).for_each(|segment| segment.make_runs(members));
            self.is_walkable = true;
        }
    }

    /// The same, but it leaves the runs to the next refresh. Gives a range that has all the stale segments.
    pub(super) fn compact(&mut self, members: &mut impl Members<H>) -> Range<usize> {
        self.is_walkable = false;
        self.len -= mem::take(&mut self.blanks) as usize;
        let mut is_uneven = self.segments.len() > self.len * 2 / SEGMENT + 2;
        let (mut first, mut end) = (self.segments.len(), 0);
        for (at, segment) in self.segments.iter_mut().enumerate().filter(|(_, it)| it.is_stale) {
            segment.sort(members);
            is_uneven |= segment.members.len() > SEGMENT * 2;
            (first, end) = (first.min(at), at + 1);
        }
        if is_uneven {
            self.cut_anew(members);
            (first, end) = (0, self.segments.len());
        }
        for at in first..end {
            let segment = &mut self.segments[at];
            // Under churn an old segment only ever loses members.
            if segment.is_stale && self.len > SHORT && segment.members.capacity() > segment.members.len() * 5 / 4 + 8 {
                segment.members.shrink_to_fit();
            }
            segment.renumber(at, members);
        }
        first.min(end)..end
    }

    /// As [`refresh`](Self::refresh), for when any member's rank may have changed. It also gives back spare memory.
    pub(super) fn rebuild(&mut self, members: &mut impl Members<H>) {
        let all = mem::take(&mut self.segments).into_iter().flat_map(|segment| segment.members).collect();
        self.segments.push(Segment { sorted: 0, ..Segment::new(all, Rank::FIRST) });
        self.is_walkable = false;
        self.segments[0].sort(members);
        self.cut_anew(members);
        self.refresh(members);
    }

    /// Makes the segments, which must be sorted, even again.
    fn cut_anew(&mut self, members: &impl Members<H>) {
        let mut all = Vec::with_capacity(self.len);
        mem::take(&mut self.segments).into_iter().for_each(|mut segment| all.append(&mut segment.members));
        self.last = all.last().map_or(Rank::FIRST, |last| members.rank(last));
        self.segments.reserve_exact(all.len().div_ceil(SEGMENT));
        for (at, part) in all.chunks(SEGMENT).enumerate() {
            let bound = if at == 0 { Rank::FIRST } else { members.rank(&part[0]) };
            self.segments.push(Segment::new(part.to_vec(), bound));
        }
    }
}

impl<H> Segment<H> {
    /// The members must be in order. Their positions are put right by the next refresh.
    fn new(members: Vec<Member>, bound: Rank) -> Self {
        Self { members, runs: Vec::new(), bound, sorted: ALL, intact: 0, is_stale: true }
    }

    #[inline]
    pub(super) fn runs(&self) -> &[Run<H>] {
        &self.runs
    }

    #[inline]
    pub(super) fn may_have_blanks(&self) -> bool {
        self.is_stale
    }

    /// Drops the blanks, and sorts the newcomers in.
    fn sort(&mut self, members: &impl Members<H>) {
        let unsorted = self.members.get(mem::replace(&mut self.sorted, ALL)..).unwrap_or_default();
        let newcomers = unsorted.iter().filter(|it| it.value.get().is_some()).count();
        self.drop_blanks();
        if newcomers > 8 {
            self.intact = 0;
            return self.members.sort_by_cached_key(|member| members.rank(member));
        }
        for at in self.members.len() - newcomers..self.members.len() {
            let rank = members.rank(&self.members[at]);
            let place = self.members[..at].partition_point(|member| members.rank(member) < rank);
            self.members[place..=at].rotate_right(1);
            self.intact = self.intact.min(place);
        }
    }

    /// Blanks stand at random, so the branch of a `retain` would often be mispredicted.
    fn drop_blanks(&mut self) {
        let Some(rest) = self.members.get_mut(self.intact..) else { return };
        let mut kept = 0;
        for at in 0..rest.len() {
            let member = rest[at].clone();
            let is_there = member.value.get().is_some();
            // SAFETY: `kept` never passes `at`.
            *unsafe { rest.get_unchecked_mut(kept) } = member;
            kept += usize::from(is_there);
        }
        self.members.truncate(self.intact + kept);
    }

    /// Tells the members of a sorted segment where they now stand.
    fn renumber(&mut self, at: usize, members: &mut impl Members<H>) {
        for (offset, member) in self.members.iter().enumerate().skip(mem::replace(&mut self.intact, ALL)) {
            // SAFETY: those of a sorted segment are no blanks, and the others are all intact.
            unsafe { members.moved(member, Position::new(at, offset)) };
        }
    }

    fn make_runs(&mut self, members: &impl Members<H>) {
        self.is_stale = false;
        cut_into_runs(&self.members, |member| members.calls(member), &mut self.runs);
    }
}
