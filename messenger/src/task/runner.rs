//! One task's future, and the waits that it has begun.
//!
//! The kernel knows a wait only by its task and its number. So a task can be built again beside the kernel's waits, by
//! running its future *detached*: it then begins and calls off waits here alone.

use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::mem;
use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;
use std::task::{self, Waker};

use super::begun::BegunWaits;
use super::cell::{AnyWaitCell as _, WaitCell, WaitSource};
use super::hub::Hub;
use super::wait_state::{Poller, WaitKind, WaitState, Waiter};
use super::waker::TaskWaker;
use crate::defer::{finally, on_panic};
use crate::kernel::{Kernel, Outcome, Receiver, TaskBody};
use crate::model::id::ListenerId;
use crate::model::index::{Slot, WaitNumber};
use crate::model::origin::{CallSite, Serial};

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

pub(crate) struct Runner {
    hub: Rc<Hub>,
    waker: Arc<TaskWaker>,
    /// The same, as a future takes it.
    std_waker: Waker,
    /// A third reference to `waker`, which is moved to the hub while the task is polled.
    spare_waker: Cell<Option<Arc<TaskWaker>>>,
    future: RefCell<Option<BoxedFuture>>,
    begun: BegunWaits,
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
        let waker = Arc::new(TaskWaker::new(id, kernel));
        Rc::new(Self {
            hub: kernel.extension(),
            spare_waker: Cell::new(Some(Arc::clone(&waker))),
            std_waker: Waker::from(Arc::clone(&waker)),
            waker,
            future: RefCell::new(None),
            begun: BegunWaits::default(),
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

    /// Notes a wait that begins, and gives its cell. One that has served before keeps its `kind`.
    #[inline]
    pub(super) fn begin<T: 'static, S: WaitSource<T> + Default>(
        self: &Rc<Self>,
        number: WaitNumber,
        kind: impl FnOnce() -> WaitKind,
    ) -> Rc<WaitCell<T>> {
        let cell = self.begun.reuse_latest::<T, S>().unwrap_or_else(|| self.change_cell::<T, S>(kind()));
        cell.state().begin(number);
        cell
    }

    #[inline(never)]
    fn change_cell<T: 'static, S: WaitSource<T> + Default>(self: &Rc<Self>, kind: WaitKind) -> Rc<WaitCell<T>> {
        let cell = self
            .begun
            .change_latest::<T, S>(|| WaitState::new(Arc::clone(&self.waker), Rc::<Self>::downgrade(self), kind));
        cell.state().set_followed(self.journal.is_some());
        cell
    }

    /// Whether the kernel must be told of a wait that has begun. If not, it is given the value that it had at once, if it did.
    #[inline]
    pub(super) fn goes_to_kernel(&self, number: WaitNumber) -> bool {
        if self.is_detached.get() {
            self.fulfil_from_journal(number);
            return false;
        }
        true
    }

    #[cold]
    fn fulfil_from_journal(&self, number: WaitNumber) {
        if let Some((journal, cell)) = self.journal.as_ref().zip(self.begun.find(number))
            && let Some(value) = journal.immediate(number, cell.value_type())
        {
            cell.put(None, value);
        }
    }

    /// Gives a wait its value as it begins.
    pub(super) fn fulfil_at_once(&self, kernel: &mut Kernel, number: WaitNumber, value: Box<dyn Any>) {
        self.begun.find(number).inspect(|cell| cell.put(Some(kernel), value));
    }

    /// Says whether the future is done.
    #[inline]
    fn poll(&self, future: &mut BoxedFuture) -> bool {
        let mut outer = self.hub.set_polled(self.spare_waker.take());
        // The spare is empty meanwhile, so there is nothing to drop.
        let _restore =
            finally(&mut outer, |outer| mem::forget(self.spare_waker.replace(self.hub.set_polled(outer.take()))));
        let mut poll = || future.as_mut().poll(&mut task::Context::from_waker(&self.std_waker)).is_ready();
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
        self.begun.each(|begun| is_polled |= begun.is_polled_by_a_task());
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
        let Some(cell) = self.begun.find(number) else { return false };
        let Some(value) = value(cell.state().kind(), cell.value_type()) else { return false };
        self.begun.remove(cell.state());
        cell.put(None, value);
        true
    }

    /// The waits that have begun and have no value yet, by number.
    pub(crate) fn begun(&self) -> Vec<(WaitNumber, WaitKind)> {
        let mut all = Vec::new();
        self.begun.each(|begun| all.push((begun.number(), begun.kind())));
        all.sort_unstable_by_key(|&(number, _)| number);
        all
    }
}

impl Waiter for Runner {
    fn fulfilled(&self, wait: &WaitState, value: &dyn Any, is_immediate: bool) {
        self.begun.remove(wait);
        if let Some(journal) = self.journal.as_ref().filter(|_| wait.kind() != WaitKind::Tick) {
            journal.fulfilled(wait.number(), wait.kind(), value, is_immediate);
        }
    }

    fn call_off(&self, wait: &WaitState) -> bool {
        self.begun.remove(wait);
        if self.is_detached.get() {
            return true;
        }
        let (id, number) = (self.id(), wait.number());
        let cancel = move |kernel: &mut Kernel| {
            kernel.nodes().live(id).into_iter().for_each(|it| kernel.editor().cancel_wait(it, number))
        };
        self.hub.act_in_order(cancel)
    }

    fn poller(&self, waker: &Waker) -> Poller {
        let Some(task) = self.hub.polled() else { return Poller::Outside(waker.clone()) };
        let combinator = (!task.is(waker)).then(|| waker.clone());
        Poller::Task(task, combinator)
    }
}

impl TaskBody for Runner {
    fn step(&self, kernel: &mut Kernel, task: Slot) {
        let Ok(mut future) = self.future.try_borrow_mut() else { return self.runs_again.set(true) };
        let Some(body) = future.as_mut() else { return };
        let is_woken_from_outside = self.waker.rearm();
        self.journal.iter().for_each(|journal| journal.polling());
        // A task that panics ends.
        let is_done = on_panic(
            kernel,
            |kernel| self.hub.open(kernel, || self.poll(body)),
            |kernel| kernel.editor().end(task, None),
        );
        drop(future);
        if is_done || kernel.nodes().has_ended(task) || self.runs_again.get() || self.journal.is_some() {
            self.end_step(kernel, task, is_done, is_woken_from_outside);
        }
    }

    fn receiver(&self, wait: WaitNumber) -> Option<Rc<dyn Receiver>> {
        self.begun.find(wait).map(|cell| cell as _)
    }

    fn fulfil(&self, kernel: &mut Kernel, wait: WaitNumber, outcome: Outcome, cause: Option<Serial>) {
        self.begun.find(wait).inspect(|cell| cell.conclude(kernel, outcome, cause));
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
