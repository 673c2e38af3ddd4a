//! A wire's steps, each of which passes its value to the next.
//!
//! No step's closure is borrowed while the next runs, so a wire can be entered again from its own action.

use crate::kernel::Turn;
use crate::model::message::Message;
use crate::model::payload::{AnyPayload, Payload};

/// A step, with all that come after it.
pub(super) trait Step<T> {
    fn take(&self, value: Payload<'_, T>, turn: &mut Turn<'_>);
}

impl<T, F: Fn(Payload<'_, T>, &mut Turn<'_>)> Step<T> for F {
    fn take(&self, value: Payload<'_, T>, turn: &mut Turn<'_>) {
        self(value, turn);
    }
}

/// All of a wire's steps.
pub(super) type Steps = Box<dyn Fn(AnyPayload<'_>, &mut Turn<'_>)>;

/// The steps so far, which lead to a `T`. They are put together from the last, once that is known.
pub(super) struct Chain<T>(Box<dyn FnOnce(Box<dyn Step<T>>) -> Steps>);

impl<M: Message> Chain<M> {
    pub(super) fn start() -> Self {
        Self(Box::new(|first| Box::new(move |mut message, turn| first.take(message.typed(), turn))))
    }
}

impl<T: 'static> Chain<T> {
    pub(super) fn then<U: 'static>(
        self,
        step: impl Fn(Payload<'_, T>, &mut Turn<'_>, &dyn Step<U>) + 'static,
    ) -> Chain<U> {
        Chain(Box::new(|next| self.end(move |value, turn| step(value, turn, &*next))))
    }

    pub(super) fn end(self, last: impl Fn(Payload<'_, T>, &mut Turn<'_>) + 'static) -> Steps {
        (self.0)(Box::new(last))
    }
}
