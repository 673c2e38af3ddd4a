//! Binding handlers, and calling one for one listener.

use std::any::TypeId;
use std::ptr::NonNull;

use super::arena::{Arena, HANDED_BACK, Holder, KEY, start_lending};
use super::letter::Letter;
use super::members::{Member, RunFns};
use super::runs::{TypedHandler, run_fns};
use crate::defer::finally;
use crate::hints::unlikely;
use crate::model::index::{BindingId, Index, Kind, RouteId, Slot};
use crate::model::message::route_of;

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
/// [`walk_plain`](super::walk_plain).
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
pub(super) unsafe fn call_in_place<H: Holder>(
    holder: &mut H,
    slot: Slot,
    binding: BindingId,
    message: NonNull<()>,
) -> usize {
    let arena = holder.arena(KEY);
    let member = Member { value: Some(arena.places[slot].value).into(), slot, binding };
    // SAFETY: the caller vouches for the types, and the pointer comes from the listener's place.
    unsafe { (arena.lists.bindings[binding.position()].calls.one)(holder, message, &member, 1) }
}
