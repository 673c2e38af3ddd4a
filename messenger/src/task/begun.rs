//! The waits of one task that have begun and have no value yet.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use super::slot::AnySlot;
use crate::model::index::{RouteId, WaitNumber};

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

pub(super) struct Begun {
    pub(super) number: WaitNumber,
    pub(super) kind: WaitKind,
    pub(super) slot: Rc<dyn AnySlot>,
}

/// Most tasks have one wait at a time, which needs no list. Nothing stays borrowed while a task's code runs.
#[derive(Default)]
pub(super) struct BegunWaits {
    one: Cell<Option<Begun>>,
    /// They mostly end in the order in which they were added.
    others: RefCell<VecDeque<Begun>>,
}

impl BegunWaits {
    #[inline(always)]
    pub(super) fn add(&self, wait: Begun) {
        if let Some(older) = self.one.replace(Some(wait)) {
            self.add_other(older);
        }
    }

    #[inline(never)]
    fn add_other(&self, wait: Begun) {
        self.others.borrow_mut().push_back(wait);
    }

    #[inline(always)]
    pub(super) fn remove(&self, number: WaitNumber) -> Option<Begun> {
        let one = self.one.take();
        let is_wanted = one.as_ref().is_some_and(|it| it.number == number);
        if is_wanted {
            return one;
        }
        self.one.set(one);
        self.bring_forward(number).then(|| self.one.take())?
    }

    /// Says whether there is such a wait.
    #[inline(never)]
    fn bring_forward(&self, number: WaitNumber) -> bool {
        let mut others = self.others.borrow_mut();
        let Some(position) = others.iter().position(|it| it.number == number) else { return false };
        let newest = self.one.replace(others.remove(position));
        others.extend(newest);
        true
    }

    pub(super) fn each(&self, mut see: impl FnMut(&Begun)) {
        let one = self.one.take();
        self.others.borrow().iter().chain(&one).for_each(&mut see);
        self.one.set(one);
    }

    pub(super) fn clear(&self) {
        drop((self.others.take(), self.one.take()));
    }
}
