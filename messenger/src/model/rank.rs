//! The one order of delivery, as a number.

use std::cmp::Ordering;

use super::stamp::Stamp;

/// Who goes before whom, whatever their priorities.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tier {
    Taps,
    /// Listeners and wires.
    Listeners,
    Tasks,
    Observers,
}

/// A place in the order: by tier, then by priority, then by type for a `by_type` message, then by age.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Rank(u64, u64);

impl Ord for Rank {
    /// As one wide number, which needs no branch. A `u128` field would pad whatever holds a rank.
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let wide = |rank: &Self| u128::from(rank.0) << 64 | u128::from(rank.1);
        wide(self).cmp(&wide(other))
    }
}

impl PartialOrd for Rank {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Rank {
    pub(crate) const FIRST: Self = Self(0, 0);

    #[inline]
    pub(crate) fn new(tier: Tier, priority: i32, type_order: u16, stamp: Stamp) -> Self {
        let descending = u64::from(i32::MAX.abs_diff(priority));
        Self((tier as u64) << 48 | descending << 16 | u64::from(type_order), stamp.get())
    }

    #[inline]
    pub(crate) fn with_stamp(self, stamp: Stamp) -> Self {
        Self(self.0, stamp.get())
    }

    /// Whether it was made with this stamp.
    #[inline]
    pub(crate) fn is_of(self, stamp: Stamp) -> bool {
        self.1 == stamp.get()
    }
}
