//! A timer that ended while it still had something to send, and how that reads.

use std::fmt;
use std::panic::Location;
use std::time::Duration;

use super::entry::file_and_line;
use crate::inspect::listener_name::ListenerName;
use crate::kernel::{Frame, World};
use crate::model::id::TimerId;
use crate::model::index::{Slot, TimerSlot};

/// A timer in a [`History`](super::History) that ended unfired, or with repeats left, though nobody cancelled it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EndedTimer {
    /// Its id.
    pub id: TimerId,
    /// The stable name of its message.
    pub message: &'static str,
    /// To whom it would have sent that; nobody for a broadcast.
    pub target: Option<ListenerName>,
    /// The call that scheduled it, if recording was on by then.
    pub scheduled_from: Option<&'static Location<'static>>,
    /// The main clock's time when it ended.
    pub time: Duration,
    /// The number of the delivery that ended it; none if the game loop did.
    pub cause: Option<u64>,
    /// Why it ended.
    pub reason: TimerEnd,
}

/// Why an [`EndedTimer`] ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TimerEnd {
    /// Its owner was removed.
    WithOwner(ListenerName),
    /// Its target was removed.
    WithTarget,
    /// A newer timer of the same owner took its key.
    Replaced,
}

impl EndedTimer {
    /// For a timer that is about to end `with` a listener, or else to be replaced. A task's sleep gives `None`.
    pub(super) fn of(world: &World, frame: &Frame, slot: TimerSlot, with: Option<Slot>) -> Option<Self> {
        let (timers, name) = (world.timers(), |slot| ListenerName::of(world, slot));
        let terms = timers.terms(slot);
        Some(Self {
            id: timers.id(slot),
            message: world.registry().name(terms.route?),
            target: terms.target.map(name),
            scheduled_from: timers.origin(slot).line,
            time: world.time.main_now().into(),
            cause: frame.serial().map(|serial| serial.0.get()),
            reason: match with {
                Some(owner) if terms.owner == with => TimerEnd::WithOwner(name(owner)),
                Some(_) => TimerEnd::WithTarget,
                None => TimerEnd::Replaced,
            },
        })
    }
}

impl fmt::Display for EndedTimer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} the timer for {}", self.time, self.message)?;
        self.target.iter().try_for_each(|target| write!(f, " to {target}"))?;
        self.scheduled_from.iter().try_for_each(|call| write!(f, ", scheduled at {},", file_and_line(call)))?;
        match &self.reason {
            TimerEnd::WithOwner(owner) => write!(f, " ended with its owner, {owner}")?,
            TimerEnd::WithTarget => f.write_str(" ended with its target")?,
            TimerEnd::Replaced => f.write_str(" was replaced by another with its key")?,
        }
        self.cause.iter().try_for_each(|cause| write!(f, " (caused by [{cause}])"))
    }
}
