//! The one future behind sleeps, `next`, `join` and `spawn`.

use std::fmt;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{self, Poll};

use super::cell::{AnyWaitCell as _, WaitCell};
use crate::model::index::WaitNumber;

/// Something that a [`Task`](crate::Task) waits for. The wait begins when this is made, not when it is first polled,
/// and dropping it calls the wait off.
#[must_use = "a wait does nothing for the task until it is awaited"]
pub struct Wait<T: 'static> {
    /// A wait of a task that has ended has none, and never ends.
    cell: Option<Rc<WaitCell<T>>>,
}

impl<T> Wait<T> {
    #[inline]
    pub(super) fn new(cell: Option<Rc<WaitCell<T>>>) -> Self {
        Self { cell }
    }

    pub(super) fn number(&self) -> WaitNumber {
        self.cell.as_ref().map(|cell| cell.state().number()).unwrap_or_default()
    }
}

impl<T> Future for Wait<T> {
    type Output = T;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut task::Context<'_>) -> Poll<T> {
        let Some(cell) = &self.cell else { return Poll::Pending };
        if let Some(value) = cell.take() {
            return Poll::Ready(value);
        }
        cell.state().note_poll(cx.waker());
        Poll::Pending
    }
}

impl<T> Drop for Wait<T> {
    #[inline]
    fn drop(&mut self) {
        if let Some(cell) = &self.cell {
            cell.end();
        }
    }
}

impl<T> fmt::Debug for Wait<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Wait").field("ready", &self.cell.as_ref().is_some_and(|cell| cell.has_value())).finish()
    }
}
