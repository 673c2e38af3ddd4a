//! When each queued message was sent. Neighbours that were sent at one time share an entry.
//!
//! # Invariant
//!
//! The entries' positions rise. Each gives the time of all messages from its position up to the next entry's.

use std::collections::VecDeque;

use crate::collections::PushGently;
use crate::model::time::Nanos;

pub(super) struct SendTimes {
    entries: VecDeque<(u64, Nanos)>,
    /// The time of the last entry if the next message may share it, or else `NEVER`.
    open: Nanos,
}

impl Default for SendTimes {
    fn default() -> Self {
        Self { entries: VecDeque::new(), open: Nanos::NEVER }
    }
}

impl SendTimes {
    /// Whether a message that is sent `now` needs no [`push`](Self::push), given that there has been one.
    #[inline(always)]
    pub(super) fn covers(&self, now: Nanos) -> bool {
        self.open.0 == now.0
    }

    /// One that `may_change` gets an entry to itself.
    pub(super) fn push(&mut self, position: u64, sent_at: Nanos, may_change: bool) {
        if may_change || !self.covers(sent_at) || sent_at == Nanos::NEVER {
            self.entries.push_gently((position, sent_at));
            self.open = if may_change { Nanos::NEVER } else { sent_at };
        }
    }

    /// The message must have been pushed as one that may change.
    pub(super) fn change(&mut self, position: u64, sent_at: Nanos) {
        let at = self.find(position);
        self.entries[at].1 = sent_at;
    }

    pub(super) fn get(&self, position: u64) -> Nanos {
        self.entries[self.find(position)].1
    }

    fn find(&self, position: u64) -> usize {
        self.entries.partition_point(|&(first, _)| first <= position) - 1
    }

    /// Forgets all before a waiting message. Gives its time, and the first position that has another entry.
    pub(super) fn skip_to(&mut self, position: u64) -> (Nanos, u64) {
        while self.entries.get(1).is_some_and(|&(first, _)| first <= position) {
            self.entries.pop_front();
        }
        (self.entries[0].1, self.entries.get(1).map_or(u64::MAX, |&(first, _)| first))
    }

    /// Forgets all before `position`.
    pub(super) fn shrink_to_fit(&mut self, position: u64) {
        if !self.entries.is_empty() {
            self.skip_to(position);
        }
        self.entries.shrink_to_fit();
    }
}
