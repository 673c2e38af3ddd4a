//! One task's future, and the waits that it has begun.
//!
//! The kernel knows a wait only by its task and its number. So a task can be built again beside the kernel's waits, by
//! running its future *detached*: it then begins and calls off waits here alone.

use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::pin::Pin;
use std::rc::Rc;
use std::task::{self, Waker};

use super::begun::{Begun, BegunWaits, WaitKind};
use super::hub::Hub;
use super::slot::{AnySlot as _, Poller, Source, WaitSlot};
use super::waker::TaskWaker;
use crate::defer::{finally, on_panic};
use crate::kernel::{Kernel, Outcome, TaskBody};
use crate::model::id::ListenerId;
use crate::model::index::{Slot, WaitNumber};
use crate::model::message::AnyMessage;
use crate::model::origin::{CallSite, Serial};

/// Enough for a loop around a wait with a timeout to allocate nothing.
const KEPT_SLOTS: usize = 4;

pub(crate) type BoxedFuture = Pin<Box<dyn Future<Output = ()>>>;

/// Keeps a record of a task, from which it can be built again.
pub(crate) trait Journal: Any {
    /// A wait has its value: at once as it began, or later.
    fn fulfilled(&self, wait: WaitNumber, kind: WaitKind, value: &dyn Any, is_immediate: bool);
    /// A wait has begun while detached. Gives the value that it had at once, if it did.
    fn immediate(&self, wait: WaitNumber, value_type: TypeId) -> Option<Box<dyn Any>>;
    fn polling(&self);
    /// The task waits again: with `is_outside`, for something that the messenger does not know.
    fn polled(&self, kernel: &mut Kernel, task: ListenerId, is_outside: bool);
}

/// Which task is being polled, on this messenger.
#[derive(Default)]
pub(super) struct Polling(Cell<Option<Rc<TaskWaker>>>);

pub(crate) struct Runner {
    hub: Rc<Hub>,
    polling: Rc<Polling>,
    waker: Rc<TaskWaker>,
    future: RefCell<Option<BoxedFuture>>,
    begun: BegunWaits,
    /// Slots that it has used. One that nothing else refers to can serve again.
    kept: RefCell<Vec<Rc<dyn Any>>>,
    next_number: Cell<WaitNumber>,
    is_detached: Cell<bool>,
    /// A message that it delivered itself has woken it, so it runs again once its present step is over.
    runs_again: Cell<bool>,
    /// Where it was started.
    #[cfg_attr(not(feature = "serde"), expect(dead_code, reason = "only saving names it"))]
    line: CallSite,
    journal: Option<Rc<dyn Journal>>,
}

impl Runner {
    pub(crate) fn new(kernel: &Kernel, id: ListenerId, line: CallSite, journal: Option<Rc<dyn Journal>>) -> Rc<Self> {
        Rc::new(Self {
            hub: kernel.extension(),
            polling: kernel.extension(),
            waker: Rc::new(TaskWaker::new(id, kernel)),
            future: RefCell::new(None),
            begun: BegunWaits::default(),
            kept: RefCell::default(),
            next_number: Cell::default(),
            is_detached: Cell::new(false),
            runs_again: Cell::new(false),
            line,
            journal,
        })
    }

    pub(crate) fn set_future(&self, future: BoxedFuture) {
        self.future.replace(Some(future));
    }

    pub(crate) fn id(&self) -> ListenerId {
        self.waker.task()
    }

    #[cfg(feature = "serde")]
    pub(crate) fn line(&self) -> CallSite {
        self.line
    }

    pub(super) fn hub(&self) -> &Rc<Hub> {
        &self.hub
    }

    #[cfg(feature = "serde")]
    pub(crate) fn next_number(&self) -> &Cell<WaitNumber> {
        &self.next_number
    }

    pub(super) fn draw_number(&self) -> WaitNumber {
        self.next_number.replace(WaitNumber(self.next_number.get().0.wrapping_add(1)))
    }

    /// Notes a wait that begins. Says whether the kernel must be told.
    #[inline]
    pub(super) fn begin<T: 'static, S: Source<T> + Default>(
        &self,
        number: WaitNumber,
        kind: WaitKind,
        prepare: impl FnOnce(&S),
    ) -> (Rc<WaitSlot<T, S>>, bool) {
        let free = |kept: &Rc<dyn Any>| (Rc::strong_count(kept) == 1).then(|| Rc::clone(kept).downcast().ok())?;
        let slot = { self.kept.borrow().iter().find_map(free) };
        let slot: Rc<WaitSlot<T, S>> = slot.unwrap_or_else(|| self.new_slot());
        prepare(slot.begin());
        let is_detached = self.is_detached.get();
        let journal = self.journal.as_ref().filter(|_| is_detached);
        match journal.and_then(|journal| journal.immediate(number, TypeId::of::<T>())) {
            Some(value) => slot.put(value),
            None => self.begun.add(Begun { number, kind, slot: slot.clone() }),
        }
        (slot, !is_detached)
    }

    #[cold]
    fn new_slot<T: 'static, S: Default + 'static>(&self) -> Rc<WaitSlot<T, S>> {
        let slot = Rc::new(WaitSlot::new(Rc::clone(&self.waker)));
        self.keep(slot.clone());
        slot
    }

    fn keep(&self, slot: Rc<dyn Any>) {
        let mut kept = self.kept.borrow_mut();
        let oldest = (kept.len() == KEPT_SLOTS).then(|| kept.remove(0));
        kept.push(slot);
        drop((kept, oldest));
    }

    /// Calls off a wait that has been dropped before it had its value.
    #[inline(never)]
    pub(super) fn call_off(&self, number: WaitNumber) {
        self.begun.remove(number);
        if !self.is_detached.get() {
            let id = self.id();
            self.hub
                .act(move |kernel| kernel.nodes().live(id).into_iter().for_each(|it| kernel.cancel_wait(it, number)));
        }
    }

    /// Gives a wait its value as it begins.
    pub(super) fn fulfil_at_once(&self, kernel: &mut Kernel, number: WaitNumber, value: Box<dyn Any>) {
        if let Some(begun) = self.begun.remove(number) {
            begun.slot.put(value);
            self.note_value(&begun, true);
            begun.slot.wake(Some(kernel), None);
        }
    }

    /// Records the value that a wait has been given, and wakes whoever polled it.
    #[inline(always)]
    fn conclude(&self, kernel: &mut Kernel, begun: &Begun, cause: Option<Serial>) {
        self.note_value(begun, false);
        begun.slot.wake(Some(kernel), cause);
    }

    #[inline]
    fn note_value(&self, &Begun { number, kind, ref slot }: &Begun, is_immediate: bool) {
        if let Some(journal) = self.journal.as_ref().filter(|_| kind != WaitKind::Tick) {
            slot.show_value(&mut move |value| journal.fulfilled(number, kind, value, is_immediate));
        }
    }

    /// Who is to be woken for a wait that is being polled with `waker`.
    pub(super) fn poller(&self, waker: &Waker) -> Poller {
        let Some(task) = self.polling.0.take() else { return Poller::Outside(waker.clone()) };
        self.polling.0.set(Some(Rc::clone(&task)));
        let combinator = (!task.waker().will_wake(waker)).then(|| waker.clone());
        Poller::Task(task, combinator)
    }

    /// Says whether the future is done.
    #[inline(always)]
    fn poll(&self, future: &mut BoxedFuture) -> bool {
        let mut outer = self.polling.0.replace(Some(Rc::clone(&self.waker)));
        let _restore = finally(&mut outer, |outer| self.polling.0.set(outer.take()));
        let mut poll = || future.as_mut().poll(&mut task::Context::from_waker(self.waker.waker())).is_ready();
        if self.journal.is_some() { self.waker.poll_until_idle(&mut poll) } else { poll() }
    }

    /// What follows a step, unless the task simply waits again.
    #[inline(never)]
    fn end_step(&self, kernel: &mut Kernel, task: Slot, is_done: bool, is_woken_from_outside: bool) {
        if is_done {
            return kernel.complete_task(self.id());
        }
        if kernel.nodes().has_ended(task) {
            // A nested call may have tried to finish it while it ran.
            return kernel.discard(self.future.take());
        }
        let runs_again = self.runs_again.take();
        if runs_again {
            kernel.make_ready(self.id(), None);
        }
        if let Some(journal) = &self.journal {
            let is_awaited = runs_again || self.waker.is_ready() || self.is_polled_by_a_wait();
            journal.polled(kernel, self.id(), is_woken_from_outside || !is_awaited);
        }
    }

    fn is_polled_by_a_wait(&self) -> bool {
        let mut is_polled = false;
        self.begun.each(|begun| is_polled |= begun.slot.is_polled_by_a_task());
        is_polled
    }
}

/// Building a task again.
#[cfg(feature = "serde")]
impl Runner {
    pub(crate) fn journal(&self) -> Option<&Rc<dyn Journal>> {
        self.journal.as_ref()
    }

    pub(crate) fn set_detached(&self, is_detached: bool) {
        self.is_detached.set(is_detached);
        self.waker.rearm();
    }

    /// Says whether the future is done.
    pub(crate) fn poll_detached(&self) -> bool {
        self.waker.rearm();
        self.future.borrow_mut().as_mut().is_none_or(|future| self.poll(future))
    }

    /// Gives a wait the value that `value` makes for it. Says whether there is such a wait, and a value.
    pub(crate) fn fulfil_detached(
        &self,
        number: WaitNumber,
        value: impl FnOnce(WaitKind, TypeId) -> Option<Box<dyn Any>>,
    ) -> bool {
        let Some(begun) = self.begun.remove(number) else { return false };
        let Some(value) = value(begun.kind, begun.slot.value_type()) else { return false };
        begun.slot.put(value);
        begun.slot.wake(None, None);
        true
    }

    /// The waits that have begun and have no value yet, by number.
    pub(crate) fn begun(&self) -> Vec<(WaitNumber, WaitKind)> {
        let mut all = Vec::new();
        self.begun.each(|begun| all.push((begun.number, begun.kind)));
        all.sort_unstable_by_key(|&(number, _)| number);
        all
    }
}

impl TaskBody for Runner {
    fn step(&self, kernel: &mut Kernel, task: Slot) {
        let Ok(mut future) = self.future.try_borrow_mut() else { return self.runs_again.set(true) };
        let Some(body) = future.as_mut() else { return };
        let is_woken_from_outside = self.waker.rearm();
        self.journal.iter().for_each(|journal| journal.polling());
        // A task that panics ends.
        let is_done =
            on_panic(kernel, |kernel| self.hub.open(kernel, || self.poll(body)), |kernel| kernel.end(task, None));
        drop(future);
        if is_done || kernel.nodes().has_ended(task) || self.runs_again.get() || self.journal.is_some() {
            self.end_step(kernel, task, is_done, is_woken_from_outside);
        }
    }

    fn offer(&self, kernel: &mut Kernel, wait: WaitNumber, message: &dyn AnyMessage) -> bool {
        let Some(begun) = self.begun.remove(wait) else { return false };
        let is_taken = begun.slot.offer(message);
        if is_taken {
            let cause = kernel.frame().serial();
            self.conclude(kernel, &begun, cause);
        } else if begun.slot.is_waiting() {
            self.begun.add(begun);
        }
        is_taken
    }

    fn fulfil(&self, kernel: &mut Kernel, wait: WaitNumber, outcome: Outcome, cause: Option<Serial>) {
        if let Some(begun) = self.begun.remove(wait) {
            begun.slot.conclude(outcome);
            self.conclude(kernel, &begun, cause);
        }
    }

    fn is_recorded(&self) -> bool {
        self.journal.is_some()
    }

    fn finish(&self, kernel: &mut Kernel) {
        self.is_detached.set(true);
        let future = self.future.try_borrow_mut().ok().and_then(|mut future| future.take());
        self.begun.clear();
        drop(future);
        self.hub.run_errands(kernel);
    }
}
