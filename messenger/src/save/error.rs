//! Why a snapshot could not be made, or restored.

use std::error::Error;
use std::fmt;

use super::undeclared::Undeclared;
use crate::model::message::MessageInfo;

/// Why a snapshot could not be made.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SaveError {
    /// An owner, a target or an id inside a message has no key, so there is no path by which to find it again.
    #[non_exhaustive]
    NoKey {
        /// The message's stable name.
        message: &'static str,
        /// The listener's type.
        listener: String,
        /// What the listener is to the message, in words.
        role: &'static str,
    },
    /// A message, a listener, a wire or a task could not be written, or what was written could not be read back.
    #[non_exhaustive]
    Payload {
        /// Its stable name.
        message: &'static str,
        /// What went wrong.
        reason: String,
    },
    /// Several `save` types have one stable name.
    #[non_exhaustive]
    SameName {
        /// That name.
        name: &'static str,
        /// Each type, and where it is declared.
        types: Vec<String>,
    },
    /// A pending message's stable name is an alias of another, so a load could not tell which was meant.
    #[non_exhaustive]
    ReusedName {
        /// That name.
        name: &'static str,
        /// The type that has the name, and where it is declared.
        present: String,
        /// The type that has the alias, and where it is declared.
        earlier: String,
    },
    /// These are neither saved nor declared transient. Each is listed once.
    Undeclared(Vec<Undeclared>),
    /// A handler's panic has left messages on their way, which the next delivering call will deliver.
    Interrupted,
    /// `tape` was called with no `start_tape` before it.
    NotRecording,
    /// The listener given to `save_owned` has been removed.
    Gone,
}

impl fmt::Display for SaveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoKey { message, listener, role } => write!(
                f,
                "cannot save `{message}`: {role}, a `{listener}`, has no key. Give it one with `set_key`; or, if it \
                 only owns a timer, schedule that with `.owner(keyed)` or `.unowned()`"
            ),
            Self::Payload { message, reason } => write!(f, "cannot save `{message}`: {reason}"),
            Self::SameName { name, types } => write!(
                f,
                "cannot save: {} share the stable name `{name}`; give one another with `name = \"..\"` in its attribute",
                types.join(" and ")
            ),
            Self::ReusedName { name, present, earlier } => write!(
                f,
                "cannot save: `{name}` is the stable name of {present} and an alias of {earlier}; give the first \
                 another with `#[message(name = \"..\")]`"
            ),
            Self::NotRecording => f.write_str("there is no tape; call `start_tape` first"),
            Self::Undeclared(things) => {
                f.write_str("cannot save what is neither saved nor transient:")?;
                things.iter().try_for_each(|thing| write!(f, "\n- {thing}"))
            }
            Self::Interrupted => write!(f, "cannot save: {INTERRUPTED}"),
            Self::Gone => f.write_str("cannot save the timers of a listener that has been removed"),
        }
    }
}

impl Error for SaveError {}

/// Why a snapshot could not be restored. Nothing was changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RestoreError {
    pub(super) problems: Vec<RestoreProblem>,
}

impl RestoreError {
    /// Every cause, each once, in the order of the snapshot. There is at least one.
    #[must_use]
    pub fn problems(&self) -> &[RestoreProblem] {
        &self.problems
    }

    pub(super) fn unless_empty(problems: impl IntoIterator<Item = RestoreProblem>) -> Result<(), Self> {
        let problems = Vec::from_iter(problems);
        if problems.is_empty() { Ok(()) } else { Err(Self { problems }) }
    }
}

impl RestoreProblem {
    /// For a checkpoint whose contents cannot be made again.
    pub(super) fn uncopyable(error: SaveError) -> Self {
        Self::Invalid { entry: "checkpoint".to_owned(), reason: error.to_string() }
    }
}

impl From<RestoreProblem> for RestoreError {
    fn from(problem: RestoreProblem) -> Self {
        Self { problems: vec![problem] }
    }
}

impl fmt::Display for RestoreError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("cannot restore the save:")?;
        let separator = if self.problems.len() == 1 { " " } else { "\n- " };
        self.problems.iter().try_for_each(|problem| write!(f, "{separator}{problem}"))
    }
}

impl Error for RestoreError {}

/// One cause of a [`RestoreError`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RestoreProblem {
    /// The snapshot has a format that this version of the library does not know.
    #[non_exhaustive]
    Format {
        /// The snapshot's format version.
        version: u32,
        /// The latest that this library knows.
        newest: u32,
    },
    /// No saved listener type, task or wire has this stable name or alias.
    #[non_exhaustive]
    UnknownType {
        /// The name in the saved game.
        name: String,
    },
    /// The game was saved before this type existed, and a listener of it with no owner does not say what becomes of it.
    #[non_exhaustive]
    NewType {
        /// The type, and where it is declared.
        listener: String,
    },
    /// A task's record no longer fits its function.
    #[non_exhaustive]
    TaskChanged {
        /// The function's stable name.
        task: &'static str,
        /// Its present version.
        version: u32,
        /// How it does not fit.
        reason: String,
    },
    /// A listener that would stay has a path that the game needs.
    #[non_exhaustive]
    PathInUse {
        /// That path.
        path: String,
    },
    /// A timeline has no checkpoint of this frame.
    #[non_exhaustive]
    NoSuchFrame {
        /// The frame that was asked for.
        frame: u64,
        /// The first and the last that it has, if it has any.
        kept: Option<(u64, u64)>,
    },
    /// The checkpoint is not of this messenger, or of a fork of it.
    Foreign,
    /// No `save` message has this stable name or alias.
    #[non_exhaustive]
    UnknownMessage {
        /// The name in the snapshot.
        name: String,
    },
    /// No listener has this path.
    #[non_exhaustive]
    MissingPath {
        /// The path in the snapshot.
        path: String,
    },
    /// A value does not fit its type: a message's, a listener's, or that of a function's arguments.
    #[non_exhaustive]
    Payload {
        /// Where it is in the snapshot, such as `timers[2]`.
        entry: String,
        /// Its stable name.
        message: &'static str,
        /// What went wrong.
        reason: String,
    },
    /// A part of the snapshot makes no sense, or none for this messenger.
    #[non_exhaustive]
    Invalid {
        /// Where it is in the snapshot, such as `timers[2]`.
        entry: String,
        /// What is wrong with it.
        reason: String,
    },
    /// The queue would grow past [`Limits::backlog`](crate::Limits::backlog).
    #[non_exhaustive]
    Full {
        /// How many messages would be queued.
        queued: usize,
        /// How many may be.
        backlog: usize,
    },
    /// This is live, and neither saved nor declared transient, so it is not known whether it should end or stay.
    Undeclared(Undeclared),
    /// A handler's panic has left messages on their way, which the next delivering call will deliver.
    Interrupted,
    /// The listener given to `restore_owned` has been removed.
    Gone,
}

/// Text from the snapshot is escaped, so that it can neither forge a line nor steer a terminal.
impl fmt::Display for RestoreProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Format { version, newest } if version > newest => {
                write!(f, "it has format version {version}, which is newer than this program can read ({newest})")
            }
            Self::Format { version, .. } => write!(f, "it has format version {version}, which has never existed"),
            Self::UnknownType { name } => write!(
                f,
                "no saved listener, task or wire is called `{0}`; if it was renamed, give it that name as an `alias`, or \
                 drop it with `saved.without(\"{0}\")`",
                OneLine(name)
            ),
            Self::NewType { listener } => write!(
                f,
                "it was saved before {listener} existed; say what becomes of one that has no owner, with \
                 `#[listener(save, old_saves = keep)]` or `old_saves = end`"
            ),
            Self::TaskChanged { task, version, reason } => write!(
                f,
                "the record of the task `{task}` does not fit its function: {}. If that has changed, \
                 `#[task(save, version = {})]` restarts older tasks from their arguments",
                OneLine(reason),
                version.saturating_add(1)
            ),
            Self::PathInUse { path } => {
                write!(f, "a listener that would stay has the path `{}`; give it another key", OneLine(path))
            }
            Self::NoSuchFrame { frame, kept: None } => {
                write!(f, "frame {frame} is not kept, nor any other; call `save` first")
            }
            Self::NoSuchFrame { frame, kept: Some((first, last)) } => {
                write!(f, "frame {frame} was not saved, or is too old; the timeline has frames from {first} to {last}")
            }
            Self::Foreign => {
                f.write_str("the checkpoint is not of this messenger, or of a fork of it; use `save_game`")
            }
            Self::UnknownMessage { name } => write!(
                f,
                "unknown message `{}`; if it was renamed or moved, give it that name as an `alias`",
                OneLine(name)
            ),
            Self::MissingPath { path } => {
                write!(f, "no listener has the path `{}`; register and key it before restoring", OneLine(path))
            }
            Self::Payload { entry, message, reason } => {
                write!(f, "{entry}: the payload of `{message}` is unreadable: {}", OneLine(reason))
            }
            Self::Invalid { entry, reason } => write!(f, "{entry}: {}", OneLine(reason)),
            Self::Full { queued, backlog } => {
                write!(f, "{queued} messages would be queued, and the `backlog` limit is {backlog}")
            }
            Self::Undeclared(thing) => write!(f, "undeclared: {thing}"),
            Self::Interrupted => f.write_str(INTERRUPTED),
            Self::Gone => f.write_str("the listener to restore it to has been removed"),
        }
    }
}

const INTERRUPTED: &str = "a panic has left messages on their way; deliver them first, as `process` does";

pub(super) struct OneLine<'a>(pub(super) &'a str);

impl fmt::Display for OneLine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|it| if it.is_control() { it.escape_default().fmt(f) } else { it.fmt(f) })
    }
}

/// Tells apart types that may have the same name.
pub(super) fn declared_at(message: &MessageInfo) -> String {
    format!("`{}` ({}:{})", message.type_name, message.file, message.line)
}

/// Words a failure to write a value of the type with this name.
pub(super) fn unwritable(name: &'static str) -> impl FnOnce(crate::codec::Error) -> SaveError {
    move |error| SaveError::Payload { message: name, reason: format!("it cannot be written: {error}") }
}
