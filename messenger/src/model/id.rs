//! The handles by which programs name listeners, timers, tasks and clocks.

use std::any::{TypeId, type_name};
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::num::{NonZeroU16, NonZeroU32};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::linking::{number_of_copy, refuse_other_copy};
use crate::model::index::{ClockSlot, Kind, Slot, TimerSlot};
use crate::model::names::short_type_name;
use crate::model::stamp::Stamp;

/// Names a listener of any type.
///
/// An id is 16 bytes and is never used again. One whose listener was removed, or that comes from another messenger,
/// is *stale* and names nothing: calls give `None`, `false`, 0 or an error. Ids sort in the order of registration.
#[derive(Clone, Copy)]
pub struct ListenerId {
    pub(crate) stamp: Stamp,
    pub(crate) home: Slot,
    pub(crate) kind: Kind,
}

impl ListenerId {
    pub(crate) const NOBODY: Self =
        Self { stamp: Stamp::NOBODY, home: Slot(NonZeroU32::MAX), kind: Kind(NonZeroU16::MAX) };

    #[inline(always)]
    pub(crate) fn handle(self) -> Handle<Slot> {
        Handle { stamp: self.stamp, home: self.home }
    }

    /// Gives the typed id if this one was made for an `L`. It does not check that the listener still exists.
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// struct Orc;
    /// let orc = Messenger::new().register(Orc, ());
    /// assert_eq!(ListenerId::from(orc).typed::<Orc>(), Some(orc));
    /// assert_eq!(ListenerId::from(orc).typed::<Group>(), None);
    /// ```
    ///
    /// # Panics
    ///
    /// If the id comes from another copy of this crate, as between a program and a plugin that it loads with `dlopen`.
    #[must_use]
    pub fn typed<L: 'static>(self) -> Option<Id<L>> {
        if self.stamp.is_foreign() {
            refuse_other_copy();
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

/// The part of an id that finds its entry.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Handle<I> {
    pub(crate) stamp: Stamp,
    /// The slot that it was first given. A rewind puts it elsewhere if something that stays has taken that.
    pub(crate) home: I,
}

impl<I> PartialEq for Handle<I> {
    fn eq(&self, other: &Self) -> bool {
        self.stamp == other.stamp
    }
}

impl<I> Eq for Handle<I> {}

impl<I> PartialOrd for Handle<I> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<I> Ord for Handle<I> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.stamp.cmp(&other.stamp)
    }
}

impl<I> Hash for Handle<I> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.stamp.hash(state);
    }
}

/// Names a timer. It goes stale when the timer ends, and names nothing in another messenger.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TimerId(pub(crate) Handle<TimerSlot>);

impl fmt::Debug for TimerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "TimerId({:?})", self.0.stamp)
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

/// A messenger and its forks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Family(u32);

impl Family {
    const EVERY: Self = Self(0);

    /// It wraps after four billion messengers, which only blunts an error.
    pub(crate) fn new() -> Self {
        static LAST: AtomicU32 = AtomicU32::new(0);
        Self(LAST.fetch_add(1, Relaxed).wrapping_add(number_of_copy(31) as u32) | 1 << 31)
    }
}

/// Names a clock of one messenger, and of its forks.
///
/// The id of a clock that has ended is inert: it reads as paused, changes to it do nothing, and a timer set on it has
/// ended.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ClockId {
    pub(crate) stamp: Stamp,
    pub(crate) home: ClockSlot,
    pub(crate) family: Family,
}

impl ClockId {
    /// The clock that every messenger has. Its name is `main`.
    pub const MAIN: Self = Self { stamp: Stamp::NOBODY, home: ClockSlot::MAIN, family: Family::EVERY };

    pub(crate) fn new(handle: Handle<ClockSlot>, family: Family) -> Self {
        if handle.stamp == Stamp::NOBODY { Self::MAIN } else { Self { stamp: handle.stamp, home: handle.home, family } }
    }

    pub(crate) fn handle(self) -> Handle<ClockSlot> {
        Handle { stamp: self.stamp, home: self.home }
    }
}

impl Hash for ClockId {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.stamp.hash(state);
    }
}

impl fmt::Debug for ClockId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::MAIN => f.write_str("ClockId::MAIN"),
            Self { stamp, .. } => write!(f, "ClockId(#{})", stamp.serial() + 1),
        }
    }
}
