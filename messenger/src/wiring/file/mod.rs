//! Reading a file's text, and checking all of it that does not depend on which listeners exist.

mod document;
mod expressions;
mod mapping;
mod messages;
mod table;
mod wire;

pub(super) use wire::Draft;

use super::mistakes::Mistakes;
use super::script::Sandbox;

pub(super) struct File {
    pub(super) text: String,
    pub(super) wires: Vec<Draft>,
    pub(super) mistakes: Mistakes,
}

impl File {
    pub(super) fn read(text: &str, sandbox: &Sandbox) -> Self {
        let mut reader = table::Reader { text, sandbox, mistakes: Mistakes::default() };
        let wires = reader.document();
        Self { text: text.to_owned(), wires, mistakes: reader.mistakes }
    }
}
