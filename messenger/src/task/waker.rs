//! Waking a task: at once for our own events, and at the next `process` or `advance` for anyone else's.

use std::ptr;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{AcqRel, Relaxed};
use std::task::{Wake, Waker};

use crate::kernel::{Kernel, Wakeups};
use crate::model::id::ListenerId;
use crate::model::origin::Serial;

/// Any thread may hold it, as a `Waker`.
pub(super) struct TaskWaker {
    task: ListenerId,
    /// Whether a step is already on its way.
    is_woken: AtomicBool,
    /// While this is set, a wake is only noted.
    is_held: AtomicBool,
    /// Whether it is among the kernel's woken tasks. Only the messenger's thread uses it.
    is_ready: AtomicBool,
    wakeups: Arc<Wakeups>,
}

impl Wake for TaskWaker {
    fn wake(self: Arc<Self>) {
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Self>) {
        if !self.is_woken.swap(true, AcqRel) && !self.is_held.load(Relaxed) {
            self.wakeups.wake_task(self.task);
        }
    }
}

impl TaskWaker {
    pub(super) fn new(task: ListenerId, kernel: &Kernel) -> Self {
        let [is_woken, is_held, is_ready] = Default::default();
        Self { task, is_woken, is_held, is_ready, wakeups: Arc::clone(kernel.wakeups()) }
    }

    pub(super) fn task(&self) -> ListenerId {
        self.task
    }

    /// Whether the waker was made from this one. As with `will_wake`, a wrong no would only cost time.
    #[inline]
    pub(super) fn is(&self, waker: &Waker) -> bool {
        ptr::addr_eq(waker.data(), self)
    }

    #[inline]
    pub(super) fn is_ready(&self) -> bool {
        self.is_ready.load(Relaxed)
    }

    /// Says whether it was before. A `swap` would lock the bus for nothing.
    #[inline]
    fn set_ready(&self, is_ready: bool) -> bool {
        let was_ready = self.is_ready();
        self.is_ready.store(is_ready, Relaxed);
        was_ready
    }

    /// Has the task run next.
    #[inline]
    pub(super) fn make_ready(&self, kernel: &mut Kernel, cause: Option<Serial>) {
        if !self.set_ready(true) {
            kernel.make_ready(self.task(), cause);
        }
    }

    /// The same, for a wait that has taken the current message.
    #[inline]
    pub(super) fn make_ready_for_message(&self, kernel: &mut Kernel) {
        if !self.set_ready(true) {
            kernel.make_live_ready(self.task(), kernel.frame().last_serial());
        }
    }

    /// Wakes a combinator inside the task, which must learn which branch to poll. It will wake the task in turn, and
    /// that must not ask for a second step.
    #[inline(never)]
    pub(super) fn relay(&self, combinator: Waker) {
        self.is_woken.store(true, Relaxed);
        combinator.wake();
    }

    /// Called before each poll, so that a wake during it asks for another. Says whether only an outside future has
    /// woken it.
    #[inline]
    pub(super) fn rearm(&self) -> bool {
        let was_ready = self.set_ready(false);
        self.is_woken.load(Relaxed) && self.is_woken.swap(false, AcqRel) && !was_ready
    }

    /// Polls again for as long as the future wakes itself, so that no step is left pending outside the game.
    #[inline(never)]
    pub(super) fn poll_until_idle(self: &Arc<Self>, poll: &mut dyn FnMut() -> bool) -> bool {
        /// A future that yields for ever is waiting on something outside.
        const MOST_POLLS: usize = 1024;
        self.is_held.store(true, Relaxed);
        let is_done = (0..MOST_POLLS).find_map(|_| match poll() {
            true => Some(true),
            false => (self.is_ready() || !self.is_woken.swap(false, AcqRel)).then_some(false),
        });
        self.is_held.store(false, Relaxed);
        is_done.unwrap_or_else(|| {
            self.wake_by_ref();
            false
        })
    }
}
