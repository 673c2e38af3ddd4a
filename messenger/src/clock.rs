//! A clock: game time that can be paused, slowed and hastened.

use std::fmt;
use std::mem;
use std::time::Duration;

use crate::error::SpeedError;
use crate::time::Nanos;

/// Speeds are whole billionths, so that the same frames give the same time on every machine.
pub(crate) const NORMAL_SPEED: u64 = 1_000_000_000;
pub(crate) const FASTEST: f64 = 18e9;

/// Game time. It starts at zero and moves only when the messenger is [advanced](crate::Messenger::advance).
///
/// ```
/// # use messenger::prelude::*;
/// # use std::time::Duration;
/// let mut messenger = Messenger::new();
/// messenger.clock_mut(ClockId::MAIN).set_speed(0.5)?;
/// messenger.advance(Duration::from_secs(4));
/// assert_eq!(messenger.clock(ClockId::MAIN).now(), Duration::from_secs(2));
/// # Ok::<(), messenger::SpeedError>(())
/// ```
pub struct Clock {
    pub(crate) name: String,
    pub(crate) now: Nanos,
    pub(crate) paused: bool,
    pub(crate) speed: u64,
    /// Billionths of a nanosecond that scaling has left over.
    pub(crate) remainder: u64,
    /// Scaled time, in billionths of a nanosecond, that waits for this clock's turn in an `advance`.
    offered: u128,
    /// Time that it has taken on and not yet moved through. A panic leaves it for the next `advance`.
    pub(crate) owed: Nanos,
}

impl Clock {
    pub(crate) fn new(name: String) -> Self {
        Self { name, now: Nanos::ZERO, paused: false, speed: NORMAL_SPEED, remainder: 0, offered: 0, owed: Nanos::ZERO }
    }

    /// Zero for a moment that has passed. Never stays never.
    #[inline]
    pub(crate) fn time_until(&self, moment: Nanos) -> Nanos {
        if moment == Nanos::NEVER { moment } else { moment - self.now }
    }

    /// The name by which it is saved.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The time on this clock. In a timer's handler it is the moment at which the timer was due.
    #[must_use]
    pub fn now(&self) -> Duration {
        self.now.into()
    }

    /// Stops the clock, and so its timers. The queue goes on.
    pub fn pause(&mut self) {
        self.paused = true;
    }

    /// Lets the clock run again.
    pub fn resume(&mut self) {
        self.paused = false;
    }

    /// Whether it is paused.
    #[must_use]
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// How many seconds pass on this clock for each one given to `advance`.
    #[must_use]
    pub fn speed(&self) -> f64 {
        self.speed as f64 / NORMAL_SPEED as f64
    }

    /// Sets the speed, rounded to billionths, from the next `advance` on.
    ///
    /// # Errors
    ///
    /// If `speed` is negative, above 18,000,000,000 or not a number.
    pub fn set_speed(&mut self, speed: f64) -> Result<(), SpeedError> {
        if !(0.0..=FASTEST).contains(&speed) {
            return Err(SpeedError(speed));
        }
        self.speed = (speed * NORMAL_SPEED as f64).round() as u64;
        Ok(())
    }

    /// Scales a frame's time as `advance` begins, before any timer can change the speed.
    pub(crate) fn offer(&mut self, frame: Duration) {
        let scaled = frame.as_nanos().saturating_mul(self.speed.into());
        self.offered = self.offered.saturating_add(scaled);
    }

    /// Takes on what was offered, unless it is paused. Says whether it runs.
    pub(crate) fn accept(&mut self) -> bool {
        let offered = mem::take(&mut self.offered).saturating_add(self.remainder.into());
        if !self.paused {
            self.owed = self.owed + Nanos::saturating(offered / u128::from(NORMAL_SPEED));
            self.remainder = (offered % u128::from(NORMAL_SPEED)) as u64;
        }
        !self.paused
    }

    pub(crate) fn move_to(&mut self, moment: Nanos) {
        self.owed = self.owed - (moment - self.now);
        self.now = self.now.max(moment);
    }

    pub(crate) fn is_behind(&self) -> bool {
        self.owed > Nanos::ZERO || self.offered > 0
    }

    /// The least that `advance` must be given to reach `moment`, if this clock moves at all.
    pub(crate) fn wait_until(&self, moment: Nanos) -> Option<Duration> {
        let billionths = u128::from((moment - self.now).0) * u128::from(NORMAL_SPEED);
        match (billionths.saturating_sub(self.remainder.into()), self.speed) {
            (0, _) => Some(Duration::ZERO),
            (_, 0) => None,
            (billionths, speed) => Some(Nanos::saturating(billionths.div_ceil(speed.into())).into()),
        }
    }
}

impl fmt::Debug for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Clock")
            .field("name", &self.name)
            .field("now", &self.now())
            .field("speed", &self.speed())
            .field("paused", &self.paused)
            .finish()
    }
}
