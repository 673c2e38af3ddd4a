//! Waking a task: at once for our own events, and at the next `process` or `advance` for anyone else's.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{AcqRel, Relaxed};
use std::task::{Wake, Waker};

use crate::kernel::{Kernel, Wakeups};
use crate::model::id::ListenerId;
use crate::model::origin::Serial;

/// The part that any thread may hold.
struct SharedWaker {
    task: ListenerId,
    /// Whether a step is already on its way.
    is_woken: AtomicBool,
    /// While this is set, a wake is only noted.
    is_held: AtomicBool,
    wakeups: Arc<Wakeups>,
}

impl Wake for SharedWaker {
    fn wake(self: Arc<Self>) {
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Self>) {
        if !self.is_woken.swap(true, AcqRel) && !self.is_held.load(Relaxed) {
            self.wakeups.wake_task(self.task);
        }
    }
}

pub(super) struct TaskWaker {
    task: ListenerId,
    shared: Arc<SharedWaker>,
    waker: Waker,
    /// Whether it is among the kernel's woken tasks.
    is_ready: Cell<bool>,
}

impl TaskWaker {
    pub(super) fn new(task: ListenerId, kernel: &Kernel) -> Self {
        let (is_woken, is_held) = (AtomicBool::new(false), AtomicBool::new(false));
        let shared = Arc::new(SharedWaker { task, is_woken, is_held, wakeups: Arc::clone(kernel.wakeups()) });
        Self { task, waker: Waker::from(Arc::clone(&shared)), shared, is_ready: Cell::new(false) }
    }

    pub(super) fn task(&self) -> ListenerId {
        self.task
    }

    pub(super) fn waker(&self) -> &Waker {
        &self.waker
    }

    pub(super) fn is_ready(&self) -> bool {
        self.is_ready.get()
    }

    /// Has the task run next.
    #[inline]
    pub(super) fn make_ready(&self, kernel: &mut Kernel, cause: Option<Serial>) {
        if !self.is_ready.replace(true) {
            kernel.make_ready(self.task(), cause);
        }
    }

    /// The same, for a wait that has taken the current message.
    #[inline(always)]
    pub(super) fn make_ready_for_message(&self, kernel: &mut Kernel) {
        if !self.is_ready.replace(true) {
            kernel.make_live_ready(self.task(), kernel.frame().last_serial());
        }
    }

    /// Wakes a combinator inside the task, which must learn which branch to poll. It will wake the task in turn, and
    /// that must not ask for a second step.
    #[inline(never)]
    pub(super) fn relay(&self, combinator: Waker) {
        self.shared.is_woken.store(true, Relaxed);
        combinator.wake();
    }

    /// Called before each poll, so that a wake during it asks for another. Says whether only an outside future has
    /// woken it.
    #[inline]
    pub(super) fn rearm(&self) -> bool {
        let was_ready = self.is_ready.replace(false);
        self.shared.is_woken.load(Relaxed) && self.shared.is_woken.swap(false, AcqRel) && !was_ready
    }

    /// Polls again for as long as the future wakes itself, so that no step is left pending outside the game.
    #[inline(never)]
    pub(super) fn poll_until_idle(&self, poll: &mut dyn FnMut() -> bool) -> bool {
        /// A future that yields for ever is waiting on something outside.
        const MOST_POLLS: usize = 1024;
        self.shared.is_held.store(true, Relaxed);
        let is_done = (0..MOST_POLLS).find_map(|_| match poll() {
            true => Some(true),
            false => (self.is_ready.get() || !self.shared.is_woken.swap(false, AcqRel)).then_some(false),
        });
        self.shared.is_held.store(false, Relaxed);
        is_done.unwrap_or_else(|| {
            self.waker.wake_by_ref();
            false
        })
    }
}
