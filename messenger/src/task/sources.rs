//! How each kind of wait gets its value.

use std::cell::RefCell;

use super::cell::{AnyWaitCell as _, WaitCell, WaitSource};
use crate::kernel::{Kernel, Letter, Outcome};
use crate::model::message::Message;

#[derive(Default)]
pub(super) struct Elapses;

impl WaitSource<()> for Elapses {
    fn conclude(&self, _: Outcome) -> Option<()> {
        Some(())
    }
}

#[derive(Default)]
pub(super) struct Joins;

impl WaitSource<bool> for Joins {
    fn conclude(&self, outcome: Outcome) -> Option<bool> {
        Some(outcome == Outcome::Joined { has_finished: true })
    }
}

/// For a value that is [put](super::cell::AnyWaitCell::put) there.
#[derive(Default)]
pub(super) struct Given;

impl<T> WaitSource<T> for Given {}

/// Takes a clone of the first message.
#[derive(Default)]
pub(super) struct HearsAny;

impl<M: Message + Clone> WaitSource<M> for HearsAny {
    fn offer(&self, kernel: &mut Kernel, message: Letter<'_>, cell: &WaitCell<M>) -> bool {
        let Some(message) = message.open::<M>() else { return false };
        cell.receive(kernel, message.get().clone());
        true
    }
}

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

impl<M: Message + Clone, F: FnMut(&M) -> bool + 'static> WaitSource<M> for Hears<F> {
    fn offer(&self, kernel: &mut Kernel, message: Letter<'_>, cell: &WaitCell<M>) -> bool {
        let Some(message) = message.open::<M>() else { return false };
        let is_wanted = self.0.borrow_mut().as_mut().is_some_and(|wanted| wanted(message.get()));
        if !cell.state().is_waiting() {
            // The predicate has dropped its own wait, and could not be dropped while it ran.
            self.empty();
        }
        if is_wanted {
            cell.receive(kernel, message.get().clone());
        }
        is_wanted
    }

    fn empty(&self) {
        let wanted = self.0.try_borrow_mut().map(|mut wanted| wanted.take());
        drop(wanted);
    }
}
