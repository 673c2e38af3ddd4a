//! Names that are unique within a scope: listeners' keys under an owner, and timers' keys.

use std::collections::HashMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::index::Index;

/// Names for items of type `I`, each unique within its scope `S`.
pub(crate) struct Keys<S, I> {
    by_scope: HashMap<(Option<S>, Rc<str>), I>,
    by_item: FxHashMap<I, (Option<S>, Rc<str>)>,
}

impl<S, I> Default for Keys<S, I> {
    fn default() -> Self {
        Self { by_scope: HashMap::new(), by_item: FxHashMap::default() }
    }
}

impl<S: Index + std::hash::Hash, I: Index + std::hash::Hash> Keys<S, I> {
    pub(crate) fn is_empty(&self) -> bool {
        self.by_item.is_empty()
    }

    pub(crate) fn key(&self, item: I) -> Option<&Rc<str>> {
        self.by_item.get(&item).map(|(_, key)| key)
    }

    pub(crate) fn scope(&self, item: I) -> Option<S> {
        self.by_item.get(&item)?.0
    }

    pub(crate) fn find(&self, scope: Option<S>, key: &Rc<str>) -> Option<I> {
        self.by_scope.get(&(scope, key.clone())).copied()
    }

    /// Names `item`, in place of any name that it had. The new one must be free.
    pub(crate) fn insert(&mut self, item: I, scope: Option<S>, key: Rc<str>) {
        self.remove(item);
        self.by_scope.insert((scope, key.clone()), item);
        self.by_item.insert(item, (scope, key));
    }

    #[inline]
    pub(crate) fn remove(&mut self, item: I) -> Option<Rc<str>> {
        if self.is_empty() {
            return None;
        }
        let name = self.by_item.remove(&item)?;
        self.by_scope.remove(&name);
        Some(name.1)
    }
}
