//! Keys, and the paths that they make.
//!
//! No path is stored. A key is filed under its *scope*, the nearest owner that has one, so renaming or moving an object
//! touches only the keys at its top. A node that has ended frees its key at once, but still knows what it was called.

use std::iter;
use std::rc::Rc;

use crate::collections::{Keys, Table};
use crate::hints::cold;
use crate::model::index::Slot;

#[derive(Default)]
pub(crate) struct Paths {
    keys: Keys<Slot, Slot>,
    /// The nearest node with a key, among each node and its owners.
    nearest: Table<Slot, Option<Slot>>,
}

impl Paths {
    pub(crate) fn is_valid_key(key: &str) -> bool {
        !matches!(key, "" | "." | "..") && !key.contains('/')
    }

    #[inline]
    pub(crate) fn key(&self, slot: Slot) -> Option<&Rc<str>> {
        self.keys.key(slot)
    }

    /// The nearest node with a key, among this one and its owners.
    #[inline]
    pub(crate) fn nearest_keyed(&self, slot: Slot) -> Option<Slot> {
        self.nearest.get(slot)
    }

    /// The scope in which a keyed node is filed.
    pub(crate) fn scope(&self, slot: Slot) -> Option<Slot> {
        self.keys.scope(slot)
    }

    /// The live node with this key in this scope.
    pub(crate) fn holder(&self, scope: Option<Slot>, key: &str) -> Option<Slot> {
        self.keys.find(scope, key)
    }

    /// Follows `path` down from `scope`, or from the root.
    pub(crate) fn find(&self, scope: Option<Slot>, path: &str) -> Option<Slot> {
        path.split('/').try_fold(scope, |scope, key| self.holder(scope, key).map(Some))?
    }

    /// A keyed node, and then the scopes around it.
    pub(crate) fn outwards(&self, keyed: Option<Slot>) -> impl Iterator<Item = Slot> {
        iter::successors(keyed, |&scope| self.scope(scope))
    }

    /// The path that `key` would have in `scope`.
    pub(crate) fn path_in(&self, scope: Option<Slot>, key: &str) -> String {
        let mut keys: Vec<_> =
            iter::once(key).chain(self.outwards(scope).filter_map(|it| Some(&**self.key(it)?))).collect();
        keys.reverse();
        keys.join("/")
    }

    /// The live nodes with this key, in any scope.
    pub(crate) fn namesakes(&self, key: &str) -> impl Iterator<Item = Slot> {
        self.keys.named(key)
    }

    /// Those that have or had a key, in no useful order.
    pub(crate) fn keyed(&self) -> impl Iterator<Item = Slot> {
        self.keys.items()
    }

    /// Gives a node a key that is free in `scope`, in place of any that it had.
    pub(super) fn file(&mut self, slot: Slot, scope: Option<Slot>, key: Rc<str>) {
        self.keys.insert(slot, scope, key);
        self.nearest.set(slot, Some(slot));
    }

    /// Gives an ended node the key that it had.
    pub(super) fn file_retired(&mut self, slot: Slot, scope: Option<Slot>, key: Rc<str>) {
        self.keys.insert_retired(slot, scope, key);
        self.nearest.set(slot, Some(slot));
    }

    /// Passes on what the owner of an unkeyed node has. Says whether that is a change.
    #[inline]
    pub(super) fn inherit(&mut self, slot: Slot, owner: Option<Slot>) -> bool {
        let (before, inherited) = (self.nearest.get(slot), owner.and_then(|owner| self.nearest.get(owner)));
        let is_change = before != Some(slot) && before != inherited;
        if is_change {
            self.nearest.set(slot, inherited);
        }
        is_change
    }

    #[inline]
    pub(super) fn retire(&mut self, slot: Slot) {
        if self.nearest.get(slot) == Some(slot) {
            cold(|| self.keys.retire(slot));
        }
    }

    #[inline]
    pub(super) fn remove(&mut self, slot: Slot) -> Option<Rc<str>> {
        let is_keyed = self.nearest.take(slot) == Some(slot);
        is_keyed.then(|| self.keys.remove(slot)).flatten()
    }

    pub(super) fn shrink_to(&mut self, end: Slot) {
        self.keys.shrink_to(end);
        self.nearest.truncate(end);
    }
}
