//! Recording the nodes, and sharing that record until one of them changes.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::records::{Body, Hearing, NodeImage, Structure, TaskImage, WireImage};
use super::standing::{Standing, Stray};
use crate::collections::Table;
use crate::kernel::Kernel;
use crate::kernel::world::{Flags, Interest, Role};
use crate::model::index::{Kind, RouteId, Slot};

/// The structure that the nodes had at one revision. There is none while any of them is undeclared.
#[derive(Default)]
pub(in crate::kernel) struct StructureCache(RefCell<Option<(u64, Rc<Structure>)>>);

impl StructureCache {
    pub(super) fn get(&self, revision: u64) -> Option<Rc<Structure>> {
        self.0.borrow().as_ref().filter(|(cached, _)| *cached == revision).map(|(_, structure)| Rc::clone(structure))
    }

    pub(super) fn set(&self, revision: u64, structure: &Rc<Structure>) {
        self.0.replace(Some((revision, Rc::clone(structure))));
    }
}

impl Kernel {
    /// What is undeclared goes to `strays`, unless it is `doomed`.
    pub(super) fn capture_structure(&self, doomed: &FxHashSet<Slot>, strays: &mut Vec<Stray>) -> Rc<Structure> {
        let nodes = &self.world.nodes;
        if let Some(unchanged) = self.structure.get(nodes.revision()) {
            return unchanged;
        }
        let (mut saved, mut ended, mut hearings, mut is_whole) = (Vec::new(), Vec::new(), Table::default(), true);
        for slot in nodes.oldest_first() {
            match self.standing_of_node(slot) {
                Standing::Saved => {
                    saved.push(self.node_image(slot, self.body_image(slot, &mut hearings)));
                    if let Some(ends) = self.world.wires.ends(slot) {
                        let named = nodes.owner(slot).into_iter().chain(ends.source);
                        ended.extend(named.filter(|&it| nodes.has_ended(it)).map(|it| nodes.id(it)));
                    }
                }
                Standing::Transient => {}
                Standing::Undeclared(stray) => {
                    is_whole = false;
                    strays.extend(Some(stray).filter(|_| !doomed.contains(&slot)));
                }
            }
        }
        let structure = Rc::new(Structure::new(saved, ended));
        if is_whole {
            self.structure.set(nodes.revision(), &structure);
        }
        structure
    }

    pub(super) fn node_image(&self, slot: Slot, body: Body) -> NodeImage {
        let nodes = &self.world.nodes;
        NodeImage {
            id: nodes.id(slot),
            role: nodes.role(slot),
            flags: nodes.flags(slot) & (Flags::OFF | Flags::UNLISTENED),
            owner: nodes.owner(slot).map(|owner| nodes.id(owner)),
            key: self.world.paths.key(slot).cloned(),
            priority: nodes.priority(slot),
            clock: nodes.assigned_clock(slot).map(|clock| self.imaged_clock(clock)),
            body,
        }
    }

    /// `hearings` has the last of each kind, which the next is likely to equal.
    fn body_image(&self, slot: Slot, hearings: &mut Table<Kind, Option<Rc<Hearing>>>) -> Body {
        let (world, id) = (&self.world, |slot| self.world.nodes.id(slot));
        match (world.nodes.role(slot), world.wires.ends(slot).zip(world.wires.body(slot))) {
            (_, Some((ends, code))) => Body::Wire(Rc::new(WireImage {
                message: self.registry.message(ends.route),
                source: ends.source.map(id),
                target: ends.target.map(id),
                once: ends.once,
                code: Rc::clone(code),
            })),
            (Role::Task, _) => {
                let (listener, name) = (world.tasks.listener(slot).map(id), world.tasks.name(slot).cloned());
                Body::Task(Rc::new(TaskImage { listener, name }))
            }
            _ => {
                let last = hearings.entry(world.nodes.kind(slot));
                last.take_if(|last| !self.is_hearing(slot, last));
                Body::Listener(Rc::clone(last.get_or_insert_with(|| Rc::new(self.hearing(slot)))))
            }
        }
    }

    fn interests(&self, slot: Slot) -> impl Iterator<Item = (RouteId, Interest)> {
        self.registry.bindings_of(self.world.nodes.kind(slot)).iter().filter_map(move |&binding| {
            let interest = self.interest(slot, binding);
            let has_it = self.registry.binding(binding).is_registered || interest != Interest::None;
            has_it.then(|| (self.registry.route_of(binding), interest))
        })
    }

    pub(super) fn is_hearing(&self, slot: Slot, hearing: &Hearing) -> bool {
        self.interests(slot).eq(hearing.interests.iter().copied())
            && self.choice(slot).map(|it| &**it) == hearing.categories.as_deref()
    }

    fn hearing(&self, slot: Slot) -> Hearing {
        let interests: Vec<_> = self.interests(slot).collect();
        let bindings =
            interests.iter().filter_map(|&(route, _)| self.registry.find_binding(self.world.nodes.kind(slot), route));
        let manual =
            bindings.map(|it| self.registry.binding(it)).filter(|it| !it.is_registered).map(|it| it.spec.clone());
        Hearing { manual: manual.collect(), interests, categories: self.choice(slot).cloned() }
    }
}
