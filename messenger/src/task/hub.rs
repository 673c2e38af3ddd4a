//! What the tasks of one messenger share: their way to its kernel.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::sync::Arc;

use super::wait_state::peek;
use super::waker::TaskWaker;
use crate::hints::cold;
use crate::kernel::{Kernel, Portal};

type Errand = Box<dyn FnOnce(&mut Kernel)>;

#[derive(Default)]
pub(super) struct Hub {
    /// Open while a task is polled.
    portal: Portal<Kernel>,
    /// What was asked while the portal was closed or in use, as from inside `task.run`.
    errands: RefCell<VecDeque<Errand>>,
    has_errands: Cell<bool>,
    /// The waker of the task that is being polled.
    polled: Cell<Option<Arc<TaskWaker>>>,
}

impl Hub {
    pub(super) fn polled(&self) -> Option<Arc<TaskWaker>> {
        peek(&self.polled, Option::clone)
    }

    /// Gives the one before.
    #[inline]
    pub(super) fn set_polled(&self, task: Option<Arc<TaskWaker>>) -> Option<Arc<TaskWaker>> {
        self.polled.replace(task)
    }

    /// Lets `poll`, and whatever it calls, reach the kernel.
    #[inline]
    pub(super) fn open<R>(&self, kernel: &mut Kernel, poll: impl FnOnce() -> R) -> R {
        self.run_errands(kernel);
        self.portal.open(kernel, poll)
    }

    /// Runs `work` now, or gives `None` if the kernel is out of reach.
    #[inline]
    pub(super) fn enter<R>(&self, work: impl FnOnce(&mut Kernel) -> R) -> Option<R> {
        self.portal.enter(work).ok()
    }

    /// Runs `errand` now if the kernel is within reach, and otherwise as soon as it is.
    #[inline]
    pub(super) fn act(&self, errand: impl FnOnce(&mut Kernel) + 'static) {
        if let Err(errand) = self.portal.enter(errand) {
            self.keep(Box::new(errand));
        }
    }

    /// As [`act`](Self::act), but never ahead of an errand that waits. Says whether it has run.
    pub(super) fn act_in_order(&self, errand: impl FnOnce(&mut Kernel) + 'static) -> bool {
        if self.has_errands.get() {
            self.keep(Box::new(errand))
        } else {
            self.act(errand)
        }
        !self.has_errands.get()
    }

    #[cold]
    fn keep(&self, errand: Errand) {
        self.errands.borrow_mut().push_back(errand);
        self.has_errands.set(true);
    }

    #[inline]
    pub(super) fn run_errands(&self, kernel: &mut Kernel) {
        if self.has_errands.get() {
            cold(move || {
                while let Some(errand) = { self.errands.borrow_mut().pop_front() } {
                    errand(kernel);
                }
                self.has_errands.set(false);
            });
        }
    }
}
