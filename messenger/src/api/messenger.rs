//! The messenger, and the calls that only the game loop may make.

use std::any::type_name;
use std::fmt;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use crate::kernel::{Flags, Kernel, Role};
use crate::linking::Local;
use crate::model::address::Address;
use crate::model::fault::Fault;
use crate::model::id::{Family, Id};
use crate::model::index::RouteId;
use crate::model::message::AnyMessage;
use crate::model::names::short_type_name;
use crate::model::target::Target;

/// Owns the listeners, and carries messages to them.
///
/// It stays on one thread, so listeners and messages need neither `Send` nor `Clone`. Other threads reach it through
/// a [`Remote`](crate::Remote). The [crate's page](crate) has a whole program.
pub struct Messenger {
    pub(crate) kernel: Local<Box<Kernel>>,
}

impl Default for Messenger {
    fn default() -> Self {
        Self::in_family(Family::new())
    }
}

impl Messenger {
    /// What keeps a listener out of reach.
    pub(crate) const GONE: Flags = Flags::ENDED;

    /// A messenger with no listeners, and one clock at zero.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    pub(crate) fn in_family(family: Family) -> Self {
        Self { kernel: Local::new(Box::new(Kernel::new(family))) }
    }

    /// Begins a call that can change the game.
    #[inline(always)]
    pub(crate) fn edit(&mut self) -> &mut Kernel {
        let kernel = &mut *self.kernel;
        kernel.begin_edit();
        kernel
    }

    #[inline(always)]
    pub(super) fn address(kernel: &Kernel, route: RouteId, target: Option<Target>) -> Address {
        kernel.address(route, target)
    }

    /// Ends a call that delivers nothing.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn done<R>(&mut self, result: R) -> R {
        self.kernel.tidy();
        result
    }

    /// Removes a listener as [`remove`](Self::remove) does, and gives back its value.
    #[track_caller]
    pub fn take<L: 'static>(&mut self, id: Id<L>) -> Option<L> {
        let listener = self.edit().take(id.into());
        self.done(listener)
    }

    /// Ends every listener, timer and task, and drops every queued and sticky message. Named clocks, limits and
    /// hooks stay, and the memory is given back. No [`Removed`](crate::Removed) is sent.
    #[track_caller]
    pub fn clear(&mut self) {
        self.edit().clear();
        self.shrink_to_fit();
    }

    /// Gives back the memory that a spike of listeners, timers or messages has left unused.
    #[track_caller]
    pub fn shrink_to_fit(&mut self) {
        self.done(());
        self.edit().shrink_to_fit();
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

impl fmt::Debug for Messenger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (nodes, timers, clocks) = (self.kernel.nodes(), self.kernel.timers(), self.kernel.clocks());
        let (tasks, listeners): (Vec<_>, Vec<_>) =
            nodes.oldest_first().into_iter().partition(|&it| nodes.role(it) == Role::Task);
        f.debug_struct("Messenger")
            .field("listeners", &listeners.len())
            .field("tasks", &tasks.len())
            .field("queued", &self.kernel.queue().len())
            .field("timers", &timers.all().filter(|&timer| timers.terms(timer).route.is_some()).count())
            .field("clocks", &clocks.in_order().into_iter().map(|clock| clocks.get(Some(clock))).collect::<Vec<_>>())
            .finish_non_exhaustive()
    }
}
