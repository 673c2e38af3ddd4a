//! A snapshot that has been checked against a messenger, and the checks that need only a timer's numbers.

use rustc_hash::FxHashSet;

use super::check_tasks::PlannedTasks;
use super::fate::Fate;
use super::format::{Fires, FirstDelay, Remaining, SavedMissed, SavedReach, SavedTimer, Span};
use super::paths::{Sender, SnapshotPaths};
use crate::kernel::image::Numbering;
use crate::kernel::{ClockKind, ClockSetting, Countdown, Phase, Round};
use crate::model::address::Marks;
use crate::model::id::TimerId;
use crate::model::index::{RouteId, Slot, TimerSlot};
use crate::model::target::Reach;
use crate::model::time::Nanos;
use crate::model::timer::Missed;
use crate::save::calls::Value;
use crate::save::records::left_when_overdue;

pub(super) struct RestorePlan<'s> {
    /// The format of the snapshot.
    pub(super) version: u32,
    pub(super) is_object: bool,
    pub(super) replaced: Outgoing,
    pub(super) clocks: Vec<PlannedClock<'s>>,
    pub(super) timers: Vec<Timed<'s>>,
    pub(super) queue: Vec<Queued>,
    pub(super) sticky: Vec<PlannedSticky>,
    pub(super) tasks: PlannedTasks<'s>,
    /// How far the new ids go.
    pub(super) numbering: Numbering,
}

/// What a save would hold now.
pub(super) struct Outgoing {
    pub(super) timers: Vec<TimerSlot>,
    pub(super) tasks: Vec<Slot>,
    /// Whether each queued message is among them.
    pub(super) queued: Vec<bool>,
    pub(super) sticky: Vec<RouteId>,
    /// The listeners whose own clocks are.
    pub(super) own_clocks: Vec<Slot>,
}

impl Outgoing {
    pub(super) fn find(paths: &SnapshotPaths<'_>) -> Self {
        let kernel = paths.kernel;
        let kept = kernel.sticky().iter().filter(|kept| kept.value.message_type().info.options.save);
        let holder = |clock| match *kernel.clocks().kind(clock) {
            ClockKind::Own(listener) => paths.name(listener).map(|_| listener),
            _ => None,
        };
        Self {
            timers: paths.timers().into_iter().filter(|it| it.2 == Fate::Saved).map(|(slot, ..)| slot).collect(),
            tasks: paths.tasks(Fate::Saved),
            queued: kernel.queue().iter().map(|(at, ..)| paths.fate_in_queue(at) == Some(Fate::Saved)).collect(),
            sticky: kept.filter(|_| paths.object().is_none()).map(|kept| kept.route).collect(),
            own_clocks: paths.held_clocks().into_iter().filter_map(holder).collect(),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum ClockKey<'s> {
    Named(&'s str),
    Own(Slot),
}

pub(super) struct PlannedClock<'s> {
    pub(super) key: ClockKey<'s>,
    /// Whether it is to be transient, if it has to be made.
    pub(super) is_transient: bool,
    /// A place among the plan's clocks.
    pub(super) parent: Option<usize>,
    /// With none, the clock is made if it is missing, and otherwise left alone.
    pub(super) setting: Option<ClockSetting>,
}

/// A message that has been read.
pub(super) struct Loaded {
    pub(super) value: Value,
    pub(super) sender: Option<Sender>,
}

pub(super) struct Timed<'s> {
    pub(super) id: TimerId,
    pub(super) message: Loaded,
    pub(super) target: Option<Slot>,
    pub(super) owner: Option<Slot>,
    /// A place among the plan's clocks.
    pub(super) clock: usize,
    pub(super) timing: PlannedTiming,
    pub(super) saved: &'s SavedTimer,
}

pub(super) struct Queued {
    pub(super) message: Loaded,
    pub(super) target: Option<Slot>,
    pub(super) age: Nanos,
    pub(super) marks: Marks,
}

pub(super) struct PlannedSticky {
    pub(super) message: Loaded,
    pub(super) age: Nanos,
    pub(super) owed_to: FxHashSet<Slot>,
    pub(super) heard_by: FxHashSet<Slot>,
}

pub(super) fn reach(saved: SavedReach) -> Reach {
    match saved {
        SavedReach::Parts => Reach::Parts,
        SavedReach::Only => Reach::Only,
        SavedReach::Upward => Reach::Upward,
    }
}

#[derive(Clone, Copy)]
pub(super) struct PlannedTiming {
    pub(super) countdown: Countdown,
    pub(super) span: Nanos,
    pub(super) repeat: Option<Missed>,
    /// How many more times it repeats, unless that is for ever.
    pub(super) times_left: Option<u32>,
}

impl PlannedTiming {
    /// `now` is the time on the timer's clock, if the snapshot says. `refuse` hears each thing that is wrong.
    pub(super) fn check(timer: &SavedTimer, now: Option<Nanos>, mut refuse: impl FnMut(String)) -> Self {
        let (noun, span, repeat, times_left) = match timer.fires {
            Fires::Once { delay } => ("delay", delay, None, None),
            Fires::Every { period, times_left, missed } => match missed {
                SavedMissed::CatchUp => ("period", period, Some(Missed::CatchUp), *times_left),
                SavedMissed::Once => ("period", period, Some(Missed::Once), *times_left),
            },
        };
        if span == Span::Ns(Nanos::NEVER.0) {
            refuse(format!("its {noun} of {} ns reaches past the end of time", Nanos::NEVER.0));
        }
        let span = Nanos(span.nanos());
        let first_delay = match timer.first_delay {
            FirstDelay::None => None,
            FirstDelay::Ns(delay) => Some(Nanos(delay)),
            FirstDelay::Never => Some(Nanos::NEVER),
        };
        let (phase, remaining) = match timer.remaining {
            Remaining::Ns(remaining) => (Phase::Moment, Nanos(remaining)),
            Remaining::OverdueNs(_) => (Phase::Moment, left_when_overdue(span)),
            Remaining::Never => (Phase::Moment, Nanos::NEVER),
            Remaining::NextAdvance => (Phase::NextAdvance, Nanos::ZERO),
        };
        if times_left == Some(0) {
            refuse("it has zero times left to fire".to_owned());
        }
        if repeat.is_some() && span == Nanos::ZERO {
            refuse("it repeats with a zero period".to_owned());
        } else if let Remaining::Ns(ns @ 1..) = timer.remaining {
            let (noun, longest) = first_delay.map_or((noun, span), |delay| ("first delay", delay));
            if now.filter(|_| !timer.paused).unwrap_or_default() + remaining == Nanos::NEVER {
                refuse(format!("its remaining time of {ns} ns reaches past the end of time"));
            // `Once` skips the periods of a whole `advance`, which a pause or a panic may then cut short.
            } else if remaining > longest && repeat != Some(Missed::Once) {
                refuse(format!("its remaining time of {ns} ns is longer than its {noun} of {} ns", longest.0));
            }
        }
        let round = match (first_delay, timer.remaining) {
            (Some(delay), _) => Round::First(delay),
            (None, Remaining::OverdueNs(by @ 1..)) => Round::Overdue(Nanos(by)),
            (None, _) => Round::Plain,
        };
        let countdown = Countdown { phase, remaining, round, frames_waited: 0, is_paused: timer.paused };
        Self { countdown, span, repeat, times_left }
    }
}
