//! Where a wait and the event that it waits for meet.

use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::task::Waker;

use super::waker::TaskWaker;
use crate::collections::cold;
use crate::defer::finally;
use crate::kernel::{Kernel, Outcome};
use crate::model::message::{AnyMessage, Message};
use crate::model::origin::Serial;

/// Who last polled a wait.
#[derive(Clone, Copy)]
enum PolledBy {
    Nobody,
    /// The task that began it, with no combinator in between.
    Own,
    Other,
}

pub(super) enum Poller {
    /// Some task, with the waker that it gave unless that was its own.
    Task(Rc<TaskWaker>, Option<Waker>),
    Outside(Waker),
}

/// How a wait gets its value.
pub(super) trait Source<T>: 'static {
    fn offer(&self, _: &dyn AnyMessage) -> Option<T> {
        None
    }

    fn conclude(&self, _: Outcome) -> Option<T> {
        None
    }

    /// Drops what it holds of the task's.
    fn empty(&self) {}
}

#[derive(Default)]
pub(super) struct Elapses;

impl Source<()> for Elapses {
    fn conclude(&self, _: Outcome) -> Option<()> {
        Some(())
    }
}

#[derive(Default)]
pub(super) struct Joins;

impl Source<bool> for Joins {
    fn conclude(&self, outcome: Outcome) -> Option<bool> {
        Some(outcome == Outcome::Joined { has_finished: true })
    }
}

/// For a value that is [put](AnySlot::put) there.
#[derive(Default)]
pub(super) struct Given;

impl<T> Source<T> for Given {}

/// Takes a clone of the first message that is wanted.
pub(super) struct Hears<F>(RefCell<Option<F>>);

impl<F> Default for Hears<F> {
    fn default() -> Self {
        Self(RefCell::new(None))
    }
}

impl<F> Hears<F> {
    #[inline]
    pub(super) fn want(&self, wanted: F) {
        self.0.replace(Some(wanted));
    }
}

impl<M: Message + Clone, F: FnMut(&M) -> bool + 'static> Source<M> for Hears<F> {
    #[inline]
    fn offer(&self, message: &dyn AnyMessage) -> Option<M> {
        message.downcast_ref().filter(|message| self.0.borrow_mut().as_mut().is_some_and(|it| it(message))).cloned()
    }

    fn empty(&self) {
        let wanted = self.0.try_borrow_mut().map(|mut wanted| wanted.take());
        drop(wanted);
    }
}

/// It serves one wait at a time.
pub(super) struct WaitSlot<T, S: ?Sized = dyn Source<T>> {
    own: Rc<TaskWaker>,
    /// Whether its wait has begun, and has neither had a value nor been dropped.
    is_waiting: Cell<bool>,
    polled: Cell<PolledBy>,
    /// Only if it was polled by another, so that the usual wait has nothing to drop.
    poller: Cell<Option<Poller>>,
    value: Cell<Option<T>>,
    source: S,
}

impl<T, S: Default> WaitSlot<T, S> {
    pub(super) fn new(own: Rc<TaskWaker>) -> Self {
        let (is_waiting, polled) = (Cell::new(false), Cell::new(PolledBy::Nobody));
        Self { own, is_waiting, polled, poller: Cell::new(None), value: Cell::new(None), source: S::default() }
    }
}

impl<T: 'static, S: Source<T> + ?Sized> WaitSlot<T, S> {
    #[inline]
    pub(super) fn begin(&self) -> &S {
        self.is_waiting.set(true);
        &self.source
    }

    #[inline]
    pub(super) fn take(&self) -> Option<T> {
        self.value.take()
    }

    /// `other` tells who is polling, if that is not simply its own task.
    #[inline]
    pub(super) fn note_poll(&self, waker: &Waker, other: impl FnOnce() -> Option<Poller>) {
        if self.own.waker().will_wake(waker) {
            self.set_polled(PolledBy::Own);
        } else {
            self.polled.set(PolledBy::Other);
            cold(|| self.poller.set(other()));
        }
    }

    #[inline]
    fn set_polled(&self, polled: PolledBy) {
        if let PolledBy::Other = self.polled.replace(polled) {
            cold(|| self.poller.set(None));
        }
    }

    /// Says whether it was still waiting.
    #[inline]
    pub(super) fn stop_waiting(&self) -> bool {
        self.is_waiting.replace(false)
    }

    /// Drops what it holds, so that it can serve another wait.
    #[inline]
    pub(super) fn empty(&self) {
        self.set_polled(PolledBy::Nobody);
        self.value.take();
        self.source.empty();
    }

    pub(super) fn has_value(&self) -> bool {
        peek(&self.value, Option::is_some)
    }

    #[inline]
    fn fulfil(&self, value: Option<T>) -> bool {
        value.is_some_and(|value| {
            let is_wanted = self.stop_waiting();
            self.value.set(is_wanted.then_some(value));
            true
        })
    }
}

/// A slot, as its task keeps it.
pub(super) trait AnySlot {
    /// Says whether it has taken the message.
    fn offer(&self, message: &dyn AnyMessage) -> bool;
    fn conclude(&self, outcome: Outcome);
    /// Ignores a value of another type.
    fn put(&self, value: Box<dyn Any>);
    /// Wakes whoever polled it. With no kernel, only a combinator learns of it.
    fn wake(&self, kernel: Option<&mut Kernel>, cause: Option<Serial>);
    fn is_waiting(&self) -> bool;
    fn is_polled_by_a_task(&self) -> bool;
    #[cfg_attr(not(feature = "serde"), allow(dead_code, reason = "only saving asks"))]
    fn value_type(&self) -> TypeId;
    fn show_value(&self, see: &mut dyn FnMut(&dyn Any));
}

impl<T: 'static, S: Source<T>> AnySlot for WaitSlot<T, S> {
    fn offer(&self, message: &dyn AnyMessage) -> bool {
        let value = self.source.offer(message);
        if !self.is_waiting.get() {
            // The predicate has dropped its own wait, and could not be dropped while it ran.
            self.source.empty();
        }
        self.fulfil(value)
    }

    fn conclude(&self, outcome: Outcome) {
        self.fulfil(self.source.conclude(outcome));
    }

    fn put(&self, value: Box<dyn Any>) {
        self.fulfil(value.downcast().ok().map(|value| *value));
    }

    fn wake(&self, kernel: Option<&mut Kernel>, cause: Option<Serial>) {
        match (self.polled.replace(PolledBy::Nobody), kernel) {
            (PolledBy::Own, Some(kernel)) => self.own.make_ready(kernel, cause),
            (PolledBy::Other, kernel) => wake_other(&self.poller, kernel, cause),
            _ => {}
        }
    }

    fn is_waiting(&self) -> bool {
        self.is_waiting.get()
    }

    fn is_polled_by_a_task(&self) -> bool {
        matches!(self.polled.get(), PolledBy::Own) || peek(&self.poller, |it| matches!(it, Some(Poller::Task(..))))
    }

    fn value_type(&self) -> TypeId {
        TypeId::of::<T>()
    }

    fn show_value(&self, see: &mut dyn FnMut(&dyn Any)) {
        peek(&self.value, |value| value.iter().for_each(|value| see(value)));
    }
}

#[inline(never)]
fn wake_other(poller: &Cell<Option<Poller>>, kernel: Option<&mut Kernel>, cause: Option<Serial>) {
    match poller.take() {
        None => {}
        Some(Poller::Task(task, combinator)) => {
            kernel.into_iter().for_each(|kernel| task.make_ready(kernel, cause));
            combinator.into_iter().for_each(|combinator| task.relay(combinator));
        }
        Some(Poller::Outside(waker)) => waker.wake(),
    }
}

/// The value is back in its cell even if `look` panics.
fn peek<T: Default, R>(cell: &Cell<T>, look: impl FnOnce(&T) -> R) -> R {
    look(&finally(&mut cell.take(), |value| cell.set(std::mem::take(value))))
}
