//! Which message goes by which subject.

use std::ptr;

use async_nats::Subject;
use rustc_hash::FxHashMap;

use super::calls::JsonCalls;
use super::error::{BridgeError, LONGEST_PREFIX};
use crate::model::category::{CategoryInfo, CategorySet};
use crate::model::index::RouteId;
use crate::save::types::{self, SavedType};

/// A subject on which a message crosses.
pub(super) struct Topic {
    pub(super) subject: Subject,
    pub(super) calls: &'static JsonCalls,
}

/// A place in [`Subjects::topics`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct TopicId(u32);

/// What an incoming subject is to a bridge.
pub(super) enum Incoming {
    Imported(TopicId),
    /// It is within an imported category, but names no message.
    Unknown,
    /// It is meant for other subscribers.
    Foreign,
}

#[derive(Default)]
pub(super) struct Subjects {
    topics: Vec<Topic>,
    exports: FxHashMap<RouteId, TopicId>,
    /// By present and earlier names.
    imports: FxHashMap<String, TopicId>,
    /// How the subjects of each imported category begin, up to and with the last dot.
    stems: Vec<String>,
    /// How every imported subject begins, up to and with a dot. With no imports it is the prefix.
    stem: String,
}

impl Subjects {
    pub(super) fn new(prefix: &str, exports: &[CategorySet], imports: &[CategorySet]) -> Result<Self, BridgeError> {
        if prefix.len() > LONGEST_PREFIX || !is_literal_subject(prefix) {
            return Err(BridgeError::Prefix { prefix: prefix.to_owned() });
        }
        let mut subjects = Self::default();
        for saved in messages_in(exports)? {
            let topic = subjects.add(format!("{prefix}.{}", saved.name()), saved);
            subjects.exports.insert(saved.message.route, topic);
        }
        for saved in messages_in(imports)? {
            let earlier = types::earlier_names(saved.message.info).filter(|name| is_name_of(name, saved));
            for name in earlier.chain([saved.name().to_owned()]).filter(|name| is_literal_subject(name)) {
                let subject = format!("{prefix}.{name}");
                let topic = subjects.add(subject.clone(), saved);
                subjects.imports.insert(subject, topic);
            }
        }
        let stem = |category: &'static CategoryInfo| [vec![prefix], category.path(), vec![""]].concat().join(".");
        subjects.stems = each_category(imports).into_iter().map(stem).collect();
        subjects.stem = subjects.common_stem().map_or_else(|| format!("{prefix}."), str::to_owned);
        Ok(subjects)
    }

    fn add(&mut self, subject: String, saved: &'static SavedType) -> TopicId {
        self.topics.push(Topic { subject: subject.into(), calls: saved.calls() });
        TopicId(self.topics.len() as u32 - 1)
    }

    pub(super) fn topic(&self, id: TopicId) -> &Topic {
        &self.topics[id.0 as usize]
    }

    pub(super) fn outgoing(&self, route: RouteId) -> Option<TopicId> {
        self.exports.get(&route).copied()
    }

    pub(super) fn incoming(&self, subject: &str) -> Incoming {
        match self.imports.get(subject) {
            Some(&topic) => Incoming::Imported(topic),
            None if self.stems.iter().any(|stem| subject.starts_with(stem)) => Incoming::Unknown,
            None => Incoming::Foreign,
        }
    }

    /// The narrowest wildcard that covers every import. There is only one, because the client keeps a line for each
    /// subscription, and the order between two of them would be lost.
    pub(super) fn wildcard(&self) -> Option<String> {
        (!self.stems.is_empty()).then(|| format!("{}>", self.stem))
    }

    pub(super) fn stem(&self) -> &str {
        &self.stem
    }

    /// The exported topic that an error from the server names.
    pub(super) fn quoted_in(&self, text: &str) -> Option<TopicId> {
        let subject = text.split('"').nth(1)?;
        self.exports.values().copied().find(|&id| self.topic(id).subject.as_str() == subject)
    }

    fn common_stem(&self) -> Option<&str> {
        let mut stem = self.stems.first()?.as_str();
        for other in self.stems.iter().chain(self.imports.keys()) {
            while !other.starts_with(stem) {
                stem = stem.trim_end_matches('.').trim_end_matches(|character| character != '.');
            }
        }
        Some(stem)
    }
}

fn is_literal_subject(text: &str) -> bool {
    let is_reserved = |it: char| it.is_whitespace() || it.is_control() || matches!(it, '*' | '>');
    text.split('.').all(|word| !word.is_empty() && !word.contains(is_reserved))
}

fn is_name_of(name: &str, saved: &SavedType) -> bool {
    types::by_name(name).is_ok_and(|named| ptr::eq(named, saved))
}

fn each_category(sets: &[CategorySet]) -> Vec<&'static CategoryInfo> {
    let mut categories = Vec::new();
    sets.iter().for_each(|set| set.each(|category| categories.push(category)));
    categories
}

fn messages_in(sets: &[CategorySet]) -> Result<Vec<&'static SavedType>, BridgeError> {
    let category_of = |saved: &SavedType| (saved.message.info.category)();
    let is_chosen = |saved: &&SavedType| sets.iter().any(|set| set.covers(category_of(saved)));
    let messages: Vec<_> = types::all().iter().filter(is_chosen).collect();
    let is_empty = |category: &&CategoryInfo| !messages.iter().any(|saved| category_of(saved).is_within(category));
    if let Some(category) = each_category(sets).into_iter().find(is_empty) {
        return Err(BridgeError::EmptyCategory { category: category.type_name });
    }
    match messages.iter().find(|saved| !is_name_of(saved.name(), saved)) {
        Some(saved) => Err(BridgeError::AmbiguousName { name: saved.name() }),
        None => Ok(messages),
    }
}
