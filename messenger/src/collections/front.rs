//! The least of a few hundred entries. Those that come all at once are sorted, and the rest go in a heap.
//!
//! Each step of a heap's pop waits for the one before, so sorting and popping a list takes about half as long.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem;

pub(super) struct Front<T> {
    /// The least is last.
    sorted: Vec<T>,
    heap: BinaryHeap<Reverse<T>>,
}

impl<T: Ord> Default for Front<T> {
    fn default() -> Self {
        Self { sorted: Vec::new(), heap: BinaryHeap::new() }
    }
}

impl<T: Ord + Copy> Front<T> {
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.sorted.len() + self.heap.len()
    }

    #[inline]
    fn is_first_sorted(&self) -> bool {
        self.heap.peek().is_none_or(|Reverse(first)| self.sorted.last().is_some_and(|last| last < first))
    }

    #[inline]
    pub(super) fn first(&self) -> Option<T> {
        if self.is_first_sorted() { self.sorted.last().copied() } else { self.heap.peek().map(|first| first.0) }
    }

    #[inline]
    pub(super) fn push(&mut self, entry: T) {
        self.heap.push(Reverse(entry));
    }

    #[inline]
    pub(super) fn pop(&mut self) {
        if self.is_first_sorted() { _ = self.sorted.pop() } else { _ = self.heap.pop() }
    }

    /// A [`pop`](Self::pop) and a [`push`](Self::push), mostly for the price of one.
    #[inline]
    pub(super) fn replace_first(&mut self, entry: T) {
        if self.is_first_sorted() {
            self.sorted.pop();
            self.push(entry);
        } else if let Some(mut first) = self.heap.peek_mut() {
            first.0 = entry;
        }
    }

    pub(super) fn clear(&mut self) {
        self.sorted.clear();
        self.heap.clear();
    }

    /// Gives all the entries, in no useful order.
    pub(super) fn take(&mut self) -> Vec<T> {
        self.sorted.reserve_exact(self.heap.len());
        self.sorted.extend(self.heap.drain().map(|entry| entry.0));
        mem::take(&mut self.sorted)
    }

    /// Replaces all the entries, and gives a buffer that it no longer needs.
    pub(super) fn replace(&mut self, mut entries: Vec<T>) -> Vec<T> {
        self.heap.clear();
        entries.sort_unstable_by(|one, other| other.cmp(one));
        mem::replace(&mut self.sorted, entries)
    }
}
