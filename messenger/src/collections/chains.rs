//! Lists of indices, linked through tables, so that an item is added or removed in constant time.

use std::iter;

use super::Table;
use crate::index::Index;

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

/// A list of `I` for each `K`, in the order added. An item is in one list at most.
pub(crate) struct Chains<K, I> {
    firsts: Table<K, Option<I>>,
    links: Table<I, Link<I>>,
}

impl<K, I> Default for Chains<K, I> {
    fn default() -> Self {
        Self { firsts: Table::default(), links: Table::default() }
    }
}

impl<K: Index, I: Index> Chains<K, I> {
    #[inline]
    pub(crate) fn first(&self, key: K) -> Option<I> {
        self.firsts.get(key)
    }

    #[inline]
    pub(crate) fn next(&self, item: I) -> Option<I> {
        self.links.get(item).next
    }

    #[inline]
    pub(crate) fn iter(&self, key: K) -> impl Iterator<Item = I> {
        iter::successors(self.first(key), |&item| self.next(item))
    }

    #[inline]
    pub(crate) fn push(&mut self, key: K, item: I) {
        let last = self.first(key).and_then(|first| self.links.entry(first).previous.replace(item));
        match last {
            Some(last) => self.links.entry(last).next = Some(item),
            None => self.firsts.set(key, Some(item)),
        }
        *self.links.entry(item) = Link { previous: last.or(Some(item)), next: None };
    }

    /// Removes an item that is in the list of `key`.
    #[inline]
    pub(crate) fn remove(&mut self, key: K, item: I) {
        let Link { previous, next } = self.links.get(item);
        let first = self.first(key);
        match previous {
            Some(previous) if first != Some(item) => self.links.entry(previous).next = next,
            _ => self.firsts.set(key, next),
        }
        if let Some(after) = next.or(first) {
            self.links.entry(after).previous = previous;
        }
    }
}

/// Chains whose items know which list they are in, as parts know their owner.
pub(crate) struct Relation<I> {
    pub(crate) members: Chains<I, I>,
    heads: Table<I, Option<I>>,
}

impl<I> Default for Relation<I> {
    fn default() -> Self {
        Self { members: Chains::default(), heads: Table::default() }
    }
}

impl<I: Index> Relation<I> {
    #[inline]
    pub(crate) fn head(&self, item: I) -> Option<I> {
        self.heads.get(item)
    }

    pub(crate) fn link(&mut self, item: I, head: I) {
        self.heads.set(item, Some(head));
        self.members.push(head, item);
    }

    /// Takes `item` out of its head's list, but remembers the head.
    #[inline]
    pub(crate) fn detach(&mut self, item: I) -> Option<I> {
        self.head(item).inspect(|&head| self.members.remove(head, item))
    }

    /// Forgets the head of an item that is detached.
    #[inline]
    pub(crate) fn forget(&mut self, item: I) -> Option<I> {
        self.head(item).inspect(|_| self.heads.set(item, None))
    }

    #[inline]
    pub(crate) fn unlink(&mut self, item: I) -> Option<I> {
        self.detach(item)?;
        self.forget(item)
    }

    /// `item`, its head, that one's head, and so on.
    pub(crate) fn lineage(&self, item: I) -> impl Iterator<Item = I> {
        iter::successors(Some(item), |&item| self.head(item))
    }

    /// The item after `item` in a depth-first walk of the tree under `root`. With `descend` off, it skips those under
    /// `item`. The walk needs no stack, so any depth will do.
    #[inline]
    pub(crate) fn after(&self, item: I, root: I, descend: bool) -> Option<I> {
        let below = self.members.first(item).filter(|_| descend);
        below.or_else(|| self.lineage(item).take_while(|&item| item != root).find_map(|item| self.members.next(item)))
    }

    /// `root` and everything under it.
    pub(crate) fn tree(&self, root: I) -> impl Iterator<Item = I> {
        iter::successors(Some(root), move |&item| self.after(item, root, true))
    }
}
