//! Lists of indices, linked through tables, so that an item is added or removed in constant time.

use std::iter;

use super::Table;
use super::table::no_entry;
use crate::model::index::Index;

#[derive(Clone, Copy, PartialEq)]
struct Link<I> {
    /// The first item's is the last item.
    previous: Option<I>,
    next: Option<I>,
}

impl<I> Default for Link<I> {
    fn default() -> Self {
        Self { previous: None, next: None }
    }
}

/// Lists whose first items the caller keeps. An item is in one list at most.
pub(crate) struct Links<I>(Table<I, Link<I>>);

impl<I> Default for Links<I> {
    fn default() -> Self {
        Self(Table::default())
    }
}

impl<I: Index> Links<I> {
    #[inline]
    pub(crate) fn next(&self, item: I) -> Option<I> {
        self.0.get(item).next
    }

    #[inline]
    pub(crate) fn iter(&self, first: Option<I>) -> impl Iterator<Item = I> {
        iter::successors(first, |&item| self.next(item))
    }

    #[inline]
    pub(crate) fn push(&mut self, first: &mut Option<I>, item: I) {
        let Some(first) = *first else {
            *first = Some(item);
            return *self.0.entry(item) = Link { previous: Some(item), next: None };
        };
        let previous = self.link(first).previous.replace(item);
        previous.into_iter().for_each(|last| self.link(last).next = Some(item));
        *self.0.entry(item) = Link { previous, next: None };
    }

    /// That of an item which is in a list.
    #[inline]
    fn link(&mut self, item: I) -> &mut Link<I> {
        self.0.peek_mut(item).unwrap_or_else(|| no_entry())
    }

    /// Removes an item from the list that it is in.
    #[inline]
    pub(crate) fn remove(&mut self, first: &mut Option<I>, item: I) {
        let Link { previous, next } = *self.link(item);
        match previous {
            Some(previous) if *first != Some(item) => self.link(previous).next = next,
            _ => *first = next,
        }
        if let Some(after) = next.or(*first) {
            self.link(after).previous = previous;
        }
    }

    pub(crate) fn truncate(&mut self, end: I) {
        self.0.truncate(end);
    }
}

/// A list of `I` for each `K`, in the order added. An item is in one list at most.
pub(crate) struct Chains<K, I> {
    firsts: Table<K, Option<I>>,
    links: Links<I>,
}

impl<K, I> Default for Chains<K, I> {
    fn default() -> Self {
        Self { firsts: Table::default(), links: Links::default() }
    }
}

impl<K: Index, I: Index> Chains<K, I> {
    #[inline]
    pub(crate) fn first(&self, key: K) -> Option<I> {
        self.firsts.get(key)
    }

    #[inline]
    pub(crate) fn last(&self, key: K) -> Option<I> {
        self.links.0.get(self.first(key)?).previous
    }

    #[inline]
    pub(crate) fn next(&self, item: I) -> Option<I> {
        self.links.next(item)
    }

    #[inline]
    pub(crate) fn iter(&self, key: K) -> impl Iterator<Item = I> {
        self.links.iter(self.first(key))
    }

    #[inline]
    pub(crate) fn push(&mut self, key: K, item: I) {
        self.links.push(self.firsts.entry(key), item);
    }

    /// Removes an item that is in the list of `key`. Says whether it was the only one.
    #[inline]
    pub(crate) fn remove(&mut self, key: K, item: I) -> bool {
        let first = self.firsts.peek_mut(key).unwrap_or_else(|| no_entry());
        self.links.remove(first, item);
        first.is_none()
    }

    pub(crate) fn sort_by_key<O: Ord>(&mut self, key: K, order: impl Fn(I) -> O) {
        if !self.iter(key).is_sorted_by_key(&order) {
            let mut items: Vec<_> = self.iter(key).collect();
            items.sort_by_key(|&item| order(item));
            self.firsts.set(key, None);
            items.into_iter().for_each(|item| self.push(key, item));
        }
    }

    /// No item from `end` on may be in a list.
    pub(crate) fn shrink_to(&mut self, end: I) {
        self.firsts.shrink_to_fit();
        self.links.truncate(end);
    }
}
