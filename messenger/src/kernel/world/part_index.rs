//! Shortcuts into owners of many parts, so that finding the few that matter does not cost a walk over them all.
//!
//! An index is made when a walk has proved long. It lists *candidates*: all that answer its query, and perhaps some that
//! no longer do. It is only a cache, and is thrown away whenever keeping it right would be dear.

use std::cell::RefCell;
use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::hints::cold;
use crate::model::id::ListenerId;
use crate::model::index::{Kind, RouteId, Slot};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PartQuery {
    /// Parts at any depth that may hear a direct message.
    Hearing(RouteId),
    /// Direct parts that are wires or tasks, and may hear it.
    AttachedHearing(RouteId),
    /// Direct parts of one type.
    OfKind(Kind),
}

struct Candidates {
    query: PartQuery,
    candidates: VecDeque<ListenerId>,
    /// Whether the candidates are oldest first, with none twice.
    is_sorted: bool,
    /// With more candidates than this it is dropped, since nobody seems to be asking.
    most: usize,
}

impl Candidates {
    fn sort(&mut self) {
        if !std::mem::replace(&mut self.is_sorted, true) {
            let mut candidates = Vec::from(std::mem::take(&mut self.candidates));
            candidates.sort_unstable();
            candidates.dedup();
            self.candidates = candidates.into();
        }
    }
}

/// It is filled by calls that only read the game.
#[derive(Default)]
pub(crate) struct PartIndex(RefCell<FxHashMap<Slot, Vec<Candidates>>>);

impl PartIndex {
    /// A walk over more nodes than this is worth an index.
    pub(super) const LONG_WALK: usize = 32;

    #[inline]
    pub(super) fn has_any(&mut self) -> bool {
        !self.0.get_mut().is_empty()
    }

    /// Shows `keep` each candidate, oldest first, and forgets those that it refuses. Says whether there is an index.
    pub(super) fn visit(&self, owner: Slot, query: PartQuery, keep: impl FnMut(&ListenerId) -> bool) -> bool {
        let mut all = self.0.borrow_mut();
        let Some(index) = all.get_mut(&owner).and_then(|it| it.iter_mut().find(|it| it.query == query)) else {
            return false;
        };
        index.sort();
        index.candidates.retain(keep);
        index.most = Self::most(index.candidates.len());
        true
    }

    /// The oldest candidate that `is_wanted`, if there is an index. Those before it are forgotten.
    pub(super) fn first(
        &self,
        owner: Slot,
        query: PartQuery,
        is_wanted: impl Fn(ListenerId) -> bool,
    ) -> Option<Option<ListenerId>> {
        let mut all = self.0.borrow_mut();
        let index = all.get_mut(&owner)?.iter_mut().find(|it| it.query == query)?;
        index.sort();
        while index.candidates.front().is_some_and(|&first| !is_wanted(first)) {
            index.candidates.pop_front();
        }
        Some(index.candidates.front().copied())
    }

    pub(super) fn insert(&self, owner: Slot, query: PartQuery, candidates: Vec<ListenerId>) {
        let index =
            Candidates { query, most: Self::most(candidates.len()), candidates: candidates.into(), is_sorted: false };
        self.0.borrow_mut().entry(owner).or_default().push(index);
    }

    /// Offers a new candidate to the indexes of one of its owners.
    pub(super) fn offer(&self, owner: Slot, part: ListenerId, answers: impl Fn(PartQuery) -> bool) {
        if let Some(indexes) = self.0.borrow_mut().get_mut(&owner) {
            indexes.iter_mut().filter(|index| answers(index.query)).for_each(|index| {
                index.is_sorted &= index.candidates.back().is_none_or(|&last| last < part);
                index.candidates.push_back(part);
            });
            indexes.retain(|index| index.candidates.len() <= index.most);
        }
    }

    #[inline]
    pub(super) fn forget(&mut self, owner: Slot) {
        let indexes = self.0.get_mut();
        if !indexes.is_empty() {
            cold(move || indexes.remove(&owner));
        }
    }

    pub(super) fn clear(&self) {
        self.0.take();
    }

    fn most(candidates: usize) -> usize {
        candidates * 2 + 1024
    }
}
