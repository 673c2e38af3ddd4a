//! Keeping a message type's route in a `static`, so that finding it is one load.

use std::any::TypeId;
use std::marker::PhantomData;
use std::num::NonZeroU16;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::model::index::{Index, RouteId};

/// A route, or none. It is as wide as a table's index, which spares a broadcast an instruction.
#[derive(Clone, Copy)]
pub(crate) struct MaybeRoute(usize);

impl MaybeRoute {
    #[inline]
    pub(crate) fn some(route: RouteId) -> Self {
        Self(route.number())
    }

    /// The opposite of [`number`](Self::number).
    #[inline]
    pub(crate) fn numbered(number: usize) -> Self {
        Self(number)
    }

    #[inline(always)]
    #[expect(clippy::manual_map, reason = "`map` would be a call in a debug build")]
    pub(crate) fn get(self) -> Option<RouteId> {
        match NonZeroU16::new(self.0 as u16) {
            Some(number) => Some(RouteId(number)),
            None => None,
        }
    }

    /// For none, that of a table's unused first item.
    #[inline(always)]
    pub(crate) fn number(self) -> usize {
        self.0
    }
}

/// Holds the route of `M` or none. It is invariant in `M`, so not even a hand-written `Message` can share one between types.
#[derive(Debug)]
#[doc(hidden)]
pub struct RouteCell<M>(AtomicUsize, PhantomData<fn(M) -> M>);

impl<M: 'static> RouteCell<M> {
    #[must_use]
    pub const fn empty() -> Self {
        Self(AtomicUsize::new(0), PhantomData)
    }

    #[inline(always)]
    pub(super) fn known(&self) -> MaybeRoute {
        MaybeRoute(self.0.load(Relaxed))
    }

    #[inline]
    pub(super) fn route(&self) -> RouteId {
        match self.known().get() {
            Some(route) => route,
            None => assign(&self.0, TypeId::of::<M>()),
        }
    }
}

#[cold]
fn assign(cell: &AtomicUsize, message: TypeId) -> RouteId {
    let route = RouteId::of(message);
    cell.store(route.number(), Relaxed);
    route
}
