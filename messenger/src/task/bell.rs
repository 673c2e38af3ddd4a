//! Waking a task: at once for our own events, and at the next `process` or `advance` for anyone else's.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{AcqRel, Relaxed};
use std::task::{Wake, Waker};

use crate::id::ListenerId;
use crate::origin::Serial;
use crate::state::State;
use crate::store::inbox::Doorbell;

/// The part that any thread may hold.
struct Alert {
    task: ListenerId,
    /// Whether a step is already on its way.
    pending: AtomicBool,
    doorbell: Arc<Doorbell>,
}

impl Wake for Alert {
    fn wake(self: Arc<Self>) {
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Self>) {
        if !self.pending.swap(true, AcqRel) {
            self.doorbell.wake_task(self.task);
        }
    }
}

pub(super) struct Bell {
    alert: Arc<Alert>,
    pub(super) waker: Waker,
    is_ready: Cell<bool>,
}

impl Bell {
    pub(super) fn new(task: ListenerId, state: &State) -> Self {
        let alert = Arc::new(Alert { task, pending: AtomicBool::new(false), doorbell: Arc::clone(&state.doorbell) });
        Self { waker: Waker::from(Arc::clone(&alert)), alert, is_ready: Cell::new(false) }
    }

    pub(super) fn task(&self) -> ListenerId {
        self.alert.task
    }

    /// Has the task run next. `relay` is the waker of a combinator inside it, which must learn which branch to poll.
    pub(super) fn ring(&self, state: &mut State, relay: Option<Waker>, cause: Option<Serial>) {
        if !self.is_ready.replace(true) {
            state.make_ready(self.task(), cause);
        }
        if let Some(relay) = relay {
            // The combinator will wake the task in turn, which must not ask for a second step.
            self.alert.pending.store(true, Relaxed);
            relay.wake();
        }
    }

    /// Called before each step, so that a wake during it asks for another.
    pub(super) fn rearm(&self) {
        self.is_ready.set(false);
        if self.alert.pending.load(Relaxed) {
            self.alert.pending.swap(false, AcqRel);
        }
    }
}
