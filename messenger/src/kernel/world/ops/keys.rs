//! Giving listeners keys, and moving keys with their listeners.

use std::iter;
use std::rc::Rc;

use crate::kernel::world::{Nodes, Paths};
use crate::model::error::KeyError;
use crate::model::index::Slot;

/// Files keys under their scopes.
pub(in crate::kernel::world) struct Naming<'k> {
    pub(super) paths: &'k mut Paths,
    pub(super) nodes: &'k Nodes,
}

impl Naming<'_> {
    /// The node's parts must then inherit afresh.
    pub(super) fn set_key(&mut self, slot: Slot, key: &str) -> Result<(), KeyError> {
        if !Paths::is_valid_key(key) {
            return Err(KeyError::Invalid { key: key.to_owned() });
        }
        let scope = self.outer_scope(slot);
        // Either itself, or parts that are about to move into its scope. Both give up their present paths.
        let tops = self.topmost_keyed(slot);
        if self.paths.holder(scope, key).is_some_and(|holder| !tops.contains(&holder)) {
            return Err(KeyError::PathInUse { path: self.paths.path_in(scope, key) });
        }
        self.refile(tops.into_iter().filter(|&top| top != slot), Some(slot));
        self.paths.file(slot, scope, Rc::from(key));
        Ok(())
    }

    /// Moves the keys of `root` and its parts under a new owner, or gives the path that would clash.
    pub(super) fn move_keys(&mut self, root: Slot, owner: Slot) -> Result<(), String> {
        let scope = self.paths.nearest_keyed(owner);
        if scope == self.outer_scope(root) {
            return Ok(());
        }
        let (tops, paths) = (self.topmost_keyed(root), &*self.paths);
        let mut keys = tops.iter().filter(|&&top| !self.nodes.has_ended(top)).filter_map(|&top| paths.key(top));
        if let Some(key) = keys.find(|key| paths.holder(scope, key).is_some()) {
            return Err(paths.path_in(scope, key));
        }
        self.refile(tops.into_iter(), scope);
        Ok(())
    }

    /// Gives a node back a key that it has had, in the scope that it now has.
    pub(in crate::kernel::world) fn put_key(&mut self, slot: Slot, key: Rc<str>) {
        self.file(slot, self.outer_scope(slot), key);
    }

    fn refile(&mut self, keyed: impl Iterator<Item = Slot>, scope: Option<Slot>) {
        for slot in keyed {
            if let Some(key) = self.paths.key(slot).cloned() {
                self.file(slot, scope, key);
            }
        }
    }

    fn file(&mut self, slot: Slot, scope: Option<Slot>, key: Rc<str>) {
        match self.nodes.has_ended(slot) {
            true => self.paths.file_retired(slot, scope, key),
            false => self.paths.file(slot, scope, key),
        }
    }

    fn outer_scope(&self, slot: Slot) -> Option<Slot> {
        self.paths.nearest_keyed(self.nodes.owner(slot)?)
    }

    /// Those among `root` and its parts that have or had a key, and no keyed owner up to `root`.
    fn topmost_keyed(&self, root: Slot) -> Vec<Slot> {
        let is_keyed = |slot| self.paths.nearest_keyed(slot) == Some(slot);
        let walk = iter::successors(Some(root), |&slot| self.nodes.after(slot, root, !is_keyed(slot)));
        walk.filter(|&slot| is_keyed(slot)).collect()
    }
}
