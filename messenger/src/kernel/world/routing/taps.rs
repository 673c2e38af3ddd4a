//! Taps and observers: closures that see whole categories.

use rustc_hash::FxHashMap;

use crate::model::category::{CategoryInfo, CategoryRules};
use crate::model::index::Slot;

/// `B` is the code of one.
pub(crate) struct Taps<B> {
    all: FxHashMap<Slot, (CategoryRules, B)>,
    /// How many are observers, which see direct messages too.
    observers: usize,
}

impl<B> Default for Taps<B> {
    fn default() -> Self {
        Self { all: FxHashMap::default(), observers: 0 }
    }
}

impl<B> Taps<B> {
    #[inline(always)]
    pub(crate) fn has_observers(&self) -> bool {
        self.observers > 0
    }

    pub(crate) fn rules(&self, tap: Slot) -> Option<&CategoryRules> {
        self.all.get(&tap).map(|(rules, _)| rules)
    }

    /// Those that cover a category, ended ones too, in no useful order.
    pub(crate) fn covering(&self, category: &'static CategoryInfo) -> impl Iterator<Item = Slot> {
        self.all.iter().filter(move |(_, (rules, _))| rules.covers(category)).map(|(&tap, _)| tap)
    }

    pub(in crate::kernel) fn body(&self, tap: Slot) -> Option<&B> {
        self.all.get(&tap).map(|(_, body)| body)
    }

    pub(super) fn insert(&mut self, tap: Slot, body: B, is_observer: bool) {
        self.observers += usize::from(is_observer);
        self.all.insert(tap, (CategoryRules::default(), body));
    }

    /// Says whether anything changed.
    pub(super) fn set(&mut self, tap: Slot, category: &'static CategoryInfo, on: bool) -> bool {
        self.all.get_mut(&tap).is_some_and(|(rules, _)| rules.set(category, on))
    }

    pub(super) fn remove(&mut self, tap: Slot, is_observer: bool) -> Option<B> {
        self.all.remove(&tap).map(|(_, body)| body).inspect(|_| self.observers -= usize::from(is_observer))
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.all.shrink_to_fit();
    }
}
