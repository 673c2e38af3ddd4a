//! Calling handlers: one indirect call for each run of a roster, then a loop into which the handler is inlined.

use std::any::{Any, TypeId};
use std::marker::PhantomData;
use std::ptr::NonNull;

use super::arena::{Arena, Host};
use super::roster::{Member, Run, RunFns};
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
    calls: RunFns<H>,
    listener: TypeId,
    message: TypeId,
}

impl<H: Host> Caller<H> {
    pub(crate) fn of<C: Call<H>>() -> Self {
        let calls = RunFns { one: run_one::<H, C>, many: run_many::<H, C> };
        Self { calls, listener: TypeId::of::<C::Listener>(), message: TypeId::of::<C::Message>() }
    }

    pub(crate) fn listener(&self) -> TypeId {
        self.listener
    }
}

impl<H> Arena<H> {
    pub(crate) fn bind(&mut self, kind: Kind, route: RouteId, caller: &Caller<H>) -> BindingId {
        assert!(self.pools[kind].type_id == caller.listener);
        self.rosters.bind(kind, route, caller.message, RunFns { ..caller.calls })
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

/// Checks that nothing is lent out, and ends the loans of the runs that follow when the result is dropped.
#[inline(always)]
fn start_lending<H: Host>(host: &mut H) -> Finally<'_, H, impl FnMut(&mut H)> {
    assert!(!host.arena().is_lending());
    finally(host, |host| host.arena().lent = None)
}

/// Gives a message to each member of a roster until it is stopped, and says how many heard.
pub(crate) fn walk<H: Host>(host: &mut H, route: RouteId, letter: &mut Letter<'_>) -> usize {
    let roster = host.arena().rosters.by_route.entry(route);
    assert!(roster.message == letter.type_id);
    let (members, runs) = (roster.members.as_ptr(), &raw const *roster.runs);
    // SAFETY: they are a whole roster of this host's, and the message is of its type.
    unsafe { walk_runs(host, letter.message, members, runs) }
}

/// As [`walk`], if the roster has been [marked](Arena::set_express) as needing nothing else.
#[inline(always)]
pub(crate) fn walk_express<H: Host>(host: &mut H, route: RouteId, letter: &mut Letter<'_>) -> Option<usize> {
    let roster = host.arena().rosters.by_route.peek(route).filter(|roster| roster.express == letter.type_id)?;
    let (members, runs) = (roster.members.as_ptr(), &raw const *roster.runs);
    Some(match roster.runs[..] {
        // SAFETY: the one run covers the members, and was made for their type and the roster's, which is the message's.
        [Run { call, len }] => unsafe { call(&mut start_lending(host), letter.message, members, len) },
        // SAFETY: as in `walk`.
        _ => unsafe { walk_runs(host, letter.message, members, runs) },
    })
}

/// # Safety
///
/// `members` and `runs` must be those of one of the host's rosters, and `message` must be fit for its functions.
#[inline(never)]
unsafe fn walk_runs<H: Host>(
    host: &mut H,
    message: NonNull<()>,
    mut members: *const Member,
    runs: *const [Run<H>],
) -> usize {
    let (mut host, mut heard) = (start_lending(host), 0);
    // SAFETY: users' code runs only during a loan, when a roster changes only within its members' cells.
    for &Run { call, len } in unsafe { &*runs } {
        // SAFETY: the runs cover the members exactly, each with the function made for their type. The member that the
        // last run left marked has returned.
        unsafe {
            heard += call(&mut host, message, members, len);
            members = members.add(len);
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
    let (run, member) = (binding.calls.one, Member { value: place.value.into(), slot, binding: id });
    // SAFETY: the function was made for this listener's type and this message's, and nothing else is lent out.
    unsafe { run(&mut start_lending(host), letter.message, &member, 1) > 0 }
}

/// As [`call`], from inside another listener's turn. One that is already lent out does not hear.
#[cfg(feature = "wiring")]
pub(crate) fn call_within<H: Host>(host: &mut H, slot: Slot, id: BindingId, letter: &mut Letter<'_>) -> bool {
    let arena = host.arena();
    let (place, binding) = (&arena.places[slot.position()], &arena.rosters.bindings[id.position()]);
    assert!(place.kind == binding.kind && binding.message == letter.type_id);
    let (run, member) = (binding.calls.one, Member { value: place.value.into(), slot, binding: id });
    // SAFETY: the function was made for this listener's type and this message's. The listener is not the one that is
    // lent out, and those of enclosing loans have no value in their places, so they are skipped.
    arena.lent != Some(slot)
        && unsafe { run(&mut super::arena::start_loan(host, slot), letter.message, &member, 1) > 0 }
}

/// [`RunFns::one`] for the handler `C`.
#[inline]
unsafe fn run_one<H: Host, C: Call<H>>(host: &mut H, message: NonNull<()>, member: *const Member, _: usize) -> usize {
    // SAFETY: the caller gives a member, which stays in place and changes only within its cell.
    let member = unsafe { &*member };
    // Set even for a gap: with no branch around it, a run of inlined handlers stores it once.
    host.arena().lent = Some(member.slot);
    let Some(value) = member.value.get() else {
        unlikely();
        return 0;
    };
    // SAFETY: the caller vouches for its type, and that a mutable message is unique.
    let message = unsafe {
        let (mut message, mutable) = (message.cast::<C::Message>(), C::Message::__OPTIONS.mutable);
        if mutable { Payload::Unique(message.as_mut()) } else { Payload::Shared(message.as_ref()) }
    };
    // SAFETY: the caller vouches for its type. It is live, since nothing is evicted during a loan, and `lent` now keeps
    // the host from reaching it.
    C::call(unsafe { value.cast::<C::Listener>().as_mut() }, message, host).into()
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

/// Tells the compiler to lay the other branch out first.
#[cold]
#[inline(always)]
fn unlikely() {}
