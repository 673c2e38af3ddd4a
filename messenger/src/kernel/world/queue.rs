//! The queue: one order across all message types, delivered in batches.
//!
//! # Invariants
//!
//! 1. `newest` finds the last entry of each type, sender and target that is marked as coalescing.
//! 2. `unsealed` has, for each sender, where its latest stretch of nothing but coalescing entries begins.
//! 3. `fifo` allows no push whenever an entry would need more than that.
//! 4. The entries that `fifo` has as due are in the running batch, and were all sent at `stretch_time`.

use std::collections::VecDeque;
use std::mem;

use rustc_hash::FxHashMap;

use super::send_times::SendTimes;
use crate::kernel::raw::{Fifo, Item};
use crate::model::address::{Address, Marks};
use crate::model::index::{RouteId, Slot};
use crate::model::message::AnyMessage;
use crate::model::origin::Origin;
use crate::model::time::Nanos;

type CoalescingKey = (Option<RouteId>, Option<Slot>, Option<Slot>, Marks);

fn coalescing_key(address: Address) -> CoalescingKey {
    (address.route, address.sender, address.target, address.marks & Marks::WAY)
}

/// `H` is what the messages are given to.
pub(crate) struct Queue<H: 'static> {
    fifo: Fifo<H>,
    times: SendTimes,
    stretch_time: Nanos,
    /// Where the running batch ends; at or before the front when none runs.
    batch_end: u64,
    /// Where the entries that a `process` has left waiting end.
    waited_end: u64,
    /// Those of the entries that were queued while recording, by position.
    origins: VecDeque<(u64, Origin)>,
    newest: FxHashMap<CoalescingKey, u64>,
    unsealed: FxHashMap<Option<Slot>, u64>,
    coalesced: usize,
    /// How many have expired in the latest batch.
    expired: usize,
    imported: usize,
}

impl<H> Default for Queue<H> {
    fn default() -> Self {
        Self::around(Fifo::default())
    }
}

impl<H> Queue<H> {
    fn around(fifo: Fifo<H>) -> Self {
        let (origins, newest, unsealed) = (VecDeque::new(), FxHashMap::default(), FxHashMap::default());
        Self {
            fifo,
            times: SendTimes::default(),
            stretch_time: Nanos::ZERO,
            batch_end: 0,
            waited_end: 0,
            origins,
            newest,
            unsealed,
            coalesced: 0,
            expired: 0,
            imported: 0,
        }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.fifo.len()
    }

    /// How many entries have ever been taken from its front.
    #[inline]
    pub(in crate::kernel) fn taken(&self) -> u64 {
        self.fifo.popped()
    }

    /// How many entries the program itself has queued. Imports are left out of its backlog, or else a flood from the
    /// network would make its next `enqueue` a fault.
    #[inline]
    pub(crate) fn own_len(&self) -> usize {
        self.len() - self.imported
    }

    /// The entries, first to last, with all the marks that they would need to be queued afresh.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Address, Nanos, &dyn AnyMessage)> {
        self.fifo.iter().filter_map(|(position, mut address, message)| {
            address.marks = self.marks_of(position, address);
            Some((address, self.times.get(position), message?))
        })
    }

    fn marks_of(&self, position: u64, address: Address) -> Marks {
        let mut marks = address.marks;
        marks.set(Marks::SEALED, marks.contains(Marks::COALESCES) && self.is_sealed(position, address));
        if position < self.waited_end { marks | Marks::WAITED } else { marks }
    }

    /// Whether the latest entries of this sender may yet be replaced by newer ones.
    pub(crate) fn has_unsealed(&self, sender: Option<Slot>) -> bool {
        self.unsealed.contains_key(&sender)
    }

    fn is_sealed(&self, position: u64, address: Address) -> bool {
        self.unsealed.get(&address.sender).is_none_or(|&since| position < since)
    }

    /// Allows [`push_plain`](Self::push_plain) up to a length of `limit`, unless an entry would have to seal others.
    pub(in crate::kernel) fn set_plain_limit(&mut self, limit: usize) {
        self.fifo.allow(if self.unsealed.is_empty() { limit.saturating_sub(self.len()) } else { 0 });
    }

    /// Adds an entry that neither coalesces, nor has an origin, nor is imported, or else hands it back.
    #[inline(always)]
    pub(in crate::kernel) fn push_plain<I: Item<H>>(&mut self, item: I, now: Nanos) -> Result<(), I> {
        if self.times.covers(now) { self.fifo.try_push(item) } else { Err(item) }
    }

    pub(in crate::kernel) fn push<I: Item<H>>(&mut self, item: I, sent_at: Nanos, origin: Option<Origin>) {
        self.note_arrival(item.address(), sent_at, origin);
        self.fifo.push(item);
    }

    fn note_arrival(&mut self, address: Address, sent_at: Nanos, origin: Option<Origin>) {
        let position = self.fifo.pushed();
        self.times.push(position, sent_at, address.marks.contains(Marks::COALESCES));
        if address.marks.contains(Marks::COALESCES) {
            self.fifo.bookmark_next();
            self.newest.insert(coalescing_key(address), position);
        }
        if address.marks & (Marks::COALESCES | Marks::SEALED) == Marks::COALESCES {
            self.unsealed.entry(address.sender).or_insert(position);
            self.fifo.allow(0);
        } else if !self.unsealed.is_empty() {
            self.unsealed.remove(&address.sender);
        }
        self.imported += usize::from(address.marks.contains(Marks::IMPORTED));
        self.origins.extend(origin.map(|origin| (position, origin)));
    }

    /// The older message whose place a new one may take, outside the running batch. It is counted as replaced.
    pub(in crate::kernel) fn coalesce(
        &mut self,
        address: Address,
        overtakes: bool,
        now: Nanos,
        origin: Option<Origin>,
    ) -> Option<&mut dyn AnyMessage> {
        let position = *self.newest.get(&coalescing_key(address))?;
        if position < self.batch_end || !overtakes && self.is_sealed(position, address) {
            return None;
        }
        let older = self.fifo.bookmarked(position)?;
        self.times.change(position, now);
        self.coalesced += 1;
        match (self.origins.binary_search_by_key(&position, |&(position, _)| position), origin) {
            (Ok(at), origin) => self.origins[at].1 = origin.unwrap_or_default(),
            (Err(at), Some(origin)) => self.origins.insert(at, (position, origin)),
            (Err(_), None) => {}
        }
        Some(older)
    }

    /// Makes a batch of all that is queued, and says how many were coalesced since the last began.
    pub(in crate::kernel) fn begin_batch(&mut self) -> usize {
        self.batch_end = self.fifo.pushed();
        self.expired = 0;
        mem::take(&mut self.coalesced)
    }

    pub(in crate::kernel) fn count_expired(&mut self) {
        self.expired += 1;
    }

    pub(in crate::kernel) fn expired(&self) -> usize {
        self.expired
    }

    pub(in crate::kernel) fn end_batch(&mut self) {
        self.waited_end = mem::take(&mut self.batch_end);
        self.fifo.set_due(0);
        let delivered = self.origins.partition_point(|&(position, _)| position < self.fifo.popped());
        self.origins.drain(..delivered);
        self.fifo.reset_if_empty();
    }

    /// Gives the next entry of the holder's batch to the holder. Says whether there was one.
    #[inline(always)]
    pub(in crate::kernel) fn deliver_next(holder: &mut H, queue: impl Fn(&mut H) -> &mut Self) -> bool {
        while !Fifo::deliver_due(holder, |holder| &mut queue(holder).fifo) {
            if !queue(holder).begin_stretch() {
                return false;
            }
        }
        true
    }

    /// Says whether the batch has any more.
    #[cold]
    fn begin_stretch(&mut self) -> bool {
        let has_more = self.fifo.popped() < self.batch_end;
        if has_more {
            let (time, end) = self.times.skip_to(self.fifo.popped());
            self.stretch_time = time;
            self.fifo.set_due(end.min(self.batch_end));
        }
        has_more
    }

    /// When the entry that has just left was sent.
    #[inline]
    pub(super) fn last_sent_at(&self) -> Nanos {
        self.stretch_time
    }

    /// Must be told of the entry that has just left, if that has marks.
    pub(in crate::kernel) fn note_departure(&mut self, address: Address) {
        self.imported -= usize::from(address.marks.contains(Marks::IMPORTED));
        let key = coalescing_key(address);
        if self.newest.get(&key) == Some(&(self.fifo.popped() - 1)) {
            self.newest.remove(&key);
            if self.newest.is_empty() {
                self.unsealed.clear();
            }
        }
    }

    /// Whether a `process` had left waiting the entry that has just left.
    pub(in crate::kernel) fn last_had_waited(&self, address: Address) -> bool {
        address.marks.contains(Marks::WAITED) || self.fifo.popped() <= self.waited_end
    }

    /// Where the entry that has just left came from.
    pub(in crate::kernel) fn last_origin(&self) -> Origin {
        self.origin_at(self.fifo.popped() - 1).unwrap_or_default()
    }

    fn origin_at(&self, position: u64) -> Option<Origin> {
        Some(self.origins[self.origins.binary_search_by_key(&position, |&(position, _)| position).ok()?].1)
    }

    /// Takes out the entries for which `keep` does not hold, for the caller to drop. It may change their times.
    pub(super) fn retain(&mut self, mut keep: impl FnMut(Address, &mut Nanos) -> bool) -> Fifo<H> {
        let entries: Vec<_> = self.fifo.iter().map(|(position, address, _)| (position, address)).collect();
        let empty = Self::around(self.fifo.successor());
        let mut old = mem::replace(self, empty);
        (self.coalesced, self.expired, self.stretch_time) = (old.coalesced, old.expired, old.stretch_time);
        (self.batch_end, self.waited_end) = (old.batch_end, old.waited_end);
        let mut removed = Fifo::default();
        for (position, mut address) in entries {
            let mut sent_at = old.times.get(position);
            address.marks = old.marks_of(position, address);
            if keep(address, &mut sent_at) {
                self.note_arrival(address, sent_at, old.origin_at(position));
                old.fifo.move_first_to(&mut self.fifo);
            } else {
                self.batch_end -= u64::from(position < old.batch_end);
                self.waited_end -= u64::from(position < old.waited_end);
                old.fifo.move_first_to(&mut removed);
            }
        }
        removed
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.fifo.shrink_to_fit();
        self.times.shrink_to_fit(self.fifo.popped());
        self.origins.shrink_to_fit();
        self.newest.shrink_to_fit();
        self.unsealed.shrink_to_fit();
    }
}
