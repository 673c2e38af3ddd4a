//! Calling handlers: one indirect call for each run of a list.

use std::any::TypeId;
use std::marker::PhantomData;
use std::ops::Range;
use std::ptr::NonNull;
use std::slice;

use super::arena::{Arena, HANDED_BACK, Holder, KEY, start_lending};
use super::list::{Cursor, Member, Run, RunFns, Segment};
use super::runs::{TypedHandler, run_fns};
use crate::defer::finally;
use crate::hints::unlikely;
use crate::model::hearers::Hearers;
use crate::model::index::{BindingId, Index, Kind, RouteId, Slot};
use crate::model::message::{Message, known_route_of, route_of};
use crate::model::payload::{AnyPayload, Payload};
use crate::model::route::MaybeRoute;

/// The holder's own walk of a message that has no members in its list, as a type.
pub(crate) trait WalkOthers<H> {
    fn walk(holder: &mut H, letter: Letter<'_>) -> usize;
}

/// A handler, as a value.
pub(crate) struct Caller<H> {
    calls: RunFns<H>,
    listener: TypeId,
    route: RouteId,
}

impl<H: Holder> Caller<H> {
    pub(crate) fn of<C: TypedHandler<H>>() -> Self {
        Self { calls: run_fns::<H, C>(), listener: TypeId::of::<C::Listener>(), route: route_of::<C::Message>() }
    }

    pub(crate) fn listener(&self) -> TypeId {
        self.listener
    }
}

impl<H> Clone for Caller<H> {
    fn clone(&self) -> Self {
        Self { calls: RunFns { ..self.calls }, ..*self }
    }
}

impl<H> Arena<H> {
    /// With `is_direct`, every listener of the kind has the handler, so that [`call_direct`] may use it.
    pub(crate) fn bind(&mut self, kind: Kind, caller: &Caller<H>, is_direct: bool) -> BindingId {
        assert!(self.pools[kind].type_id == caller.listener);
        self.lists.bind(kind, caller.route, RunFns { ..caller.calls }, is_direct)
    }
}

/// A borrowed message with its type erased, ready for a walk or a call. It is unique if it is `mutable`.
#[repr(C)]
pub(crate) struct Letter<'a> {
    /// That of its type, which stands for the type here. One that has none yet has no handlers.
    route: MaybeRoute,
    message: NonNull<()>,
    borrow: PhantomData<&'a mut ()>,
}

impl<'a> Letter<'a> {
    #[inline(always)]
    pub(crate) fn typed<M: Message>(message: &'a mut M) -> Self {
        Self { message: NonNull::from(message).cast(), route: known_route_of::<M>(), borrow: PhantomData }
    }

    #[inline]
    pub(crate) fn erased(message: AnyPayload<'a>) -> Self {
        let route = MaybeRoute::some(message.get().route());
        let message = match message {
            Payload::Shared(message) if !message.is_mutable() => NonNull::from(message).cast(),
            Payload::Shared(_) => unreachable!("a mutable message is never shared"),
            Payload::Unique(message) => NonNull::from(message).cast(),
        };
        Self { message, route, borrow: PhantomData }
    }

    #[inline(always)]
    pub(crate) fn route(&self) -> Option<RouteId> {
        self.route.get()
    }

    #[inline]
    pub(crate) fn is_of(&self, route: RouteId) -> bool {
        self.route.number() == route.number()
    }

    /// The message, if it is an `M`.
    #[inline]
    pub(crate) fn open<M: Message>(self) -> Option<Payload<'a, M>> {
        let route = self.route.number();
        if route != known_route_of::<M>().number() || route == 0 {
            return None;
        }
        // SAFETY: no other type has that route, and a `mutable` message is unique.
        Some(unsafe {
            if const { M::__OPTIONS.mutable } {
                Payload::Unique(self.message.cast().as_mut())
            } else {
                Payload::Shared(self.message.cast().as_ref())
            }
        })
    }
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
    let arena = holder.arena(KEY);
    let Some(route) = arena.lists.routes.peek_number(letter.route.number()) else { return 0 };
    let (segments, count) = route.list.segments().expect("the list is walkable");
    let handed_back = match route.kinds.may_overlap(arena.handed_back) {
        false => 0,
        true if count == 1 => 1,
        true => letter.route().map_or(0, |route| segments_handed_back(arena, route)),
    };
    let (mut holder, mut heard) = (start_lending(holder), 0);
    for at in from.segment..(count as u32).min(to.segment.saturating_add(1)) {
        if holder.is_stopped() {
            break;
        }
        // SAFETY: it is one of the segments. Other code runs only during a loan, when no run changes.
        let runs = begin_segment(&mut *holder, unsafe { &*segments.add(at as usize) });
        let (Range { start, end }, has_handed_back) = (offsets(at, from, to), handed_back >> (at % u64::BITS) & 1 != 0);
        // SAFETY: they are the list's runs, the message is of its type, and whatever was lent out has returned.
        heard += unsafe {
            match (start, end, has_handed_back) {
                (0, usize::MAX, false) => call_runs(&mut *holder, letter.message, runs),
                _ => call_some(&mut *holder, letter.message, runs, start..end, has_handed_back),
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

/// How far a walk has got.
pub(crate) struct Walked {
    pub(crate) next: Cursor,
    pub(crate) last_called: Option<Slot>,
    pub(crate) heard: usize,
}

/// As [`walk_between`], but it keeps `walked` true before each call, so that it can be taken up again after a panic.
pub(crate) fn walk_resumably<H: Holder>(holder: &mut H, letter: Letter<'_>, walked: &mut Walked, to: Cursor) {
    let Some(route) = holder.arena(KEY).lists.routes.peek_number(letter.route.number()) else { return };
    let (segments, count) = route.list.segments().expect("the list is walkable");
    let (mut holder, from) = (start_lending(holder), walked.next);
    for segment in from.segment..(count as u32).min(to.segment.saturating_add(1)) {
        // SAFETY: it is one of the segments. Other code runs only during a loan, when members change only within their cells.
        let members = unsafe { &*segments.add(segment as usize) }.members();
        let Range { start, end } = offsets(segment, from, to);
        for (member, offset) in members.get(start..end.min(members.len())).unwrap_or_default().iter().zip(start + 1..) {
            if holder.is_stopped() {
                return;
            }
            if member.value.get().is_some() {
                let next = Cursor { segment, offset: offset as u32 };
                *walked = Walked { next, last_called: Some(member.slot), heard: walked.heard + 1 };
                // SAFETY: a member has its binding's kind, the binding has the list's message, and the last call has returned.
                unsafe { call_in_place(&mut *holder, member.slot, member.binding, letter.message) };
            }
        }
    }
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
                if member.value.get().is_some() && !holder.is_stopped() {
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

/// Gives a message to one listener, and says whether it was there to hear.
#[inline]
pub(crate) fn call<H: Holder>(holder: &mut H, slot: Slot, id: BindingId, letter: Letter<'_>) -> bool {
    let arena = holder.arena(KEY);
    let (Some(place), binding) = (arena.places.find(slot), &arena.lists.bindings[id.position()]) else { return false };
    assert!(place.kind == binding.kind && Some(binding.route) == letter.route());
    // SAFETY: the binding is for this listener's type and this message's, and nothing else is lent out.
    unsafe { call_in_place(&mut *start_lending(holder), slot, id, letter.message) > 0 }
}

/// Gives a message to one listener if all of its kind handle that, and says how many heard. `NESTED` is as for
/// [`walk_plain`].
#[inline(always)]
pub(crate) fn call_direct<H: Holder, const NESTED: bool>(holder: &mut H, slot: Slot, letter: Letter<'_>) -> usize {
    #[inline(never)]
    fn apart<H: Holder>(holder: &mut H, slot: Slot, letter: Letter<'_>) -> usize {
        call_direct::<H, true>(holder, slot, letter)
    }
    let arena = holder.arena(KEY);
    if NESTED {
        assert!(arena.loan == Some(HANDED_BACK));
    } else if arena.loan.is_some() {
        unlikely();
        return apart(holder, slot, letter);
    }
    if let Some(place) = arena.places.find(slot)
        && let Some(route) = arena.lists.routes.peek_number(letter.route.number())
        && let Some(&(run, binding)) = route.direct.find(place.kind)
    {
        let member = Member { value: Some(place.value).into(), slot, binding };
        let mut holder =
            finally(holder, |holder| holder.arena(KEY).loan = if NESTED { Some(HANDED_BACK) } else { None });
        // SAFETY: the function was made for this listener's type and this message's, and nothing else is lent out.
        return unsafe { run(&mut holder, letter.message, &member, 1) };
    }
    unlikely();
    0
}

/// # Safety
///
/// The listener and the message must be of the binding's types, and whatever was lent out must have returned.
#[inline]
unsafe fn call_in_place<H: Holder>(holder: &mut H, slot: Slot, binding: BindingId, message: NonNull<()>) -> usize {
    let arena = holder.arena(KEY);
    let member = Member { value: Some(arena.places[slot].value).into(), slot, binding };
    // SAFETY: the caller vouches for the types, and the pointer comes from the listener's place.
    unsafe { (arena.lists.bindings[binding.position()].calls.one)(holder, message, &member, 1) }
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
