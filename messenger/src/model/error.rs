//! The errors that calls return.

use std::error::Error;
use std::fmt;

use crate::model::names::{listed, short_type_name};

/// A listener was asked to listen to a category in which it has no handler.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ListenError {
    pub(crate) listener: &'static str,
    pub(crate) category: &'static str,
    /// The type name of each message that it does handle, and of that message's category.
    pub(crate) handlers: Vec<(&'static str, &'static str)>,
    pub(crate) registration_works: bool,
}

impl fmt::Display for ListenError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let listener = short_type_name(self.listener);
        write!(f, "`{listener}` has no handler in the category `{}`", self.category)?;
        if !self.registration_works {
            return f.write_str(
                ", because `#[handler]` cannot register handlers on this platform: register the listener with `()` \
                 and attach each handler with `subscribe`",
            );
        }
        if self.handlers.is_empty() {
            return f.write_str(
                ", or in any other. Write a `#[handler] impl`, or register it with `()`; a generic type must be \
                 listed in `#[handler(for(..))]`, and a `manual` handler is attached with `subscribe`",
            );
        }
        let handlers = self.handlers.iter().map(|(message, category)| format!("`On{message}` (in `{category}`)"));
        write!(f, "; it has {}", handlers.collect::<Vec<_>>().join(", "))
    }
}

impl Error for ListenError {}

/// Why a listener could not be given to an owner. Nothing was changed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OwnerError {
    /// The listener or the owner has been removed.
    Gone,
    /// The listener would come to own itself, or its own clock would be nested in itself.
    Cycle,
    /// The listener or one of its parts is saved, and the owner is transient.
    Transient,
    /// The listener, or one that it owns, would get a path that is in use.
    #[non_exhaustive]
    PathInUse {
        /// The path that both would have.
        path: String,
    },
}

impl fmt::Display for OwnerError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Gone => f.write_str("the listener or its new owner has been removed"),
            Self::Cycle => f.write_str("a listener cannot own itself, or anything that owns it: that is a cycle"),
            Self::Transient => f.write_str("a saved listener cannot be a part of something transient"),
            Self::PathInUse { path } => write!(f, "the path `{path}` is in use; give one of the two another key"),
        }
    }
}

impl Error for OwnerError {}

/// Why a listener could not be given a key. Nothing was changed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum KeyError {
    /// The listener has been removed.
    Gone,
    /// The key is empty, `.` or `..`, or holds a `/`.
    #[non_exhaustive]
    Invalid {
        /// The key that was refused.
        key: String,
    },
    /// Another listener has that path.
    #[non_exhaustive]
    PathInUse {
        /// The path that both would have.
        path: String,
    },
}

impl fmt::Display for KeyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Gone => f.write_str("the listener has been removed"),
            Self::Invalid { key } => {
                write!(f, "{key:?} cannot be a key: a key holds no `/`, and is not empty, {}", listed([".", ".."]))
            }
            Self::PathInUse { path } => {
                write!(f, "the path `{path}` is in use; choose another key, or give an object its key before its parts")
            }
        }
    }
}

impl Error for KeyError {}

/// A clock was given a speed that is negative, infinite, too large or not a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpeedError(pub(crate) f64);

impl fmt::Display for SpeedError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a clock's speed must be a number from 0 to 18,000,000,000, not {:?}", self.0)
    }
}

impl Error for SpeedError {}

/// Another messenger already receives the messages of [`global`](crate::global).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClaimError;

impl fmt::Display for ClaimError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("another messenger has claimed the global remote; drop that one first")
    }
}

impl Error for ClaimError {}

/// A message that could not be queued, handed back.
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum SendError<M> {
    /// The queue holds as many messages as [`Limits::backlog`](crate::Limits::backlog) allows.
    Full(M),
    /// The messenger has been dropped.
    Gone(M),
}

impl<M> SendError<M> {
    /// The message that was not sent.
    pub fn into_inner(self) -> M {
        match self {
            Self::Full(message) | Self::Gone(message) => message,
        }
    }

    pub(crate) fn map<T>(self, change: impl FnOnce(M) -> T) -> SendError<T> {
        match self {
            Self::Full(message) => SendError::Full(change(message)),
            Self::Gone(message) => SendError::Gone(change(message)),
        }
    }
}

/// Leaves out the message, so that `unwrap` works whatever its type.
impl<M> fmt::Debug for SendError<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Full(_) => "Full(..)",
            Self::Gone(_) => "Gone(..)",
        })
    }
}

impl<M> fmt::Display for SendError<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Full(_) => "the queue is full: process it more often, or raise `Limits::backlog`",
            Self::Gone(_) => "the messenger is gone",
        })
    }
}

impl<M> Error for SendError<M> {}
