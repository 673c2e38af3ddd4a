//! The timers that are yet to send a message, and what holds each up.

use std::fmt;
use std::time::Duration;

use crate::inspect::clock_name::ClockName;
use crate::inspect::listener_name::ListenerName;
use crate::kernel::Kernel;
use crate::model::id::TimerId;
use crate::model::index::{ClockSlot, TimerSlot};
use crate::model::message::MessageType;
use crate::model::timer::Timers;

/// A timer that is yet to send the message of an [`Explanation`](super::Explanation).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PendingTimer {
    /// Its id.
    pub id: TimerId,
    /// To whom it sends; nobody for a broadcast.
    pub target: Option<ListenerName>,
    /// The time on its clock until it fires; `Duration::MAX` for never.
    pub remaining: Duration,
    /// Its clock.
    pub clock: ClockName,
    /// Whether the timer itself is paused.
    pub paused: bool,
    /// The nearest clock that is paused or has a speed of zero: its own, or one that this is nested in.
    pub stopped_by: Option<ClockName>,
}

impl PendingTimer {
    /// In the order scheduled.
    pub(super) fn all(kernel: &Kernel, message: MessageType) -> Vec<Self> {
        let slots = kernel.world().select_messages(&Timers { kind: Some(message.type_id), ..Timers::all() });
        slots.into_iter().map(|slot| Self::of(kernel, slot)).collect()
    }

    fn of(kernel: &Kernel, slot: TimerSlot) -> Self {
        let (timers, clocks) = (kernel.timers(), kernel.clocks());
        let stands = |&clock: &ClockSlot| {
            let state = clocks.get(Some(clock)).state();
            state.is_stopped() || state.speed == 0
        };
        let terms = timers.terms(slot);
        Self {
            id: timers.id(slot),
            target: terms.target.map(|target| ListenerName::of(kernel.world(), target)),
            remaining: kernel.time().remaining(slot).as_delay(),
            clock: ClockName::of(kernel, terms.clock),
            paused: timers.is_paused(slot),
            stopped_by: clocks.lineage(terms.clock).find(stands).map(|clock| ClockName::of(kernel, clock)),
        }
    }
}

impl fmt::Display for PendingTimer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.target.iter().try_for_each(|target| write!(f, "to {target}, "))?;
        match self.remaining {
            Duration::MAX => write!(f, "never, on {}", self.clock)?,
            remaining => write!(f, "in {remaining:?} on {}", self.clock)?,
        }
        match &self.stopped_by {
            Some(clock) if clock.id == self.clock.id => f.write_str(", which is stopped")?,
            Some(clock) => write!(f, ", which is stopped with {clock}")?,
            None => {}
        }
        f.write_str(if self.paused { "; the timer is paused" } else { "" })
    }
}
