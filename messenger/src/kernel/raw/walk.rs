//! Walking a dispatch list: one indirect call for each run.

use std::any::Any;
use std::marker::PhantomData;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::ptr::NonNull;
use std::slice;

use super::arena::{Arena, HANDED_BACK, Holder, KEY, start_lending};
use super::call::call_in_place;
use super::cursor::Cursor;
use super::letter::Letter;
use super::list::Segment;
use super::members::{Member, Run};
use crate::defer::finally;
use crate::hints::unlikely;
use crate::model::hearers::Hearers;
use crate::model::index::{RouteId, Slot};
use crate::model::route::MaybeRoute;

/// The holder's own walk of a message that has no members in its list, as a type.
pub(crate) trait WalkOthers<H> {
    fn walk(holder: &mut H, letter: Letter<'_>) -> usize;
}

/// Gives a message to each member of its list until it is stopped, and says how many heard. Nobody does unless it is
/// [known](Arena::set_hearers) that nothing else would. `NESTED` only says which case to inline: that in which a listener
/// has been handed back, or the other.
#[inline(always)]
pub(crate) fn walk_plain<H: Holder, const NESTED: bool>(
    holder: &mut H,
    sender: Option<Slot>,
    letter: Letter<'_>,
) -> usize {
    #[inline(never)]
    fn apart<H: Holder>(holder: &mut H, letter: Letter<'_>) -> usize {
        walk_nested(holder, letter)
    }
    let arena = holder.arena(KEY);
    let Some(route) = arena.lists.routes.peek_number(letter.route.number()) else {
        unlikely();
        return 0;
    };
    if let Some(_sender) = sender
        && route.hearers == Hearers::MEMBERS_AND_SENDER_WIRES
    {
        unlikely();
        return 0;
    }
    if NESTED {
        return walk_nested(holder, letter);
    }
    let None = arena.loan else {
        unlikely();
        return apart(holder, letter);
    };
    let Run { call, first, len } = route.entry;
    let mut holder = finally(holder, |holder| holder.arena(KEY).loan = None);
    // SAFETY: a route's entry was made for its members and its message, and nothing is lent out or handed back.
    unsafe { call(&mut holder, letter.message, first, len) }
}

/// [`walk_plain`], within a handler that has handed itself back.
#[inline]
fn walk_nested<H: Holder>(holder: &mut H, letter: Letter<'_>) -> usize {
    let arena = holder.arena(KEY);
    let Some(route) = arena.lists.routes.peek_number(letter.route.number()) else { return 0 };
    if route.kinds.may_overlap(arena.handed_back) {
        return if route.hearers.is_plain() { walk_between(holder, letter, Cursor::START, Cursor::END) } else { 0 };
    }
    assert!(arena.loan == Some(HANDED_BACK));
    let Run { call, first, len } = route.entry;
    let mut holder = finally(holder, |holder| holder.arena(KEY).loan = Some(HANDED_BACK));
    // SAFETY: a route's entry was made for its members and its message. None of those is lent out or handed back.
    unsafe { call(&mut holder, letter.message, first, len) }
}

/// Gives a message to some members of a walkable list until it is stopped, and says how many heard.
#[inline(never)]
pub(crate) fn walk_between<H: Holder>(holder: &mut H, letter: Letter<'_>, from: Cursor, to: Cursor) -> usize {
    // SAFETY: nothing is lent out, and the guard ends the last loan.
    unsafe { call_between(&mut *start_lending(holder), letter, from, to) }
}

/// A handler's panic, which has cut a walk short.
pub(crate) struct Caught {
    pub(crate) panic: Box<dyn Any + Send>,
    pub(crate) culprit: Slot,
    /// Where the walk is to go on.
    pub(crate) next: Cursor,
}

/// As [`walk_between`], but a handler's panic ends it too. That one counts as having heard.
pub(crate) fn walk_catching<H: Holder>(
    holder: &mut H,
    letter: Letter<'_>,
    from: Cursor,
    to: Cursor,
) -> (usize, Option<Caught>) {
    let (mut holder, route) = (start_lending(holder), letter.route.number());
    let blanks_before = holder.arena(KEY).lists.blanks_passed;
    // SAFETY: nothing is lent out, and the guard ends the last loan.
    let panic = match catch_unwind(AssertUnwindSafe(|| unsafe { call_between(&mut *holder, letter, from, to) })) {
        Ok(heard) => return (heard, None),
        Err(panic) => panic,
    };
    let arena = holder.arena(KEY);
    let (Some(culprit), Some(route)) = (arena.running(), arena.lists.routes.peek_number(route)) else {
        resume_unwind(panic)
    };
    let Some((place, ahead)) = route.list.find(culprit, from) else { resume_unwind(panic) };
    // All up to the culprit have heard, but for those that were blanks at their turn. More may have left since.
    let heard = ahead + 1 - arena.lists.blanks_passed.wrapping_sub(blanks_before) as usize;
    (heard, Some(Caught { panic, culprit, next: place.next() }))
}

/// # Safety
///
/// Nothing may be lent out. It leaves the last that it called marked as lent out.
#[inline]
unsafe fn call_between<H: Holder>(holder: &mut H, letter: Letter<'_>, from: Cursor, to: Cursor) -> usize {
    let arena = holder.arena(KEY);
    let Some(route) = arena.lists.routes.peek_number(letter.route.number()) else { return 0 };
    let (segments, count) = route.list.segments().expect("the list is walkable");
    let handed_back = match route.kinds.may_overlap(arena.handed_back) {
        false => 0,
        true if count == 1 => 1,
        true => letter.route().map_or(0, |route| segments_handed_back(arena, route)),
    };
    let mut heard = 0;
    for at in from.segment..(count as u32).min(to.segment.saturating_add(1)) {
        if holder.is_stopped() {
            break;
        }
        // SAFETY: it is one of the segments. Other code runs only during a loan, when no run changes.
        let runs = begin_segment(holder, unsafe { &*segments.add(at as usize) });
        let (Range { start, end }, has_handed_back) = (offsets(at, from, to), handed_back >> (at % u64::BITS) & 1 != 0);
        // SAFETY: they are the list's runs, the message is of its type, and whatever was lent out has returned.
        heard += unsafe {
            match (start, end, has_handed_back) {
                (0, usize::MAX, false) => call_runs(holder, letter.message, runs),
                _ => call_some(holder, letter.message, runs, start..end, has_handed_back),
            }
        };
    }
    heard
}

/// A bit for each segment of a list in which a member has been handed back. Some segments share one.
#[inline(never)]
fn segments_handed_back<H: Holder>(arena: &Arena<H>, route: RouteId) -> u64 {
    let cursors = arena.all_handed_back().filter_map(|slot| arena.cursor_of(route, slot));
    cursors.fold(0, |bits, cursor| bits | 1 << (cursor.segment % u64::BITS))
}

/// Those in one segment that lie between two places. They may reach past its end.
#[inline]
fn offsets(segment: u32, from: Cursor, to: Cursor) -> Range<usize> {
    let start = if segment == from.segment { from.offset as usize } else { 0 };
    start..if segment == to.segment { to.offset as usize } else { usize::MAX }
}

/// Gives the runs of a segment that is about to be walked.
#[inline(always)]
fn begin_segment<'s, H: Holder>(holder: &mut H, segment: &'s Segment<H>) -> &'s [Run<H>] {
    holder.arena(KEY).lists.is_disturbed = segment.may_have_blanks();
    segment.runs()
}

/// Calls the members of a segment that stand in `wanted`: through their places, if any may have been handed back.
///
/// # Safety
///
/// The runs must be those of a walkable list, and the message of its type. Nothing may be lent out.
#[inline]
unsafe fn call_some<H: Holder>(
    holder: &mut H,
    message: NonNull<()>,
    runs: &[Run<H>],
    wanted: Range<usize>,
    has_handed_back: bool,
) -> usize {
    let (mut heard, offset) = (0, |run: &Run<H>| (run.first.addr() - runs[0].first.addr()) / size_of::<Member>());
    let passed = runs.partition_point(|run| offset(run) + run.len <= wanted.start);
    for run in runs[passed..].iter().take_while(|run| offset(run) < wanted.end) {
        // SAFETY: the run covers these members, which change only within their cells.
        let members = unsafe { slice::from_raw_parts(run.first, run.len) };
        let within = wanted.start.saturating_sub(offset(run))..run.len.min(wanted.end - offset(run));
        let members = members.get(within).unwrap_or_default();
        if has_handed_back {
            for member in members {
                if member.value.get().is_none() {
                    holder.arena(KEY).lists.pass_blank();
                } else if !holder.is_stopped() {
                    // SAFETY: a member has its binding's kind, and the binding has the list's message.
                    heard += unsafe { call_in_place(holder, member.slot, member.binding, message) };
                }
            }
        } else if !members.is_empty() && !holder.is_stopped() {
            // SAFETY: the function was made for them and this message, and the member that was called last has returned.
            heard += unsafe { (run.call)(holder, message, members.as_ptr(), members.len()) };
        }
    }
    heard
}

/// The entry of a list that is closed.
pub(super) unsafe fn walk_nobody<H>(_: &mut H, _: NonNull<()>, _: *const Member, _: usize) -> usize {
    0
}

/// The entry of a list whose messages are left to `W`. In place of a length, it must be given the number of their route.
pub(super) unsafe fn walk_others<H, W: WalkOthers<H>>(
    holder: &mut H,
    message: NonNull<()>,
    _: *const Member,
    route: usize,
) -> usize {
    W::walk(holder, Letter { message, route: MaybeRoute::numbered(route), borrow: PhantomData })
}

/// The entry of a list that has one segment and no blanks. In place of members, it must be given all the runs.
pub(super) unsafe fn walk_runs<H: Holder>(
    holder: &mut H,
    message: NonNull<()>,
    runs: *const Member,
    len: usize,
) -> usize {
    holder.arena(KEY).lists.is_disturbed = false;
    // SAFETY: the caller gives runs. Other code runs only during a loan, when they do not change.
    unsafe { call_runs(holder, message, slice::from_raw_parts(runs.cast(), len)) }
}

/// The entry of any other list that has no blanks. In place of members, it must be given all the segments.
pub(super) unsafe fn walk_segments<H: Holder>(
    holder: &mut H,
    message: NonNull<()>,
    segments: *const Member,
    len: usize,
) -> usize {
    let mut heard = 0;
    for at in 0..len {
        // SAFETY: the caller gives segments. Other code runs only during a loan, when their runs do not change.
        heard += unsafe {
            let runs = begin_segment(holder, &*segments.cast::<Segment<H>>().add(at));
            call_runs(holder, message, runs)
        };
        if holder.is_stopped() {
            break;
        }
    }
    heard
}

/// # Safety
///
/// The runs must be those of a walkable list, and the message of its type. No member may be lent out or handed back.
#[inline]
unsafe fn call_runs<H: Holder>(holder: &mut H, message: NonNull<()>, runs: &[Run<H>]) -> usize {
    let mut heard = 0;
    for run in runs {
        // SAFETY: the function was made for these members and this message. The member before them has returned.
        heard += unsafe { (run.call)(holder, message, run.first, run.len) };
        if holder.is_stopped() {
            break;
        }
    }
    heard
}
