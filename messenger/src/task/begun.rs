//! The waits of one task that have begun and have no value yet, and the cells that can serve later ones.

use std::any::Any;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::ptr;
use std::rc::Rc;

use super::cell::{AnyWaitCell, WaitCell, WaitSource};
use super::wait_state::WaitState;
use crate::kernel::AnyRcCell;
use crate::model::index::WaitNumber;

/// With the latest, these are enough for a loop around a wait with a timeout to allocate nothing.
const KEPT_CELLS: usize = 3;

/// Most tasks have one wait at a time, which needs no list. Nothing stays borrowed while a task's code runs.
#[derive(Default)]
pub(super) struct BegunWaits {
    /// The cell of the wait that began last. It stays when that has ended, since the next is often of its type.
    latest: RefCell<Option<Rc<dyn AnyWaitCell>>>,
    /// The same, to be found by its type.
    typed: AnyRcCell,
    /// In the order in which they began. They are [followed](WaitState::set_followed), and removed as they end.
    others: RefCell<VecDeque<(WaitNumber, Rc<dyn AnyWaitCell>)>>,
    /// The cells before the latest.
    kept: RefCell<Vec<Rc<dyn AnyWaitCell>>>,
}

fn if_free<T: 'static, S: WaitSource<T>>(cell: &Rc<dyn AnyWaitCell>) -> Option<Rc<WaitCell<T>>> {
    Rc::downcast::<WaitCell<T>>(Rc::clone(cell) as Rc<dyn Any>).ok().filter(|cell| cell.can_serve::<S>())
}

impl BegunWaits {
    /// The latest cell, if it can serve another wait.
    #[inline(always)]
    pub(super) fn reuse_latest<T: 'static, S: WaitSource<T>>(&self) -> Option<Rc<WaitCell<T>>> {
        self.typed.get::<WaitCell<T>>().filter(|cell| cell.can_serve::<S>())
    }

    /// Makes another cell the latest: a free one, or else a new one.
    pub(super) fn change_latest<T: 'static, S: WaitSource<T> + Default>(
        &self,
        state: impl FnOnce() -> WaitState,
    ) -> Rc<WaitCell<T>> {
        let free = self.kept.borrow().iter().enumerate().find_map(|(at, cell)| Some((at, if_free::<T, S>(cell)?)));
        let (at, cell) = free.unzip();
        let cell = cell.unwrap_or_else(|| Rc::new(WaitCell::new::<S>(state())));
        self.set_latest(cell.clone(), at);
        self.typed.set(Rc::clone(&cell));
        cell
    }

    fn set_latest(&self, cell: Rc<dyn AnyWaitCell>, kept_at: Option<usize>) {
        let mut kept = self.kept.borrow_mut();
        if let Some(at) = kept_at.or((kept.len() == KEPT_CELLS).then_some(0)) {
            kept.remove(at);
        }
        if let Some(former) = self.latest.replace(Some(cell)) {
            if former.state().is_waiting() {
                former.state().set_followed(true);
                self.others.borrow_mut().push_back((former.state().number(), Rc::clone(&former)));
            }
            kept.push(former);
        }
    }

    #[inline]
    pub(super) fn find(&self, number: WaitNumber) -> Option<Rc<dyn AnyWaitCell>> {
        let is_wanted =
            |cell: &Rc<dyn AnyWaitCell>| Some(cell.state()).is_some_and(|it| it.is_waiting() && it.number() == number);
        let latest = self.latest.borrow().clone().filter(is_wanted);
        latest.or_else(|| self.position(number, |_| true).map(|at| Rc::clone(&self.others.borrow()[at].1)))
    }

    /// Must be called when a wait ends that may not be the latest.
    pub(super) fn remove(&self, wait: &WaitState) {
        let is_it = |cell: &Rc<dyn AnyWaitCell>| ptr::eq(cell.state(), wait);
        if !self.latest.borrow().as_ref().is_some_and(is_it) {
            self.position(wait.number(), is_it).and_then(|at| self.others.borrow_mut().remove(at));
        }
    }

    fn position(&self, number: WaitNumber, is_wanted: impl Fn(&Rc<dyn AnyWaitCell>) -> bool) -> Option<usize> {
        let others = self.others.borrow();
        // The numbers mostly rise. A tween's frames repeat one, and so may a wait that outlasts a saved task's closure.
        let guess = others.binary_search_by_key(&number, |it| it.0).ok().filter(|&at| is_wanted(&others[at].1));
        guess.or_else(|| others.iter().position(|it| it.0 == number && is_wanted(&it.1)))
    }

    pub(super) fn each(&self, see: impl FnMut(&WaitState)) {
        let (others, latest) = (self.others.borrow(), self.latest.borrow());
        others
            .iter()
            .map(|it| &it.1)
            .chain(&*latest)
            .map(|cell| cell.state())
            .filter(|it| it.is_waiting())
            .for_each(see);
    }

    pub(super) fn clear(&self) {
        self.typed.clear();
        drop((self.others.take(), self.latest.take(), self.kept.take()));
    }
}
