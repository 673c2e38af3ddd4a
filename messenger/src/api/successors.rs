//! Which listener each of the latest loads has put in the place of which.

use std::cell::RefCell;
use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::Messenger;
use crate::model::id::ListenerId;

/// One map for each load, oldest first.
#[derive(Default)]
pub(crate) struct Successors(RefCell<VecDeque<FxHashMap<ListenerId, ListenerId>>>);

#[cfg(feature = "serde")]
impl Successors {
    /// Each takes as much memory as there are keyed listeners.
    const LOADS: usize = 4;

    pub(crate) fn note_load(&self, successors: FxHashMap<ListenerId, ListenerId>) {
        let mut loads = self.0.borrow_mut();
        if loads.len() == Self::LOADS {
            loads.pop_front();
        }
        loads.push_back(successors);
    }
}

/// # Ids that are held outside
impl Messenger {
    /// The live listener that `load_game` has put in the place of a keyed one: the loaded one with its path. It knows of
    /// the last four loads.
    #[must_use]
    pub fn successor(&self, id: impl Into<ListenerId>) -> Option<ListenerId> {
        let (id, loads) = (id.into(), self.kernel.extension::<Successors>());
        let latest = loads.0.borrow().iter().fold(id, |id, load| load.get(&id).copied().unwrap_or(id));
        Some(latest).filter(|&latest| latest != id && self.contains(latest))
    }
}
