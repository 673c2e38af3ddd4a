//! Deadlines in order: a small priority queue of the soonest, and behind it a sorted row of unsorted leaves.
//!
//! One big heap misses the cache at every level, and a B-tree keeps order among timers that are nowhere near due. Here
//! a push is a search among a few thousand bounds and a write to the end of a leaf, and pops stay within one queue that
//! fits the first-level cache. No call does more than a few leaves' work, so no frame pays for the others. With a `BTreeMap`
//! in its place, 10,000 timers take over 1.4 times as long to fire and twice as long to cancel; a million, over twice for both.
//!
//! # Invariants
//!
//! 1. Every entry of a leaf is at or after that leaf's bound and before the next one's. The front comes before them all.
//! 2. A withdrawn entry may stay where it is, and is counted there. But every leaf has a live entry, the first entry of
//!    the front is live, and the front is empty only if there are no leaves.

use std::cmp::Ordering;
use std::collections::VecDeque;
use std::mem;

use super::front::Front;
use crate::model::stamp::Stamp;

const LEAF: usize = 512;
/// Emptied leaves that are kept for reuse, so that repeating timers allocate nothing.
const SPARES: usize = 64;

/// Earlier first, then in the order first scheduled. As one number, it is compared without a branch.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct DueOrder(u128);

impl DueOrder {
    #[inline]
    pub(crate) fn new(deadline: u64, stamp: Stamp) -> Self {
        Self(u128::from(deadline) << 64 | u128::from(stamp.get()))
    }

    #[inline]
    fn deadline(self) -> u64 {
        (self.0 >> 64) as u64
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Due<I> {
    pub(crate) deadline: u64,
    pub(crate) stamp: Stamp,
    pub(crate) item: I,
    /// Tells this entry from those that the item has withdrawn.
    pub(crate) ticket: u32,
}

impl<I> Due<I> {
    #[inline]
    fn position(&self) -> DueOrder {
        DueOrder::new(self.deadline, self.stamp)
    }
}

impl<I> Ord for Due<I> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.position().cmp(&other.position())
    }
}

impl<I> PartialOrd for Due<I> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<I> PartialEq for Due<I> {
    fn eq(&self, other: &Self) -> bool {
        self.position() == other.position()
    }
}

impl<I> Eq for Due<I> {}

struct Leaf<I> {
    entries: Vec<Due<I>>,
    withdrawn: usize,
}

impl<I> Default for Leaf<I> {
    fn default() -> Self {
        Self { entries: Vec::new(), withdrawn: 0 }
    }
}

impl<I: Copy> Leaf<I> {
    fn purge(&mut self, is_live: &impl Fn(&Due<I>) -> bool) {
        if mem::take(&mut self.withdrawn) > 0 {
            self.entries.retain(is_live);
        }
    }

    #[inline(never)]
    fn make_room(&mut self, is_live: &impl Fn(&Due<I>) -> bool) {
        if self.withdrawn * 4 > self.entries.len() {
            self.purge(is_live);
        } else {
            self.entries.reserve_exact((LEAF / 8).min(LEAF - self.entries.len()));
        }
    }
}

pub(crate) struct Agenda<I> {
    front: Front<Due<I>>,
    withdrawn_from_front: usize,
    bounds: VecDeque<DueOrder>,
    leaves: VecDeque<Leaf<I>>,
    spares: Vec<Vec<Due<I>>>,
}

impl<I> Default for Agenda<I> {
    fn default() -> Self {
        let (bounds, leaves) = (VecDeque::new(), VecDeque::new());
        Self { front: Front::default(), withdrawn_from_front: 0, bounds, leaves, spares: Vec::new() }
    }
}

impl<I: Copy> Agenda<I> {
    #[inline]
    pub(crate) fn first(&self) -> Option<Due<I>> {
        self.front.first()
    }

    /// `None` for the front.
    #[inline]
    fn leaf_of(&self, position: DueOrder) -> Option<usize> {
        if self.bounds.front().is_none_or(|&first| position < first) {
            return None;
        }
        // By the deadline alone, the search has no branch to mispredict.
        let at = self.bounds.partition_point(|bound| bound.deadline() < position.deadline());
        match self.bounds.get(at) {
            Some(&tied) if tied <= position => self.bounds.partition_point(|&bound| bound <= position),
            _ => at,
        }
        .checked_sub(1)
    }

    #[inline]
    pub(crate) fn push(&mut self, due: Due<I>, is_live: impl Fn(&Due<I>) -> bool) {
        let Some(at) = self.leaf_of(due.position()) else {
            self.front.push(due);
            if self.front.len() == LEAF {
                self.split_front(due.position(), &is_live);
            }
            return;
        };
        self.push_to_leaf(at, due, is_live);
    }

    #[inline]
    fn push_to_leaf(&mut self, at: usize, due: Due<I>, is_live: impl Fn(&Due<I>) -> bool) {
        let leaf = &mut self.leaves[at];
        if leaf.entries.len() == leaf.entries.capacity() {
            leaf.make_room(&is_live);
        }
        leaf.entries.push(due);
        if leaf.entries.len() == LEAF {
            let leaf = mem::take(&mut self.leaves[at]);
            self.leaves[at].entries = self.split(leaf, at + 1, due.position(), &is_live);
        }
    }

    /// Removes the first entry.
    #[inline]
    pub(crate) fn pop(&mut self, is_live: impl Fn(&Due<I>) -> bool) {
        self.front.pop();
        self.uncover_first(&is_live);
    }

    /// Removes the first entry, and adds a later one.
    #[inline]
    pub(crate) fn replace_first(&mut self, due: Due<I>, is_live: impl Fn(&Due<I>) -> bool) {
        match self.leaf_of(due.position()) {
            None => self.front.replace_first(due),
            Some(at) => {
                self.push_to_leaf(at, due, &is_live);
                self.front.pop();
            }
        }
        self.uncover_first(&is_live);
    }

    /// Notes that the entry at `position` is no longer live.
    #[inline]
    pub(crate) fn withdraw(&mut self, position: DueOrder, is_live: impl Fn(&Due<I>) -> bool) {
        let Some(at) = self.leaf_of(position) else {
            self.withdrawn_from_front += 1;
            return self.uncover_first(&is_live);
        };
        let leaf = &mut self.leaves[at];
        leaf.withdrawn += 1;
        if leaf.withdrawn == leaf.entries.len() {
            let emptied = self.remove_leaf(at);
            self.spare(emptied.entries);
        } else if leaf.withdrawn * 4 > leaf.entries.len() * 3 {
            leaf.purge(&is_live);
            self.merge(at);
        }
    }

    #[inline]
    fn uncover_first(&mut self, is_live: &impl Fn(&Due<I>) -> bool) {
        if self.withdrawn_from_front == self.front.len() {
            return self.refill_front(is_live);
        }
        while self.withdrawn_from_front > 0 && self.front.first().is_some_and(|first| !is_live(&first)) {
            self.front.pop();
            self.withdrawn_from_front -= 1;
        }
    }

    /// Replaces a front that has nothing live with the first leaf.
    #[inline(never)]
    fn refill_front(&mut self, is_live: &impl Fn(&Due<I>) -> bool) {
        self.withdrawn_from_front = 0;
        if self.leaves.is_empty() {
            return self.front.clear();
        }
        let mut entries = self.remove_leaf(0).entries;
        // Even with none withdrawn. It fetches these timers from memory side by side, not one by one as they fire.
        entries.retain(is_live);
        let emptied = self.front.replace(entries);
        self.spare(emptied);
    }

    #[inline(never)]
    fn split_front(&mut self, newest: DueOrder, is_live: &impl Fn(&Due<I>) -> bool) {
        let leaf = Leaf { entries: self.front.take(), withdrawn: mem::take(&mut self.withdrawn_from_front) };
        let staying = self.split(leaf, 0, newest, is_live);
        self.front.replace(staying);
    }

    /// Makes room in a full leaf, if need be by moving its later entries to a new one at `at`. Gives those that stay.
    #[inline(never)]
    fn split(
        &mut self,
        mut leaf: Leaf<I>,
        at: usize,
        newest: DueOrder,
        is_live: &impl Fn(&Due<I>) -> bool,
    ) -> Vec<Due<I>> {
        leaf.purge(is_live);
        let mut entries = leaf.entries;
        if entries.len() <= LEAF * 3 / 4 {
            return entries;
        }
        // Deadlines often come in rising order. A cut down the middle would then leave every leaf half empty.
        let is_rising = entries.iter().all(|entry| entry.position() <= newest);
        let staying = entries.len() - if is_rising { entries.len() / 8 } else { entries.len() / 2 };
        let bound = entries.select_nth_unstable_by_key(staying, Due::position).1.position();
        let is_growing = self.spares.is_empty();
        let mut later = self.spares.pop().unwrap_or_default();
        later.reserve_exact(if is_growing { entries.len() - staying } else { LEAF });
        later.extend(entries.drain(staying..));
        // With no spares the agenda is growing, and half-empty leaves would double its size.
        if is_growing {
            entries.shrink_to_fit();
        }
        self.bounds.insert(at, bound);
        self.leaves.insert(at, Leaf { entries: later, withdrawn: 0 });
        entries
    }

    /// Joins a leaf to a neighbour if both are small, so that a few survivors cannot hold on to many leaves.
    fn merge(&mut self, at: usize) {
        let is_small = |pair: &usize| {
            let lens = self.leaves.get(*pair).zip(self.leaves.get(pair + 1));
            lens.is_some_and(|(earlier, later)| earlier.entries.len() + later.entries.len() <= LEAF / 2)
        };
        if let Some(earlier) = [at.saturating_sub(1), at].into_iter().find(is_small) {
            let later = self.remove_leaf(earlier + 1);
            self.leaves[earlier].entries.extend(&later.entries);
            self.leaves[earlier].withdrawn += later.withdrawn;
            self.spare(later.entries);
        }
    }

    fn remove_leaf(&mut self, at: usize) -> Leaf<I> {
        self.bounds.remove(at);
        self.leaves.remove(at).expect("every bound has a leaf")
    }

    fn spare(&mut self, mut entries: Vec<Due<I>>) {
        if self.spares.len() < SPARES {
            entries.clear();
            self.spares.push(entries);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::model::stamp::Stamps;

    /// An agenda, beside a sorted map of what is live in it.
    #[derive(Default)]
    struct Pair {
        agenda: Agenda<()>,
        live: BTreeMap<DueOrder, Due<()>>,
        stamps: Stamps,
    }

    impl Pair {
        fn push(&mut self, deadline: u64) -> DueOrder {
            let due = Due { deadline, stamp: self.stamps.draw(), item: (), ticket: 0 };
            self.live.insert(due.position(), due);
            self.agenda.push(due, |it| self.live.contains_key(&it.position()));
            due.position()
        }

        fn withdraw(&mut self, position: DueOrder) {
            self.live.remove(&position);
            self.agenda.withdraw(position, |it| self.live.contains_key(&it.position()));
        }

        fn room(&self) -> usize {
            self.agenda.leaves.iter().map(|leaf| leaf.entries.capacity()).sum()
        }

        fn check_and_drain(mut self) {
            assert!(self.agenda.front.len() < LEAF);
            for leaf in &self.agenda.leaves {
                let withdrawn = leaf.entries.iter().filter(|it| !self.live.contains_key(&it.position())).count();
                assert_eq!(leaf.withdrawn, withdrawn);
                assert!(withdrawn * 4 <= leaf.entries.len() * 3 && leaf.entries.capacity() <= LEAF);
            }
            while let Some((_, due)) = self.live.pop_first() {
                assert!(self.agenda.first() == Some(due));
                self.agenda.pop(|it| self.live.contains_key(&it.position()));
                assert!(self.agenda.first() != Some(due));
            }
            assert!(self.agenda.first().is_none() && self.agenda.spares.len() <= SPARES);
        }
    }

    const MANY: u64 = 50_000;

    fn scattered(n: u64) -> u64 {
        (n ^ n >> 7).wrapping_mul(0x9E37_79B9_7F4A_7C15).swap_bytes() >> 1
    }

    #[test]
    fn leaves_are_well_filled_in_any_order_of_deadlines() {
        for (deadline, least_per_leaf) in [(scattered as fn(u64) -> u64, 256), (|n| n, 400), (|n| MANY - n, 250)] {
            let mut pair = Pair::default();
            (0..MANY).for_each(|n| _ = pair.push(deadline(n)));
            assert!(pair.agenda.leaves.len() * least_per_leaf <= pair.live.len());
            assert!(pair.room() <= pair.live.len() * 5 / 4);
            pair.check_and_drain();
        }
    }

    #[test]
    fn a_few_survivors_hold_on_to_few_leaves() {
        let mut pair = Pair::default();
        let positions: Vec<_> = (0..MANY).map(|n| pair.push(scattered(n))).collect();
        positions[..MANY as usize * 49 / 50].iter().for_each(|&position| pair.withdraw(position));
        assert!(pair.agenda.leaves.len() <= 32, "{} leaves", pair.agenda.leaves.len());
        pair.check_and_drain();
    }

    #[test]
    fn withdrawn_entries_make_way_for_new_ones() {
        let mut pair = Pair::default();
        let mut positions: VecDeque<_> = (0..MANY / 10).map(|n| pair.push(scattered(n))).collect();
        for n in MANY / 10..MANY {
            pair.withdraw(positions.pop_front().unwrap());
            positions.push_back(pair.push(scattered(n)));
        }
        assert!(pair.room() <= pair.live.len() * 7 / 4, "room for {}", pair.room());
        pair.check_and_drain();
    }
}
