//! Tying a listener's life to a Rust value's.

use std::fmt;
use std::rc::Weak;

use crate::kernel::Signals;
use crate::model::id::ListenerId;

/// Removes its listener when dropped, before the next message, and before any call that can change the messenger. Made by
/// [`Messenger::guard`](crate::Messenger::guard).
#[must_use = "the listener is removed as soon as its guard is dropped"]
pub struct Guard {
    pub(crate) id: ListenerId,
    pub(crate) signals: Weak<Signals>,
}

impl Guard {
    /// The listener that it guards.
    #[must_use]
    pub fn id(&self) -> ListenerId {
        self.id
    }

    /// Gives up the guard, and lets the listener live.
    pub fn release(mut self) -> ListenerId {
        self.signals = Weak::new();
        self.id
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        if let Some(signals) = self.signals.upgrade() {
            signals.guard_dropped(self.id);
        }
    }
}

/// Removes listeners from code that cannot reach the messenger, such as an engine's hook that runs inside a handler.
/// Made by [`Messenger::remover`](crate::Messenger::remover).
#[derive(Clone)]
pub struct Remover {
    pub(crate) signals: Weak<Signals>,
}

impl Remover {
    /// Removes a listener just as dropping its [`Guard`] does.
    pub fn remove(&self, id: impl Into<ListenerId>) {
        drop(Guard { id: id.into(), signals: self.signals.clone() });
    }
}

impl fmt::Debug for Remover {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Remover").finish_non_exhaustive()
    }
}

impl fmt::Debug for Guard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Guard").field(&self.id).finish()
    }
}
