//! Calling handlers: one indirect call for each run of a list, then a loop into which the handler is inlined.

use std::any::TypeId;
use std::marker::PhantomData;
use std::ptr::NonNull;
use std::slice;

use super::arena::{Arena, HANDED_BACK, Host, start_lending};
use super::list::{Cursor, Member, Run, RunFns};
use crate::defer::finally;
use crate::model::index::{BindingId, Index, Kind, RouteId, Slot};
use crate::model::message::Message;
use crate::model::payload::{AnyPayload, Payload};

/// A handler, as a type.
pub(crate) trait Call<H> {
    type Listener: 'static;
    type Message: Message;

    fn call(listener: &mut Self::Listener, message: Payload<'_, Self::Message>, host: &mut H);
}

/// A handler, as a value.
pub(crate) struct Caller<H> {
    calls: RunFns<H>,
    listener: TypeId,
    message: TypeId,
}

impl<H: Host> Caller<H> {
    pub(crate) fn of<C: Call<H>>() -> Self {
        let calls = RunFns { one: run_one::<H, C>, many: run_many::<H, C>, dense: run_dense::<H, C> };
        Self { calls, listener: TypeId::of::<C::Listener>(), message: TypeId::of::<C::Message>() }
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
    pub(crate) fn bind(&mut self, kind: Kind, route: RouteId, caller: &Caller<H>) -> BindingId {
        assert!(self.pools[kind].type_id == caller.listener);
        self.lists.bind(kind, route, caller.message, RunFns { ..caller.calls })
    }
}

/// A borrowed message with its type erased, ready for a walk or a call. It is unique if it is `mutable`.
pub(crate) struct Letter<'a> {
    message: NonNull<()>,
    type_id: TypeId,
    borrow: PhantomData<&'a mut ()>,
}

impl<'a> Letter<'a> {
    #[inline(always)]
    fn new<M: ?Sized>(message: Payload<'a, M>, type_id: TypeId, mutable: impl FnOnce(&M) -> bool) -> Self {
        let message = match message {
            Payload::Shared(message) if !mutable(message) => NonNull::from(message).cast(),
            Payload::Shared(_) => unreachable!("a mutable message is never shared"),
            Payload::Unique(message) => NonNull::from(message).cast(),
        };
        Self { message, type_id, borrow: PhantomData }
    }

    #[inline(always)]
    pub(crate) fn typed<M: Message>(message: &'a mut M) -> Self {
        Self { message: NonNull::from(message).cast(), type_id: TypeId::of::<M>(), borrow: PhantomData }
    }

    #[inline]
    pub(crate) fn erased(message: AnyPayload<'a>) -> Self {
        let type_id = (message.get() as &dyn std::any::Any).type_id();
        Self::new(message, type_id, |message| message.is_mutable())
    }
}

/// Gives a message to each member of a list until it is stopped, and says how many heard. Gives `None` unless the
/// list has been [opened](Arena::open_plain_walk) as needing nothing else.
#[inline(always)]
pub(crate) fn walk_plain<H: Host>(host: &mut H, route: RouteId, letter: Letter<'_>) -> Option<usize> {
    let arena = host.arena();
    let Run { call, first, len } = match arena.lists.routes.peek(route) {
        Some(route) if route.plain == letter.type_id => Run { ..route.entry },
        _ => return None,
    };
    if arena.loan.is_some() {
        return Some(walk_between(host, route, letter, Cursor::START, Cursor::END));
    }
    let mut host = finally(host, |host| host.arena().loan = None);
    // SAFETY: an open list's entry was made for its members and its message, and nothing is lent out or handed back.
    Some(unsafe { call(&mut host, letter.message, first, len) })
}

/// Gives a message to some members of a walkable list until it is stopped, and says how many heard.
#[inline(never)]
pub(crate) fn walk_between<H: Host>(
    host: &mut H,
    route: RouteId,
    letter: Letter<'_>,
    from: Cursor,
    to: Cursor,
) -> usize {
    let arena = host.arena();
    let (is_nested, route) = (arena.loan == Some(HANDED_BACK), arena.lists.routes.entry(route));
    assert!(route.message == letter.type_id);
    let runs = &raw const *route.list.runs().expect("the list is walkable");
    // An outer walk may be under way, so this is never cleared here.
    arena.lists.is_disturbed = route.list.has_blanks() || is_nested && arena.lists.is_disturbed;
    let (mut host, mut heard) = (start_lending(host), 0);
    // SAFETY: other code runs only during a loan, when a list changes only within its members' cells.
    for (at, run) in unsafe { &*runs }.iter().enumerate().take(to.run.saturating_add(1)).skip(from.run) {
        let start = if at == from.run { from.offset } else { 0 };
        let end = if at == to.run { to.offset.min(run.len) } else { run.len };
        if host.is_stopped() || start >= end {
            continue;
        }
        // SAFETY: the run covers these members.
        let members = unsafe { slice::from_raw_parts(run.first.add(start), end - start) };
        if !is_nested {
            // SAFETY: the function was made for them and this message, and the member that was called last has returned.
            heard += unsafe { (run.call)(&mut host, letter.message, members.as_ptr(), members.len()) };
            continue;
        }
        for member in members {
            if member.value.get().is_some() && !host.is_stopped() {
                // SAFETY: a member has its binding's kind, and the binding has the list's message.
                heard += unsafe { call_in_place(&mut *host, member.slot, member.binding, letter.message) };
            }
        }
    }
    heard
}

/// Gives a message to one listener, and says whether it was there to hear.
#[inline(always)]
pub(crate) fn call<H: Host>(host: &mut H, slot: Slot, id: BindingId, letter: Letter<'_>) -> bool {
    let arena = host.arena();
    let (Some(place), binding) = (arena.places.find(slot), &arena.lists.bindings[id.position()]) else { return false };
    assert!(place.kind == binding.kind && binding.message == letter.type_id);
    let (run, member) = (binding.calls.one, Member { value: Some(place.value).into(), slot, binding: id });
    // SAFETY: the function was made for this listener's type and this message's, and nothing else is lent out.
    unsafe { run(&mut start_lending(host), letter.message, &member, 1) > 0 }
}

/// # Safety
///
/// The listener and the message must be of the binding's types, and whatever was lent out must have returned.
#[inline(always)]
unsafe fn call_in_place<H: Host>(host: &mut H, slot: Slot, binding: BindingId, message: NonNull<()>) -> usize {
    let arena = host.arena();
    let member = Member { value: Some(arena.places[slot].value).into(), slot, binding };
    // SAFETY: the caller vouches for the types, and the pointer comes from the listener's place.
    unsafe { (arena.lists.bindings[binding.position()].calls.one)(host, message, &member, 1) }
}

/// The entry of a list that is closed.
pub(super) unsafe fn walk_nobody<H>(_: &mut H, _: NonNull<()>, _: *const Member, _: usize) -> usize {
    0
}

/// The entry of a list that has no blanks. In place of members, it must be given all the list's runs.
pub(super) unsafe fn walk_runs<H: Host>(host: &mut H, message: NonNull<()>, runs: *const Member, len: usize) -> usize {
    host.arena().lists.is_disturbed = false;
    let mut heard = 0;
    // SAFETY: the caller gives runs. Other code runs only during a loan, when they do not change.
    for run in unsafe { slice::from_raw_parts(runs.cast::<Run<H>>(), len) } {
        // SAFETY: the function was made for these members and this message. The member before them has returned.
        heard += unsafe { (run.call)(host, message, run.first, run.len) };
        if host.is_stopped() {
            break;
        }
    }
    heard
}

/// # Safety
///
/// `listener` must be the live value in `slot`, of the handler's type, with nothing lent out. So must `message` be.
#[inline(always)]
unsafe fn lend_to<H: Host, C: Call<H>>(host: &mut H, slot: Slot, listener: NonNull<u8>, message: NonNull<()>) {
    host.arena().loan = Some(slot);
    // SAFETY: the caller vouches for both. A mutable message is unique, and `loan` keeps the host from the listener.
    let (listener, message) = unsafe {
        let (mut message, mutable) = (message.cast::<C::Message>(), C::Message::__OPTIONS.mutable);
        let message = if mutable { Payload::Unique(message.as_mut()) } else { Payload::Shared(message.as_ref()) };
        (listener.cast::<C::Listener>().as_mut(), message)
    };
    C::call(listener, message, host);
}

/// [`RunFns::one`] for the handler `C`.
#[inline]
unsafe fn run_one<H: Host, C: Call<H>>(host: &mut H, message: NonNull<()>, member: *const Member, _: usize) -> usize {
    // SAFETY: the caller gives a member, which stays in place and changes only within its cell.
    let member = unsafe { &*member };
    // Set even for a blank: with no branch around it, a run of inlined handlers stores it once.
    host.arena().loan = Some(member.slot);
    let Some(value) = member.value.get() else {
        unlikely();
        return 0;
    };
    // SAFETY: the caller vouches for the types. The value is live, since nothing is evicted during a loan.
    unsafe { lend_to::<H, C>(host, member.slot, value, message) };
    1
}

/// [`RunFns::many`] for the handler `C`.
unsafe fn run_many<H: Host, C: Call<H>>(host: &mut H, message: NonNull<()>, first: *const Member, len: usize) -> usize {
    let mut unheard = 0;
    for position in 0..len {
        // SAFETY: the caller gives `len` members and vouches for the types. The member before this one has returned.
        if unsafe { run_one::<H, C>(host, message, first.add(position), 1) } == 0 {
            unlikely();
            unheard += 1;
        }
        if host.is_stopped() {
            return position + 1 - unheard;
        }
    }
    len - unheard
}

/// [`RunFns::dense`] for the handler `C`. Once anyone has left, the rest go by their own pointers.
unsafe fn run_dense<H: Host, C: Call<H>>(
    host: &mut H,
    message: NonNull<()>,
    first: *const Member,
    len: usize,
) -> usize {
    let mut done = 0;
    // SAFETY: the caller gives at least one member.
    if let Some(base) = unsafe { &*first }.value.get() {
        while done < len && !host.arena().lists.is_disturbed && !host.is_stopped() {
            // SAFETY: the members are neighbours in one chunk of their pool, and with no blank all are still there.
            unsafe {
                let listener = base.add(done * const { max(size_of::<C::Listener>(), align_of::<C::Listener>()) });
                lend_to::<H, C>(host, (*first.add(done)).slot, listener, message);
            }
            done += 1;
        }
    }
    if done == len || host.is_stopped() {
        return done;
    }
    // SAFETY: they are the rest of the caller's members.
    done + unsafe { run_many::<H, C>(host, message, first.add(done), len - done) }
}

const fn max(one: usize, other: usize) -> usize {
    if one > other { one } else { other }
}

/// Tells the compiler to lay the other branch out first.
#[cold]
#[inline(always)]
fn unlikely() {}
