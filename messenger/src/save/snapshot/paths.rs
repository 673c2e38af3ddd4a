//! How a snapshot names listeners.
//!
//! A whole messenger's snapshot uses their plain paths. In an object's, `.` is the object, `sword` is a part of it and
//! `/warrior` is outside it. No key is `.` or empty, so these cannot be confused.

use std::iter;

use rustc_hash::FxHashSet;

use crate::model::id::ListenerId;
use crate::model::index::Slot;
use crate::state::State;
use crate::store::queue::{Address, Marks};

const OBJECT: &str = ".";

pub(super) struct Paths<'a> {
    pub(super) state: &'a State,
    object: Option<Slot>,
    /// The object and all that it owns.
    inside: FxHashSet<Slot>,
    /// Listeners that will have been removed before anything is delivered, because a guard has been dropped.
    doomed: FxHashSet<Slot>,
}

impl<'a> Paths<'a> {
    pub(super) fn whole(state: &'a State) -> Self {
        let mut doomed = FxHashSet::default();
        for root in state.signals.unguarded().into_iter().filter_map(|id| state.alive(id)) {
            let mut next = Some(root);
            while let Some(slot) = next {
                next = state.owners.after(slot, root, doomed.insert(slot));
            }
        }
        Self { state, object: None, inside: FxHashSet::default(), doomed }
    }

    /// Gives `None` if the object is gone.
    pub(super) fn within(state: &'a State, object: ListenerId) -> Option<Self> {
        let whole = Self::whole(state);
        let object = whole.living(object)?;
        Some(Self { object: Some(object), inside: state.owners.tree(object).collect(), ..whole })
    }

    pub(super) fn object(&self) -> Option<Slot> {
        self.object
    }

    pub(super) fn is_inside(&self, slot: Slot) -> bool {
        self.inside.contains(&slot)
    }

    pub(super) fn living(&self, id: ListenerId) -> Option<Slot> {
        self.state.alive(id).filter(|slot| !self.doomed.contains(slot))
    }

    pub(super) fn is_gone(&self, slot: Slot) -> bool {
        self.state.is_dead(slot) || self.doomed.contains(&slot)
    }

    pub(super) fn has_lost_its_target(&self, address: Address) -> bool {
        address.marks.contains(Marks::UNDELIVERABLE) || address.target.is_some_and(|target| self.is_gone(target))
    }

    /// Gives `None` for a listener that has no key.
    pub(super) fn name(&self, slot: Slot) -> Option<String> {
        let Some(object) = self.object else { return self.state.path(slot) };
        if slot == object {
            return Some(OBJECT.to_owned());
        }
        if !self.is_inside(slot) {
            return self.state.path(slot).map(|path| format!("/{path}"));
        }
        let keys = &self.state.keys;
        let scopes = iter::successors(Some(slot), |&slot| keys.scope(slot));
        let below = scopes.take_while(|&scope| scope != object && self.is_inside(scope));
        let mut path = below.map(|scope| keys.key(scope).map(|key| &**key)).collect::<Option<Vec<_>>>()?;
        path.reverse();
        Some(path.join("/"))
    }

    pub(super) fn find(&self, path: &str) -> Option<Slot> {
        let Some(object) = self.object else { return self.state.find_path(None, path) };
        match path.strip_prefix('/') {
            Some(outside) => self.state.find_path(None, outside),
            None if path == OBJECT => Some(object),
            // An object with no key shares its scope with its neighbours.
            None => self.state.find_path(self.state.scopes.get(object), path).filter(|&slot| self.is_inside(slot)),
        }
    }
}
