//! Messages to text and back, with the ids inside them as paths.
//!
//! A codec cannot borrow the messenger, and listing every listener for it would make saving one object cost as much as
//! saving all. So it notes what it is asked and does not know; that is looked up, and the work is done again.

use std::cell::RefCell;
use std::collections::HashMap;
use std::mem;
use std::rc::Rc;

use super::paths::SnapshotPaths;
use crate::codec;
use crate::kernel::Outcomes;
use crate::model::id::{Handle, ListenerId, TimerId};
use crate::model::index::{Index, Slot, TimerSlot};
use crate::model::names::short_type_name;
use crate::model::stamp::{Stamp, Stamps};
use crate::save::calls::{TextCalls, Value};
use crate::save::error::SaveError;
use crate::save::ids::{AnyId, IdCodec, IdSort, with_codec};
use crate::save::value::{AnyValue, Verify};
use crate::save::version::VERSION;

/// Starts a stale id, as no path can. Each has a number, so that two stay unequal and both keep their place in a map.
const STALE: &str = "//gone-";
const ENDINGS: [&str; 2] = ["-cut-short", "-finished"];

#[derive(Default)]
struct Book {
    paths: HashMap<ListenerId, String>,
    ids: HashMap<String, Option<ListenerId>>,
    unknown_ids: Vec<ListenerId>,
    unknown_paths: Vec<String>,
    /// Those of tasks and timers.
    other_texts: HashMap<AnyId, String>,
    other_ids: HashMap<String, AnyId>,
    outcomes: Outcomes,
    stale_written: u64,
    /// No messenger has issued these.
    stale_stamps: Stamps,
}

pub(super) fn task_text(number: usize) -> String {
    format!("//task-{number}")
}

impl Book {
    fn learn_other(&mut self, id: AnyId, text: String) {
        self.other_ids.insert(text.clone(), id);
        self.other_texts.insert(id, text);
    }

    fn learn_id(&mut self, id: ListenerId, path: Option<String>) {
        self.paths.entry(id).or_insert_with(|| {
            path.unwrap_or_else(|| {
                self.stale_written += 1;
                format!("{STALE}{}", self.stale_written)
            })
        });
    }

    /// Gives `None` if the path names nobody.
    fn learn_path(&mut self, path: &str, paths: &SnapshotPaths<'_>) -> Option<ListenerId> {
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

    /// One that the snapshot does not hold is stale. A task's text then ends in how it ended, if that is known.
    fn write_other(&self, id: AnyId) -> Option<String> {
        let book = &mut *self.borrow_mut();
        if !book.other_texts.contains_key(&id) {
            let outcome = match id {
                AnyId::Task(task) => {
                    book.outcomes.get(task.stamp).map(|has_finished| ENDINGS[usize::from(has_finished)])
                }
                AnyId::Timer(_) => None,
                AnyId::Listener(_) | AnyId::Clock(_) => return None,
            };
            book.stale_written += 1;
            book.learn_other(id, format!("{STALE}{}{}", book.stale_written, outcome.unwrap_or_default()));
        }
        book.other_texts.get(&id).cloned()
    }

    fn read_other(&self, sort: IdSort, text: &str) -> Option<AnyId> {
        let book = &mut *self.borrow_mut();
        if text.starts_with(STALE) && !book.other_ids.contains_key(text) {
            let stamp = book.stale_stamps.draw();
            let id = match sort {
                IdSort::Task => AnyId::Task(ListenerId { stamp, ..ListenerId::NOBODY }),
                IdSort::Timer => AnyId::Timer(TimerId(Handle { stamp, home: TimerSlot::at(0) })),
                IdSort::Listener | IdSort::Clock => return None,
            };
            ENDINGS
                .iter()
                .position(|ending| text.ends_with(ending))
                .inspect(|&ending| book.outcomes.push(stamp, ending == 1));
            book.learn_other(id, text.to_owned());
        }
        book.other_ids.get(text).copied()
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
    pub(super) fn write(
        &self,
        paths: &SnapshotPaths<'_>,
        message: &'static str,
        write: impl Fn(&mut String) -> Result<(), codec::Error>,
        verify: Verify,
    ) -> Result<String, SaveError> {
        let failure = |reason| SaveError::Payload { message, reason };
        let text = loop {
            let mut text = String::new();
            let written = with_codec(self.book.clone(), || write(&mut text));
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
        let verified = self.with_paths(paths, note, || verify(&text, &mut String::new()));
        match missing.or(verified.err().map(|error| error.to_string())) {
            Some(reason) => Err(failure(format!("it would not load again: {reason}"))),
            None => Ok(text),
        }
    }

    pub(super) fn write_value(
        &self,
        paths: &SnapshotPaths<'_>,
        of: &'static str,
        value: &dyn AnyValue,
    ) -> Result<String, SaveError> {
        self.write(paths, of, |text| value.write(text), value.value_type().verify)
    }

    /// Gives it the snapshot's tasks and timers, oldest first, and how other tasks have ended.
    pub(super) fn introduce(&self, tasks: impl Iterator<Item = ListenerId>, timers: &[TimerId], outcomes: &Outcomes) {
        let book = &mut *self.book.borrow_mut();
        tasks.enumerate().for_each(|(number, task)| book.learn_other(AnyId::Task(task), task_text(number)));
        timers
            .iter()
            .enumerate()
            .for_each(|(number, &it)| book.learn_other(AnyId::Timer(it), format!("//timer-{number}")));
        book.outcomes = outcomes.clone();
    }

    pub(super) fn task(&self, text: &str) -> Option<ListenerId> {
        if let Some(&AnyId::Task(task)) = self.book.borrow().other_ids.get(text) { Some(task) } else { None }
    }

    /// Whether each ended task that has been read had run to its end.
    pub(super) fn outcomes(&self) -> Vec<(Stamp, bool)> {
        self.book.borrow().outcomes.iter().collect()
    }

    /// A path that names nobody reads as a stale id, so that all are found. `missing` hears of each the first time.
    pub(super) fn read(
        &self,
        paths: &SnapshotPaths<'_>,
        calls: &TextCalls,
        text: &str,
        missing: impl FnMut(&str),
    ) -> Result<Value, String> {
        self.with_paths(paths, missing, || (calls.read)(text, self.version))
    }

    /// Repeats `read` until it meets no path that has not been looked up.
    pub(super) fn with_paths<R>(
        &self,
        paths: &SnapshotPaths<'_>,
        mut missing: impl FnMut(&str),
        read: impl Fn() -> R,
    ) -> R {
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
    paths: &SnapshotPaths<'_>,
    slot: Slot,
    message: &'static str,
    role: &'static str,
) -> Result<String, SaveError> {
    let listener = || short_type_name(paths.kernel.world().type_name(slot));
    paths.name(slot).ok_or_else(|| SaveError::NoKey { message, listener: listener(), role })
}
