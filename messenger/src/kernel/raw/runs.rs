//! The loops over a run of listeners. There is one set for each handler, which is inlined into them.

use std::ptr::NonNull;
use std::slice;

use super::arena::{Holder, KEY};
use super::members::{Member, RunFns};
use crate::hints::unlikely;
use crate::model::index::Slot;
use crate::model::message::Message;
use crate::model::payload::Payload;

/// A handler, as a type.
pub(crate) trait TypedHandler<H> {
    type Listener: 'static;
    type Message: Message;

    fn call(listener: &mut Self::Listener, message: Payload<'_, Self::Message>, holder: &mut H);
}

pub(super) fn run_fns<H: Holder, C: TypedHandler<H>>() -> RunFns<H> {
    let dense = if C::Message::__OPTIONS.mutable { run_dense::<H, C> } else { run_dense_shared::<H, C> };
    RunFns { one: run_one::<H, C>, many: run_many::<H, C>, dense, stride: stride::<C::Listener>() }
}

/// # Safety
///
/// `listener` must be the live value in `slot`, of the handler's type, with nothing lent out. So must `message` be.
#[inline(always)]
unsafe fn lend_to<H: Holder, C: TypedHandler<H>>(
    holder: &mut H,
    slot: Slot,
    listener: NonNull<u8>,
    message: NonNull<()>,
) {
    holder.arena(KEY).loan = Some(slot);
    // SAFETY: the caller vouches for both. A mutable message is unique, and `loan` keeps the holder from the listener.
    unsafe {
        if const { C::Message::__OPTIONS.mutable } {
            C::call(listener.cast().as_mut(), Payload::Unique(message.cast().as_mut()), holder);
        } else {
            C::call(listener.cast().as_mut(), Payload::Shared(message.cast().as_ref()), holder);
        }
    }
}

/// [`RunFns::one`] for the handler `C`.
#[inline]
unsafe fn run_one<H: Holder, C: TypedHandler<H>>(
    holder: &mut H,
    message: NonNull<()>,
    member: *const Member,
    _: usize,
) -> usize {
    // SAFETY: the caller gives a member, which stays in place and changes only within its cell.
    let member = unsafe { &*member };
    // Set even for a blank: with no branch around it, a run of inlined handlers stores it once.
    holder.arena(KEY).loan = Some(member.slot);
    let Some(value) = member.value.get() else {
        unlikely();
        holder.arena(KEY).lists.pass_blank();
        return 0;
    };
    // SAFETY: the caller vouches for the types. The value is live, since nothing is evicted during a loan.
    unsafe { lend_to::<H, C>(holder, member.slot, value, message) };
    1
}

/// [`RunFns::many`] for the handler `C`.
unsafe fn run_many<H: Holder, C: TypedHandler<H>>(
    holder: &mut H,
    message: NonNull<()>,
    first: *const Member,
    len: usize,
) -> usize {
    let mut unheard = 0;
    for position in 0..len {
        // SAFETY: the caller gives `len` members and vouches for the types. The member before this one has returned.
        if unsafe { run_one::<H, C>(holder, message, first.add(position), 1) } == 0 {
            unlikely();
            unheard += 1;
        }
        if holder.is_stopped() {
            return position + 1 - unheard;
        }
    }
    len - unheard
}

/// [`RunFns::dense`] for the handler `C`, whose message is not `mutable`.
unsafe fn run_dense_shared<H: Holder, C: TypedHandler<H>>(
    holder: &mut H,
    message: NonNull<()>,
    first: *const Member,
    len: usize,
) -> usize {
    /// A reference among the arguments tells the compiler that no listener overlaps it, so the loop can be vectorised.
    #[inline(never)]
    unsafe fn apart<H: Holder, C: TypedHandler<H>>(
        holder: &mut H,
        message: &C::Message,
        first: *const Member,
        len: usize,
    ) -> usize {
        // SAFETY: the caller vouches for all that this needs, and the message is only read.
        unsafe { run_dense::<H, C>(holder, NonNull::from(message).cast(), first, len) }
    }
    // SAFETY: the caller vouches for the message's type, and for the rest.
    unsafe { apart::<H, C>(holder, message.cast().as_ref(), first, len) }
}

/// [`RunFns::dense`] for the handler `C`. Once anyone has left, the rest go by their own pointers.
#[inline]
unsafe fn run_dense<H: Holder, C: TypedHandler<H>>(
    holder: &mut H,
    message: NonNull<()>,
    first: *const Member,
    len: usize,
) -> usize {
    // SAFETY: the caller gives `len` members, which stay in place and change only within their cells.
    let (members, mut done) = (unsafe { slice::from_raw_parts(first, len) }, 0);
    if let Some(base) = members[0].value.get() {
        while done < len && !holder.arena(KEY).lists.is_disturbed && !holder.is_stopped() {
            // SAFETY: the members are neighbours in one chunk of their pool, and with no blank all are still there.
            unsafe {
                let listener = base.add(done * const { stride::<C::Listener>() });
                lend_to::<H, C>(holder, members[done].slot, listener, message);
            }
            done += 1;
        }
    }
    if done == len || holder.is_stopped() {
        return done;
    }
    // SAFETY: they are the rest of the caller's members.
    done + unsafe { run_many::<H, C>(holder, message, first.add(done), len - done) }
}

/// The distance between neighbours in a pool, where even a value of no size has room of its own.
const fn stride<L>() -> usize {
    if size_of::<L>() == 0 { align_of::<L>() } else { size_of::<L>() }
}
