//! Lending the caller's own state to handlers.

use std::any::Any;
use std::fmt;

use super::Messenger;
use crate::kernel::{Context, Kernel};

/// A messenger together with state that its handlers may borrow. Made by [`Messenger::lend`].
#[must_use = "state is lent only for the calls made on this value"]
pub struct Lend<'m, S> {
    messenger: &'m mut Messenger,
    lent: S,
}

/// The references that a [`Lend`] holds.
pub trait Lent: sealed::Loans {}

mod sealed {
    pub trait Loans {
        fn during<R>(&mut self, cx: super::Context<'_>, work: impl FnOnce(super::Context<'_>) -> R) -> R;
    }
}

impl<T: Any> Lent for &mut T {}

impl<T: Any> sealed::Loans for &mut T {
    #[inline]
    fn during<R>(&mut self, cx: Context<'_>, work: impl FnOnce(Context<'_>) -> R) -> R {
        cx.kernel.into_inner().lending(*self, |kernel| work(Context::new(kernel)))
    }
}

impl<S: Lent, T: Lent> Lent for (S, T) {}

impl<S: Lent, T: Lent> sealed::Loans for (S, T) {
    #[inline]
    fn during<R>(&mut self, cx: Context<'_>, work: impl FnOnce(Context<'_>) -> R) -> R {
        self.0.during(cx, |cx| self.1.during(cx, work))
    }
}

/// # Lending state to handlers
impl Messenger {
    /// Lends `state` to the handlers, wires and tasks that the next call runs. They reach it by its type, through
    /// [`Context::state`].
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// struct World { gold: u32 }
    /// let (mut messenger, mut world) = (Messenger::new(), World { gold: 0 });
    /// messenger.lend(&mut world).run(|cx| cx.state::<World>().gold += 5);
    /// assert_eq!(world.gold, 5);
    /// ```
    pub fn lend<'s, T: Any>(&mut self, state: &'s mut T) -> Lend<'_, &'s mut T> {
        Lend { messenger: self, lent: state }
    }
}

impl<'m, S: Lent> Lend<'m, S> {
    /// Lends one more value. It hides an earlier one of the same type.
    pub fn lend<T: Any>(self, state: &mut T) -> Lend<'m, (S, &mut T)> {
        Lend { messenger: self.messenger, lent: (self.lent, state) }
    }

    #[inline]
    #[track_caller]
    pub(super) fn outer_call<R>(&mut self, work: impl FnOnce(&mut Kernel) -> R) -> R {
        self.messenger.outer_call(|kernel| {
            self.lent.during(Context::new(kernel), |cx| {
                let kernel = cx.kernel.into_inner();
                let result = work(kernel);
                kernel.settle();
                result
            })
        })
    }

    /// Runs `work`, which may make several outer calls, with the state lent.
    #[cfg(feature = "serde")]
    pub(crate) fn during(&mut self, work: impl FnOnce(Context<'_>)) {
        self.lent.during(Context::new(&mut self.messenger.kernel), work);
    }

    pub(super) fn kernel(&self) -> &Kernel {
        &self.messenger.kernel
    }
}

impl<S> fmt::Debug for Lend<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lend").field("messenger", &self.messenger).finish_non_exhaustive()
    }
}
