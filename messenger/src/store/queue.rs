//! The order of waiting messages. Their values wait elsewhere, in one typed lane for each message type.

use std::collections::VecDeque;
use std::mem;

use rustc_hash::FxHashMap;

use crate::collections::Fifo;
use crate::index::{RouteId, Slot};
use crate::origin::Origin;
use crate::time::Nanos;

bitflags::bitflags! {
    /// Wider than it need be, so that an [`Address`] has no padding and is copied in whole words.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Marks: u32 {
        /// Its target had been removed when it was sent.
        const UNDELIVERABLE = 1;
        /// Its sender was already dead, so the wires that linger for that sender do not hear it.
        const POSTHUMOUS = 1 << 1;
        /// An `ask_then` goes on after it.
        const ASKED = 1 << 2;
        const COALESCES = 1 << 3;
        /// A `process` has left it waiting.
        const WAITED = 1 << 4;
        /// A kept sticky message, on its way to late listeners.
        const REPLAYED = 1 << 5;
        /// A bridge brought it in, so no bridge sends it out.
        const IMPORTED = 1 << 6;
    }
}

/// From whom and to whom a message goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Address {
    pub(crate) sender: Option<Slot>,
    pub(crate) target: Option<Slot>,
    pub(crate) marks: Marks,
}

impl Address {
    #[inline(always)]
    pub(crate) fn is_broadcast(self) -> bool {
        self.target.is_none() && !self.marks.contains(Marks::UNDELIVERABLE)
    }

    #[inline(always)]
    pub(crate) fn names_anyone(self) -> bool {
        self.sender.is_some() | self.target.is_some()
    }

    #[inline(always)]
    fn is_imported(self) -> bool {
        cfg!(feature = "nats") && self.marks.contains(Marks::IMPORTED)
    }

    /// The sender, if wires from it must live until this message has been delivered.
    #[inline(always)]
    pub(crate) fn wired_sender(self) -> Option<Slot> {
        self.sender.filter(|_| self.is_broadcast() && !self.marks.contains(Marks::POSTHUMOUS))
    }
}

/// Items in order, with the origins of those that were added while recording.
pub(crate) struct Line<T> {
    items: Fifo<T>,
    /// Those of the last items. Once there is one, every later item has one.
    origins: VecDeque<Origin>,
}

impl<T> Default for Line<T> {
    fn default() -> Self {
        Self { items: Fifo::default(), origins: VecDeque::new() }
    }
}

impl<T: Copy> Line<T> {
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.items.len()
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, item: T, origin: Option<Origin>) {
        self.items.push(item);
        if origin.is_some() || !self.origins.is_empty() {
            self.origins.push_back(origin.unwrap_or_default());
        }
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<(T, Origin)> {
        let item = self.items.pop()?;
        let has_origin = !self.origins.is_empty() && self.origins.len() > self.items.len();
        Some((item, has_origin.then(|| self.origins.pop_front()).flatten().unwrap_or_default()))
    }

    fn origin_mut(&mut self, position: usize) -> Option<&mut Origin> {
        self.origins.get_mut((position + self.origins.len()).checked_sub(self.items.len())?)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub(crate) sent_at: Nanos,
    pub(crate) route: RouteId,
    pub(crate) address: Address,
}

type CoalescingKey = (RouteId, Option<Slot>, Option<Slot>);

fn coalescing_key(route: RouteId, address: Address) -> CoalescingKey {
    (route, address.sender, address.target)
}

/// Where the newest message with a coalescing key stands. Both count from the first that was ever queued.
#[derive(Clone, Copy)]
struct Newest {
    in_line: u64,
    in_lane: u64,
}

/// The queue: one line across all message types, delivered in batches.
#[derive(Default)]
pub(crate) struct Queue {
    line: Line<Entry>,
    /// How many entries have left the front. The marks below count from the same start.
    popped: u64,
    /// Where the running batch ends; at or before the front when none runs.
    batch_end: u64,
    /// Where the entries that a `process` has left waiting end.
    waited_end: u64,
    newest: FxHashMap<CoalescingKey, Newest>,
    coalesced: usize,
    imported: usize,
    /// Below this length, an entry needs no more than [`push_express`](Self::push_express).
    express_limit: usize,
}

impl Queue {
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.line.len()
    }

    /// How many entries the program itself has queued. Imports are left out of its backlog, or else a flood from the
    /// network would make its next `enqueue` a fault.
    #[inline(always)]
    pub(crate) fn own_len(&self) -> usize {
        if cfg!(feature = "nats") { self.len() - self.imported } else { self.len() }
    }

    fn end(&self) -> u64 {
        self.popped + self.len() as u64
    }

    /// Allows [`push_express`](Self::push_express) up to `limit`. Origins that are no longer wanted must go first.
    pub(crate) fn set_express_limit(&mut self, limit: usize) {
        self.express_limit = limit;
        if limit > 0 {
            self.line.origins = VecDeque::new();
        }
    }

    #[inline(always)]
    pub(crate) fn has_express_room(&self) -> bool {
        self.len() < self.express_limit
    }

    /// Adds an entry that neither coalesces, nor has an origin, nor is imported.
    #[inline(always)]
    pub(crate) fn push_express(&mut self, entry: Entry) {
        self.line.items.push(entry);
    }

    /// Adds an entry whose value stands at `in_lane`.
    #[inline(always)]
    pub(crate) fn push(&mut self, entry: Entry, in_lane: u64, origin: Option<Origin>) {
        if entry.address.marks.contains(Marks::COALESCES) {
            self.newest.insert(coalescing_key(entry.route, entry.address), Newest { in_line: self.end(), in_lane });
        }
        self.imported += usize::from(entry.address.is_imported());
        self.line.push(entry, origin);
    }

    /// Lets `entry` take the place of an older one outside the running batch, and says where that one's value is.
    pub(crate) fn coalesce(&mut self, entry: Entry, origin: Option<Origin>) -> Option<u64> {
        let newest = *self
            .newest
            .get(&coalescing_key(entry.route, entry.address))
            .filter(|newest| newest.in_line >= self.batch_end)?;
        let position = (newest.in_line - self.popped) as usize;
        self.line.items.as_mut_slice()[position].sent_at = entry.sent_at;
        if let Some(older) = self.line.origin_mut(position) {
            *older = origin.unwrap_or_default();
        }
        self.coalesced += 1;
        Some(newest.in_lane)
    }

    /// Makes a batch of all that is queued, and says how many were coalesced since the last began.
    pub(crate) fn begin_batch(&mut self) -> usize {
        self.batch_end = self.end();
        mem::take(&mut self.coalesced)
    }

    pub(crate) fn end_batch(&mut self) {
        self.waited_end = mem::take(&mut self.batch_end);
    }

    #[inline(always)]
    pub(crate) fn next_in_batch(&mut self) -> Option<(Entry, Origin)> {
        if self.popped >= self.batch_end {
            return None;
        }
        let (mut entry, origin) = self.line.pop()?;
        if self.popped < self.waited_end {
            entry.address.marks |= Marks::WAITED;
        }
        if entry.address.marks.intersects(Marks::COALESCES | Marks::IMPORTED) {
            self.note_departure(entry.route, entry.address);
        }
        self.popped += 1;
        Some((entry, origin))
    }

    #[inline(never)]
    fn note_departure(&mut self, route: RouteId, address: Address) {
        self.imported -= usize::from(address.is_imported());
        self.relocate(route, address, self.popped, None);
    }

    /// Follows an entry that moves or leaves, if it is the newest with its key.
    fn relocate(&mut self, route: RouteId, address: Address, from: u64, to: Option<u64>) {
        let key = coalescing_key(route, address);
        if address.marks.contains(Marks::COALESCES)
            && let Some(newest) = self.newest.get_mut(&key).filter(|newest| newest.in_line == from)
        {
            match to {
                Some(to) => newest.in_line = to,
                None => drop(self.newest.remove(&key)),
            }
        }
    }

    /// The entries, first to last, marked as they would be at their turn.
    #[cfg(feature = "serde")]
    pub(crate) fn iter(&self) -> impl Iterator<Item = Entry> {
        self.line.items.as_slice().iter().zip(self.popped..).map(|(&(mut entry), position)| {
            if position < self.waited_end {
                entry.address.marks |= Marks::WAITED;
            }
            entry
        })
    }

    #[cfg(feature = "serde")]
    pub(crate) fn timestamps_mut(&mut self) -> impl Iterator<Item = &mut Nanos> {
        self.line.items.as_mut_slice().iter_mut().map(|entry| &mut entry.sent_at)
    }

    /// Takes out the entries for which `doomed` holds.
    pub(crate) fn remove_where(&mut self, mut doomed: impl FnMut(&Entry) -> bool) -> Vec<Entry> {
        let (mut old, mut removed) = (mem::take(&mut self.line), Vec::new());
        let (batch_end, waited_end) = (self.batch_end, self.waited_end);
        let mut was_at = self.popped;
        while let Some((entry, origin)) = old.pop() {
            let stays_at = (!doomed(&entry)).then(|| self.end());
            self.relocate(entry.route, entry.address, was_at, stays_at);
            if stays_at.is_some() {
                self.line.push(entry, (origin != Origin::default()).then_some(origin));
            } else {
                self.batch_end -= u64::from(was_at < batch_end);
                self.waited_end -= u64::from(was_at < waited_end);
                self.imported -= usize::from(entry.address.is_imported());
                removed.push(entry);
            }
            was_at += 1;
        }
        removed
    }
}
