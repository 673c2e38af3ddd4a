//! Boxes and arrows, whatever language they are written in.

use std::iter;

/// Categories, messages, listeners and what connects them. Made by [`graph`](crate::Messenger::graph).
///
/// Listeners of one type under one box are one box, so its size follows the program's and not the scene's.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Graph {
    pub(super) nodes: Vec<GraphNode>,
    pub(super) edges: Vec<GraphEdge>,
}

/// A box in a [`Graph`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GraphNode {
    /// What it stands for.
    pub kind: GraphNodeKind,
    /// The name of the type, without module paths.
    pub name: String,
    /// How many it stands for: 1, but for listeners. It is 0 for senders that have since been removed.
    pub count: usize,
    /// The lines beneath its name: a message's stable name and summary, or some of the listeners' keys.
    pub notes: Vec<String>,
    /// The position of the box around it: its category or its owner.
    pub parent: Option<usize>,
}

/// What a [`GraphNode`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GraphNodeKind {
    /// A category.
    Category,
    /// A message type.
    Message,
    /// The listeners of one type whose owners share a box.
    Listeners,
    /// Code that runs as no listener: the game loop, and closures that nobody owns.
    Outside,
}

/// An arrow in a [`Graph`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GraphEdge {
    /// What it stands for.
    pub kind: GraphEdgeKind,
    /// The position of the box that it leaves.
    pub from: usize,
    /// The position of the box that it points at.
    pub to: usize,
    /// What is written beside it, if anything.
    pub label: String,
}

/// What a [`GraphEdge`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum GraphEdgeKind {
    /// From a message to listeners that hear its broadcasts, or whose tasks wait for it.
    Listens,
    /// From a message to listeners that handle it only when it is sent or wired to them.
    Handles,
    /// From a wire's source, or else its message, to its target, or else its owner.
    Wire,
    /// From a sender to a message that it was seen sending.
    Sends,
}

/// What a writer does next, with the position of the node.
pub(super) enum Step {
    Open(usize),
    Node(usize),
    Close,
}

impl Graph {
    /// The boxes. Each comes after the one around it.
    #[must_use]
    pub fn nodes(&self) -> &[GraphNode] {
        &self.nodes
    }

    /// The arrows.
    #[must_use]
    pub fn edges(&self) -> &[GraphEdge] {
        &self.edges
    }

    /// The boxes in the order of writing, each with its depth.
    ///
    /// A box with others inside is a frame. Arrows cannot end at a frame, so one that has some also holds itself.
    pub(super) fn outline(&self) -> Vec<(Step, usize)> {
        let (mut roots, mut inside) = (Vec::new(), vec![Vec::new(); self.nodes.len()]);
        for (position, node) in self.nodes.iter().enumerate() {
            node.parent.map_or(&mut roots, |parent| &mut inside[parent]).push(position);
        }
        let mut has_arrows = vec![false; self.nodes.len()];
        self.edges.iter().flat_map(|edge| [edge.from, edge.to]).for_each(|end| has_arrows[end] = true);
        let (mut steps, mut levels) = (Vec::new(), vec![roots.iter()]);
        while let Some(level) = levels.last_mut() {
            match (level.next(), levels.len()) {
                (Some(&node), depth) if inside[node].is_empty() => steps.push((Step::Node(node), depth)),
                (Some(&frame), depth) => {
                    steps.push((Step::Open(frame), depth));
                    steps.extend(has_arrows[frame].then_some((Step::Node(frame), depth + 1)));
                    levels.push(inside[frame].iter());
                }
                (None, depth) => {
                    levels.pop();
                    steps.extend((depth > 1).then_some((Step::Close, depth - 1)));
                }
            }
        }
        steps
    }
}

impl GraphNode {
    pub(super) fn new(kind: GraphNodeKind, name: impl Into<String>, parent: Option<usize>) -> Self {
        Self { kind, name: name.into(), count: 1, notes: Vec::new(), parent }
    }

    pub(super) fn lines(&self) -> Vec<String> {
        let title = match self.count {
            0 => format!("{} (removed)", self.name),
            1 => self.name.clone(),
            count => format!("{} ×{count}", self.name),
        };
        iter::once(title).chain(self.notes.iter().cloned()).collect()
    }
}
