//! Where a wait and the event that it waits for meet.

use std::any::{Any, TypeId};
use std::cell::Cell;

use super::wait_state::{WaitState, peek};
use crate::kernel::{Kernel, Letter, Outcome, Receiver};
use crate::model::origin::Serial;

/// How a wait gets its value.
pub(super) trait WaitSource<T>: Any {
    /// [Gives](WaitCell::receive) the cell a value if the message is wanted, and says whether it was.
    fn offer(&self, _: &mut Kernel, _: Letter<'_>, _: &WaitCell<T>) -> bool {
        false
    }

    fn conclude(&self, _: Outcome) -> Option<T> {
        None
    }

    /// Drops what it holds of the task's.
    fn empty(&self) {}
}

/// It serves one wait at a time.
pub(super) struct WaitCell<T> {
    state: WaitState,
    value: Cell<Option<T>>,
    source: Box<dyn WaitSource<T>>,
    source_type: TypeId,
    /// Whether the source may hold something of the task's.
    is_source_filled: Cell<bool>,
}

impl<T: 'static> WaitCell<T> {
    pub(super) fn new<S: WaitSource<T> + Default>(state: WaitState) -> Self {
        let (source, source_type) = (Box::<S>::default(), TypeId::of::<S>());
        Self { state, value: Cell::new(None), source, source_type, is_source_filled: Cell::new(false) }
    }

    /// Whether it is free, and has such a source.
    #[inline]
    pub(super) fn can_serve<S: WaitSource<T>>(&self) -> bool {
        self.state.is_free() && self.source_type == TypeId::of::<S>()
    }

    /// Its source, to be filled for the wait that has begun.
    #[inline]
    pub(super) fn source<S: WaitSource<T>>(&self) -> &S {
        self.is_source_filled.set(true);
        (&*self.source as &dyn Any).downcast_ref().expect("a cell keeps its source")
    }

    #[inline]
    pub(super) fn take(&self) -> Option<T> {
        self.value.take()
    }

    pub(super) fn has_value(&self) -> bool {
        peek(&self.value, Option::is_some)
    }

    /// Its wait has been dropped. It drops what it holds, so that it can serve another.
    #[inline]
    pub(super) fn end(&self) {
        let (may_serve_again, value) = (self.state.end(), self.value.take());
        if self.is_source_filled.get() {
            self.is_source_filled.set(false);
            self.source.empty();
        }
        drop(value);
        // Only now, since a `Drop` may begin another wait.
        if may_serve_again {
            self.state.free();
        }
    }

    /// Gives its wait the clone of the current message.
    #[inline]
    pub(super) fn receive(&self, kernel: &mut Kernel, value: T) {
        if self.fulfil(value) && !self.state.wake_plainly(kernel) {
            let cause = kernel.frame().serial();
            self.announce(kernel, cause, false);
        }
    }

    /// Says whether its wait was there to have the value.
    #[inline]
    fn fulfil(&self, value: T) -> bool {
        let is_waiting = self.state.is_waiting();
        if is_waiting {
            self.state.fulfil();
            self.value.set(Some(value));
        }
        is_waiting
    }

    /// Tells its task of its value, and wakes whoever polled it.
    #[inline(never)]
    fn announce(&self, kernel: &mut Kernel, cause: Option<Serial>, is_immediate: bool) {
        peek(&self.value, |value| value.iter().for_each(|value| self.state.tell_waiter(value, is_immediate)));
        self.state.wake(Some(kernel), cause);
    }
}

impl<T: 'static> Receiver for WaitCell<T> {
    fn offer(&self, kernel: &mut Kernel, message: Letter<'_>) -> bool {
        self.state.is_waiting() && self.source.offer(kernel, message, self)
    }
}

/// A cell, as its task keeps it.
pub(super) trait AnyWaitCell: Any + Receiver {
    fn state(&self) -> &WaitState;
    fn value_type(&self) -> TypeId;
    fn conclude(&self, kernel: &mut Kernel, outcome: Outcome, cause: Option<Serial>);
    /// Gives its wait a value as it begins; with no kernel, one from the task's record. One of another type is ignored.
    fn put(&self, kernel: Option<&mut Kernel>, value: Box<dyn Any>);
}

impl<T: 'static> AnyWaitCell for WaitCell<T> {
    #[inline]
    fn state(&self) -> &WaitState {
        &self.state
    }

    fn value_type(&self) -> TypeId {
        TypeId::of::<T>()
    }

    fn conclude(&self, kernel: &mut Kernel, outcome: Outcome, cause: Option<Serial>) {
        if self.source.conclude(outcome).is_some_and(|value| self.fulfil(value)) {
            self.announce(kernel, cause, false);
        }
    }

    fn put(&self, kernel: Option<&mut Kernel>, value: Box<dyn Any>) {
        if value.downcast().is_ok_and(|value| self.fulfil(*value)) {
            match kernel {
                Some(kernel) => self.announce(kernel, None, true),
                None => self.state.wake(None, None),
            }
        }
    }
}
