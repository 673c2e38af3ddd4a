//! Folding listeners into boxes: one for each type, under each box of owners.

use rustc_hash::FxHashMap;

use super::model::{GraphNode, GraphNodeKind};
use crate::api::Group;
use crate::index::{Kind, Slot};
use crate::inspect::listener_name::type_label;
use crate::inspect::text::{ELLIPSIS, clipped};
use crate::raw::Flags;
use crate::state::State;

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
    pub(super) fn of(state: &State, listeners: &[Slot]) -> Self {
        let mut folds = Self::default();
        for &root in listeners.iter().filter(|&&slot| state.owners.head(slot).is_none_or(|owner| state.is_dead(owner)))
        {
            state.owners.tree(root).filter(|&slot| has_a_box(state, slot)).for_each(|slot| folds.add(state, slot));
        }
        folds
    }

    fn add(&mut self, state: &State, slot: Slot) {
        let parent = match state.owners.head(slot).and_then(|owner| self.places.get(&owner)) {
            Some(&owner) if self.folds[owner].depth == DEEPEST => self.folds[owner].parent,
            owner => owner.copied(),
        };
        let mut parts = Vec::new();
        if state.arena.holds::<Group>(slot) {
            let members = state.owners.members.iter(slot).filter(|&part| has_a_box(state, part));
            parts.extend(members.map(|part| state.arena.id(part).kind));
            parts.sort_unstable();
            parts.dedup();
        }
        let likeness = Likeness { parent, kind: state.arena.id(slot).kind, parts };
        let place = *self.by_likeness.entry(likeness).or_insert_with(|| {
            let depth = parent.map_or(1, |parent| self.folds[parent].depth + 1);
            self.folds.push(Fold { first: slot, parent, depth, count: 0, disabled: 0, keyed: Vec::new() });
            self.folds.len() - 1
        });
        self.places.insert(slot, place);
        let (fold, key) = (&mut self.folds[place], state.keys.key(slot));
        fold.count += 1;
        fold.disabled += usize::from(state.arena.has(slot, Flags::OFF));
        if key.is_some() && fold.keyed.len() <= MOST_KEYS && fold.keyed.iter().all(|&it| state.keys.key(it) != key) {
            fold.keyed.push(slot);
        }
    }

    /// The boxes, at the positions that [`places`](Self::places) gives.
    pub(super) fn nodes(&self, state: &State) -> Vec<GraphNode> {
        self.folds.iter().map(|fold| fold.node(state)).collect()
    }
}

impl Fold {
    fn node(&self, state: &State) -> GraphNode {
        let keys = self.keyed.iter().take(MOST_KEYS).filter_map(|&slot| state.keys.key(slot));
        let mut keys: Vec<_> = keys.map(|key| clipped(format_args!("{key}"), LONGEST_KEY)).collect();
        keys.extend((self.keyed.len() > MOST_KEYS).then(|| ELLIPSIS.to_string()));
        let disabled = match self.disabled {
            0 => None,
            all if all == self.count => Some("(disabled)".to_owned()),
            some => Some(format!("({some} disabled)")),
        };
        let notes = (!keys.is_empty()).then(|| keys.join(", ")).into_iter().chain(disabled).collect();
        let node = GraphNode::new(GraphNodeKind::Listeners, type_label(state, self.first), self.parent);
        GraphNode { count: self.count, notes, ..node }
    }
}

fn has_a_box(state: &State, slot: Slot) -> bool {
    !state.arena.has(slot, Flags::HIDDEN | Flags::WIRE)
}
