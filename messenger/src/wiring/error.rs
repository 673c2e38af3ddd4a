//! Why a wiring file was not loaded.

use std::error::Error;
use std::fmt;

/// The size of the largest wiring file, in bytes.
pub(super) const MAX_FILE_BYTES: usize = 1 << 20;

/// Why a wiring file was not loaded. Nothing has changed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WiringError {
    /// The file has mistakes. Its text has one line for each.
    #[non_exhaustive]
    Mistakes {
        /// Every one, from the top of the file down.
        mistakes: Vec<WiringMistake>,
    },
    /// The file is larger than 1 MiB.
    #[non_exhaustive]
    TooLarge {
        /// Its size.
        bytes: usize,
    },
    /// The object to wire, or the group to reload, has been removed.
    Gone,
    /// The listener to reload did not come from loading a wiring file.
    NotWiring,
}

impl WiringError {
    /// The mistakes in the file, from the top down; none if the trouble lies elsewhere.
    #[must_use]
    pub fn mistakes(&self) -> &[WiringMistake] {
        if let Self::Mistakes { mistakes } = self { mistakes } else { &[] }
    }
}

impl fmt::Display for WiringError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Mistakes { mistakes } => {
                f.write_str(&mistakes.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"))
            }
            Self::TooLarge { bytes } => write!(
                f,
                "the wiring file is too large: it has {bytes} bytes, and the limit is {MAX_FILE_BYTES}; split it in two"
            ),
            Self::Gone => f.write_str("the listener has been removed, or belongs to another messenger"),
            Self::NotWiring => f.write_str("only an id from `load_wiring` or `load_wiring_in` can be reloaded"),
        }
    }
}

impl Error for WiringError {}

/// One mistake in a wiring file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WiringMistake {
    /// Its line, from 1.
    pub line: usize,
    /// Its column, in characters from 1.
    pub column: usize,
    /// What is wrong, and what to write where that is known.
    pub text: String,
}

impl fmt::Display for WiringMistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}: {}", self.line, self.column, self.text)
    }
}

impl Error for WiringMistake {}
