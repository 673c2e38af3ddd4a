//! One recorded delivery, and how it reads.

use std::any::TypeId;
use std::fmt;
use std::panic::Location;
use std::time::Duration;

use crate::inspect::clock_name::ClockName;
use crate::inspect::listener_name::ListenerName;
use crate::inspect::text::{joined, one_line};
use crate::model::origin::Via;

/// One delivery in a [`History`](super::History). Listeners are named as they were at the time.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HistoryEntry {
    /// Counts up by one with each delivery.
    pub number: u64,
    /// The number of the delivery during which this one was sent, queued or scheduled, or that led a task to send it.
    pub cause: Option<u64>,
    /// The message's stable name.
    pub message: &'static str,
    /// Its `Debug` output before any handler ran, if its type has that. Past 200 bytes it is cut short with a `…`.
    pub payload: Option<String>,
    /// How it came to be delivered.
    pub via: SentVia,
    /// The main clock's time at the delivery.
    pub time: Duration,
    /// If a timer on another clock sent it, that clock and its time.
    pub clock: Option<(ClockName, Duration)>,
    /// The call that sent it. It is not known for one that was restored, or was waiting when recording began.
    pub sent_from: Option<&'static Location<'static>>,
    /// Who sent it; nobody for the game loop.
    pub sender: Option<ListenerName>,
    /// To whom it was sent; nobody for a broadcast, or if the target had already been removed by then.
    pub target: Option<ListenerName>,
    /// Whether it was sent to everyone.
    pub is_broadcast: bool,
    /// How many heard it.
    pub heard: usize,
    /// The first 16 of those, in order.
    pub heard_by: Vec<ListenerName>,
    /// How many wires refused it.
    pub refused: usize,
    /// The first 16 of those, in order.
    pub refusals: Vec<Refusal>,
    /// Who stopped it.
    pub stopped_by: Option<ListenerName>,
    pub(super) type_id: TypeId,
}

/// A wire that was given a message, and did not act.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Refusal {
    /// The wire.
    pub wire: ListenerName,
    /// The filter that refused; none if the wire's target was disabled or gone.
    pub filter: Option<&'static Location<'static>>,
    /// The wire's line in its wiring file, if a filter or an expression there refused.
    pub file_line: Option<usize>,
}

/// The way by which a message came to be delivered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SentVia {
    /// A `broadcast`, `send_to` or `ask` by the game loop.
    Call,
    /// One of those through a [`Context`](crate::Context).
    FollowUp,
    /// `resolve` or `ask` in a handler, which waited for it.
    Nested,
    /// The queue.
    Queue,
    /// A timer.
    Timer,
    /// The replay of a sticky message to late listeners.
    Replay,
}

impl SentVia {
    pub(super) fn of(via: Via) -> Self {
        match via {
            Via::Call => Self::Call,
            Via::FollowUp => Self::FollowUp,
            Via::Nested => Self::Nested,
            Via::Queue => Self::Queue,
            Via::Timer => Self::Timer,
            Via::Replay => Self::Replay,
        }
    }

    fn verb(self) -> &'static str {
        match self {
            Self::Call | Self::FollowUp => "sent",
            Self::Nested => "resolved",
            Self::Queue => "queued",
            Self::Timer => "scheduled",
            Self::Replay => "replayed, as sent",
        }
    }
}

impl HistoryEntry {
    pub(super) fn headline(&self, names_cause: bool) -> String {
        let mut line = format!("[{}] {:?} {}", self.number, self.time, self.message);
        line.extend(self.payload.as_deref().map(|payload| format!(": {}", one_line(payload))));
        line.extend(self.cause.filter(|_| names_cause).map(|cause| format!(" (caused by [{cause}])")));
        line
    }

    /// Where it came from, and what became of it.
    pub(super) fn details(&self) -> Vec<String> {
        let mut origin = self.via.verb().to_owned();
        origin.extend(self.sender.as_ref().map(|sender| format!(" by {sender}")));
        match &self.target {
            Some(target) => origin += &format!(" to {target}"),
            None if !self.is_broadcast => origin += " to a listener that was gone",
            None => {}
        }
        origin.extend(self.sent_from.map(|call| format!(" at {}", file_and_line(call))));
        let heard = match (self.heard, self.heard.saturating_sub(self.heard_by.len())) {
            (0, _) => "heard by nobody".to_owned(),
            (_, 0) => format!("heard by {}", joined(&self.heard_by)),
            (_, more) => format!("heard by {} and {more} more", joined(&self.heard_by)),
        };
        let due = self.clock.as_ref().map(|(clock, time)| format!("due at {time:?} on {clock}"));
        let mut lines: Vec<_> = [Some(origin), due, Some(heard)].into_iter().flatten().collect();
        lines.extend(self.refusals.iter().map(Refusal::to_string));
        if self.refused > self.refusals.len() {
            lines.push(format!("refused by {} more", self.refused - self.refusals.len()));
        }
        lines.extend(self.stopped_by.as_ref().map(|listener| format!("stopped by {listener}")));
        lines
    }
}

pub(super) fn file_and_line(call: &Location<'_>) -> String {
    format!("{}:{}", call.file(), call.line())
}

impl fmt::Display for HistoryEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.headline(true))?;
        self.details().iter().try_for_each(|line| write!(f, "\n   {line}"))
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.filter, self.file_line) {
            (Some(filter), _) => write!(f, "refused by {}: the filter at {}", self.wire, file_and_line(filter)),
            (None, Some(line)) => write!(f, "refused by {}: the wire on line {line} of its file", self.wire),
            (None, None) if self.wire.acts_for.is_none() => write!(f, "refused by {}: its target is gone", self.wire),
            (None, None) => write!(f, "refused by {}: its target is disabled", self.wire),
        }
    }
}
