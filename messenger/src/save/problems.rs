//! Collecting the causes of a refused load, so that one error lists them all.

use std::collections::HashSet;
use std::fmt;

use super::error::{RestoreError, RestoreProblem};

/// A place in a file.
#[derive(Clone, Copy)]
pub(crate) struct At(pub(crate) &'static str, pub(crate) usize);

impl fmt::Display for At {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}]", self.0, self.1)
    }
}

pub(crate) fn numbered<'s, T>(list: &'static str, items: &'s [T]) -> impl Iterator<Item = (At, &'s T)> {
    items.iter().enumerate().map(move |(position, item)| (At(list, position), item))
}

#[derive(Default)]
pub(crate) struct Problems {
    list: Vec<RestoreProblem>,
    seen: HashSet<RestoreProblem>,
    /// Of one entry each, and so as many as a file cares to have.
    particulars: usize,
}

impl Problems {
    const MOST_PARTICULARS: usize = 100;

    pub(crate) fn add(&mut self, problem: RestoreProblem) {
        let is_particular = matches!(problem, RestoreProblem::Invalid { .. } | RestoreProblem::Payload { .. });
        if (!is_particular || self.particulars < Self::MOST_PARTICULARS) && self.seen.insert(problem.clone()) {
            self.particulars += usize::from(is_particular);
            self.list.push(problem);
        }
    }

    pub(crate) fn invalid(&mut self, entry: impl fmt::Display, reason: impl Into<String>) {
        self.add(RestoreProblem::Invalid { entry: entry.to_string(), reason: reason.into() });
    }

    pub(crate) fn missing(&mut self, path: &str) {
        self.add(RestoreProblem::MissingPath { path: path.to_owned() });
    }

    /// Gives `found`, and notes a problem if that is `None`.
    pub(crate) fn need<T>(
        &mut self,
        found: Option<T>,
        entry: impl fmt::Display,
        reason: impl FnOnce() -> String,
    ) -> Option<T> {
        if found.is_none() {
            self.invalid(entry, reason());
        }
        found
    }

    /// Gives what was read, and notes a problem if it could not be.
    pub(crate) fn read<T>(
        &mut self,
        read: Result<T, impl fmt::Display>,
        entry: impl fmt::Display,
        of: &'static str,
    ) -> Option<T> {
        let unreadable = |reason| RestoreProblem::Payload { entry: entry.to_string(), message: of, reason };
        read.map_err(|error| self.add(unreadable(error.to_string()))).ok()
    }

    /// Fails if there are any so far.
    pub(crate) fn check(&mut self) -> Result<(), RestoreError> {
        RestoreError::unless_empty(std::mem::take(&mut self.list))
    }
}
