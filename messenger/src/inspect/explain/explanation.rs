//! An explanation, and how it reads.

use std::fmt;
use std::mem::discriminant;

use super::pending::PendingTimer;
use crate::inspect::listener_name::ListenerName;
use crate::inspect::text::{ELLIPSIS, joined};

/// How many neighbours that are alike are printed before the rest are only counted.
const MOST_ALIKE: usize = 10;

/// Who would hear a broadcast, and who would not. Made by [`explain`](crate::Messenger::explain).
///
/// It prints only the first ten of a run of like listeners; its fields hold them all.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    /// The message's stable name.
    pub message: &'static str,
    /// The taps that would see it first, in order.
    pub taps: Vec<ListenerName>,
    /// The listeners, wires and waiting tasks that it would reach, in order, unless one of them stops it.
    pub hearers: Vec<Hearer>,
    /// Listeners that have a handler and would not hear it, in the order of registration and once for each reason;
    /// then the types that have a handler and no listener.
    pub absences: Vec<Absence>,
    /// The timers that are yet to send it, in the order scheduled.
    pub timers: Vec<PendingTimer>,
}

/// One who would hear a message.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hearer {
    /// Who it is.
    pub listener: ListenerName,
    /// Its priority. A task has none: it hears after all listeners.
    pub priority: Option<i32>,
    /// For a wire with `.from`, its source.
    pub only_from: Option<ListenerName>,
}

/// One who has a handler for a message, and would not hear it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Absence {
    /// The type with the handler, without module paths.
    pub type_name: String,
    /// The listener, unless there is none of that type.
    pub listener: Option<ListenerName>,
    /// Why it would not hear. It prints with its cure.
    pub reason: AbsenceReason,
}

/// Why a handler would not run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AbsenceReason {
    /// The listener has never listened to the message's category, or to one above it.
    #[non_exhaustive]
    NotListening {
        /// The type of the message's category.
        category: &'static str,
    },
    /// It did listen, until an `unlisten` or an `unsubscribe`.
    #[non_exhaustive]
    CarvedOut {
        /// The type of the message's category.
        category: &'static str,
    },
    /// Its handler is `manual`, and has been attached only to other listeners of its type.
    NotSubscribed,
    /// It is disabled, or is a wire whose target is.
    #[non_exhaustive]
    Disabled {
        /// The one that was switched off: itself, or else the nearest such owner.
        by: ListenerName,
    },
    /// This messenger has never been given a listener of the type.
    NeverRegistered,
    /// Every listener of the type has been removed, or was refused.
    NoneLeft,
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.hearers.as_slice() {
            [] => writeln!(f, "nobody would hear `{}`", self.message)?,
            _ => writeln!(f, "`{}` would be heard by", self.message)?,
        }
        let like_hearers =
            |a: &Hearer, b: &Hearer| a.listener.type_name == b.listener.type_name && a.priority == b.priority;
        let mut place = 1;
        for run in self.hearers.chunk_by(like_hearers) {
            write_run(f, run, |position, hearer| format!("{}. {hearer}", place + position))?;
            place += run.len();
        }
        if !self.taps.is_empty() {
            writeln!(f, "it would first be seen by {}", joined(&self.taps))?;
        }
        if !self.absences.is_empty() {
            writeln!(f, "these have a handler, but would not hear it")?;
        }
        let like_absences =
            |a: &Absence, b: &Absence| a.type_name == b.type_name && discriminant(&a.reason) == discriminant(&b.reason);
        self.absences.chunk_by(like_absences).try_for_each(|run| write_run(f, run, |_, it| format!("- {it}")))?;
        if !self.timers.is_empty() {
            writeln!(f, "these timers are yet to send it")?;
        }
        write_run(f, &self.timers, |_, timer| format!("- {timer}"))
    }
}

fn write_run<T>(f: &mut fmt::Formatter<'_>, run: &[T], line: impl Fn(usize, &T) -> String) -> fmt::Result {
    for (position, item) in run.iter().take(MOST_ALIKE).enumerate() {
        writeln!(f, "  {}", line(position, item))?;
    }
    match run.len().saturating_sub(MOST_ALIKE) {
        0 => Ok(()),
        more => writeln!(f, "  {ELLIPSIS} and {more} more like these"),
    }
}

impl fmt::Display for Hearer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.priority {
            Some(priority) => write!(f, "{}, priority {priority}", self.listener)?,
            None => write!(f, "{}, after all listeners", self.listener)?,
        }
        self.only_from.as_ref().map_or(Ok(()), |source| write!(f, ", only from {source}"))
    }
}

impl fmt::Display for Absence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.listener {
            Some(listener) => write!(f, "{listener}: {}", self.reason),
            None => write!(f, "{}: {}", self.type_name, self.reason),
        }
    }
}

impl fmt::Display for AbsenceReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotListening { category } => {
                write!(f, "not listening to `{category}`. Name it in `register`, or call `listen(id, {category})`")
            }
            Self::CarvedOut { category } => {
                write!(f, "carved out by `unlisten` or `unsubscribe`. Call `listen(id, {category})`")
            }
            Self::NotSubscribed => f.write_str("its handler is `manual`, and not attached. Call `subscribe`"),
            Self::Disabled { by } => write!(f, "disabled through {by}. Call `set_enabled(id, true)` on that"),
            Self::NeverRegistered => f.write_str("never registered. Call `register` with one"),
            Self::NoneLeft => f.write_str("no listener of this type is left. Call `register` with another"),
        }
    }
}
