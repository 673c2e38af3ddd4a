//! What went wrong where no return value could say so.

use std::error::Error;
use std::fmt;
use std::panic::Location;

use crate::id::ListenerId;
use crate::names::{listed, short_type_name};

/// Something that went wrong during delivery.
///
/// The hook given to [`on_fault`](crate::Messenger::on_fault) receives it. With no hook it panics, with this text,
/// as the outer call ends.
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
    /// Follow-ups, task steps or timers kept causing one another, and were cut off at their [limit](crate::Limits).
    #[non_exhaustive]
    Runaway {
        /// The stable names of the messages in the loop, sorted; `task` alone for a loop of nothing but tasks.
        messages: Vec<&'static str>,
        /// The lines that send them. A timer's is known only while recording.
        sent_from: Vec<&'static Location<'static>>,
        /// How many follow-ups and task steps were dropped. Timers are never dropped.
        dropped: usize,
    },
    /// The queue was full, and a message was refused.
    #[non_exhaustive]
    Full {
        /// The stable name of the refused message.
        message: &'static str,
    },
    /// An expression in a wiring file failed while running. It never panics: with no hook it is printed to stderr.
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
                f.write_str(". Break the loop, or raise the limit with `set_limits`")
            }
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
