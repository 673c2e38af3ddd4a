//! What the kernel tells tasks, monitors and supervisors.

use std::time::Duration;

use crate::model::address::Address;
use crate::model::fault::Fault;
use crate::model::id::ClockId;
use crate::model::index::{ClockSlot, Slot, TimerSlot};
use crate::model::message::{AnyMessage, MessageType};
use crate::model::origin::{CallSite, Origin, Serial, Via};

/// How a task's wait has ended, if not with a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Elapsed,
    Joined { has_finished: bool },
}

/// A step in the delivery of the current message.
#[derive(Clone, Copy)]
pub(crate) enum Event<'a> {
    Began {
        message: &'a dyn AnyMessage,
        serial: Serial,
        via: Via,
        origin: Origin,
    },
    /// One's turn begins.
    Turn,
    /// That turn is over.
    Done {
        recipient: Slot,
        has_heard: bool,
    },
    Stopped(Slot),
    /// A fault is about to be reported, in a delivery or outside one.
    Faulted(&'a Fault),
    /// A wire did not act: because of a filter, or else because its target is disabled or gone.
    Refused {
        wire: Slot,
        is_filtered: bool,
        filter: Option<CallSite>,
    },
    /// A timer on this clock is about to deliver its message. It is told only while recording.
    Firing(ClockSlot),
}

/// What a supervisor is told of.
#[derive(Clone, Copy)]
pub(crate) enum Activity {
    /// An outer call that delivers is about to.
    Calling(OuterCall),
    /// So many messages have left the queue in this `process`.
    Processed(usize),
    /// That call is done, with all that it caused.
    Called,
    /// A call that can change the messenger is about to.
    Editing,
    Scheduled(TimerSlot),
    Firing(TimerSlot),
    Stepping(Slot),
    /// Something transient has heard the current message.
    Shown,
}

#[derive(Clone, Copy)]
pub(crate) enum OuterCall {
    /// `broadcast` or `send_to`, or with `is_question` an `ask`.
    Send {
        message: MessageType,
        address: Address,
        is_question: bool,
    },
    Process,
    /// Of one clock, or of all.
    Advance(Option<ClockId>, Duration),
    /// `with`, or with no listener `run`.
    Act(Option<Slot>),
}
