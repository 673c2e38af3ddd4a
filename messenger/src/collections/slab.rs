//! Entries that are found by handles, and can be put back under the handles that they once had.
//!
//! # Invariants
//!
//! 1. An entry is in its handle's home slot, or else in both `moved` and `homes`.
//! 2. Every empty slot is in `vacant`, which may also list some that have been filled since, if it `is_inexact`.

use rustc_hash::FxHashMap;

use super::table::no_entry;
use super::{PushGently, Table};
use crate::hints::cold;
use crate::model::id::Handle;
use crate::model::index::Index;
use crate::model::stamp::{Stamp, Stamps};

/// An empty slot holds a value too, so that reading an entry by its slot needs no test.
#[derive(Default)]
struct SlabEntry<T> {
    stamp: Option<Stamp>,
    value: T,
}

pub(crate) struct Slab<I, T> {
    entries: Table<I, SlabEntry<T>>,
    vacant: Vec<I>,
    is_inexact: bool,
    len: usize,
    /// The position past every slot that is in use or listed as vacant.
    end: usize,
    stamps: Stamps,
    moved: FxHashMap<Stamp, I>,
    homes: FxHashMap<I, I>,
}

impl<I, T> Default for Slab<I, T> {
    fn default() -> Self {
        let (moved, homes) = (FxHashMap::default(), FxHashMap::default());
        Self {
            entries: Table::default(),
            vacant: Vec::new(),
            is_inexact: false,
            len: 0,
            end: 0,
            stamps: Stamps::default(),
            moved,
            homes,
        }
    }
}

impl<I: Index, T: Default> Slab<I, T> {
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// The first slot past all that are in use.
    pub(crate) fn end(&self) -> I {
        I::at(self.end)
    }

    /// The slots that are not in use, without end.
    pub(crate) fn vacant(&self) -> impl Iterator<Item = I> {
        (0..).map(I::at).filter(|&slot| self.get(slot).is_none())
    }

    /// Whether any entry is away from its home.
    pub(crate) fn has_moved(&self) -> bool {
        !self.homes.is_empty()
    }

    pub(crate) fn stamps(&self) -> &Stamps {
        &self.stamps
    }

    pub(crate) fn stamps_mut(&mut self) -> &mut Stamps {
        &mut self.stamps
    }

    #[inline]
    pub(crate) fn insert(&mut self, value: T) -> I {
        self.insert_with(|| value).0
    }

    /// The value is made once there is room for it, so that it can be written in place.
    #[inline(always)]
    pub(crate) fn insert_with(&mut self, value: impl FnOnce() -> T) -> (I, Stamp) {
        let (slot, stamp) = (self.next_vacant(), self.stamps.draw());
        let entry = self.entries.entry(slot);
        entry.stamp = Some(stamp);
        // What an empty slot holds needs no drop, and reading it would wait for memory.
        std::mem::forget(std::mem::replace(&mut entry.value, value()));
        self.len += 1;
        (slot, stamp)
    }

    /// Adds an entry under a handle that names none at present.
    pub(crate) fn insert_as(&mut self, Handle { stamp, home }: Handle<I>, value: T) -> I {
        // Slots that a rewind frees and fills again would otherwise be listed once more each time.
        if self.vacant.len() > self.end * 2 {
            self.list_vacant();
        }
        self.is_inexact = true;
        self.vacant.extend((self.end..home.position()).map(I::at));
        self.end = self.end.max(home.position() + 1);
        let slot = if self.get(home).is_some() { self.next_vacant() } else { home };
        if slot != home {
            self.moved.insert(stamp, slot);
            self.homes.insert(slot, home);
        }
        *self.entries.entry(slot) = SlabEntry { stamp: Some(stamp), value };
        self.len += 1;
        slot
    }

    /// A handle that has already gone stale.
    pub(crate) fn stale_handle(&mut self) -> Handle<I> {
        Handle { stamp: self.stamps.draw(), home: I::at(0) }
    }

    #[inline]
    fn next_vacant(&mut self) -> I {
        while let Some(slot) = self.vacant.pop() {
            if !self.is_inexact || self.get(slot).is_none() {
                return slot;
            }
        }
        self.is_inexact = false;
        self.end += 1;
        I::at(self.end - 1)
    }

    #[inline]
    pub(crate) fn remove(&mut self, slot: I) -> T {
        std::mem::take(self.vacate(slot))
    }

    /// Removes an entry, and gives its value where it lies. The caller takes from it whatever must be dropped.
    #[inline]
    pub(crate) fn vacate(&mut self, slot: I) -> &mut T {
        self.forget_move(slot);
        self.vacant.push_gently(slot);
        self.len -= 1;
        let entry = self.entry_mut(slot);
        assert!(entry.stamp.take().is_some(), "an entry is removed once");
        &mut entry.value
    }

    /// Gives an entry a new handle, as if it had been removed and added again.
    #[inline]
    pub(crate) fn renew(&mut self, slot: I) -> &mut T {
        let stamp = self.stamps.draw();
        self.renew_as(slot, stamp)
    }

    /// The same, with a stamp that no entry has.
    #[inline]
    pub(crate) fn renew_as(&mut self, slot: I, stamp: Stamp) -> &mut T {
        self.forget_move(slot);
        let entry = self.entry_mut(slot);
        entry.stamp = Some(stamp);
        &mut entry.value
    }

    #[inline]
    fn forget_move(&mut self, slot: I) {
        if !self.homes.is_empty() {
            cold(move || self.homes.remove(&slot).and_then(|_| self.moved.remove(&self.stamp(slot))));
        }
    }

    #[inline]
    pub(crate) fn find(&self, handle: Handle<I>) -> Option<(I, &T)> {
        match self.at_home(handle) {
            Some(value) => Some((handle.home, value)),
            None => self.find_moved(handle.stamp),
        }
    }

    /// The entry of a handle, unless it has been put in another slot.
    #[inline(always)]
    pub(crate) fn at_home(&self, Handle { stamp, home }: Handle<I>) -> Option<&T> {
        match self.entries.peek(home) {
            Some(entry) if entry.stamp == Some(stamp) => Some(&entry.value),
            _ => None,
        }
    }

    /// The entry of a handle, if it has been put in another slot.
    #[cold]
    #[inline(never)]
    pub(crate) fn find_moved(&self, stamp: Stamp) -> Option<(I, &T)> {
        self.moved.get(&stamp).map(|&slot| (slot, &self[slot]))
    }

    #[inline]
    pub(crate) fn get(&self, slot: I) -> Option<&T> {
        self.entries.peek(slot).filter(|entry| entry.stamp.is_some()).map(|entry| &entry.value)
    }

    #[inline]
    pub(crate) fn stamp(&self, slot: I) -> Stamp {
        self.entry(slot).stamp.unwrap_or_else(|| no_entry())
    }

    #[inline(always)]
    fn entry(&self, slot: I) -> &SlabEntry<T> {
        let entry = self.entries.peek(slot).unwrap_or_else(|| no_entry());
        debug_assert!(entry.stamp.is_some());
        entry
    }

    #[inline]
    fn entry_mut(&mut self, slot: I) -> &mut SlabEntry<T> {
        let entry = self.entries.peek_mut(slot).unwrap_or_else(|| no_entry());
        debug_assert!(entry.stamp.is_some());
        entry
    }

    #[inline]
    pub(crate) fn handle(&self, slot: I) -> Handle<I> {
        let home =
            if self.homes.is_empty() { slot } else { cold(move || self.homes.get(&slot).copied().unwrap_or(slot)) };
        Handle { stamp: self.stamp(slot), home }
    }

    /// Every entry, in no useful order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (I, &T)> {
        self.stamped().map(|(slot, _, value)| (slot, value))
    }

    /// The same, with their stamps.
    #[inline]
    pub(crate) fn stamped(&self) -> impl Iterator<Item = (I, Stamp, &T)> {
        self.entries.items().filter_map(|(slot, entry)| Some((slot, entry.stamp?, &entry.value)))
    }

    pub(crate) fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.entries.items_mut().filter(|entry| entry.stamp.is_some()).map(|entry| &mut entry.value)
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.end = self.stamped().last().map_or(0, |(slot, ..)| slot.number());
        self.entries.truncate(self.end());
        self.list_vacant();
        self.moved.shrink_to_fit();
        self.homes.shrink_to_fit();
    }

    /// The lowest are used first, which lets the next `shrink_to_fit` free the most.
    fn list_vacant(&mut self) {
        self.is_inexact = false;
        self.vacant = (0..self.end).rev().map(I::at).filter(|&slot| self.get(slot).is_none()).collect();
    }
}

impl<I: Index, T: Default> std::ops::Index<I> for Slab<I, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, slot: I) -> &T {
        &self.entry(slot).value
    }
}

impl<I: Index, T: Default> std::ops::IndexMut<I> for Slab<I, T> {
    #[inline]
    fn index_mut(&mut self, slot: I) -> &mut T {
        &mut self.entry_mut(slot).value
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::index::Slot;

    fn add(slab: &mut Slab<Slot, char>, value: char) -> Handle<Slot> {
        let slot = slab.insert(value);
        slab.handle(slot)
    }

    #[test]
    fn an_entry_comes_back_under_its_handle_beside_one_that_took_its_slot() {
        let mut slab = Slab::default();
        let saved = add(&mut slab, 's');
        slab.remove(saved.home);
        let (stays, abandoned) = (add(&mut slab, 't'), add(&mut slab, 'a'));
        assert_eq!(stays.home, saved.home);
        slab.remove(abandoned.home);

        let moved = slab.insert_as(saved, 's');
        assert_eq!(moved, abandoned.home);
        assert_eq!([saved, stays, abandoned].map(|it| slab.find(it).map(|it| *it.1)), [Some('s'), Some('t'), None]);
        assert_eq!(slab.handle(moved).home, saved.home);
        slab.remove(moved);
        assert!(slab.find(saved).is_none() && slab.moved.is_empty());
    }

    #[test]
    fn putting_back_again_and_again_takes_no_more_memory() {
        let mut slab = Slab::default();
        let handle = add(&mut slab, 's');
        for _ in 0..1000 {
            slab.remove(handle.home);
            slab.insert_as(handle, 's');
        }
        assert!(slab.vacant.len() <= 3);
        assert_ne!(add(&mut slab, 'n').home, handle.home);
    }
}
