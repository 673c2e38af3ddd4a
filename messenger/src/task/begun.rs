//! The waits of one task that have begun and have no value yet, and the cells that can serve later ones.

use std::any::Any;
use std::cell::{OnceCell, RefCell};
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
    earlier: OnceCell<Box<RefCell<EarlierWaits>>>,
}

/// What a task needs once it has had a second cell.
#[derive(Default)]
struct EarlierWaits {
    /// The waits that have begun, in that order. They are [followed](WaitState::set_followed), and removed as they end.
    waiting: VecDeque<(WaitNumber, Rc<dyn AnyWaitCell>)>,
    /// The cells before the latest.
    kept: Vec<Rc<dyn AnyWaitCell>>,
}

impl EarlierWaits {
    fn position(&self, number: WaitNumber, is_wanted: impl Fn(&Rc<dyn AnyWaitCell>) -> bool) -> Option<usize> {
        let waiting = &self.waiting;
        // The numbers mostly rise. A tween's frames repeat one, and so may a wait that outlasts a saved task's closure.
        let guess = waiting.binary_search_by_key(&number, |it| it.0).ok().filter(|&at| is_wanted(&waiting[at].1));
        guess.or_else(|| waiting.iter().position(|it| it.0 == number && is_wanted(&it.1)))
    }

    fn take_free<T: 'static, S: WaitSource<T>>(&mut self) -> Option<Rc<WaitCell<T>>> {
        let (at, cell) = self.kept.iter().enumerate().find_map(|(at, cell)| Some((at, if_free::<T, S>(cell)?)))?;
        self.kept.remove(at);
        Some(cell)
    }

    fn add(&mut self, cell: Rc<dyn AnyWaitCell>) {
        if cell.state().is_waiting() {
            cell.state().set_followed(true);
            self.waiting.push_back((cell.state().number(), Rc::clone(&cell)));
        }
        if self.kept.len() == KEPT_CELLS {
            self.kept.remove(0);
        }
        self.kept.push(cell);
    }
}

fn if_free<T: 'static, S: WaitSource<T>>(cell: &Rc<dyn AnyWaitCell>) -> Option<Rc<WaitCell<T>>> {
    Rc::downcast::<WaitCell<T>>(Rc::clone(cell) as Rc<dyn Any>).ok().filter(|cell| cell.can_serve::<S>())
}

impl BegunWaits {
    /// The latest cell, if it can serve another wait.
    #[inline]
    pub(super) fn reuse_latest<T: 'static, S: WaitSource<T>>(&self) -> Option<Rc<WaitCell<T>>> {
        self.typed.get::<WaitCell<T>>().filter(|cell| cell.can_serve::<S>())
    }

    /// Makes another cell the latest: a free one, or else a new one.
    pub(super) fn change_latest<T: 'static, S: WaitSource<T> + Default>(
        &self,
        state: impl FnOnce() -> WaitState,
    ) -> Rc<WaitCell<T>> {
        let free = self.earlier.get().and_then(|earlier| earlier.borrow_mut().take_free::<T, S>());
        let cell = free.unwrap_or_else(|| Rc::new(WaitCell::new::<S>(state())));
        if let Some(former) = self.latest.replace(Some(cell.clone())) {
            self.earlier.get_or_init(Box::default).borrow_mut().add(former);
        }
        self.typed.set(Rc::clone(&cell));
        cell
    }

    #[inline]
    pub(super) fn find(&self, number: WaitNumber) -> Option<Rc<dyn AnyWaitCell>> {
        let is_wanted =
            |cell: &Rc<dyn AnyWaitCell>| Some(cell.state()).is_some_and(|it| it.is_waiting() && it.number() == number);
        let latest = self.latest.borrow().clone().filter(is_wanted);
        latest.or_else(|| {
            let earlier = self.earlier.get()?.borrow();
            earlier.position(number, |_| true).map(|at| Rc::clone(&earlier.waiting[at].1))
        })
    }

    /// Must be called when a wait ends that may not be the latest.
    pub(super) fn remove(&self, wait: &WaitState) {
        let is_it = |cell: &Rc<dyn AnyWaitCell>| ptr::eq(cell.state(), wait);
        if let Some(earlier) = self.earlier.get().filter(|_| !self.latest.borrow().as_ref().is_some_and(is_it)) {
            let position = earlier.borrow().position(wait.number(), is_it);
            position.and_then(|at| earlier.borrow_mut().waiting.remove(at));
        }
    }

    pub(super) fn each(&self, see: impl FnMut(&WaitState)) {
        let (earlier, latest) = (self.earlier.get().map(|it| it.borrow()), self.latest.borrow());
        let cells = earlier.iter().flat_map(|it| &it.waiting).map(|it| &it.1).chain(&*latest);
        cells.map(|cell| cell.state()).filter(|it| it.is_waiting()).for_each(see);
    }

    pub(super) fn clear(&self) {
        self.typed.clear();
        drop((self.earlier.get().map(|it| it.take()), self.latest.take()));
    }
}
