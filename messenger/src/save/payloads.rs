//! Messages to text and back, with the ids inside them as paths.
//!
//! A codec cannot borrow the messenger, and listing every listener for it would make saving one object cost as much as
//! saving all. So it notes what it is asked and does not know; that is looked up, and the work is done again.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::calls::{Calls, Value};
use super::error::SaveError;
use super::ids::{IdCodec, with_codec};
use super::paths::Paths;
use crate::id::ListenerId;
use crate::index::Slot;
use crate::message::AnyMessage;
use crate::names::short_type_name;

#[derive(Default)]
struct Book {
    paths: HashMap<ListenerId, String>,
    ids: HashMap<String, Option<ListenerId>>,
    unknown_ids: Vec<ListenerId>,
    unknown_paths: Vec<String>,
}

impl IdCodec for RefCell<Book> {
    fn write(&self, id: ListenerId) -> Result<String, String> {
        let book = &mut *self.borrow_mut();
        Ok(book.paths.get(&id).cloned().unwrap_or_else(|| {
            book.unknown_ids.push(id);
            String::new()
        }))
    }

    fn read(&self, path: &str) -> Result<Option<ListenerId>, String> {
        let book = &mut *self.borrow_mut();
        let known = if path.is_empty() { Some(None) } else { book.ids.get(path).copied() };
        Ok(known.unwrap_or_else(|| {
            book.unknown_paths.push(path.to_owned());
            None
        }))
    }
}

#[derive(Default)]
pub(super) struct Payloads(Rc<RefCell<Book>>);

impl Payloads {
    /// Gives only text that can be read back.
    pub(super) fn write(&self, paths: &Paths<'_>, calls: &Calls, value: &dyn AnyMessage) -> Result<String, SaveError> {
        let message = value.name();
        let failure = |reason| SaveError::Payload { message, reason };
        let text = loop {
            let text = with_codec(self.0.clone(), || (calls.write)(value));
            let book = &mut *self.0.borrow_mut();
            if book.unknown_ids.is_empty() {
                break text.map_err(|error| failure(format!("it cannot be written: {error}")))?;
            }
            for id in book.unknown_ids.drain(..) {
                let path = paths.living(id).map(|slot| path_of(paths, slot, message, "a listener whose id it holds"));
                book.paths.insert(id, path.transpose()?.unwrap_or_default());
            }
        };
        let mut missing = None;
        let read = self.read(paths, calls, &text, |path| missing = Some(format!("no listener has the path `{path}`")));
        match read.err().or(missing) {
            Some(reason) => Err(failure(format!("it would not load again: {reason}"))),
            None => Ok(text),
        }
    }

    /// A path that names nobody reads as a stale id, so that all are found. `missing` hears of each the first time.
    pub(super) fn read(
        &self,
        paths: &Paths<'_>,
        calls: &Calls,
        text: &str,
        mut missing: impl FnMut(&str),
    ) -> Result<Value, String> {
        loop {
            let value = with_codec(self.0.clone(), || (calls.read)(text));
            let book = &mut *self.0.borrow_mut();
            if book.unknown_paths.is_empty() {
                return value;
            }
            for path in book.unknown_paths.drain(..) {
                let id = paths.find(&path).map(|slot| paths.state.arena.id(slot));
                if id.is_none() {
                    missing(&path);
                }
                book.ids.insert(path, id);
            }
        }
    }
}

/// The path of a listener that `message` cannot do without.
pub(super) fn path_of(
    paths: &Paths<'_>,
    slot: Slot,
    message: &'static str,
    role: &'static str,
) -> Result<String, SaveError> {
    let listener = || short_type_name(paths.state.type_name(slot));
    paths.name(slot).ok_or_else(|| SaveError::NoKey { message, listener: listener(), role })
}
