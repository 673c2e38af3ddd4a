//! Keys, and the paths that they make.
//!
//! No path is stored. A key is filed under its scope, the nearest owner that has one, so renaming or moving an object
//! touches only the keys at its top.

use std::iter;
use std::rc::Rc;

use crate::error::KeyError;
use crate::id::ListenerId;
use crate::index::Slot;
use crate::state::State;

impl State {
    pub(crate) fn set_key(&mut self, id: ListenerId, key: &str) -> Result<(), KeyError> {
        let slot = self.alive(id).ok_or(KeyError::Gone)?;
        if matches!(key, "" | "." | "..") || key.contains('/') {
            return Err(KeyError::Invalid { key: key.to_owned() });
        }
        let (key, scope) = (Rc::from(key), self.outer_scope(slot));
        // Either itself, or parts that are about to move into its scope. Both give up their present paths.
        let tops = self.topmost_keyed(slot);
        if self.keys.find(scope, &key).is_some_and(|holder| !tops.contains(&holder)) {
            return Err(KeyError::PathInUse { path: self.path_in(scope, &key) });
        }
        self.refile(tops.into_iter().filter(|&top| top != slot), Some(slot));
        self.keys.insert(slot, scope, key);
        self.scopes.set(slot, Some(slot));
        self.hand_down(slot);
        Ok(())
    }

    /// Moves the keys of `root` and its parts into `scope`, or gives the path that would clash.
    pub(super) fn move_keys(&mut self, root: Slot, scope: Option<Slot>) -> Result<(), String> {
        if scope == self.outer_scope(root) {
            return Ok(());
        }
        let tops = self.topmost_keyed(root);
        let mut keys = tops.iter().filter_map(|&top| self.keys.key(top));
        if let Some(key) = keys.find(|key| self.keys.find(scope, key).is_some()) {
            return Err(self.path_in(scope, key));
        }
        self.refile(tops.into_iter(), scope);
        Ok(())
    }

    fn refile(&mut self, keyed: impl Iterator<Item = Slot>, scope: Option<Slot>) {
        for slot in keyed {
            if let Some(key) = self.keys.remove(slot) {
                self.keys.insert(slot, scope, key);
            }
        }
    }

    fn outer_scope(&self, slot: Slot) -> Option<Slot> {
        self.scopes.get(self.owners.head(slot)?)
    }

    /// Those among `root` and its parts that have a key, and no keyed owner up to `root`.
    fn topmost_keyed(&self, root: Slot) -> Vec<Slot> {
        let is_keyed = |slot| self.scopes.get(slot) == Some(slot);
        let walk = iter::successors(Some(root), |&slot| self.owners.after(slot, root, !is_keyed(slot)));
        walk.filter(|&slot| is_keyed(slot)).collect()
    }

    /// A wire that has outlived a keyed owner has no path: nothing could find it.
    pub(crate) fn path(&self, slot: Slot) -> Option<String> {
        let (key, scope) = (self.keys.key(slot)?, self.keys.scope(slot));
        let is_cut_off = self.outwards(scope).any(|scope| self.is_dead(scope));
        (!is_cut_off).then(|| self.path_in(scope, key))
    }

    /// A scope, and then those around it.
    fn outwards(&self, scope: Option<Slot>) -> impl Iterator<Item = Slot> {
        iter::successors(scope, |&scope| self.keys.scope(scope))
    }

    fn path_in(&self, scope: Option<Slot>, key: &str) -> String {
        let scopes = self.outwards(scope);
        let mut keys: Vec<_> = iter::once(key).chain(scopes.filter_map(|it| Some(&**self.keys.key(it)?))).collect();
        keys.reverse();
        keys.join("/")
    }

    /// Follows `path` down from `scope`, or from the root.
    pub(crate) fn find_path(&self, scope: Option<Slot>, path: &str) -> Option<Slot> {
        path.split('/').try_fold(scope, |scope, key| self.keys.find(scope, &key.into()).map(Some))?
    }
}
