//! Folding listeners into boxes: one for each type, under each box of owners.

use std::any::TypeId;

use rustc_hash::FxHashMap;

use super::model::{GraphNode, GraphNodeKind};
use crate::api::Group;
use crate::inspect::listener_name::type_label;
use crate::inspect::text::{ELLIPSIS, clipped};
use crate::kernel::{Flags, Kernel, Role};
use crate::model::index::{Kind, Slot};

/// Boxes nest no deeper than this. Parts further down are drawn beside their owners.
const DEEPEST: usize = 8;
/// How many different keys a box shows, and how many bytes of each.
const MOST_KEYS: usize = 2;
const LONGEST_KEY: usize = 80;

/// The boxes of the listeners.
#[derive(Default)]
pub(super) struct Folds {
    /// The position of each listener's box. Wires and tasks have none.
    pub(super) places: FxHashMap<Slot, usize>,
    folds: Vec<Fold>,
    by_likeness: FxHashMap<Likeness, usize>,
}

/// What the listeners in one box have in common.
#[derive(PartialEq, Eq, Hash)]
struct Likeness {
    parent: Option<usize>,
    kind: Kind,
    /// A group has no type of its own to speak of, so the types of its parts tell a hero from an orc.
    parts: Vec<Kind>,
}

struct Fold {
    first: Slot,
    parent: Option<usize>,
    depth: usize,
    count: usize,
    disabled: usize,
    /// The first listeners with different keys: one more than is shown, if there are more.
    keyed: Vec<Slot>,
}

impl Folds {
    /// `listeners` are all the living, in the order of registration.
    pub(super) fn of(kernel: &Kernel, listeners: &[Slot]) -> Self {
        let mut folds = Self::default();
        for &root in listeners
            .iter()
            .filter(|&&slot| kernel.nodes().owner(slot).is_none_or(|owner| kernel.nodes().has_ended(owner)))
        {
            kernel
                .nodes()
                .tree(root, Flags::ENDED)
                .filter(|&slot| has_a_box(kernel, slot))
                .for_each(|slot| folds.add(kernel, slot));
        }
        folds
    }

    fn add(&mut self, kernel: &Kernel, slot: Slot) {
        let parent = match kernel.nodes().owner(slot).and_then(|owner| self.places.get(&owner)) {
            Some(&owner) if self.folds[owner].depth == DEEPEST => self.folds[owner].parent,
            owner => owner.copied(),
        };
        let mut parts = Vec::new();
        if kernel.registry().listener_type(kernel.nodes().kind(slot)).type_id == TypeId::of::<Group>() {
            let members = kernel.nodes().parts(slot).filter(|&part| has_a_box(kernel, part));
            parts.extend(members.map(|part| kernel.nodes().id(part).kind));
            parts.sort_unstable();
            parts.dedup();
        }
        let likeness = Likeness { parent, kind: kernel.nodes().id(slot).kind, parts };
        let place = *self.by_likeness.entry(likeness).or_insert_with(|| {
            let depth = parent.map_or(1, |parent| self.folds[parent].depth + 1);
            self.folds.push(Fold { first: slot, parent, depth, count: 0, disabled: 0, keyed: Vec::new() });
            self.folds.len() - 1
        });
        self.places.insert(slot, place);
        let (fold, key) = (&mut self.folds[place], kernel.paths().key(slot));
        fold.count += 1;
        fold.disabled += usize::from(kernel.nodes().has(slot, Flags::OFF));
        if key.is_some() && fold.keyed.len() <= MOST_KEYS && fold.keyed.iter().all(|&it| kernel.paths().key(it) != key)
        {
            fold.keyed.push(slot);
        }
    }

    /// The boxes, at the positions that [`places`](Self::places) gives.
    pub(super) fn nodes(&self, kernel: &Kernel) -> Vec<GraphNode> {
        self.folds.iter().map(|fold| fold.node(kernel)).collect()
    }
}

impl Fold {
    fn node(&self, kernel: &Kernel) -> GraphNode {
        let keys = self.keyed.iter().take(MOST_KEYS).filter_map(|&slot| kernel.paths().key(slot));
        let mut keys: Vec<_> = keys.map(|key| clipped(format_args!("{key}"), LONGEST_KEY)).collect();
        keys.extend((self.keyed.len() > MOST_KEYS).then(|| ELLIPSIS.to_string()));
        let disabled = match self.disabled {
            0 => None,
            all if all == self.count => Some("(disabled)".to_owned()),
            some => Some(format!("({some} disabled)")),
        };
        let notes = (!keys.is_empty()).then(|| keys.join(", ")).into_iter().chain(disabled).collect();
        let node = GraphNode::new(GraphNodeKind::Listeners, type_label(kernel.world(), self.first), self.parent);
        GraphNode { count: self.count, notes, ..node }
    }
}

fn has_a_box(kernel: &Kernel, slot: Slot) -> bool {
    !matches!(kernel.nodes().role(slot), Role::Task | Role::Wire) && !kernel.nodes().has_ended(slot)
}
