//! What is known of a wait, whatever the type of its value.

use std::any::Any;
use std::cell::Cell;
use std::rc::Weak;
use std::sync::Arc;
use std::task::Waker;

use super::waker::TaskWaker;
use crate::defer::finally;
use crate::kernel::Kernel;
use crate::model::index::{RouteId, WaitNumber};
use crate::model::origin::Serial;

/// What a wait is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WaitKind {
    Sleep,
    Frame,
    /// One frame of a tween, which leaves no mark on the task.
    Tick,
    Message(RouteId),
    Join,
    Spawn,
}

/// The task that has begun a wait.
pub(super) trait Waiter {
    /// A wait has been given this value: as it began, or later.
    fn fulfilled(&self, wait: &WaitState, value: &dyn Any, is_immediate: bool);
    /// A wait has been dropped before it had its value. Says whether the kernel has let go of it by now.
    fn call_off(&self, wait: &WaitState) -> bool;
    /// Who is to be woken for a wait that is being polled with `waker`.
    fn poller(&self, waker: &Waker) -> Poller;
}

pub(super) enum Poller {
    /// Some task, with the waker that it gave unless that was its own.
    Task(Arc<TaskWaker>, Option<Waker>),
    Outside(Waker),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum WaitStage {
    /// It can serve another wait.
    Free,
    Waiting,
    Fulfilled,
    /// It has been dropped, but the kernel may still offer it a message.
    Abandoned,
}

/// Who last polled a wait.
#[derive(Clone, Copy, PartialEq, Eq)]
enum PolledBy {
    Nobody,
    /// The task that began it, with no combinator in between.
    Own,
    Other,
}

pub(super) struct WaitState {
    own: Arc<TaskWaker>,
    waiter: Weak<dyn Waiter>,
    number: Cell<WaitNumber>,
    kind: Cell<WaitKind>,
    stage: Cell<WaitStage>,
    /// Whether its task is to be told of its value.
    is_followed: Cell<bool>,
    polled: Cell<PolledBy>,
    /// Only if it was polled by another, so that the usual wait has nothing to drop.
    poller: Cell<Option<Poller>>,
}

impl WaitState {
    pub(super) fn new(own: Arc<TaskWaker>, waiter: Weak<dyn Waiter>, kind: WaitKind) -> Self {
        Self {
            own,
            waiter,
            number: Cell::default(),
            kind: Cell::new(kind),
            stage: Cell::new(WaitStage::Free),
            is_followed: Cell::new(false),
            polled: Cell::new(PolledBy::Nobody),
            poller: Cell::new(None),
        }
    }

    #[inline]
    pub(super) fn number(&self) -> WaitNumber {
        self.number.get()
    }

    pub(super) fn kind(&self) -> WaitKind {
        self.kind.get()
    }

    #[inline]
    pub(super) fn is_free(&self) -> bool {
        self.stage.get() == WaitStage::Free
    }

    #[inline]
    pub(super) fn is_waiting(&self) -> bool {
        self.stage.get() == WaitStage::Waiting
    }

    pub(super) fn is_polled_by_a_task(&self) -> bool {
        self.polled.get() == PolledBy::Own || peek(&self.poller, |it| matches!(it, Some(Poller::Task(..))))
    }

    #[inline]
    pub(super) fn begin(&self, number: WaitNumber) {
        self.number.set(number);
        self.stage.set(WaitStage::Waiting);
    }

    #[inline]
    pub(super) fn set_kind(&self, kind: WaitKind) {
        self.kind.set(kind);
    }

    pub(super) fn set_followed(&self, is_followed: bool) {
        self.is_followed.set(is_followed);
    }

    #[inline]
    pub(super) fn note_poll(&self, waker: &Waker) {
        match self.polled.get() != PolledBy::Other && self.own.is(waker) {
            true => self.polled.set(PolledBy::Own),
            false => self.note_other_poll(waker),
        }
    }

    #[inline(never)]
    fn note_other_poll(&self, waker: &Waker) {
        let is_own = self.own.is(waker);
        self.polled.set(if is_own { PolledBy::Own } else { PolledBy::Other });
        self.poller.set(self.waiter.upgrade().filter(|_| !is_own).map(|waiter| waiter.poller(waker)));
    }

    /// It must be waiting.
    #[inline]
    pub(super) fn fulfil(&self) {
        self.stage.set(WaitStage::Fulfilled);
    }

    /// Wakes its own task for the current message, if that is all there is to do once it has its value. Says whether it was.
    #[inline]
    pub(super) fn wake_plainly(&self, kernel: &mut Kernel) -> bool {
        let is_plain = self.polled.get() == PolledBy::Own && !self.is_followed.get();
        if is_plain {
            self.polled.set(PolledBy::Nobody);
            self.own.make_ready_for_message(kernel);
        }
        is_plain
    }

    pub(super) fn tell_waiter(&self, value: &dyn Any, is_immediate: bool) {
        if self.is_followed.get() {
            self.waiter.upgrade().inspect(|waiter| waiter.fulfilled(self, value, is_immediate));
        }
    }

    /// Wakes whoever polled it. With no kernel, only a combinator learns of it.
    #[inline]
    pub(super) fn wake(&self, kernel: Option<&mut Kernel>, cause: Option<Serial>) {
        match (self.polled.replace(PolledBy::Nobody), kernel) {
            (PolledBy::Own, Some(kernel)) => self.own.make_ready(kernel, cause),
            (PolledBy::Other, kernel) => self.wake_other(kernel, cause),
            _ => {}
        }
    }

    #[inline(never)]
    fn wake_other(&self, kernel: Option<&mut Kernel>, cause: Option<Serial>) {
        match self.poller.take() {
            None => {}
            Some(Poller::Task(task, combinator)) => {
                kernel.into_iter().for_each(|kernel| task.make_ready(kernel, cause));
                combinator.into_iter().for_each(|combinator| task.relay(combinator));
            }
            Some(Poller::Outside(waker)) => waker.wake(),
        }
    }

    /// Its wait has been dropped, and is called off unless it has had its value. Says whether it may be [freed](Self::free).
    #[inline]
    pub(super) fn end(&self) -> bool {
        self.stage.get() == WaitStage::Fulfilled && self.polled.get() == PolledBy::Nobody || self.end_early()
    }

    #[inline(never)]
    fn end_early(&self) -> bool {
        let was_waiting = self.stage.replace(WaitStage::Abandoned) == WaitStage::Waiting;
        let is_let_go = !was_waiting || self.waiter.upgrade().is_some_and(|waiter| waiter.call_off(self));
        self.polled.set(PolledBy::Nobody);
        self.poller.set(None);
        is_let_go
    }

    #[inline]
    pub(super) fn free(&self) {
        self.stage.set(WaitStage::Free);
    }
}

/// The value is back in its cell even if `look` panics.
pub(super) fn peek<T: Default, R>(cell: &Cell<T>, look: impl FnOnce(&T) -> R) -> R {
    look(&finally(&mut cell.take(), |value| cell.set(std::mem::take(value))))
}
