//! Collecting what is wrong with a snapshot, so that one error lists it all.

use std::collections::HashSet;
use std::fmt;

use crate::save::error::{RestoreError, RestoreProblem};

/// A place in a snapshot.
#[derive(Clone, Copy)]
pub(super) struct Entry(&'static str, usize);

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}]", self.0, self.1)
    }
}

pub(super) fn numbered<'s, T>(list: &'static str, items: &'s [T]) -> impl Iterator<Item = (Entry, &'s T)> {
    items.iter().enumerate().map(move |(position, item)| (Entry(list, position), item))
}

#[derive(Default)]
pub(super) struct Problems {
    list: Vec<RestoreProblem>,
    seen: HashSet<RestoreProblem>,
}

impl Problems {
    pub(super) fn add(&mut self, problem: RestoreProblem) {
        if self.seen.insert(problem.clone()) {
            self.list.push(problem);
        }
    }

    pub(super) fn invalid(&mut self, entry: impl fmt::Display, reason: impl Into<String>) {
        self.add(RestoreProblem::Invalid { entry: entry.to_string(), reason: reason.into() });
    }

    pub(super) fn missing(&mut self, path: &str) {
        self.add(RestoreProblem::MissingPath { path: path.to_owned() });
    }

    pub(super) fn into_result(self) -> Result<(), RestoreError> {
        if self.list.is_empty() { Ok(()) } else { Err(RestoreError { problems: self.list }) }
    }
}
