//! The one future behind sleeps, `next`, `join` and `spawn`.

use std::fmt;
use std::pin::Pin;
use std::rc::{Rc, Weak};
use std::task::{self, Poll};

use super::runner::Runner;
use super::slot::WaitSlot;
use crate::collections::cold;
use crate::model::index::WaitNumber;

/// Something that a [`Task`](crate::Task) waits for. The wait begins when this is made, not when it is first polled,
/// and dropping it calls the wait off.
#[must_use = "a wait does nothing for the task until it is awaited"]
pub struct Wait<T: 'static> {
    /// A wait of a task that has ended has none, and never ends.
    slot: Option<Rc<WaitSlot<T>>>,
    runner: Weak<Runner>,
    number: WaitNumber,
}

impl<T> Wait<T> {
    pub(super) fn new(slot: Rc<WaitSlot<T>>, runner: Weak<Runner>, number: WaitNumber) -> Self {
        Self { slot: Some(slot), runner, number }
    }

    pub(super) fn never() -> Self {
        Self { slot: None, runner: Weak::new(), number: WaitNumber::default() }
    }

    pub(super) fn number(&self) -> WaitNumber {
        self.number
    }
}

impl<T> Future for Wait<T> {
    type Output = T;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut task::Context<'_>) -> Poll<T> {
        let Some(slot) = &self.slot else { return Poll::Pending };
        if let Some(value) = slot.take() {
            return Poll::Ready(value);
        }
        slot.note_poll(cx.waker(), || self.runner.upgrade().map(|runner| runner.poller(cx.waker())));
        Poll::Pending
    }
}

impl<T> Drop for Wait<T> {
    #[inline]
    fn drop(&mut self) {
        let Some(slot) = &self.slot else { return };
        if slot.stop_waiting() {
            cold(|| self.runner.upgrade().inspect(|runner| runner.call_off(self.number)));
        }
        slot.empty();
    }
}

impl<T> fmt::Debug for Wait<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Wait").field("ready", &self.slot.as_ref().is_some_and(|slot| slot.has_value())).finish()
    }
}
