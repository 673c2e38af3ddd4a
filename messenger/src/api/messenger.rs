//! The messenger itself.

use std::any::type_name;
use std::fmt;
use std::ops::{Index, IndexMut};

use super::spares::Return;
use crate::kernel::{Flags, Kernel, Recycled, Role};
use crate::linking::Local;
use crate::model::address::Address;
use crate::model::id::{Family, Id};
use crate::model::names::short_type_name;

/// Owns the listeners, and carries messages to them.
///
/// It stays on one thread, so listeners and messages need neither `Send` nor `Clone`. Other threads reach it through
/// a [`Remote`](crate::Remote). The [crate's page](crate) has a whole program.
///
/// Most games need only these ten calls. The rest are grouped by job below.
///
/// | to | call |
/// |---|---|
/// | add a listener, or a part of one | [`register`](Self::register), [`register_in`](Self::register_in) |
/// | end one | [`remove`](Self::remove) |
/// | tell everyone, or one listener, now | [`broadcast`](Self::broadcast), [`send_to`](Self::send_to) |
/// | tell them in the next frame | [`enqueue`](Self::enqueue), and once a frame [`process`](Self::process) |
/// | tell them after some time | [`schedule`](Self::schedule), and once a frame [`advance`](Self::advance) |
/// | act as a listener, as its handlers do | [`with`](Self::with) |
///
/// `messenger[id]` is the listener itself.
pub struct Messenger {
    pub(crate) kernel: Local<Recycled<Kernel, Option<Return>>>,
}

impl Default for Messenger {
    fn default() -> Self {
        Self::of(Box::new(Kernel::new(Family::new())), None)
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

    pub(super) fn of(kernel: Box<Kernel>, to: Option<Return>) -> Self {
        Self { kernel: Local::new(Recycled::new(kernel, to)) }
    }

    /// Begins a call that can change the game.
    #[inline]
    pub(crate) fn edit(&mut self) -> &mut Kernel {
        let kernel = self.for_change();
        kernel.begin_edit();
        kernel
    }

    /// The kernel, for a call that sends or changes something.
    #[inline(always)]
    pub(super) fn for_change(&mut self) -> &mut Kernel {
        &mut self.kernel
    }

    /// What the game loop sends has no sender.
    #[inline(always)]
    pub(super) fn sign(_: &Kernel, address: Address) -> Address {
        address
    }

    /// Ends a call that delivers nothing.
    #[inline]
    #[track_caller]
    pub(crate) fn done<R>(&mut self, result: R) -> R {
        self.kernel.tidy();
        result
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
