//! The handles by which programs name listeners, timers, tasks and clocks.

use std::any::{TypeId, type_name};
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::num::{NonZeroU16, NonZeroU32};

use crate::index::{ClockSlot, Kind, Slot, TimerSlot};
use crate::linking::check_has_ids;
use crate::names::short_type_name;
use crate::stamp::Stamp;

/// Names a listener of any type.
///
/// An id is 16 bytes and is never used again. One whose listener was removed, or that comes from another messenger,
/// is *stale* and names nothing: calls give `None`, `false`, 0 or an error. Ids sort in the order of registration.
#[derive(Clone, Copy)]
pub struct ListenerId {
    pub(crate) stamp: Stamp,
    pub(crate) slot: Slot,
    pub(crate) kind: Kind,
}

impl ListenerId {
    pub(crate) const NOBODY: Self =
        Self { stamp: Stamp::NOBODY, slot: Slot(NonZeroU32::MAX), kind: Kind(NonZeroU16::MAX) };

    /// Gives the typed id if this one was made for an `L`. It does not check that the listener still exists.
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// struct Orc;
    /// let orc = Messenger::new().register(Orc, ());
    /// assert_eq!(ListenerId::from(orc).typed::<Orc>(), Some(orc));
    /// assert_eq!(ListenerId::from(orc).typed::<Group>(), None);
    /// ```
    #[must_use]
    pub fn typed<L: 'static>(self) -> Option<Id<L>> {
        if self.stamp != Stamp::NOBODY {
            check_has_ids();
        }
        (self.kind == Kind::of(TypeId::of::<L>())).then_some(Id::new(self))
    }
}

/// Names a listener of type `L`. It is a [`ListenerId`] that remembers the type, and compares equal to it.
pub struct Id<L> {
    pub(crate) untyped: ListenerId,
    listener: PhantomData<fn() -> L>,
}

impl<L> Id<L> {
    pub(crate) fn new(untyped: ListenerId) -> Self {
        Self { untyped, listener: PhantomData }
    }
}

impl<L: 'static> Id<L> {
    pub(crate) fn nobody() -> Self {
        Self::new(ListenerId { kind: Kind::of(TypeId::of::<L>()), ..ListenerId::NOBODY })
    }
}

impl<L> Clone for Id<L> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<L> Copy for Id<L> {}

impl<L> From<Id<L>> for ListenerId {
    fn from(id: Id<L>) -> Self {
        id.untyped
    }
}

/// Compares two kinds of id by their stamps.
macro_rules! comparable {
    ($(<$($param:ident),*> $left:ty, $right:ty;)*) => {$(
        impl<$($param),*> PartialEq<$right> for $left {
            fn eq(&self, other: &$right) -> bool {
                ListenerId::from(*self).stamp == ListenerId::from(*other).stamp
            }
        }

        #[allow(clippy::non_canonical_partial_ord_impl, reason = "one body serves like and unlike ids")]
        impl<$($param),*> PartialOrd<$right> for $left {
            fn partial_cmp(&self, other: &$right) -> Option<Ordering> {
                Some(ListenerId::from(*self).stamp.cmp(&ListenerId::from(*other).stamp))
            }
        }
    )*};
}

comparable! {
    <> ListenerId, ListenerId;
    <L> Id<L>, Id<L>;
    <L> Id<L>, ListenerId;
    <L> ListenerId, Id<L>;
}

impl Eq for ListenerId {}

impl<L> Eq for Id<L> {}

impl Ord for ListenerId {
    fn cmp(&self, other: &Self) -> Ordering {
        self.stamp.cmp(&other.stamp)
    }
}

impl<L> Ord for Id<L> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.untyped.cmp(&other.untyped)
    }
}

impl Hash for ListenerId {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.stamp.hash(state);
    }
}

impl<L> Hash for Id<L> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.untyped.hash(state);
    }
}

impl fmt::Debug for ListenerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ListenerId({:?})", self.stamp)
    }
}

impl<L> fmt::Debug for Id<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Id<{}>({:?})", short_type_name(type_name::<L>()), self.untyped.stamp)
    }
}

/// Names a timer. It goes stale when the timer ends, and names nothing in another messenger.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TimerId {
    pub(crate) stamp: Stamp,
    pub(crate) slot: TimerSlot,
}

impl fmt::Debug for TimerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "TimerId({:?})", self.stamp)
    }
}

/// Names a task. It goes stale when the task ends, and names nothing in another messenger.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TaskId(pub(crate) ListenerId);

impl fmt::Debug for TaskId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "TaskId({:?})", self.0.stamp)
    }
}

/// Names a clock of one messenger. Clocks are never removed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClockId {
    pub(crate) slot: ClockSlot,
    pub(crate) stamp: Stamp,
}

impl ClockId {
    /// The clock that every messenger has. Its name is `main`.
    pub const MAIN: Self = Self { slot: ClockSlot::MAIN, stamp: Stamp::NOBODY };
}

impl fmt::Debug for ClockId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::MAIN => f.write_str("ClockId::MAIN"),
            Self { slot, .. } => write!(f, "ClockId(#{})", slot.0.get() - 1),
        }
    }
}
