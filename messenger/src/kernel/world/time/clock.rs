//! A clock: game time that can be paused, slowed and hastened.

use std::cell::Cell;
use std::fmt;
use std::rc::Rc;
use std::time::Duration;

use crate::model::error::SpeedError;
use crate::model::index::Slot;
use crate::model::time::Nanos;

/// Speeds are whole billionths, so that the same frames give the same time on every machine.
pub(crate) const NORMAL_SPEED: u64 = 1_000_000_000;
pub(crate) const FASTEST: f64 = 18e9;

/// All that a clock's future depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ClockState {
    pub(crate) now: Nanos,
    /// Billionths of a nanosecond that scaling has left over.
    pub(crate) remainder: u64,
    pub(crate) speed: u64,
    pub(crate) paused: bool,
    /// What is left of a `pause_for`, in its parent's time.
    pub(crate) pause_left: Nanos,
    /// It is kept still while a frame is played again. Users do not see this.
    pub(crate) frozen: bool,
}

impl ClockState {
    pub(crate) const NEW: Self = Self {
        now: Nanos::ZERO,
        remainder: 0,
        speed: NORMAL_SPEED,
        paused: false,
        pause_left: Nanos::ZERO,
        frozen: false,
    };

    pub(crate) fn is_stopped(&self) -> bool {
        self.frozen || self.paused || self.pause_left > Nanos::ZERO
    }

    /// Lets so much of its parent's time pass over a `pause_for`, and scales the rest to billionths of a nanosecond.
    pub(super) fn scale(&mut self, elapsed: u128) -> u128 {
        let elapsed = if self.frozen { 0 } else { elapsed };
        let running = elapsed.saturating_sub(self.pause_left.0.into());
        self.pause_left = self.pause_left - Nanos::saturating(elapsed);
        running.saturating_mul(self.speed.into())
    }

    /// The whole nanoseconds that it gains from what was scaled: none if it is paused.
    pub(super) fn gain(&mut self, scaled: u128) -> Nanos {
        if self.paused {
            return Nanos::ZERO;
        }
        let total = scaled.saturating_add(self.remainder.into());
        // Nearly always it fits a word, whose division is far cheaper.
        let (gained, remainder) = match u64::try_from(total) {
            Ok(total) => (Nanos(total / NORMAL_SPEED), total % NORMAL_SPEED),
            Err(_) => (Nanos::saturating(total / u128::from(NORMAL_SPEED)), (total % u128::from(NORMAL_SPEED)) as u64),
        };
        self.remainder = remainder;
        gained
    }

    /// Spends time that it had already gained on a `pause_for` that has begun since, and gives the rest.
    pub(super) fn sit_out(&mut self, gained: Nanos) -> Nanos {
        if self.pause_left == Nanos::ZERO || self.speed == 0 || self.frozen {
            return if self.is_stopped() { Nanos::ZERO } else { gained };
        }
        let (speed, normal) = (u128::from(self.speed), u128::from(NORMAL_SPEED));
        let pause = self.pause_left;
        self.pause_left = pause - Nanos::saturating(u128::from(gained.0) * normal / speed);
        if self.is_stopped() { Nanos::ZERO } else { gained - Nanos::saturating(u128::from(pause.0) * speed / normal) }
    }

    /// The least of its parent's time that takes it to `moment`, if it moves at all.
    pub(super) fn wait_until(&self, moment: Nanos) -> Option<Nanos> {
        let billionths = u128::from((moment - self.now).0) * u128::from(NORMAL_SPEED);
        match (billionths.saturating_sub(self.remainder.into()), self.speed) {
            _ if self.paused || self.frozen => None,
            (0, _) => Some(self.pause_left),
            (_, 0) => None,
            (billionths, speed) => Some(self.pause_left + Nanos::saturating(billionths.div_ceil(speed.into()))),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ClockKind<L = Slot> {
    Main,
    Named {
        name: Rc<str>,
        is_transient: bool,
    },
    /// A listener's own.
    Own(L),
}

impl<L: Copy> ClockKind<L> {
    pub(crate) fn map<M>(&self, listener: impl FnOnce(L) -> M) -> ClockKind<M> {
        match self {
            Self::Main => ClockKind::Main,
            Self::Named { name, is_transient } => {
                ClockKind::Named { name: Rc::clone(name), is_transient: *is_transient }
            }
            &Self::Own(own) => ClockKind::Own(listener(own)),
        }
    }
}

#[derive(Clone)]
pub(super) enum Name {
    Fixed(&'static str),
    Given(Rc<str>),
}

/// Game time. It moves only when the messenger is [advanced](crate::Messenger::advance).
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
    name: Name,
    /// A clock with nothing due is brought up to date only when it is read.
    state: Cell<ClockState>,
    /// While one of its timers fires, the moment at which that was due. A fast clock may have stepped over it.
    held_at: Nanos,
    /// Its first deadline, as of when it was last shown. Reading past that would make it seem to go back as that fires.
    first_due: Cell<Nanos>,
}

impl Clock {
    pub(super) fn new(name: Name, state: ClockState) -> Self {
        Self { name, state: Cell::new(state), held_at: Nanos::NEVER, first_due: Cell::new(Nanos::NEVER) }
    }

    /// What the id of an ended clock gives.
    pub(super) fn ended() -> Self {
        Self::new(Name::Fixed("ended"), ClockState { paused: true, ..ClockState::NEW })
    }

    #[inline]
    pub(crate) fn state(&self) -> ClockState {
        self.state.get()
    }

    #[inline]
    pub(super) fn update<R>(&self, change: impl FnOnce(&mut ClockState) -> R) -> R {
        let mut state = self.state();
        let result = change(&mut state);
        self.state.set(state);
        result
    }

    #[inline]
    pub(super) fn reading(&self) -> Nanos {
        self.state().now.min(self.held_at)
    }

    /// Unlike `resume`, it leaves a `pause_for` as it is.
    pub(in crate::kernel) fn set_frozen(&mut self, is_frozen: bool) {
        self.state.get_mut().frozen = is_frozen;
    }

    #[inline]
    pub(super) fn set_now(&mut self, now: Nanos) {
        self.state.get_mut().now = now;
    }

    pub(super) fn hold_at(&mut self, moment: Nanos) {
        self.held_at = moment;
    }

    pub(super) fn set_first_due(&self, moment: Nanos) {
        self.first_due.set(moment);
    }

    /// The name by which it is saved; `own` for a listener's own clock.
    #[must_use]
    pub fn name(&self) -> &str {
        match &self.name {
            Name::Fixed(name) => name,
            Name::Given(name) => name,
        }
    }

    /// The time on this clock. In a timer's handler it is the moment at which the timer was due.
    #[must_use]
    pub fn now(&self) -> Duration {
        self.reading().min(self.first_due.get()).into()
    }

    /// Stops the clock, and so its timers and the clocks nested in it. The queue goes on.
    pub fn pause(&mut self) {
        self.state.get_mut().paused = true;
    }

    /// Stops the clock for `span` of its parent's time: a stun that ends by itself. A longer one that is under way is
    /// not cut short. For a clock that is not nested, the span is in the time given to `advance`.
    pub fn pause_for(&mut self, span: Duration) {
        let state = self.state.get_mut();
        state.pause_left = state.pause_left.max(span.into());
    }

    /// Lets the clock run again, after either kind of pause.
    pub fn resume(&mut self) {
        let state = self.state.get_mut();
        (state.paused, state.pause_left) = (false, Nanos::ZERO);
    }

    /// Whether this clock itself is paused, whatever its parent does.
    #[must_use]
    pub fn is_paused(&self) -> bool {
        ClockState { frozen: false, ..self.state() }.is_stopped()
    }

    /// How many seconds pass on this clock for each one on its parent, or given to `advance`.
    #[must_use]
    pub fn speed(&self) -> f64 {
        self.state().speed as f64 / NORMAL_SPEED as f64
    }

    /// Sets the speed, rounded to billionths: at once for a nested clock, and otherwise from the next `advance` on.
    ///
    /// # Errors
    ///
    /// If `speed` is negative, above 18,000,000,000 or not a number.
    pub fn set_speed(&mut self, speed: f64) -> Result<(), SpeedError> {
        if !(0.0..=FASTEST).contains(&speed) {
            return Err(SpeedError(speed));
        }
        self.state.get_mut().speed = (speed * NORMAL_SPEED as f64).round() as u64;
        Ok(())
    }
}

impl fmt::Debug for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Clock")
            .field("name", &self.name())
            .field("now", &self.now())
            .field("speed", &self.speed())
            .field("paused", &self.is_paused())
            .finish()
    }
}
