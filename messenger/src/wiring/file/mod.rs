//! Reading a file's text, and checking all of it that does not depend on which listeners exist.

mod document;
mod expressions;
mod loops;
mod mapping;
mod messages;
mod table;
mod wire;

use std::rc::Rc;

pub(super) use wire::Draft;

use super::error::{MAX_FILE_BYTES, WiringError};
use super::mistakes::Mistakes;

pub(super) struct File {
    pub(super) text: Rc<str>,
    pub(super) wires: Vec<Draft>,
    pub(super) mistakes: Mistakes,
}

impl File {
    /// The part of `text` that is to be read, unless there is too much.
    pub(super) fn content(text: &str) -> Result<&str, WiringError> {
        if text.len() > MAX_FILE_BYTES {
            return Err(WiringError::TooLarge { bytes: text.len() });
        }
        // An editor shows no byte-order mark, so it must not count as a column.
        Ok(text.strip_prefix('\u{feff}').unwrap_or(text))
    }

    pub(super) fn read(text: &str) -> Self {
        let mut reader = table::Reader { text, mistakes: Mistakes::default() };
        let wires = reader.document();
        loops::refuse_certain(&wires, &mut reader.mistakes);
        Self { text: text.into(), wires, mistakes: reader.mistakes }
    }
}
