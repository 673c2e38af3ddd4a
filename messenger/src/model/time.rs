//! Game time: whole nanoseconds that saturate.

use std::ops::{Add, Sub};
use std::time::Duration;

/// A moment on a clock, or the span between two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Nanos(pub(crate) u64);

impl Nanos {
    pub(crate) const ZERO: Self = Self(0);
    /// Where time saturates. As a deadline or a delay it means never.
    pub(crate) const NEVER: Self = Self(u64::MAX);

    pub(crate) fn saturating(nanos: u128) -> Self {
        nanos.try_into().map_or(Self::NEVER, Self)
    }

    /// The time to it from `earlier`: zero if it has passed. Never stays never.
    #[inline]
    pub(crate) fn since(self, earlier: Self) -> Self {
        if self == Self::NEVER { self } else { self - earlier }
    }

    /// As a delay, where [`NEVER`](Self::NEVER) is shown as `Duration::MAX`.
    pub(crate) fn as_delay(self) -> Duration {
        if self == Self::NEVER { Duration::MAX } else { self.into() }
    }
}

impl From<Duration> for Nanos {
    #[inline]
    fn from(duration: Duration) -> Self {
        Self::saturating(duration.as_nanos())
    }
}

impl From<Nanos> for Duration {
    #[inline]
    fn from(nanos: Nanos) -> Self {
        Self::from_nanos(nanos.0)
    }
}

impl Add for Nanos {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Nanos {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}
