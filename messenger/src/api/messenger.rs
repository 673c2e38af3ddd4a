//! The messenger, and the calls that only the game loop may make.

use std::any::type_name;
use std::fmt;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use crate::fault::Fault;
use crate::id::{Id, ListenerId};
use crate::linking::Local;
use crate::message::AnyMessage;
use crate::names::short_type_name;
use crate::raw::Flags;
use crate::state::{Job, State};
use crate::store::queue::Address;

/// Owns the listeners, and carries messages to them.
///
/// It stays on one thread, so listeners and messages need neither `Send` nor `Clone`. Other threads reach it through
/// a [`Remote`](crate::Remote). The [crate's page](crate) has a whole program.
#[derive(Default)]
pub struct Messenger {
    pub(crate) state: Local<Box<State>>,
}

impl Messenger {
    /// What keeps a listener out of reach.
    pub(crate) const GONE: Flags = Flags::DEAD;

    /// A messenger with no listeners, and one clock at zero.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    #[inline(always)]
    pub(super) fn address(&self, target: Option<ListenerId>) -> Address {
        self.state.address_to(target)
    }

    /// Ends a call that delivers nothing.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn done<R>(&mut self, result: R) -> R {
        self.state.tidy();
        result
    }

    /// Removes a listener as [`remove`](Self::remove) does, and gives back its value.
    #[track_caller]
    pub fn take<L: 'static>(&mut self, id: Id<L>) -> Option<L> {
        let slot = self.state.alive(id.into())?;
        self.state.end(slot);
        let listener = self.state.arena.take(slot);
        self.done(listener)
    }

    /// Ends every listener, timer and task, and drops every queued and sticky message. Clocks, limits and hooks stay.
    #[track_caller]
    pub fn clear(&mut self) {
        self.state.clear();
        self.done(());
    }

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
        self.state.hooks.unheard = Some(Box::new(hook));
    }

    /// Calls `hook` with each [`Fault`]. Without one, a fault panics as the outer call ends.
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
        self.state.hooks.fault = Some(Box::new(hook));
    }

    /// How many faults data has caused so far: errors that handlers returned, failed expressions in wiring files, and
    /// refusals by network bridges.
    #[must_use]
    pub fn data_faults(&self) -> u64 {
        self.state.hooks.data_faults
    }

    /// Calls `hook`, on the other thread, after a [`Remote`](crate::Remote) has sent a message or an outside future
    /// has woken a task. With [`next_due`](Self::next_due) it lets an idle event loop sleep.
    pub fn on_wake(&mut self, hook: impl Fn() + Send + Sync + 'static) {
        self.state.doorbell.set_hook(Arc::new(hook));
    }
}

#[cold]
#[track_caller]
pub(super) fn out_of_reach<L>(why: &str) -> ! {
    panic!("this `Id<{}>` is {why}; `get` gives an `Option`", short_type_name(type_name::<L>()))
}

const STALE: &str = "stale: its listener was removed, or belongs to another messenger";

impl<L: 'static> Index<Id<L>> for Messenger {
    type Output = L;

    #[inline]
    #[track_caller]
    fn index(&self, id: Id<L>) -> &L {
        let Some(listener) = self.get(id) else { out_of_reach::<L>(STALE) };
        listener
    }
}

impl<L: 'static> IndexMut<Id<L>> for Messenger {
    #[inline]
    #[track_caller]
    fn index_mut(&mut self, id: Id<L>) -> &mut L {
        let Some(listener) = self.get_mut(id) else { out_of_reach::<L>(STALE) };
        listener
    }
}

impl Drop for Messenger {
    fn drop(&mut self) {
        self.state.release_global();
    }
}

impl fmt::Debug for Messenger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let state = &self.state;
        let (hidden, listeners): (Vec<_>, Vec<_>) =
            state.arena.living().partition(|&slot| state.arena.has(slot, Flags::HIDDEN));
        let is_message = |&timer: &_| state.timers[timer].terms.route.is_some();
        f.debug_struct("Messenger")
            .field("listeners", &listeners.len())
            .field("tasks", &hidden.iter().filter(|&&slot| state.arena.holds::<Job>(slot)).count())
            .field("queued", &state.queue.len())
            .field("timers", &state.timers.all().filter(is_message).count())
            .field("clocks", &state.clocks.all.iter().map(|(_, clock)| clock).collect::<Vec<_>>())
            .finish_non_exhaustive()
    }
}
