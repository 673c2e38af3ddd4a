//! What a messenger shares with other threads: word that there is work, and how full its queue is.

use std::mem;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::model::id::ListenerId;

/// No user's code runs under our locks, so a poisoned one still holds good data.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

type WakeHook = Arc<dyn Fn() + Send + Sync>;

/// Wakes an idle event loop, and lists the tasks that outside futures have woken.
#[derive(Default)]
pub(crate) struct Wakeups {
    hook: Mutex<Option<WakeHook>>,
    has_hook: AtomicBool,
    woken: Mutex<Vec<ListenerId>>,
    has_woken: AtomicBool,
}

impl Wakeups {
    pub(crate) fn set_hook(&self, hook: WakeHook) {
        let _replaced = lock(&self.hook).replace(hook);
        self.has_hook.store(true, SeqCst);
    }

    /// Called after the work is visible, so that a loop that saw none is sure to be woken.
    pub(crate) fn wake_loop(&self) {
        if self.has_hook.load(SeqCst) {
            let hook = lock(&self.hook).clone();
            hook.inspect(|hook| hook());
        }
    }

    pub(crate) fn wake_task(&self, task: ListenerId) {
        let mut woken = lock(&self.woken);
        woken.push(task);
        self.has_woken.store(true, SeqCst);
        drop(woken);
        self.wake_loop();
    }

    #[inline]
    pub(super) fn has_woken(&self) -> bool {
        self.has_woken.load(SeqCst)
    }

    pub(super) fn take_woken(&self) -> Vec<ListenerId> {
        let mut woken = lock(&self.woken);
        self.has_woken.store(false, Relaxed);
        mem::take(&mut woken)
    }
}

/// Holds the queue and the messages on their way to it, together, to `Limits::backlog`.
#[derive(Default)]
pub(crate) struct Backlog {
    limit: AtomicUsize,
    queued: AtomicUsize,
    /// Messages that have been admitted and have yet to be queued.
    incoming: AtomicUsize,
}

impl Backlog {
    /// Counts one more message, if there is room for it.
    pub(crate) fn admit(&self) -> bool {
        let room = || self.limit.load(Relaxed).saturating_sub(self.queued.load(Relaxed));
        self.incoming.fetch_update(SeqCst, Relaxed, |incoming| (incoming < room()).then_some(incoming + 1)).is_ok()
    }

    /// Counts a message that was accepted elsewhere, and so is not refused for want of room.
    pub(crate) fn force(&self) {
        self.incoming.fetch_add(1, SeqCst);
    }

    /// Notes that a message is about to take its place in the queue.
    pub(crate) fn arrive(&self) {
        self.add_queued(1);
        self.incoming.fetch_sub(1, SeqCst);
    }

    #[inline]
    pub(crate) fn incoming(&self) -> usize {
        self.incoming.load(SeqCst)
    }

    pub(crate) fn set_limit(&self, limit: usize) {
        self.limit.store(limit, Relaxed);
    }

    #[inline]
    pub(super) fn set_queued(&self, queued: usize) {
        self.queued.store(queued, Relaxed);
    }

    /// Only the messenger's thread writes this count, so it needs no locked addition.
    #[inline(always)]
    pub(super) fn add_queued(&self, change: isize) {
        self.queued.store(self.queued.load(Relaxed).wrapping_add_signed(change), Relaxed);
    }
}
