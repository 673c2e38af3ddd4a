//! Dense indices. Each kind has its own type, so that one table's index cannot be used in another.

use std::any::TypeId;
use std::cell::{Cell, RefCell};
use std::hash::BuildHasher;
use std::num::{NonZeroU16, NonZeroU32};
use std::sync::{Mutex, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashMap};

pub(crate) trait Index: Copy + Eq + std::hash::Hash {
    fn at(position: usize) -> Self;
    /// Counts from 1.
    fn number(self) -> usize;

    #[inline]
    fn position(self) -> usize {
        self.number() - 1
    }
}

/// Stores the position plus one, so that an `Option` of it takes no more room.
macro_rules! indices {
    ($($(#[$doc:meta])* $name:ident($repr:ident) counts $things:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $name(pub(crate) $repr);

        impl Index for $name {
            #[inline]
            fn at(position: usize) -> Self {
                let raw = (position + 1).try_into().ok().and_then($repr::new);
                Self(raw.expect(concat!("too many ", $things)))
            }

            #[inline(always)]
            fn number(self) -> usize {
                self.0.get() as usize
            }
        }
    )*};
}

indices! {
    /// Where a listener, wire, tap or task lives. It is used again once nothing refers to that.
    Slot(NonZeroU32) counts "listeners";
    /// A listener's place among those of its own type.
    PoolIndex(NonZeroU32) counts "listeners";
    /// A listener type; the same in every messenger of the process.
    Kind(NonZeroU16) counts "listener types";
    /// A message type; the same in every messenger of the process.
    RouteId(NonZeroU16) counts "message types";
    /// One listener type's handler for one message type.
    BindingId(NonZeroU32) counts "handlers";
    /// Where a timer lives.
    TimerSlot(NonZeroU32) counts "timers";
    /// Where a task's wait for a message or for another task lives.
    WaitSlot(NonZeroU32) counts "waits";
    /// A clock of one messenger.
    ClockSlot(NonZeroU32) counts "clocks";
}

/// Tells apart the waits of one task. They are counted from its start, so a task that is rebuilt gives the same numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct WaitNumber(pub(crate) u32);

impl ClockSlot {
    pub(crate) const MAIN: Self = Self(NonZeroU32::MIN);
}

impl Default for ClockSlot {
    fn default() -> Self {
        Self::MAIN
    }
}

/// Numbers types in the order in which the process first asks. That order must never decide anything.
pub(crate) struct TypeNumbers(Mutex<FxHashMap<TypeId, usize>>);

impl TypeNumbers {
    pub(crate) const fn new() -> Self {
        Self(Mutex::new(FxHashMap::with_hasher(FxBuildHasher)))
    }

    pub(crate) fn number<I: Index>(&self, type_id: TypeId) -> I {
        let mut numbers = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let next = numbers.len();
        I::at(*numbers.entry(type_id).or_insert(next))
    }
}

/// The types that a thread has lately asked for, each in the one place that its hash gives it.
type Recent<I> = [Cell<Option<(TypeId, I)>>; 128];

/// Looks types up in a [`TypeNumbers`] of their own, through two caches that spare threads its lock.
macro_rules! numbered {
    ($($index:ty),*) => {$(
        impl $index {
            #[inline]
            pub(crate) fn of(type_id: TypeId) -> Self {
                thread_local!(static RECENT: Recent<$index> = const { [const { Cell::new(None) }; 128] });
                let place = FxBuildHasher.hash_one(type_id) as usize % 128;
                match RECENT.with(|recent| recent[place].get()) {
                    Some((known, number)) if known == type_id => number,
                    _ => {
                        let number = Self::look_up(type_id);
                        RECENT.with(|recent| recent[place].set(Some((type_id, number))));
                        number
                    }
                }
            }

            #[cold]
            fn look_up(type_id: TypeId) -> Self {
                static ALL: TypeNumbers = TypeNumbers::new();
                thread_local!(static SEEN: RefCell<FxHashMap<TypeId, $index>> = RefCell::default());
                SEEN.try_with(|seen| *seen.borrow_mut().entry(type_id).or_insert_with(|| ALL.number(type_id)))
                    .unwrap_or_else(|_| ALL.number(type_id))
            }
        }
    )*};
}

numbered!(Kind, RouteId);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic = "too many message types"]
    fn an_index_past_the_limit_is_refused() {
        assert_eq!(RouteId::at(65_534).position(), 65_534);
        RouteId::at(65_535);
    }
}
