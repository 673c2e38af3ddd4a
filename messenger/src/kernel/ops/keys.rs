//! Giving listeners keys, and moving keys with their listeners.

use std::iter;
use std::rc::Rc;

use crate::kernel::Kernel;
use crate::model::error::KeyError;
use crate::model::id::ListenerId;
use crate::model::index::Slot;

impl Kernel {
    pub(crate) fn set_key(&mut self, id: ListenerId, key: &str) -> Result<(), KeyError> {
        let slot = self.world.nodes.live(id).ok_or(KeyError::Gone)?;
        if !Self::is_valid_key(key) {
            return Err(KeyError::Invalid { key: key.to_owned() });
        }
        let scope = self.outer_scope(slot);
        // Either itself, or parts that are about to move into its scope. Both give up their present paths.
        let tops = self.topmost_keyed(slot);
        if self.world.paths.holder(scope, key).is_some_and(|holder| !tops.contains(&holder)) {
            return Err(KeyError::PathInUse { path: self.world.paths.path_in(scope, key) });
        }
        self.refile(tops.into_iter().filter(|&top| top != slot), Some(slot));
        self.world.paths.file(slot, scope, Rc::from(key));
        self.world.nodes.touch(slot);
        self.hand_down(slot);
        Ok(())
    }

    pub(crate) fn is_valid_key(key: &str) -> bool {
        !matches!(key, "" | "." | "..") && !key.contains('/')
    }

    /// Moves the keys of `root` and its parts into `scope`, or gives the path that would clash.
    pub(super) fn move_keys(&mut self, root: Slot, scope: Option<Slot>) -> Result<(), String> {
        if scope == self.outer_scope(root) {
            return Ok(());
        }
        let (tops, paths) = (self.topmost_keyed(root), &self.world.paths);
        let mut keys = tops.iter().filter(|&&top| !self.world.nodes.has_ended(top)).filter_map(|&top| paths.key(top));
        if let Some(key) = keys.find(|key| paths.holder(scope, key).is_some()) {
            return Err(paths.path_in(scope, key));
        }
        self.refile(tops.into_iter(), scope);
        Ok(())
    }

    fn refile(&mut self, keyed: impl Iterator<Item = Slot>, scope: Option<Slot>) {
        for slot in keyed {
            if let Some(key) = self.world.paths.key(slot).cloned() {
                self.file_key(slot, scope, key);
            }
        }
    }

    pub(in crate::kernel) fn file_key(&mut self, slot: Slot, scope: Option<Slot>, key: Rc<str>) {
        match self.world.nodes.has_ended(slot) {
            true => self.world.paths.file_retired(slot, scope, key),
            false => self.world.paths.file(slot, scope, key),
        }
    }

    pub(in crate::kernel) fn outer_scope(&self, slot: Slot) -> Option<Slot> {
        self.world.paths.nearest_keyed(self.world.nodes.owner(slot)?)
    }

    /// Those among `root` and its parts that have or had a key, and no keyed owner up to `root`.
    fn topmost_keyed(&self, root: Slot) -> Vec<Slot> {
        let is_keyed = |slot| self.world.paths.nearest_keyed(slot) == Some(slot);
        let walk = iter::successors(Some(root), |&slot| self.world.nodes.after(slot, root, !is_keyed(slot)));
        walk.filter(|&slot| is_keyed(slot)).collect()
    }

    /// A wire that has outlived a keyed owner has no path: nothing could find it.
    pub(crate) fn path(&self, slot: Slot) -> Option<String> {
        let paths = &self.world.paths;
        let (key, is_cut_off) = (paths.key(slot)?, paths.outwards(Some(slot)).any(|it| self.world.nodes.has_ended(it)));
        (!is_cut_off).then(|| paths.path_in(paths.scope(slot), key))
    }
}
