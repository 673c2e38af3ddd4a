//! How a program describes a timer, picks some out, and reads one back.

use std::any::TypeId;
use std::time::Duration;

use crate::model::id::{ClockId, ListenerId, TimerId};
use crate::model::message::Message;
use crate::model::target::Target;

/// When, to whom and on whose behalf [`schedule`](crate::Messenger::schedule) sends a message.
///
/// Unless stated, a timer's owner is the running listener, else its target. Its clock is its owner's
/// [own clock](crate::Messenger::own_clock), else its target's clock, else its owner's. It ends with its owner or its
/// target.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use = "a timer does nothing until it is given to `schedule`"]
pub struct Timer {
    pub(crate) when: When,
    pub(crate) times: Option<u32>,
    pub(crate) missed: Missed,
    pub(crate) first: Option<Duration>,
    pub(crate) target: Option<Target>,
    pub(crate) owner: Owner,
    pub(crate) clock: Option<ClockId>,
    pub(crate) key: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum When {
    After(Duration),
    At(Duration),
    Every(Duration),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Owner {
    Implied,
    Nobody,
    Listener(ListenerId),
}

/// What a repeating timer does when one `advance` spans several of its periods.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Missed {
    /// Fires for every period.
    #[default]
    CatchUp,
    /// Fires once, at the first missed moment, and keeps the beat. [`periods`](crate::Context::periods) says how
    /// many passed.
    Once,
}

impl Timer {
    #[inline]
    fn new(when: When) -> Self {
        Self {
            when,
            times: None,
            missed: Missed::CatchUp,
            first: None,
            target: None,
            owner: Owner::Implied,
            clock: None,
            key: None,
        }
    }

    /// Fires once, `delay` from now. Zero is due when the next `advance` starts; `Duration::MAX` means never.
    #[inline]
    pub fn after(delay: Duration) -> Self {
        Self::new(When::After(delay))
    }

    /// Fires once, when its clock reads `moment`. One that has passed is due when the next `advance` starts.
    #[inline]
    pub fn at(moment: Duration) -> Self {
        Self::new(When::At(moment))
    }

    /// Fires every `period`, without drift. Each firing starts from the value that was scheduled, so a `mutable`
    /// message must be `Clone`.
    ///
    /// # Panics
    ///
    /// If `period` is zero.
    #[inline]
    #[track_caller]
    pub fn every(period: Duration) -> Self {
        assert!(!period.is_zero(), "{ZERO_PERIOD}");
        Self::new(When::Every(period))
    }

    /// Ends after `count` firings.
    ///
    /// # Panics
    ///
    /// If the timer does not repeat.
    #[track_caller]
    pub fn times(self, count: u32) -> Self {
        let repeats = matches!(self.when, When::Every(_));
        assert!(repeats, "`.times` needs a timer that repeats: start from `Timer::every`");
        Self { times: Some(count), ..self }
    }

    /// Fires first after `delay`, and from then on every period.
    ///
    /// # Panics
    ///
    /// If the timer does not repeat.
    #[track_caller]
    pub fn first_after(self, delay: Duration) -> Self {
        let repeats = matches!(self.when, When::Every(_));
        assert!(repeats, "`.first_after` needs a timer that repeats: start from `Timer::every`");
        Self { first: Some(delay), ..self }
    }

    /// Sends to one listener and all that it owns, instead of broadcasting.
    ///
    /// Scheduled from a handler, it still belongs to that handler's listener and ends with it. For a poison that
    /// outlasts the poisoner, add [`owner(target)`](Self::owner).
    pub fn to(self, target: impl Into<Target>) -> Self {
        Self { target: Some(target.into()), ..self }
    }

    /// Runs on `clock`.
    pub fn on(self, clock: ClockId) -> Self {
        Self { clock: Some(clock), ..self }
    }

    /// Ends with `owner`, and counts among its timers.
    pub fn owner(self, owner: impl Into<ListenerId>) -> Self {
        Self { owner: Owner::Listener(owner.into()), ..self }
    }

    /// Outlives the listener that schedules it.
    pub fn unowned(self) -> Self {
        Self { owner: Owner::Nobody, ..self }
    }

    /// Names it among its owner's timers. Scheduling under a key in use replaces that timer.
    ///
    /// The owner is by default the listener that schedules it, so one key for each target needs [`owner`](Self::owner).
    pub fn key(self, key: impl Into<String>) -> Self {
        Self { key: Some(key.into()), ..self }
    }

    /// Says what to do about missed periods.
    pub fn missed(self, missed: Missed) -> Self {
        Self { missed, ..self }
    }
}

pub(crate) const ZERO_PERIOD: &str = "a repeating timer needs a period above zero";

/// A selection of timers, to cancel, pause, resume or list. A [`TimerId`] converts into one.
#[derive(Clone, Debug)]
#[must_use = "a selection does nothing until it is given to `cancel`, `pause`, `resume` or `timers`"]
pub struct Timers {
    pub(crate) among: Among,
    pub(crate) kind: Option<TypeId>,
    pub(crate) key: Option<String>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Among {
    All,
    OwnedBy(ListenerId),
    One(TimerId),
}

impl Timers {
    /// Every timer.
    pub fn all() -> Self {
        Self { among: Among::All, kind: None, key: None }
    }

    /// The timers of `owner` and of all that it owns.
    pub fn of(owner: impl Into<ListenerId>) -> Self {
        Self { among: Among::OwnedBy(owner.into()), ..Self::all() }
    }

    /// Only those that send an `M`.
    pub fn kind<M: Message>(self) -> Self {
        Self { kind: Some(TypeId::of::<M>()), ..self }
    }

    /// Only those with this key.
    pub fn key(self, key: impl Into<String>) -> Self {
        Self { key: Some(key.into()), ..self }
    }

    /// The id, if the selection is that and no more, so that no list need be made.
    #[inline]
    pub(crate) fn only(&self) -> Option<TimerId> {
        match *self {
            Self { among: Among::One(id), kind: None, key: None } => Some(id),
            _ => None,
        }
    }
}

impl From<TimerId> for Timers {
    #[inline]
    fn from(id: TimerId) -> Self {
        Self { among: Among::One(id), kind: None, key: None }
    }
}

/// A pending timer, as it stood when it was read.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TimerInfo {
    /// Its id.
    pub id: TimerId,
    /// The stable name of its message.
    pub message: &'static str,
    /// The time on its clock until it next fires; `Duration::MAX` for never.
    pub remaining: Duration,
    /// How much of its delay or period has passed, from 0 to 1.
    pub progress: f32,
    /// Whether the timer itself is paused, whatever its clock does.
    pub paused: bool,
}
