//! Adding the boxes of messages, inside those of their categories.

use std::ptr;

use rustc_hash::FxHashMap;

use super::model::{GraphNode, GraphNodeKind};
use crate::inspect::text::{clipped, summary};
use crate::model::category::CategoryInfo;
use crate::model::message::MessageInfo;

/// How many bytes of a message's summary are shown, and about how many go on a line.
const LONGEST_SUMMARY: usize = 120;
const LINE: usize = 32;

pub(super) struct Layout {
    pub(super) nodes: Vec<GraphNode>,
    /// The positions of categories and messages, by the address of what describes them.
    places: FxHashMap<*const (), usize>,
}

impl Layout {
    pub(super) fn beside(nodes: Vec<GraphNode>) -> Self {
        Self { nodes, places: FxHashMap::default() }
    }

    pub(super) fn push(&mut self, node: GraphNode) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    fn find_or_push<T>(&mut self, info: &'static T, node: impl FnOnce() -> GraphNode) -> usize {
        *self.places.entry(ptr::from_ref(info).cast()).or_insert_with(|| {
            self.nodes.push(node());
            self.nodes.len() - 1
        })
    }

    /// The instances of a generic message share a box.
    pub(super) fn message(&mut self, message: &'static MessageInfo) -> usize {
        let parent = self.category((message.category)());
        self.find_or_push(message, || {
            let mut notes = vec![message.stable_name().to_owned()];
            notes.extend(wrapped(&clipped(format_args!("{}", summary(message.docs)), LONGEST_SUMMARY)));
            GraphNode { notes, ..GraphNode::new(GraphNodeKind::Message, message.type_name, parent) }
        })
    }

    /// The root has no box.
    fn category(&mut self, category: &'static CategoryInfo) -> Option<usize> {
        let lineage: Vec<_> = category.lineage().filter(|category| category.parent.is_some()).collect();
        lineage.into_iter().rfold(None, |parent, category| {
            Some(self.find_or_push(category, || GraphNode::new(GraphNodeKind::Category, category.type_name, parent)))
        })
    }
}

fn wrapped(text: &str) -> Vec<String> {
    let mut lines = Vec::<String>::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < LINE => line.extend([" ", word]),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}
