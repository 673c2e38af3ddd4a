//! A wire's steps, each of which passes its value to the next.
//!
//! No step's closure is borrowed while the next runs, so a wire can be entered again from its own action.

use crate::kernel::Turn;
use crate::model::payload::Payload;

/// A step, with all that come after it.
pub(super) trait Step<T> {
    fn take(&self, value: Payload<'_, T>, turn: &mut Turn<'_>);
}

impl<T, F: Fn(Payload<'_, T>, &mut Turn<'_>)> Step<T> for F {
    fn take(&self, value: Payload<'_, T>, turn: &mut Turn<'_>) {
        self(value, turn);
    }
}

/// The steps so far, which lead from an `M` to a `T`. They are put together from the last, once that is known.
pub(super) struct Chain<M, T>(Box<dyn FnOnce(Steps<T>) -> Steps<M>>);

pub(super) type Steps<T> = Box<dyn Step<T>>;

impl<M> Chain<M, M> {
    pub(super) fn start() -> Self {
        Self(Box::new(|first| first))
    }
}

impl<M: 'static, T: 'static> Chain<M, T> {
    pub(super) fn then<U: 'static>(
        self,
        step: impl Fn(Payload<'_, T>, &mut Turn<'_>, &dyn Step<U>) + 'static,
    ) -> Chain<M, U> {
        Chain(Box::new(|next| self.end(move |value, turn| step(value, turn, &*next))))
    }

    pub(super) fn end(self, last: impl Fn(Payload<'_, T>, &mut Turn<'_>) + 'static) -> Steps<M> {
        (self.0)(Box::new(last))
    }
}
