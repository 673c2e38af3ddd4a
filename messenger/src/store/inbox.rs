//! What other threads hand to a messenger: messages, and word that a task has been woken.

use std::mem;
use std::sync::atomic::{
    AtomicBool, AtomicUsize,
    Ordering::{Relaxed, SeqCst},
};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::error::SendError;
use crate::id::ListenerId;

/// No user's code runs under our locks, so a poisoned one still holds good data.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

type WakeHook = Arc<dyn Fn() + Send + Sync>;

/// Wakes an idle event loop, and lists the tasks that outside futures have woken.
#[derive(Default)]
pub(crate) struct Doorbell {
    hook: Mutex<Option<WakeHook>>,
    has_hook: AtomicBool,
    woken: Mutex<Vec<ListenerId>>,
    has_woken: AtomicBool,
}

impl Doorbell {
    pub(crate) fn set_hook(&self, hook: WakeHook) {
        let _replaced = lock(&self.hook).replace(hook);
        self.has_hook.store(true, SeqCst);
    }

    /// Called after the work is visible, so that a loop that saw none is sure to be woken.
    pub(crate) fn ring(&self) {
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
        self.ring();
    }

    #[inline]
    pub(crate) fn has_woken(&self) -> bool {
        self.has_woken.load(SeqCst)
    }

    pub(crate) fn take_woken(&self) -> Vec<ListenerId> {
        let mut woken = lock(&self.woken);
        self.has_woken.store(false, Relaxed);
        mem::take(&mut woken)
    }
}

/// The sending end of an [`Inbox`].
pub(crate) struct Slit<P> {
    sender: Sender<P>,
    /// Parcels that have been admitted and not yet taken.
    waiting: AtomicUsize,
    /// How many may wait: the backlog less what the messenger has queued.
    room: AtomicUsize,
    pub(crate) doorbell: Arc<Doorbell>,
}

impl<P> Slit<P> {
    /// Leaves it to the caller to ring the doorbell, which must be done under no lock.
    pub(crate) fn post(&self, parcel: P) -> Result<(), SendError<P>> {
        let admit = |waiting| (waiting < self.room.load(Relaxed)).then_some(waiting + 1);
        if self.waiting.fetch_update(SeqCst, Relaxed, admit).is_err() {
            return Err(SendError::Full(parcel));
        }
        self.sender.send(parcel).map_err(|refused| SendError::Gone(refused.0))
    }

    /// Posts a parcel that was accepted elsewhere, and so is not refused for want of room. If the inbox has gone, it is
    /// dropped.
    pub(crate) fn forward(&self, parcel: P) {
        self.waiting.fetch_add(1, SeqCst);
        self.sender.send(parcel).ok();
    }
}

pub(crate) struct Inbox<P> {
    receiver: Receiver<P>,
    pub(crate) slit: Arc<Slit<P>>,
}

impl<P> Inbox<P> {
    pub(crate) fn new(doorbell: Arc<Doorbell>) -> Self {
        let (sender, receiver) = mpsc::channel();
        let slit = Slit { sender, waiting: AtomicUsize::new(0), room: AtomicUsize::new(0), doorbell };
        Self { receiver, slit: Arc::new(slit) }
    }

    #[inline]
    pub(crate) fn waiting(&self) -> usize {
        self.slit.waiting.load(SeqCst)
    }

    #[inline]
    pub(crate) fn set_room(&self, room: usize) {
        self.slit.room.store(room, Relaxed);
    }

    /// Takes the next parcel, which goes on to fill a place in the queue.
    pub(crate) fn take(&self) -> Option<P> {
        let parcel = self.receiver.try_recv().ok()?;
        self.set_room(self.slit.room.load(Relaxed).saturating_sub(1));
        self.slit.waiting.fetch_sub(1, SeqCst);
        Some(parcel)
    }
}

/// Lets every later parcel past the count, so that it is told `Gone` and not `Full`.
impl<P> Drop for Inbox<P> {
    fn drop(&mut self) {
        self.set_room(usize::MAX);
    }
}
