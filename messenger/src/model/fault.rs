//! What went wrong where no return value could say so.

use std::error::Error;
use std::fmt;
use std::panic::Location;
use std::time::Duration;

use crate::model::id::{ClockId, ListenerId};
use crate::model::names::{listed, short_type_name};

/// Stands in faults where a message's stable name would.
pub(crate) const TASK: &str = "task";

/// The ways in which a [`Fault::Lost`] comes about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Loss {
    OwnerEnded,
    KeyReused,
    ListenerEnded,
    ParentEnded,
    OutcomeForgotten,
    WireReentered,
}

impl Loss {
    pub(crate) fn cure(self) -> &'static str {
        match self {
            Self::OwnerEnded => {
                "the timer ended with the listener that scheduled it, in the same call. To let it live on, schedule it \
                 with `.owner(target)` or `.unowned()`"
            }
            Self::KeyReused => {
                "the same call gave the timer's key to one for another target. For one key on each target, schedule \
                 them with `.owner(target)`"
            }
            Self::ListenerEnded => {
                "the task ended with the listener that spawned it, in the same call. Let a listener that stays spawn it, \
                 or remove this one at the task's end"
            }
            Self::ParentEnded => {
                "the child task never ran, since its parent returned at once. `join` it first, or spawn it through \
                 `task.run` to let it live on"
            }
            Self::OutcomeForgotten => {
                "`join` gave `false`, since it is no longer known how that task ended. Call `join` before thousands of \
                 others have ended"
            }
            Self::WireReentered => {
                "a wire missed it, since the wire's own closure delivered it and is still running. Send it with \
                 `broadcast`, or end the wire with `.to`"
            }
        }
    }
}

/// Something that went wrong during delivery.
///
/// The hook given to [`on_fault`](crate::Messenger::on_fault) receives it. With no hook, `Panicked`, `Runaway` and
/// `Full` panic with this text as the outer call ends. The others are counted, and printed to stderr.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// A handler, wire or task panicked while [`catch_panics`](crate::Messenger::catch_panics) was on.
    #[non_exhaustive]
    Panicked {
        /// The listener that was running, or for which the code ran.
        listener: ListenerId,
        /// That listener's type.
        listener_type: &'static str,
        /// The stable name of the message; `task` for a task, which has none.
        message: &'static str,
        /// What the panic said.
        text: String,
    },
    /// A handler returned an `Err`. It never panics: with no hook it is printed to stderr.
    #[non_exhaustive]
    Failed {
        /// The listener whose handler failed.
        listener: ListenerId,
        /// That listener's type.
        listener_type: &'static str,
        /// The stable name of the message.
        message: &'static str,
        /// The error and then each of its sources, joined by `: `.
        error: String,
    },
    /// Follow-ups, nested messages or task steps kept causing one another, and were cut off at their [limit](crate::Limits).
    #[non_exhaustive]
    Runaway {
        /// The stable names of the messages in the loop, sorted; `task` alone for a loop of nothing but tasks.
        messages: Vec<&'static str>,
        /// The lines that send them.
        sent_from: Vec<&'static Location<'static>>,
        /// How many follow-ups and task steps were dropped.
        dropped: usize,
    },
    /// Something has come to nothing, where the program seems to have meant otherwise. It never panics.
    #[non_exhaustive]
    Lost {
        /// The listener whose code was running.
        listener: ListenerId,
        /// That listener's type.
        listener_type: &'static str,
        /// The stable name of the message, or `task`.
        message: &'static str,
        /// The call that made what was lost.
        line: &'static Location<'static>,
        /// What happened, and what to write instead.
        cure: &'static str,
    },
    /// One `advance` had more repeats and chained firings than [`backlog`](crate::Limits::backlog) allows. The clock has
    /// stopped short, and the next `advance` goes on from there. It never panics.
    #[non_exhaustive]
    Overloaded {
        /// The clock.
        clock: ClockId,
        /// The stable names of the busiest timers' messages, the busiest first; `task` for sleeps.
        timers: Vec<&'static str>,
        /// The time that the clock has yet to move through.
        owed: Duration,
    },
    /// A saved task has done something that its record cannot hold. It goes on, but the game cannot be saved until that
    /// task ends or begins a new round of its loop. It never panics.
    #[non_exhaustive]
    Unsaveable {
        /// The stable name of the task's function.
        task: &'static str,
        /// What happened, and what to write instead.
        cure: &'static str,
    },
    /// The queue was full, and a message was refused.
    #[non_exhaustive]
    Full {
        /// The stable name of the refused message.
        message: &'static str,
    },
    /// A wire from a file failed while running, or its loop was cut. It never panics: with no hook it is printed to stderr.
    #[cfg(feature = "wiring")]
    #[non_exhaustive]
    Wiring {
        /// The wire.
        wire: ListenerId,
        /// The line of the wire in its file, from 1.
        line: usize,
        /// What went wrong.
        text: String,
    },
    /// A bridge refused a message on its way in or out. It never panics: with no hook it is printed to stderr.
    #[cfg(feature = "nats")]
    #[non_exhaustive]
    Network {
        /// The bridge.
        bridge: ListenerId,
        /// The subject of the message, where it is known.
        subject: Option<String>,
        /// Why it was refused.
        text: String,
    },
}

impl Fault {
    /// Whether it stops the game where there is no hook.
    pub(crate) fn panics(&self) -> bool {
        matches!(self, Self::Panicked { .. } | Self::Runaway { .. } | Self::Full { .. })
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Panicked { listener_type, message, text, .. } => {
                write!(f, "`{}` panicked on `{message}`: {text}", short_type_name(listener_type))
            }
            Self::Failed { listener_type, message, error, .. } => {
                write!(f, "`{}` failed on `{message}`: {error}", short_type_name(listener_type))
            }
            Self::Runaway { messages, sent_from, dropped } => {
                write!(f, "a runaway loop of {} was cut off, and {dropped} dropped", listed(messages))?;
                if !sent_from.is_empty() {
                    write!(f, "; sent from {}", listed(sent_from))?;
                }
                f.write_str(
                    ". Break the loop, or raise the limit with `set_limits`: `cascade`, or `depth` for nested calls",
                )
            }
            Self::Lost { listener_type, message, line, cure, .. } => {
                write!(f, "`{message}` of `{}`, from {line}, was lost: {cure}", short_type_name(listener_type))
            }
            Self::Overloaded { timers, owed, .. } => write!(
                f,
                "one `advance` had too many firings, most of them of {}, and {owed:?} is left for the next. Give those \
                 timers `.missed(Missed::Once)`, pass shorter frames, or raise `Limits::backlog`",
                listed(timers)
            ),
            Self::Unsaveable { task, cure } => write!(f, "the saved task `{task}` can no longer be saved: {cure}"),
            Self::Full { message } => write!(
                f,
                "the queue is full, and `{message}` was refused. Process it more often, or raise `Limits::backlog`"
            ),
            #[cfg(feature = "wiring")]
            Self::Wiring { line, text, .. } => write!(f, "the wire on line {line} failed: {text}"),
            #[cfg(feature = "nats")]
            Self::Network { subject: Some(subject), text, .. } => write!(f, "the bridge refused {subject:?}: {text}"),
            #[cfg(feature = "nats")]
            Self::Network { subject: None, text, .. } => write!(f, "the bridge: {text}"),
        }
    }
}

impl Error for Fault {}
