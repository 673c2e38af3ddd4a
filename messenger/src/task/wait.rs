//! The one future behind sleeps, `next`, `join` and `spawn`.

use std::fmt;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{self, Poll};

use super::slot::{AnySlot as _, WaitSlot};
use crate::model::index::WaitNumber;

/// Something that a [`Task`](crate::Task) waits for. The wait begins when this is made, not when it is first polled,
/// and dropping it calls the wait off.
#[must_use = "a wait does nothing for the task until it is awaited"]
pub struct Wait<T: 'static> {
    /// A wait of a task that has ended has none, and never ends.
    slot: Option<Rc<WaitSlot<T>>>,
}

impl<T> Wait<T> {
    #[inline]
    pub(super) fn new(slot: Option<Rc<WaitSlot<T>>>) -> Self {
        Self { slot }
    }

    pub(super) fn number(&self) -> WaitNumber {
        self.slot.as_ref().map(|slot| slot.state().number()).unwrap_or_default()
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
        slot.state().note_poll(cx.waker());
        Poll::Pending
    }
}

impl<T> Drop for Wait<T> {
    #[inline]
    fn drop(&mut self) {
        if let Some(slot) = &self.slot {
            slot.end();
        }
    }
}

impl<T> fmt::Debug for Wait<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Wait").field("ready", &self.slot.as_ref().is_some_and(|slot| slot.has_value())).finish()
    }
}
