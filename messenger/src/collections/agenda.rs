//! Deadlines in order: a sorted row of small heaps.
//!
//! One big heap misses the cache at every level, and a B-tree keeps order among timers that are nowhere near due. Here
//! a push is a search among a few thousand bounds and a write to the end of a heap, and pops stay within one heap that
//! fits the first-level cache. No call does more than one leaf's work, so no frame pays for the others.
//!
//! # Invariants
//!
//! 1. Every entry of a leaf is at or after that leaf's bound and before the next one's. The first bound is ignored.
//! 2. A withdrawn entry may stay in its leaf, which counts it. But no leaf is empty, and the very first entry is live.

use std::cmp::{Ordering, Reverse};
use std::collections::{BinaryHeap, VecDeque};
use std::mem;

use crate::index::TimerSlot;
use crate::stamp::Stamp;

const LEAF: usize = 512;
/// Emptied leaves that are kept for reuse, so that repeating timers allocate nothing.
const SPARES: usize = 64;

/// Earlier first, then in the order first scheduled.
pub(crate) type Position = (u64, Stamp);

#[derive(Clone, Copy)]
pub(crate) struct Due {
    pub(crate) position: Position,
    pub(crate) timer: TimerSlot,
    /// Tells this entry from those that the timer has withdrawn.
    pub(crate) ticket: u32,
}

impl Ord for Due {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        self.position.cmp(&other.position)
    }
}

impl PartialOrd for Due {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Due {
    fn eq(&self, other: &Self) -> bool {
        self.position == other.position
    }
}

impl Eq for Due {}

#[derive(Default)]
struct Leaf {
    entries: BinaryHeap<Reverse<Due>>,
    withdrawn: usize,
}

impl Leaf {
    fn purge(&mut self, is_live: &impl Fn(&Due) -> bool) {
        if mem::take(&mut self.withdrawn) > 0 {
            self.entries.retain(|entry| is_live(&entry.0));
        }
    }
}

#[derive(Default)]
pub(crate) struct Agenda {
    bounds: VecDeque<Position>,
    leaves: VecDeque<Leaf>,
    spares: Vec<Leaf>,
}

impl Agenda {
    #[inline]
    pub(crate) fn first(&self) -> Option<Due> {
        Some(self.leaves.front()?.entries.peek()?.0)
    }

    #[inline]
    fn leaf_of(&self, position: Position) -> usize {
        self.bounds.partition_point(|&bound| bound <= position).saturating_sub(1)
    }

    #[inline]
    pub(crate) fn push(&mut self, due: Due, is_live: impl Fn(&Due) -> bool) {
        if self.leaves.is_empty() {
            let leaf = self.spares.pop().unwrap_or_default();
            self.add_leaf(0, due.position, leaf);
        }
        let at = self.leaf_of(due.position);
        let entries = &mut self.leaves[at].entries;
        if entries.len() == entries.capacity() {
            entries.reserve_exact(entries.len().clamp(4, LEAF / 8).min(LEAF - entries.len()));
        }
        entries.push(Reverse(due));
        if entries.len() == LEAF {
            self.split(at, due, &is_live);
        }
    }

    /// Removes the first entry.
    #[inline]
    pub(crate) fn pop(&mut self, is_live: impl Fn(&Due) -> bool) {
        self.leaves[0].entries.pop();
        self.uncover_first(&is_live);
    }

    /// Notes that the entry at `position` is no longer live.
    #[inline]
    pub(crate) fn withdraw(&mut self, position: Position, is_live: impl Fn(&Due) -> bool) {
        let at = self.leaf_of(position);
        let leaf = &mut self.leaves[at];
        leaf.withdrawn += 1;
        if leaf.withdrawn == leaf.entries.len() {
            self.remove_leaf(at);
        } else if leaf.withdrawn * 4 > leaf.entries.len() * 3 {
            leaf.purge(&is_live);
            self.merge(at);
        }
        if at == 0 {
            self.uncover_first(&is_live);
        }
    }

    #[inline]
    fn uncover_first(&mut self, is_live: &impl Fn(&Due) -> bool) {
        while let Some(leaf) = self.leaves.front_mut() {
            if leaf.withdrawn == leaf.entries.len() {
                self.remove_leaf(0);
            } else if leaf.withdrawn > 0 && leaf.entries.peek().is_some_and(|first| !is_live(&first.0)) {
                leaf.entries.pop();
                leaf.withdrawn -= 1;
            } else {
                break;
            }
        }
    }

    #[inline(never)]
    fn split(&mut self, at: usize, newest: Due, is_live: &impl Fn(&Due) -> bool) {
        self.leaves[at].purge(is_live);
        if self.leaves[at].entries.len() <= LEAF * 3 / 4 {
            return;
        }
        let mut entries = mem::take(&mut self.leaves[at].entries).into_vec();
        // Deadlines often come in rising order. A cut down the middle would then leave every leaf half empty.
        let is_rising = entries.iter().all(|entry| entry.0 <= newest);
        let moving = if is_rising { entries.len() / 8 } else { entries.len() / 2 };
        let bound = entries.select_nth_unstable(moving - 1).1.0.position;
        let is_growing = self.spares.is_empty();
        let mut later = self.spares.pop().unwrap_or_default();
        later.entries.reserve_exact(if is_growing { moving } else { LEAF });
        later.entries.extend(entries.drain(..moving));
        // With no spares the agenda is growing, and half-empty leaves would double its size.
        if is_growing {
            entries.shrink_to_fit();
        }
        self.leaves[at].entries = entries.into();
        if at == 0 {
            self.bounds[0] = (0, Stamp::NOBODY);
        }
        self.add_leaf(at + 1, bound, later);
    }

    /// Joins a leaf to a neighbour if both are small, so that a few survivors cannot hold on to many leaves.
    fn merge(&mut self, at: usize) {
        let is_small = |pair: &usize| {
            let lens = self.leaves.get(*pair).zip(self.leaves.get(pair + 1));
            lens.is_some_and(|(earlier, later)| earlier.entries.len() + later.entries.len() <= LEAF / 2)
        };
        if let Some(earlier) = [at.saturating_sub(1), at].into_iter().find(is_small) {
            let mut later = mem::take(&mut self.leaves[earlier + 1]);
            self.leaves[earlier].entries.extend(later.entries.drain());
            self.leaves[earlier].withdrawn += later.withdrawn;
            self.leaves[earlier + 1] = later;
            self.remove_leaf(earlier + 1);
        }
    }

    fn add_leaf(&mut self, at: usize, bound: Position, leaf: Leaf) {
        self.bounds.insert(at, bound);
        self.leaves.insert(at, leaf);
    }

    fn remove_leaf(&mut self, at: usize) {
        self.bounds.remove(at);
        if let Some(mut leaf) = self.leaves.remove(at).filter(|_| self.spares.len() < SPARES) {
            leaf.entries.clear();
            leaf.withdrawn = 0;
            self.spares.push(leaf);
        }
    }
}
