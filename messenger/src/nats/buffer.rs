//! A bounded line of payloads, packed into batches so that none needs an allocation of its own.

use std::collections::VecDeque;
use std::ops::Range;

/// A batch takes no more once it weighs this much, so memory is given back in steps as the buffer drains.
const BATCH: usize = 64 * 1024;

/// What an entry weighs besides its payload.
const OVERHEAD: usize = 32;

pub(super) struct Batch<T> {
    pub(super) bytes: Vec<u8>,
    /// Each entry's label, and where its payload is in `bytes`.
    pub(super) entries: Vec<(T, Range<usize>)>,
}

impl<T> Batch<T> {
    fn weight(&self) -> usize {
        self.bytes.len() + self.entries.len() * OVERHEAD
    }
}

pub(super) struct Buffer<T> {
    batches: VecDeque<Batch<T>>,
    weight: usize,
    limit: usize,
}

impl<T> Buffer<T> {
    pub(super) fn new(limit: usize) -> Self {
        Self { batches: VecDeque::new(), weight: 0, limit }
    }

    pub(super) fn limit(&self) -> usize {
        self.limit
    }

    pub(super) fn is_empty(&self) -> bool {
        self.batches.is_empty()
    }

    /// Says whether there was room.
    #[must_use]
    pub(super) fn push(&mut self, label: T, payload: &[u8]) -> bool {
        let weight = payload.len() + OVERHEAD;
        if weight > self.limit - self.weight {
            return false;
        }
        self.weight += weight;
        if self.batches.back().is_none_or(|last| last.weight() >= BATCH) {
            self.batches.push_back(Batch { bytes: Vec::new(), entries: Vec::new() });
        }
        let batch = self.batches.back_mut().expect("there is a batch with room");
        let start = batch.bytes.len();
        batch.bytes.extend_from_slice(payload);
        batch.entries.push((label, start..batch.bytes.len()));
        true
    }

    pub(super) fn pop(&mut self) -> Option<Batch<T>> {
        self.batches.pop_front().inspect(|batch| self.weight -= batch.weight())
    }
}
