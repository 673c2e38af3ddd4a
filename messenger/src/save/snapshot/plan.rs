//! A snapshot that has been checked against a messenger, and the checks that need only its numbers.

use super::format::{Fires, Remaining, SavedClock, SavedMissed, SavedTimer, Span};
use crate::clock::{FASTEST, NORMAL_SPEED};
use crate::model::index::{RouteId, Slot};
use crate::model::time::Nanos;
use crate::model::timer::Missed;
use crate::save::calls::{Calls, Value};
use crate::store::queue::Marks;
use crate::store::timers::{Phase, Repeat};

pub(super) enum Plan<'s> {
    Messenger { clocks: &'s [SavedClock], timers: Vec<Timed<'s>>, queue: Vec<Queued>, sticky: Vec<Sticky> },
    Object { object: Slot, clocks: &'s [String], timers: Vec<Timed<'s>> },
}

/// A message that has been read.
pub(super) struct Loaded {
    pub(super) route: RouteId,
    pub(super) calls: &'static Calls,
    pub(super) value: Value,
    pub(super) sender: Option<Slot>,
}

pub(super) struct Timed<'s> {
    pub(super) message: Loaded,
    pub(super) target: Option<Slot>,
    pub(super) owner: Option<Slot>,
    pub(super) timing: Timing,
    pub(super) saved: &'s SavedTimer,
}

pub(super) struct Queued {
    pub(super) message: Loaded,
    pub(super) target: Option<Slot>,
    pub(super) sent_at: Nanos,
    pub(super) marks: Marks,
}

pub(super) struct Sticky {
    pub(super) message: Loaded,
    pub(super) sent_at: Nanos,
}

#[derive(Clone, Copy)]
pub(super) struct Timing {
    pub(super) phase: Phase,
    pub(super) remaining: Nanos,
    pub(super) span: Nanos,
    pub(super) repeat: Repeat,
    pub(super) left: u32,
    pub(super) missed: Missed,
}

impl Timing {
    /// `now` is the time on the timer's clock, if the snapshot says. `refuse` hears each thing that is wrong.
    pub(super) fn check(timer: &SavedTimer, now: Option<Nanos>, mut refuse: impl FnMut(String)) -> Self {
        let (noun, span, repeat, left, missed) = match timer.fires {
            Fires::Once { delay } => ("delay", delay, Repeat::Never, 0, SavedMissed::CatchUp),
            Fires::Every { period, times_left, missed } => match *times_left {
                None => ("period", period, Repeat::Forever, 0, missed),
                Some(left) => ("period", period, Repeat::Counted, left, missed),
            },
        };
        let missed = match missed {
            SavedMissed::CatchUp => Missed::CatchUp,
            SavedMissed::Once => Missed::Once,
        };
        if span == Span::Ns(Nanos::NEVER.0) {
            refuse(format!("its {noun} of {} ns reaches past the end of time", Nanos::NEVER.0));
        }
        let span = match span {
            Span::Ns(span) => Nanos(span),
            Span::Never => Nanos::NEVER,
        };
        let (phase, remaining) = match timer.remaining {
            Remaining::Ns(remaining) => (Phase::Moment, Nanos(remaining)),
            Remaining::Never => (Phase::Moment, Nanos::NEVER),
            Remaining::NextAdvance => (Phase::NextAdvance, Nanos::ZERO),
        };
        if repeat == Repeat::Counted && left == 0 {
            refuse("it has zero times left to fire".to_owned());
        }
        if repeat != Repeat::Never && span == Nanos::ZERO {
            refuse("it repeats with a zero period".to_owned());
        } else if let Remaining::Ns(ns @ 1..) = timer.remaining {
            if now.filter(|_| !timer.paused).unwrap_or_default() + remaining == Nanos::NEVER {
                refuse(format!("its remaining time of {ns} ns reaches past the end of time"));
            // `Once` skips the periods of a whole `advance`, which a pause or a panic may then cut short.
            } else if remaining > span && missed != Missed::Once {
                refuse(format!("its remaining time of {ns} ns is longer than its {noun} of {} ns", span.0));
            }
        }
        Self { phase, remaining, span, repeat, left, missed }
    }
}

pub(super) fn check_clock(clock: &SavedClock, mut refuse: impl FnMut(String)) {
    let SavedClock { name, remainder, speed_billionths: speed, .. } = clock;
    if *speed > FASTEST as u64 * NORMAL_SPEED {
        refuse(format!("the clock `{name}` has a speed of {speed} billionths, and the highest is {FASTEST}"));
    }
    if *remainder >= NORMAL_SPEED {
        refuse(format!("the clock `{name}` has a remainder of {remainder}, which must be below {NORMAL_SPEED}"));
    }
}
