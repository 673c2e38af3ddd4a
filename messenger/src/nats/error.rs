//! Why a bridge could not be attached, or closed.

use std::error::Error;
use std::path::PathBuf;
use std::{fmt, io};

pub(super) const LONGEST_PREFIX: usize = 1024;

/// Why a [`Bridge`](crate::Bridge) could not be attached. Nothing was changed.
#[derive(Debug)]
#[non_exhaustive]
pub enum BridgeError {
    /// The server's address is not a NATS URL. The error leaves the address out, since it may hold a password.
    #[non_exhaustive]
    Url {
        /// What is wrong with it.
        reason: String,
    },
    /// The prefix is not a valid subject.
    #[non_exhaustive]
    Prefix {
        /// The prefix that was refused.
        prefix: String,
    },
    /// An exported or imported category has no `save` message, so nothing in it could cross.
    #[non_exhaustive]
    EmptyCategory {
        /// The category's type.
        category: &'static str,
    },
    /// An exported or imported message shares its stable name with another `save` message.
    #[non_exhaustive]
    AmbiguousName {
        /// The stable name.
        name: &'static str,
    },
    /// A file of credentials, certificates or a key cannot be used.
    #[non_exhaustive]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        source: io::Error,
    },
    /// The system would not start the bridge's thread.
    #[non_exhaustive]
    Thread {
        /// What the system said.
        source: io::Error,
    },
}

impl fmt::Display for BridgeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Url { reason } => write!(f, "the server's address is not like `nats://host:4222`: {reason}"),
            Self::Prefix { prefix } => write!(
                f,
                "the prefix {prefix:?} is not a valid subject: write words joined by single dots, with no space, `*` \
                 or `>`, in at most {LONGEST_PREFIX} bytes"
            ),
            Self::EmptyCategory { category } => write!(
                f,
                "no message in the category `{category}` can cross a bridge: add `#[message(save)]` to those that should"
            ),
            Self::AmbiguousName { name } => {
                write!(f, "several `save` messages are called `{name}`: give one `#[message(name = \"..\")]`")
            }
            Self::File { path, source } => write!(f, "the bridge cannot use {}: {source}", path.display()),
            Self::Thread { source } => write!(f, "the bridge cannot start its thread: {source}"),
        }
    }
}

impl Error for BridgeError {}

/// A bridge has closed, and the server did not confirm or did not get all that was exported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CloseError {
    /// How many messages had not left the bridge. Others may have been lost on the way.
    pub unsent: u64,
    /// How many exports were refused, by the bridge or by the server. A fault gives the cause of each.
    pub refused: u64,
    /// Whether the server confirmed all the others, so that the refusals are the only trouble.
    pub is_confirmed: bool,
}

impl fmt::Display for CloseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { unsent, refused, is_confirmed } = self;
        if *is_confirmed {
            write!(f, "the bridge closed, but not every export got through; messages refused: {refused}")
        } else {
            write!(
                f,
                "the server did not answer before the bridge closed; messages left unsent: {unsent}, refused: {refused}"
            )
        }
    }
}

impl Error for CloseError {}
