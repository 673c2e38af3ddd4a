//! Names that are unique within a scope: the keys of listeners and of timers, and the names of tasks.

use std::collections::HashMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Links;
use crate::model::index::Index;

/// Those who have one name.
struct Holders<S, I> {
    by_scope: FxHashMap<Option<S>, I>,
    first: Option<I>,
}

/// Names for items of type `I`, each unique within its scope `S`.
pub(crate) struct Keys<S, I> {
    by_name: HashMap<Rc<str>, Holders<S, I>>,
    by_item: FxHashMap<I, (Option<S>, Rc<str>)>,
    namesakes: Links<I>,
}

impl<S, I> Default for Keys<S, I> {
    fn default() -> Self {
        Self { by_name: HashMap::new(), by_item: FxHashMap::default(), namesakes: Links::default() }
    }
}

impl<S: Index, I: Index> Keys<S, I> {
    #[inline]
    pub(crate) fn key(&self, item: I) -> Option<&Rc<str>> {
        if self.by_item.is_empty() { None } else { self.by_item.get(&item).map(|(_, key)| key) }
    }

    pub(crate) fn scope(&self, item: I) -> Option<S> {
        self.by_item.get(&item)?.0
    }

    pub(crate) fn find(&self, scope: Option<S>, key: &str) -> Option<I> {
        self.by_name.get(key)?.by_scope.get(&scope).copied()
    }

    /// Every item with this name, in any scope.
    pub(crate) fn named(&self, key: &str) -> impl Iterator<Item = I> {
        self.namesakes.iter(self.by_name.get(key).and_then(|holders| holders.first))
    }

    /// Some of the items that have a name, without a look at the rest.
    pub(crate) fn items(&self) -> impl Iterator<Item = I> {
        self.by_item.keys().copied()
    }

    /// Names `item`, in place of any name that it had. The new one must be free.
    pub(crate) fn insert(&mut self, item: I, scope: Option<S>, key: Rc<str>) {
        self.remove(item);
        let none = || Holders { by_scope: FxHashMap::default(), first: None };
        let holders = self.by_name.entry(Rc::clone(&key)).or_insert_with(none);
        holders.by_scope.insert(scope, item);
        self.namesakes.push(&mut holders.first, item);
        self.by_item.insert(item, (scope, key));
    }

    /// Gives an item a name that it is not found by.
    pub(crate) fn insert_retired(&mut self, item: I, scope: Option<S>, key: Rc<str>) {
        self.remove(item);
        self.by_item.insert(item, (scope, key));
    }

    /// Frees an item's name for others. The item still knows what it was called.
    #[inline]
    pub(crate) fn retire(&mut self, item: I) {
        if !self.by_item.is_empty()
            && let Some((scope, key)) = self.by_item.get(&item)
            && let Some(holders) = self.by_name.get_mut(key).filter(|it| it.by_scope.get(scope) == Some(&item))
        {
            holders.by_scope.remove(scope);
            self.namesakes.remove(&mut holders.first, item);
            if holders.first.is_none() {
                self.by_name.remove(key);
            }
        }
    }

    #[inline]
    pub(crate) fn remove(&mut self, item: I) -> Option<Rc<str>> {
        if self.by_item.is_empty() { None } else { self.remove_if_named(item) }
    }

    #[inline(never)]
    fn remove_if_named(&mut self, item: I) -> Option<Rc<str>> {
        self.retire(item);
        self.by_item.remove(&item).map(|(_, key)| key)
    }

    /// No item from `end` on may have a name.
    pub(crate) fn shrink_to(&mut self, end: I) {
        self.by_name.shrink_to_fit();
        self.by_name.values_mut().for_each(|holders| holders.by_scope.shrink_to_fit());
        self.by_item.shrink_to_fit();
        self.namesakes.truncate(end);
    }
}
