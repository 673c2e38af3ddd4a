//! Finding the arrows. A message is drawn only if one touches it.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::folds::Folds;
use super::layout::Layout;
use super::model::{Graph, GraphEdge, GraphEdgeKind, GraphNode, GraphNodeKind};
use crate::inspect::catalog::listing_order;
use crate::inspect::history::recorder::Recorder;
use crate::inspect::listener_name::wire_ends;
use crate::kernel::{Awaited, Interest, Kernel};
use crate::model::index::{Kind, RouteId, Slot};
use crate::model::names::short_type_name;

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

pub(super) fn draw(kernel: &Kernel) -> Graph {
    let listeners = kernel.nodes().oldest_first();
    let mut draft = Draft { kernel, folds: Folds::of(kernel, &listeners), arrows: FxHashMap::default() };
    listeners.iter().for_each(|&slot| draft.add_hearing(slot));
    draft.add_sendings();
    draft.add_taps();
    draft.finish()
}

struct Draft<'a> {
    kernel: &'a Kernel,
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
        let place = self.folds.places.get(&self.kernel.tasks().listener(slot).unwrap_or(slot));
        match place {
            _ if self.kernel.nodes().has_ended(slot) => End::Removed(self.kernel.nodes().id(slot).kind),
            Some(&place) => End::Listeners(place),
            None => End::Outside,
        }
    }

    fn add_hearing(&mut self, slot: Slot) {
        let kernel = self.kernel;
        let listener = self.end(Some(slot));
        for &binding in kernel.registry().bindings_of(kernel.nodes().kind(slot)) {
            let route = kernel.registry().route_of(binding);
            if kernel.routing().interest(slot, binding) == Interest::Listening {
                self.add(GraphEdgeKind::Listens, End::Message(route), listener, "");
            } else if kernel.handler_of(slot, route).is_some() {
                self.add(GraphEdgeKind::Handles, End::Message(route), listener, "");
            }
        }
        for wait in kernel.tasks().waits_of(slot) {
            if let Awaited::Message(route) = kernel.tasks().wait(wait).awaited {
                self.add(GraphEdgeKind::Listens, End::Message(route), listener, "a task waits");
            }
        }
        if let Some(ends) = kernel.wires().ends(slot)
            && kernel.wires().body(slot).is_some_and(|body| body.can_act())
        {
            self.add_wire(slot, ends.route);
        }
    }

    fn add_wire(&mut self, wire: Slot, route: RouteId) {
        let kernel = self.kernel;
        let [source, target] = wire_ends(kernel.world(), wire);
        let from = source.map_or(End::Message(route), |source| self.end(Some(source)));
        let to = self.end(target.or(kernel.nodes().owner(wire)));
        let mut label = kernel.registry().message(route).info.type_name.to_owned();
        label.extend(
            kernel
                .wires()
                .body(wire)
                .and_then(|body| body.output())
                .map(|output| format!(" → {}", short_type_name(output))),
        );
        self.add(GraphEdgeKind::Wire, from, to, label);
    }

    fn add_sendings(&mut self) {
        let kernel = self.kernel;
        let sendings = kernel.find_extension::<Recorder>().map(|recorder| recorder.sendings()).unwrap_or_default();
        for (sender, route) in sendings {
            let from = sender.map_or(End::Outside, |sender| {
                kernel.nodes().live(sender).map_or(End::Removed(sender.kind), |slot| self.end(Some(slot)))
            });
            self.add(GraphEdgeKind::Sends, from, End::Message(route), "");
        }
    }

    /// A tap covers messages without end, so it is joined only to those that are drawn anyway.
    fn add_taps(&mut self) {
        let kernel = self.kernel;
        for route in self.ends().filter_map(End::message).collect::<BTreeSet<_>>() {
            for tap in
                kernel.taps().covering(kernel.registry().category(route)).filter(|&it| !kernel.nodes().has_ended(it))
            {
                self.add(GraphEdgeKind::Listens, End::Message(route), self.end(Some(tap)), "");
            }
        }
    }

    fn ends(&self) -> impl Iterator<Item = End> {
        self.arrows.keys().flat_map(|&(_, from, to, _)| [from, to])
    }

    /// Gives every end a box, in an order that owes nothing to hashes or to the numbers of types.
    fn finish(self) -> Graph {
        let kernel = self.kernel;
        let mut layout = Layout::beside(self.folds.nodes(kernel));
        let mut routes: Vec<_> = self.ends().filter_map(End::message).collect::<BTreeSet<_>>().into_iter().collect();
        routes.sort_by_cached_key(|&route| listing_order(kernel.registry().message(route).info));
        let mut places: FxHashMap<_, _> = routes
            .into_iter()
            .map(|route| (End::Message(route), layout.message(kernel.registry().message(route).info)))
            .collect();
        let removed =
            self.ends().filter_map(End::removed).map(|kind| (kernel.registry().listener_type(kind).name, kind));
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
