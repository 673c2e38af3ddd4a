//! A message on its way to handlers.

use std::marker::PhantomData;
use std::ptr::NonNull;

use crate::model::index::{Index, RouteId};
use crate::model::message::{Message, known_route_of};
use crate::model::payload::{AnyPayload, Payload};
use crate::model::route::MaybeRoute;

/// A borrowed message with its type erased, ready for a walk or a call. It is unique if it is `mutable`.
#[repr(C)]
pub(crate) struct Letter<'a> {
    /// That of its type, which stands for the type here. One that has none yet has no handlers.
    pub(super) route: MaybeRoute,
    pub(super) message: NonNull<()>,
    pub(super) borrow: PhantomData<&'a mut ()>,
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
