//! Where a wait and the event that it waits for meet.

use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::task::Waker;

use super::waker::TaskWaker;
use crate::kernel::Outcome;
use crate::model::message::{AnyMessage, Message};

/// The task that last polled a wait, and the waker that it gave unless that was its own.
pub(super) type Poller = (Option<Rc<TaskWaker>>, Option<Waker>);

/// How a wait gets its value.
pub(super) trait Source<T>: 'static {
    fn offer(&mut self, _: &dyn AnyMessage) -> Option<T> {
        None
    }

    fn conclude(_: Outcome) -> Option<T> {
        None
    }
}

pub(super) struct Elapses;

impl Source<()> for Elapses {
    fn conclude(_: Outcome) -> Option<()> {
        Some(())
    }
}

pub(super) struct Joins;

impl Source<bool> for Joins {
    fn conclude(outcome: Outcome) -> Option<bool> {
        Some(outcome == Outcome::Joined { has_finished: true })
    }
}

/// For a value that is [put](AnySlot::put) there.
pub(super) struct Given;

impl<T> Source<T> for Given {}

pub(super) struct Hears<F>(pub(super) F);

impl<M: Message + Clone, F: FnMut(&M) -> bool + 'static> Source<M> for Hears<F> {
    #[inline]
    fn offer(&mut self, message: &dyn AnyMessage) -> Option<M> {
        message.downcast_ref().filter(|message| (self.0)(message)).cloned()
    }
}

pub(super) trait AnySlot: Any {
    fn offer(&self, message: &dyn AnyMessage) -> bool;
    fn conclude(&self, outcome: Outcome);
    fn poller(&self) -> &Cell<Poller>;
    #[cfg_attr(not(feature = "serde"), allow(dead_code, reason = "only saving asks"))]
    fn value_type(&self) -> TypeId;
    fn show_value(&self, see: &mut dyn FnMut(&dyn Any));
    /// Ignores a value of another type.
    fn put(&self, value: Box<dyn Any>);
    /// Drops what it holds, so that it can serve another wait.
    fn empty(&self);
}

pub(super) trait SlotOf<T>: AnySlot {
    fn take(&self) -> Option<T>;
    fn has_value(&self) -> bool;
}

pub(super) struct WaitSlot<T, S> {
    value: RefCell<Option<T>>,
    source: RefCell<Option<S>>,
    poller: Cell<Poller>,
}

impl<T, S> WaitSlot<T, S> {
    pub(super) fn new() -> Self {
        Self { value: RefCell::new(None), source: RefCell::new(None), poller: Cell::default() }
    }

    pub(super) fn set_source(&self, source: S) {
        self.source.replace(Some(source));
    }
}

impl<T: 'static, S: Source<T>> AnySlot for WaitSlot<T, S> {
    fn offer(&self, message: &dyn AnyMessage) -> bool {
        let taken = self.source.borrow_mut().as_mut().and_then(|source| source.offer(message));
        taken.map(|value| self.value.replace(Some(value))).is_some()
    }

    fn conclude(&self, outcome: Outcome) {
        if let Some(value) = S::conclude(outcome) {
            self.value.replace(Some(value));
        }
    }

    fn poller(&self) -> &Cell<Poller> {
        &self.poller
    }

    fn value_type(&self) -> TypeId {
        TypeId::of::<T>()
    }

    fn show_value(&self, see: &mut dyn FnMut(&dyn Any)) {
        self.value.borrow().iter().for_each(|value| see(value));
    }

    fn put(&self, value: Box<dyn Any>) {
        self.value.replace(value.downcast().ok().map(|value| *value));
    }

    fn empty(&self) {
        drop(self.value.take());
        drop(self.source.take());
        drop(self.poller.take());
    }
}

impl<T: 'static, S: Source<T>> SlotOf<T> for WaitSlot<T, S> {
    fn take(&self) -> Option<T> {
        self.value.take()
    }

    fn has_value(&self) -> bool {
        self.value.borrow().is_some()
    }
}
