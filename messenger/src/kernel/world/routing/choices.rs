//! The categories that each saved listener has named, so that a handler which a later version adds knows whether to hear.

use std::rc::Rc;

use crate::collections::Table;
use crate::model::category::{CategoryRules, CategorySet};
use crate::model::index::Slot;

/// A slot keeps the entry of the last saved listener that had it, which the next one replaces.
#[derive(Default)]
pub(crate) struct Choices {
    by_listener: Table<Slot, Option<Rc<CategoryRules>>>,
    /// What listeners have been registered with, which they share until they change it.
    first: Vec<(CategorySet, Rc<CategoryRules>)>,
}

impl Choices {
    pub(crate) fn get(&self, listener: Slot) -> Option<&Rc<CategoryRules>> {
        self.by_listener.find(listener)
    }

    pub(super) fn begin(&mut self, listener: Slot, categories: CategorySet) {
        let at = self.first.iter().position(|(known, _)| known.is(categories)).unwrap_or_else(|| {
            let mut rules = CategoryRules::default();
            categories.each(|category| _ = rules.set(category, true));
            self.first.push((categories, Rc::new(rules)));
            self.first.len() - 1
        });
        self.set(listener, Some(Rc::clone(&self.first[at].1)));
    }

    pub(super) fn change(&mut self, listener: Slot, categories: CategorySet, on: bool) {
        let rules = Rc::make_mut(self.by_listener.entry(listener).get_or_insert_default());
        categories.each(|category| _ = rules.set(category, on));
    }

    pub(super) fn set(&mut self, listener: Slot, rules: Option<Rc<CategoryRules>>) {
        if rules.is_some() || self.get(listener).is_some() {
            *self.by_listener.entry(listener) = rules;
        }
    }

    pub(super) fn shrink_to(&mut self, end: Slot) {
        self.by_listener.truncate(end);
    }
}
