//! The calls that only the game loop may make, other than those that deliver.

use std::sync::Arc;

use super::Messenger;
use crate::model::fault::Fault;
use crate::model::id::Id;
use crate::model::message::AnyMessage;

/// # Emptying it
impl Messenger {
    /// Removes a listener as [`remove`](Self::remove) does, and gives back its value.
    #[track_caller]
    pub fn take<L: 'static>(&mut self, id: Id<L>) -> Option<L> {
        let listener = self.edit().editor().take(id.into());
        self.done(listener)
    }

    /// Ends every listener, timer and task, and drops every queued and sticky message. Named clocks, limits and
    /// hooks stay, and the memory is given back. No [`Removed`](crate::Removed) is sent.
    #[track_caller]
    pub fn clear(&mut self) {
        let kernel = self.edit();
        kernel.unload_inboxes();
        kernel.editor().clear();
        self.shrink_to_fit();
    }

    /// Gives back the memory that a spike of listeners, timers or messages has left unused, and that of dropped forks.
    ///
    /// Listeners and timers never move, so one that was made at the height of a spike keeps the room below it.
    #[track_caller]
    pub fn shrink_to_fit(&mut self) {
        self.done(());
        self.edit().editor().shrink_to_fit();
        self.drop_spares();
    }
}

/// # Hooks
impl Messenger {
    /// Calls `hook` with each message that nobody hears. That is normal, and otherwise passes in silence.
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # #[derive(Message, Clone)] struct Hit(u32);
    /// # let mut messenger = Messenger::new();
    /// messenger.on_unheard(|message| assert_eq!(message.name(), "general.hit"));
    /// messenger.broadcast(Hit(3));
    /// ```
    pub fn on_unheard(&mut self, hook: impl FnMut(&dyn AnyMessage) + 'static) {
        self.edit().on_unheard(Box::new(hook));
    }

    /// Calls `hook` with each [`Fault`]. Without one, a fault is printed to stderr, or for some kinds panics as the
    /// outer call ends.
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # #[derive(Message, Clone)] struct Hit(u32);
    /// # let mut messenger = Messenger::new();
    /// messenger.on_fault(|fault| eprintln!("{fault}"));
    /// messenger.set_limits(Limits::default().with_backlog(0));
    /// messenger.enqueue(Hit(3)); // Refused, and printed.
    /// assert_eq!(messenger.queued(), 0);
    /// ```
    pub fn on_fault(&mut self, hook: impl FnMut(&Fault) + 'static) {
        self.edit().on_fault(Box::new(hook));
    }

    /// How many faults there have been of the kinds that never panic, such as errors that handlers returned.
    #[must_use]
    pub fn data_faults(&self) -> u64 {
        self.kernel.data_faults()
    }

    /// Calls `hook`, on the other thread, after a [`Remote`](crate::Remote) has sent a message or an outside future
    /// has woken a task. With [`next_due`](Self::next_due) it lets an idle event loop sleep.
    pub fn on_wake(&mut self, hook: impl Fn() + Send + Sync + 'static) {
        self.kernel.wakeups().set_hook(Arc::new(hook));
    }
}
