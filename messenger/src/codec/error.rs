//! What went wrong, and in which field.

use std::fmt::{self, Display};

/// The characters of a path or a value that an error shows.
const SHOWN: usize = 100;

/// Boxed, so that a result fits in a register.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    path: String,
    reason: String,
}

impl Error {
    #[cold]
    pub(super) fn new(reason: impl Display) -> Self {
        Self(Box::new(Details { path: String::new(), reason: reason.to_string() }))
    }

    #[cold]
    pub(super) fn in_field(mut self, name: &str) -> Self {
        self.0.path.insert_str(0, &format!(".{name}"));
        self
    }

    #[cold]
    pub(super) fn in_entry(mut self, key: impl Display) -> Self {
        self.0.path.insert_str(0, &format!("[{key}]"));
        self
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { path, reason } = &*self.0;
        match path.strip_prefix('.').unwrap_or(path) {
            "" => f.write_str(reason),
            path => write!(f, "in `{}`: {reason}", Short(path)),
        }
    }
}

impl std::error::Error for Error {}

impl serde::ser::Error for Error {
    fn custom<T: Display>(reason: T) -> Self {
        Self::new(reason)
    }
}

impl serde::de::Error for Error {
    fn custom<T: Display>(reason: T) -> Self {
        Self::new(reason)
    }
}

/// Shows the start of a text that may be long.
pub(super) struct Short<'a>(pub(super) &'a str);

impl Display for Short<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.char_indices().nth(SHOWN) {
            Some((end, _)) => write!(f, "{}…", &self.0[..end]),
            None => f.write_str(self.0),
        }
    }
}
