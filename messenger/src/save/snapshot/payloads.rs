//! Messages to text and back, with the ids inside them as paths.
//!
//! A codec cannot borrow the messenger, and listing every listener for it would make saving one object cost as much as
//! saving all. So it notes what it is asked and does not know; that is looked up, and the work is done again.

use std::cell::RefCell;
use std::collections::HashMap;
use std::mem;
use std::rc::Rc;

use super::paths::Paths;
use crate::model::id::ListenerId;
use crate::model::index::Slot;
use crate::model::message::AnyMessage;
use crate::model::names::short_type_name;
use crate::model::stamp::Stamps;
use crate::save::calls::{Calls, Value};
use crate::save::error::SaveError;
use crate::save::ids::{IdCodec, with_codec};
use crate::save::version::VERSION;

/// Starts a stale id, as no path can. Each has a number, so that two stay unequal and both keep their place in a map.
const STALE: &str = "//gone-";

#[derive(Default)]
struct Book {
    paths: HashMap<ListenerId, String>,
    ids: HashMap<String, Option<ListenerId>>,
    unknown_ids: Vec<ListenerId>,
    unknown_paths: Vec<String>,
    stale_written: u64,
    /// No messenger has issued these.
    stale_stamps: Stamps,
}

impl Book {
    fn learn_id(&mut self, id: ListenerId, path: Option<String>) {
        self.paths.entry(id).or_insert_with(|| {
            path.unwrap_or_else(|| {
                self.stale_written += 1;
                format!("{STALE}{}", self.stale_written)
            })
        });
    }

    /// Gives `None` if the path names nobody.
    fn learn_path(&mut self, path: &str, paths: &Paths<'_>) -> Option<ListenerId> {
        *self.ids.entry(path.to_owned()).or_insert_with(|| match path.starts_with(STALE) {
            true => {
                let id = ListenerId { stamp: self.stale_stamps.draw(), ..ListenerId::NOBODY };
                self.paths.insert(id, path.to_owned());
                Some(id)
            }
            false => paths.find(path).map(|slot| paths.kernel.nodes().id(slot)),
        })
    }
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

pub(super) struct Payloads {
    book: Rc<RefCell<Book>>,
    /// The format of the snapshot that is read.
    version: u32,
}

impl Default for Payloads {
    fn default() -> Self {
        Self::of_version(VERSION)
    }
}

impl Payloads {
    pub(super) fn of_version(version: u32) -> Self {
        Self { book: Rc::default(), version }
    }

    pub(super) fn version(&self) -> u32 {
        self.version
    }

    /// Gives only text that reads back as a value with the same text.
    pub(super) fn write(&self, paths: &Paths<'_>, calls: &Calls, value: &dyn AnyMessage) -> Result<String, SaveError> {
        let message = value.name();
        let failure = |reason| SaveError::Payload { message, reason };
        let text = loop {
            let mut text = String::new();
            let written = with_codec(self.book.clone(), || (calls.write)(value, &mut text));
            let book = &mut *self.book.borrow_mut();
            if book.unknown_ids.is_empty() {
                written.map_err(|error| failure(format!("it cannot be written: {error}")))?;
                break text;
            }
            for id in mem::take(&mut book.unknown_ids) {
                let path = paths.living(id).map(|slot| path_of(paths, slot, message, "a listener whose id it holds"));
                book.learn_id(id, path.transpose()?);
            }
        };
        let mut missing = None;
        let note = |path: &str| missing = Some(format!("no listener has the path `{path}`"));
        let verified = self.with_paths(paths, note, || (calls.verify)(&text, &mut String::new()));
        match missing.or(verified.err().map(|error| error.to_string())) {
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
        missing: impl FnMut(&str),
    ) -> Result<Value, String> {
        self.with_paths(paths, missing, || (calls.read)(text, self.version))
    }

    /// Repeats `read` until it meets no path that has not been looked up.
    fn with_paths<R>(&self, paths: &Paths<'_>, mut missing: impl FnMut(&str), read: impl Fn() -> R) -> R {
        loop {
            let value = with_codec(self.book.clone(), &read);
            let book = &mut *self.book.borrow_mut();
            // Verifying writes the stand-ins for paths that are not known yet.
            book.unknown_ids.clear();
            if book.unknown_paths.is_empty() {
                return value;
            }
            for path in mem::take(&mut book.unknown_paths) {
                if book.learn_path(&path, paths).is_none() {
                    missing(&path);
                }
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
    let listener = || short_type_name(paths.kernel.type_name(slot));
    paths.name(slot).ok_or_else(|| SaveError::NoKey { message, listener: listener(), role })
}
