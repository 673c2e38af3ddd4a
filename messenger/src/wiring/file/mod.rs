//! Reading a file's text, and checking all of it that does not depend on which listeners exist.

mod document;
mod expressions;
mod loops;
mod mapping;
mod messages;
mod table;
mod wire;

pub(super) use wire::Draft;

use super::mistakes::Mistakes;

pub(super) struct File {
    pub(super) text: String,
    pub(super) wires: Vec<Draft>,
    pub(super) mistakes: Mistakes,
}

impl File {
    pub(super) fn read(text: &str) -> Self {
        let mut reader = table::Reader { text, mistakes: Mistakes::default() };
        let wires = reader.document();
        loops::refuse_certain(&wires, &mut reader.mistakes);
        Self { text: text.to_owned(), wires, mistakes: reader.mistakes }
    }
}
