//! Naming a listener by type and path, at a cost that does not grow with the depth of its owners.

use std::collections::VecDeque;
use std::fmt;

use rustc_hash::FxHashMap;

use super::text::{ELLIPSIS, one_line, tail};
use crate::id::ListenerId;
use crate::index::Slot;
use crate::names::short_type_name;
use crate::raw::Flags;
use crate::state::State;

/// In bytes.
const LONGEST_PATH: usize = 200;

/// A listener as reports name it: `Health "orc-17/health"`, or `Health #4` for one without a key.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ListenerName {
    /// Its id, which may have gone stale since.
    pub id: ListenerId,
    /// Its type, without module paths; `Wire`, `Tap` or `Task` for one of those.
    pub type_name: String,
    /// Its path. One of more than 200 bytes loses its beginning to a `…`.
    pub path: Option<String>,
    /// For a listener without a key, the path of its nearest owner that has one.
    pub within: Option<String>,
    /// A wire's target, or the listener of a task.
    pub acts_for: Option<Box<ListenerName>>,
}

impl fmt::Display for ListenerName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.type_name)?;
        match (&self.path, &self.within) {
            (Some(path), _) => write!(f, " \"{}\"", one_line(path))?,
            (None, Some(owner)) if self.acts_for.is_none() => {
                write!(f, " {:?} in \"{}\"", self.id.stamp, one_line(owner))?;
            }
            (None, _) => write!(f, " {:?}", self.id.stamp)?,
        }
        self.acts_for.as_ref().map_or(Ok(()), |listener| write!(f, " for {listener}"))
    }
}

/// Names listeners. A removed one has lost its key, so this remembers the paths of the latest to be removed.
#[derive(Default)]
pub(super) struct Namer {
    last_paths: FxHashMap<ListenerId, String>,
    removed: VecDeque<ListenerId>,
}

impl Namer {
    pub(super) fn name(&self, state: &State, slot: Slot) -> ListenerName {
        let is_task = state.arena.has(slot, Flags::HIDDEN);
        // What hears for a task is a wait, which that task owns.
        let (named, acts_for) = match state.owners.head(slot).filter(|_| is_task) {
            Some(task) => (task, state.owners.head(task)),
            None => (slot, state.wire_targets.head(slot)),
        };
        let acts_for = acts_for.map(|listener| Box::new(self.name_alone(state, listener)));
        ListenerName { acts_for, ..self.name_alone(state, named) }
    }

    fn name_alone(&self, state: &State, slot: Slot) -> ListenerName {
        let scope = state.scopes.get(slot);
        let nearest_path = scope.and_then(|scope| self.path(state, scope));
        let (path, within) = if scope == Some(slot) { (nearest_path, None) } else { (None, nearest_path) };
        ListenerName { id: state.arena.id(slot), type_name: type_label(state, slot), path, within, acts_for: None }
    }

    /// Must be called while the listener still has its key. Only the latest `most` are kept.
    pub(super) fn remember(&mut self, state: &State, slot: Slot, most: usize) {
        if let Some(path) = state.keys.key(slot).and_then(|_| self.path(state, slot)) {
            self.last_paths.insert(state.arena.id(slot), path);
            self.removed.push_back(state.arena.id(slot));
        }
        for oldest in self.removed.drain(..self.removed.len().saturating_sub(most)) {
            self.last_paths.remove(&oldest);
        }
    }

    /// The path of a listener that has, or had, a key. The walk up ends as soon as the path is long enough.
    fn path(&self, state: &State, slot: Slot) -> Option<String> {
        let (mut path, mut next) = (String::new(), Some(slot));
        while let Some(keyed) = next {
            let last_path = || self.last_paths.get(&state.arena.id(keyed)).map(String::as_str);
            let Some(part) = state.keys.key(keyed).map(|key| &**key).or_else(last_path) else {
                return (!path.is_empty()).then(|| format!("{ELLIPSIS}/{path}"));
            };
            if !path.is_empty() {
                path.insert(0, '/');
            }
            let shown = tail(part, LONGEST_PATH.saturating_sub(path.len()));
            path.insert_str(0, shown);
            if shown.len() < part.len() {
                return Some(format!("{ELLIPSIS}{path}"));
            }
            next = state.keys.scope(keyed);
        }
        Some(path)
    }
}

/// A listener's type as its user thinks of it.
pub(super) fn type_label(state: &State, slot: Slot) -> String {
    if state.arena.has(slot, Flags::HIDDEN) {
        "Task".to_owned()
    } else if state.arena.has(slot, Flags::WIRE) {
        "Wire".to_owned()
    } else {
        short_type_name(state.type_name(slot))
    }
}
