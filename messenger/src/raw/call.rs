//! Calling handlers: one indirect call for each run of a roster, then a loop into which the handler is inlined.

use std::any::{Any, TypeId};
use std::marker::PhantomData;
use std::ptr::NonNull;

use super::arena::{Arena, Host};
use super::roster::{Member, RunFn};
use crate::defer::{Finally, finally};
use crate::index::{BindingId, Index, Kind, RouteId, Slot};
use crate::message::Message;
use crate::payload::{AnyPayload, Payload};

/// A handler, as a type.
pub(crate) trait Call<H> {
    type Listener: 'static;
    type Message: Message;

    /// Says whether the listener counts as having heard.
    fn call(listener: &mut Self::Listener, message: Payload<'_, Self::Message>, host: &mut H) -> bool;
}

/// A handler, as a value.
pub(crate) struct Caller<H> {
    run: RunFn<H>,
    listener: TypeId,
    message: TypeId,
}

impl<H: Host> Caller<H> {
    pub(crate) fn of<C: Call<H>>() -> Self {
        Self { run: run::<H, C>, listener: TypeId::of::<C::Listener>(), message: TypeId::of::<C::Message>() }
    }

    pub(crate) fn listener(&self) -> TypeId {
        self.listener
    }
}

impl<H> Arena<H> {
    pub(crate) fn bind(&mut self, kind: Kind, route: RouteId, caller: &Caller<H>) -> BindingId {
        assert!(self.pools[kind].type_id == caller.listener);
        self.rosters.bind(kind, route, caller.message, caller.run)
    }
}

/// A borrowed message with its type erased, ready for [`walk`] or [`call`]. It is unique if it is `mutable`.
pub(crate) struct Letter<'a> {
    message: NonNull<()>,
    type_id: TypeId,
    borrow: PhantomData<&'a mut ()>,
}

impl<'a> Letter<'a> {
    #[inline(always)]
    fn new<M: ?Sized>(message: Payload<'a, M>, type_id: TypeId, mutable: bool) -> Self {
        let message = match message {
            Payload::Shared(message) if !mutable => NonNull::from(message).cast(),
            Payload::Shared(_) => unreachable!("a mutable message is never shared"),
            Payload::Unique(message) => NonNull::from(message).cast(),
        };
        Self { message, type_id, borrow: PhantomData }
    }

    #[inline(always)]
    pub(crate) fn typed<M: Message>(message: Payload<'a, M>) -> Self {
        Self::new(message, TypeId::of::<M>(), M::__OPTIONS.mutable)
    }

    pub(crate) fn erased(message: AnyPayload<'a>) -> Self {
        let (type_id, mutable) = ((message.get() as &dyn Any).type_id(), message.get().is_mutable());
        Self::new(message, type_id, mutable)
    }
}

/// Marks the arena as lending until the result is dropped.
#[inline(always)]
fn start_lending<H: Host>(host: &mut H) -> Finally<'_, H, impl FnMut(&mut H)> {
    assert!(!host.arena().lending);
    host.arena().lending = true;
    finally(host, |host| {
        host.arena().lending = false;
        host.arena().lent = None;
    })
}

/// Gives a message to each member of a roster until it is stopped, and says how many heard.
#[inline(always)]
pub(crate) fn walk<H: Host>(host: &mut H, route: RouteId, letter: &mut Letter<'_>) -> usize {
    let roster = &host.arena().rosters.by_route[route];
    assert!(roster.message == letter.type_id);
    let (mut members, runs) = (roster.members.as_ptr(), &raw const *roster.runs);
    let mut host = start_lending(host);
    let mut heard = 0;
    // SAFETY: the roster's vectors neither move nor change while the arena is lending, but for the members' cells.
    for run in unsafe { &*runs } {
        // SAFETY: the runs cover the members exactly, each with the function made for their type and this message's.
        // Nothing else is lent out.
        unsafe {
            heard += (run.call)(&mut host, letter.message, members, run.len as usize);
            members = members.add(run.len as usize);
        }
        if host.is_stopped() {
            break;
        }
    }
    heard
}

/// Gives a message to one listener, and says whether it heard.
#[inline(always)]
pub(crate) fn call<H: Host>(host: &mut H, slot: Slot, id: BindingId, letter: &mut Letter<'_>) -> bool {
    let arena = host.arena();
    let (place, binding) = (&arena.places[slot.position()], &arena.rosters.bindings[id.position()]);
    assert!(place.kind == binding.kind && binding.message == letter.type_id);
    let (run, member) = (binding.call, Member { value: place.value.into(), slot, binding: id });
    // SAFETY: the function was made for this listener's type and this message's, and nothing else is lent out.
    unsafe { run(&mut start_lending(host), letter.message, &member, 1) > 0 }
}

/// As [`call`], from inside another listener's turn. One that is already lent out does not hear.
#[cfg(feature = "wiring")]
pub(crate) fn call_within<H: Host>(host: &mut H, slot: Slot, id: BindingId, letter: &mut Letter<'_>) -> bool {
    let arena = host.arena();
    let (place, binding) = (&arena.places[slot.position()], &arena.rosters.bindings[id.position()]);
    assert!(place.kind == binding.kind && binding.message == letter.type_id);
    let (run, member) = (binding.call, Member { value: place.value.into(), slot, binding: id });
    // SAFETY: the function was made for this listener's type and this message's. The listener is not the one that is
    // lent out, and those of enclosing loans have no value in their places, so `run` skips them.
    arena.lent != Some(slot)
        && unsafe { run(&mut super::arena::start_loan(host, slot), letter.message, &member, 1) > 0 }
}

/// The [`RunFn`] of the handler `C`.
unsafe fn run<H: Host, C: Call<H>>(host: &mut H, message: NonNull<()>, members: *const Member, len: usize) -> usize {
    let mut message = message.cast::<C::Message>();
    let mut heard = 0;
    // SAFETY: the caller gives `len` members, which stay where they are and change only within their cells.
    for member in unsafe { std::slice::from_raw_parts(members, len) } {
        let Some(value) = member.value.get() else { continue };
        host.arena().lent = Some(member.slot);
        // SAFETY: the caller vouches for both types, and that a mutable message is unique. The listener is live, since
        // nothing is evicted during a loan, and `lent` now keeps the host from reaching it.
        let (listener, message) = unsafe {
            let mutable = C::Message::__OPTIONS.mutable;
            let message = if mutable { Payload::Unique(message.as_mut()) } else { Payload::Shared(message.as_ref()) };
            (value.cast::<C::Listener>().as_mut(), message)
        };
        heard += usize::from(C::call(listener, message, host));
        if host.is_stopped() {
            break;
        }
    }
    heard
}
