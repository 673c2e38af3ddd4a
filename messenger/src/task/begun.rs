//! The waits of one task that have begun and have no value yet, and the slots that can serve later ones.

use std::any::Any;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use super::slot::{AnySlot, Source, WaitSlot};
use super::wait_state::WaitState;
use crate::kernel::AnyRcCell;
use crate::model::index::WaitNumber;

/// Beside the latest. It is enough for a loop around a wait with a timeout to allocate nothing.
const KEPT_SLOTS: usize = 3;

/// Most tasks have one wait at a time, which needs no list. Nothing stays borrowed while a task's code runs.
#[derive(Default)]
pub(super) struct BegunWaits {
    /// The slot of the wait that began last. It stays when that has ended, since the next is often of its type.
    latest: RefCell<Option<Rc<dyn AnySlot>>>,
    /// The same, to be found by its type.
    typed: AnyRcCell,
    /// In the order in which they began. They are [followed](WaitState::set_followed), and removed as they end.
    others: RefCell<VecDeque<(WaitNumber, Rc<dyn AnySlot>)>>,
    /// The slots before the latest.
    kept: RefCell<Vec<Rc<dyn AnySlot>>>,
}

fn if_free<T: 'static, S: Source<T>>(slot: &Rc<dyn AnySlot>) -> Option<Rc<WaitSlot<T>>> {
    Rc::downcast::<WaitSlot<T>>(Rc::clone(slot) as Rc<dyn Any>).ok().filter(|slot| slot.can_serve::<S>())
}

impl BegunWaits {
    /// The latest slot, if it can serve another wait.
    #[inline(always)]
    pub(super) fn reuse_latest<T: 'static, S: Source<T>>(&self) -> Option<Rc<WaitSlot<T>>> {
        self.typed.get::<WaitSlot<T>>().filter(|slot| slot.can_serve::<S>())
    }

    /// Makes another slot the latest: a free one, or else a new one.
    pub(super) fn change_latest<T: 'static, S: Source<T> + Default>(
        &self,
        state: impl FnOnce() -> WaitState,
    ) -> Rc<WaitSlot<T>> {
        let free = self.kept.borrow().iter().enumerate().find_map(|(at, slot)| Some((at, if_free::<T, S>(slot)?)));
        let (at, slot) = free.unzip();
        let slot = slot.unwrap_or_else(|| Rc::new(WaitSlot::new::<S>(state())));
        self.set_latest(slot.clone(), at);
        self.typed.set(Rc::clone(&slot));
        slot
    }

    fn set_latest(&self, slot: Rc<dyn AnySlot>, kept_at: Option<usize>) {
        let mut kept = self.kept.borrow_mut();
        if let Some(at) = kept_at.or((kept.len() == KEPT_SLOTS).then_some(0)) {
            kept.remove(at);
        }
        if let Some(former) = self.latest.replace(Some(slot)) {
            if former.state().is_waiting() {
                former.state().set_followed(true);
                self.others.borrow_mut().push_back((former.state().number(), Rc::clone(&former)));
            }
            kept.push(former);
        }
    }

    #[inline]
    pub(super) fn find(&self, number: WaitNumber) -> Option<Rc<dyn AnySlot>> {
        let is_wanted =
            |slot: &Rc<dyn AnySlot>| Some(slot.state()).is_some_and(|it| it.is_waiting() && it.number() == number);
        let latest = self.latest.borrow().clone().filter(is_wanted);
        latest.or_else(|| self.position(number).map(|at| Rc::clone(&self.others.borrow()[at].1)))
    }

    /// Must be called when a wait that is followed has ended.
    pub(super) fn remove(&self, wait: &WaitState) {
        let at = self.position(wait.number());
        let mut others = self.others.borrow_mut();
        at.filter(|&at| std::ptr::eq(others[at].1.state(), wait)).and_then(|at| others.remove(at));
    }

    fn position(&self, number: WaitNumber) -> Option<usize> {
        let others = self.others.borrow();
        // The numbers rise, but for those of a tween's frames.
        others.binary_search_by_key(&number, |it| it.0).ok().or_else(|| others.iter().position(|it| it.0 == number))
    }

    pub(super) fn each(&self, see: impl FnMut(&WaitState)) {
        let (others, latest) = (self.others.borrow(), self.latest.borrow());
        others
            .iter()
            .map(|it| &it.1)
            .chain(&*latest)
            .map(|slot| slot.state())
            .filter(|it| it.is_waiting())
            .for_each(see);
    }

    pub(super) fn clear(&self) {
        self.typed.clear();
        drop((self.others.take(), self.latest.take(), self.kept.take()));
    }
}
