//! Shortcuts into owners of many parts, so that finding the few that matter does not cost a walk over them all.
//!
//! An index is made when a walk has proved long. It lists *candidates*: all that answer its query, and perhaps some that
//! no longer do. It is only a cache, and is thrown away whenever keeping it right would be dear.

use std::cell::RefCell;
use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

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
    /// Those that have moved to other owners since the last visit. Only [`PartQuery::Hearing`] needs to be told.
    moved_away: FxHashSet<ListenerId>,
    /// But for so many at the end, the candidates are oldest first, with none twice.
    unsorted: usize,
    /// With more of either than this it is dropped, since nobody seems to be asking.
    most: usize,
}

impl Candidates {
    fn sort(&mut self) {
        const FEW: usize = 8;
        let unsorted = std::mem::take(&mut self.unsorted);
        if (1..=FEW).contains(&unsorted) {
            let last: [_; FEW] =
                std::array::from_fn(|at| if at < unsorted { self.candidates.pop_back() } else { None });
            for part in last.into_iter().flatten() {
                if let Err(place) = self.candidates.binary_search(&part) {
                    self.candidates.insert(place, part);
                }
            }
        } else if unsorted > 0 {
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
        if !index.moved_away.is_empty() {
            index.candidates.retain(|part| !index.moved_away.contains(part));
            index.moved_away.clear();
        }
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
        let (most, moved_away, unsorted) = (Self::most(candidates.len()), FxHashSet::default(), candidates.len());
        let index = Candidates { query, most, candidates: candidates.into(), moved_away, unsorted };
        self.0.borrow_mut().entry(owner).or_default().push(index);
    }

    /// Offers a new candidate to the indexes of one of its owners.
    pub(super) fn offer(&self, owner: Slot, part: ListenerId, answers: impl Fn(PartQuery) -> bool) {
        if let Some(indexes) = self.0.borrow_mut().get_mut(&owner) {
            for index in indexes.iter_mut() {
                index.moved_away.remove(&part);
                if answers(index.query) {
                    let is_in_order = index.unsorted == 0 && index.candidates.back().is_none_or(|&last| last < part);
                    index.unsorted += usize::from(!is_in_order);
                    index.candidates.push_back(part);
                }
            }
            indexes.retain(|index| index.candidates.len() <= index.most);
        }
    }

    /// Notes that a node is no longer under one of its owners. It need not be a candidate.
    pub(super) fn withdraw(&self, owner: Slot, part: ListenerId) {
        if let Some(indexes) = self.0.borrow_mut().get_mut(&owner) {
            let hearing = indexes.iter_mut().filter(|index| matches!(index.query, PartQuery::Hearing(_)));
            hearing.for_each(|index| _ = index.moved_away.insert(part));
            indexes.retain(|index| index.moved_away.len() <= index.most);
        }
    }

    pub(super) fn has(&self, owner: Slot) -> bool {
        self.0.borrow().contains_key(&owner)
    }

    pub(super) fn discard(&self, owner: Slot) {
        self.0.borrow_mut().remove(&owner);
    }

    /// The same, with no call where there are no indexes.
    #[inline]
    pub(super) fn forget(&mut self, owner: Slot) {
        if self.has_any() {
            cold(move || self.discard(owner));
        }
    }

    pub(super) fn clear(&self) {
        self.0.take();
    }

    fn most(candidates: usize) -> usize {
        candidates * 2 + 1024
    }
}
