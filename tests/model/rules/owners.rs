//! Owners, and what a part has from them: whether it is enabled, and its path.

use std::collections::BTreeSet;
use std::iter::successors;

use super::Model;
use super::listeners::Role;
use crate::log::{Answer, Number};

impl Model {
    pub fn set_owner(&mut self, part: Number, owner: Number) -> Answer {
        if !self.exists(part) || !self.exists(owner) {
            return Answer::Error("gone");
        }
        if self.is_within(owner, part) {
            return Answer::Error("cycle");
        }
        let before = self.listeners[part].owner.replace(owner);
        let error = if self.has_clock_cycle() { Some("cycle") } else { self.paths_clash().then_some("path in use") };
        if let Some(error) = error {
            self.listeners[part].owner = before;
            return Answer::Error(error);
        }
        self.move_default_timers();
        Answer::Done
    }

    pub fn set_key(&mut self, listener: Number, key: &'static str) -> Answer {
        if !self.exists(listener) {
            return Answer::Error("gone");
        }
        if key.contains('/') {
            return Answer::Error("invalid");
        }
        let before = self.listeners[listener].key.replace(key);
        if self.paths_clash() {
            self.listeners[listener].key = before;
            return Answer::Error("path in use");
        }
        Answer::Done
    }

    /// A listener, and then its owners.
    pub fn lineage(&self, listener: Number) -> impl Iterator<Item = Number> {
        successors(Some(listener), |&part| self.listeners[part].owner)
    }

    pub fn is_within(&self, listener: Number, root: Number) -> bool {
        self.lineage(listener).any(|it| it == root)
    }

    pub fn is_transient(&self, listener: Option<Number>) -> bool {
        let is_tap = |it: Number| matches!(self.listeners[it].role, Role::Tap(_) | Role::Observer(_));
        listener.is_some_and(|listener| self.lineage(listener).any(is_tap))
    }

    pub fn is_enabled(&self, listener: Number) -> bool {
        self.exists(listener) && self.is_switched_on(listener)
    }

    pub fn is_switched_on(&self, number: Number) -> bool {
        let listener = &self.listeners[number];
        listener.switched_on && (!self.exists(number) || listener.owner.is_none_or(|owner| self.is_switched_on(owner)))
    }

    pub fn path(&self, listener: Number) -> Option<String> {
        self.listeners[listener].key.filter(|_| self.exists(listener))?;
        self.lineage(listener).all(|it| self.exists(it) || self.listeners[it].key.is_none()).then_some(())?;
        let mut keys: Vec<_> = self.lineage(listener).filter_map(|it| self.listeners[it].key).collect();
        keys.reverse();
        Some(keys.join("/"))
    }

    pub fn find(&self, path: &str) -> Option<Number> {
        self.living().find(|&listener| self.path(listener).as_deref() == Some(path))
    }

    fn paths_clash(&self) -> bool {
        let mut paths = BTreeSet::new();
        self.living().filter_map(|listener| self.path(listener)).any(|path| !paths.insert(path))
    }
}
