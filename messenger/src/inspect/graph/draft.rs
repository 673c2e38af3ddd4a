//! Finding the arrows. A message is drawn only if one touches it.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::folds::Folds;
use super::layout::Layout;
use super::model::{Graph, GraphEdge, GraphEdgeKind, GraphNode, GraphNodeKind};
use crate::index::{Index, Kind, RouteId, Slot};
use crate::inspect::catalog::listing_order;
use crate::inspect::history::recorder::Recorder;
use crate::names::short_type_name;
use crate::raw::Flags;
use crate::state::State;

/// One end of an arrow, before the messages have been given their positions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum End {
    Listeners(usize),
    Message(RouteId),
    /// Listeners of this type that have been removed.
    Removed(Kind),
    Outside,
}

/// An arrow's kind, ends and label.
type Arrow<E> = (GraphEdgeKind, E, E, String);

pub(super) fn draw(state: &State) -> Graph {
    let mut listeners: Vec<_> = state.arena.living().collect();
    listeners.sort_unstable_by_key(|&slot| state.arena.id(slot));
    let mut draft = Draft { state, folds: Folds::of(state, &listeners), arrows: FxHashMap::default() };
    listeners.iter().for_each(|&slot| draft.add_hearing(slot));
    draft.add_sendings();
    draft.add_taps();
    draft.finish()
}

struct Draft<'a> {
    state: &'a State,
    folds: Folds,
    /// How many times each has been found.
    arrows: FxHashMap<Arrow<End>, usize>,
}

impl Draft<'_> {
    fn add(&mut self, kind: GraphEdgeKind, from: End, to: End, label: impl Into<String>) {
        *self.arrows.entry((kind, from, to, label.into())).or_default() += 1;
    }

    /// The box of a listener. A wire or a task has none, and is drawn as its owner.
    fn end(&self, slot: Option<Slot>) -> End {
        let Some(slot) = slot else { return End::Outside };
        // A wait belongs to a task, and that to a listener.
        let place = self.state.owners.lineage(slot).take(3).find_map(|slot| self.folds.places.get(&slot));
        match place {
            _ if self.state.is_dead(slot) => End::Removed(self.state.arena.id(slot).kind),
            Some(&place) => End::Listeners(place),
            None => End::Outside,
        }
    }

    fn add_hearing(&mut self, slot: Slot) {
        let state = self.state;
        for &id in state.arena.bindings_of(state.arena.id(slot).kind) {
            let binding = &state.bindings[id.position()];
            let (message, listener) = (End::Message(binding.route), self.end(Some(slot)));
            if state.arena.has(slot, Flags::WIRE) {
                self.add_wire(slot, binding.route);
            } else if state.is_listening(slot, id) {
                let label = if state.arena.has(slot, Flags::HIDDEN) { "a task waits" } else { "" };
                self.add(GraphEdgeKind::Listens, message, listener, label);
            } else if binding.serves(state.arena.berth(slot)) {
                self.add(GraphEdgeKind::Handles, message, listener, "");
            }
        }
    }

    fn add_wire(&mut self, wire: Slot, route: RouteId) {
        let state = self.state;
        let from = state.wire_sources.head(wire).map_or(End::Message(route), |source| self.end(Some(source)));
        let to = self.end(state.wire_targets.head(wire).or(state.owners.head(wire)));
        let mut label = state.routes[route].message.info.type_name.to_owned();
        label.extend(state.wire_outputs.get(wire).map(|output| format!(" → {}", short_type_name(output))));
        self.add(GraphEdgeKind::Wire, from, to, label);
    }

    fn add_sendings(&mut self) {
        let state = self.state;
        let sendings = state.find_extension::<Recorder>().map(|recorder| recorder.sendings()).unwrap_or_default();
        for (sender, route) in sendings {
            let from = sender.map_or(End::Outside, |sender| {
                state.alive(sender).map_or(End::Removed(sender.kind), |slot| self.end(Some(slot)))
            });
            self.add(GraphEdgeKind::Sends, from, End::Message(route), "");
        }
    }

    /// A tap covers messages without end, so it is joined only to those that are drawn anyway.
    fn add_taps(&mut self) {
        let state = self.state;
        for route in self.ends().filter_map(End::message).collect::<BTreeSet<_>>() {
            for (tap, _) in state.taps.iter().filter(|(_, rules)| rules.covers(state.routes[route].category)) {
                self.add(GraphEdgeKind::Listens, End::Message(route), self.end(Some(tap.slot)), "");
            }
        }
    }

    fn ends(&self) -> impl Iterator<Item = End> {
        self.arrows.keys().flat_map(|&(_, from, to, _)| [from, to])
    }

    /// Gives every end a box, in an order that owes nothing to hashes or to the numbers of types.
    fn finish(self) -> Graph {
        let state = self.state;
        let mut layout = Layout::beside(self.folds.nodes(state));
        let mut routes: Vec<_> = self.ends().filter_map(End::message).collect::<BTreeSet<_>>().into_iter().collect();
        routes.sort_by_cached_key(|&route| listing_order(state.routes[route].message.info));
        let mut places: FxHashMap<_, _> = routes
            .into_iter()
            .map(|route| (End::Message(route), layout.message(state.routes[route].message.info)))
            .collect();
        let removed = self.ends().filter_map(End::removed).map(|kind| (state.kinds[kind].type_name, kind));
        for (type_name, kind) in removed.collect::<BTreeSet<_>>() {
            let node = GraphNode::new(GraphNodeKind::Listeners, short_type_name(type_name), None);
            places.insert(End::Removed(kind), layout.push(GraphNode { count: 0, ..node }));
        }
        if self.ends().any(|end| end == End::Outside) {
            places.insert(End::Outside, layout.push(GraphNode::new(GraphNodeKind::Outside, "game loop", None)));
        }
        let place = |end| if let End::Listeners(place) = end { place } else { places[&end] };
        let mut arrows = BTreeMap::<Arrow<usize>, usize>::new();
        for ((kind, from, to, label), count) in self.arrows {
            *arrows.entry((kind, place(from), place(to), label)).or_default() += count;
        }
        Graph { nodes: layout.nodes, edges: arrows.into_iter().map(edge).collect() }
    }
}

fn edge(((kind, from, to, mut label), count): (Arrow<usize>, usize)) -> GraphEdge {
    if kind == GraphEdgeKind::Wire && count > 1 {
        label += &format!(" ×{count}");
    }
    GraphEdge { kind, from, to, label }
}

impl End {
    fn message(self) -> Option<RouteId> {
        if let Self::Message(route) = self { Some(route) } else { None }
    }

    fn removed(self) -> Option<Kind> {
        if let Self::Removed(kind) = self { Some(kind) } else { None }
    }
}
