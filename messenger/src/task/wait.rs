//! The one future behind sleeps, `next` and `join`.

use std::fmt;
use std::pin::Pin;
use std::rc::{Rc, Weak};
use std::task::{self, Poll};

use super::hub::{Hub, Signal, Trigger};
use crate::state::State;

/// Something that a [`Task`](crate::Task) waits for. The wait begins when this is made, not when it is first polled,
/// and dropping it calls the wait off.
#[must_use = "a wait does nothing for the task until it is awaited"]
pub struct Wait<T: 'static> {
    signal: Rc<Signal<T>>,
    hub: Weak<Hub>,
}

impl<T> Wait<T> {
    /// `arm` must arrange for the signal to fire.
    pub(super) fn new(hub: &Weak<Hub>, arm: impl FnOnce(&mut State, Rc<Signal<T>>) + 'static) -> Self {
        let wait = Self { signal: Signal::new(), hub: hub.clone() };
        wait.with_state(arm);
        wait
    }

    fn with_state(&self, errand: impl FnOnce(&mut State, Rc<Signal<T>>) + 'static) {
        if let Some(hub) = self.hub.upgrade() {
            let signal = Rc::clone(&self.signal);
            hub.act(move |state| errand(state, signal));
        }
    }
}

impl<T> Future for Wait<T> {
    type Output = T;

    fn poll(self: Pin<&mut Self>, cx: &mut task::Context<'_>) -> Poll<T> {
        if let Some(value) = self.signal.value.take() {
            return Poll::Ready(value);
        }
        let bell = self.hub.upgrade().and_then(|hub| hub.polling.borrow().clone());
        let is_polled_directly = bell.as_ref().is_some_and(|bell| bell.waker.will_wake(cx.waker()));
        self.signal.sleeper.set((bell, (!is_polled_directly).then(|| cx.waker().clone())));
        Poll::Pending
    }
}

impl<T> Drop for Wait<T> {
    fn drop(&mut self) {
        // A timer, a waiter or an errand shares the signal until it has fired.
        if Rc::strong_count(&self.signal) > 1 {
            self.signal.sleeper.take();
            self.with_state(|state, signal| match signal.trigger.take() {
                Some(Trigger::Timer(timer)) => drop(state.cancel(&timer.into())),
                Some(Trigger::Waiter(waiter)) => drop(state.remove(waiter)),
                None => {}
            });
        }
    }
}

impl<T> fmt::Debug for Wait<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Wait").field("ready", &self.signal.value.borrow().is_some()).finish()
    }
}
