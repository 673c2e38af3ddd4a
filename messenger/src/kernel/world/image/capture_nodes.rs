//! Recording the nodes: all of them the first time, and from then on those that have changed.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::cache::{Hearings, StructureCache};
use super::node::{Body, Hearing, NodeImage, Settings, TaskImage, WireImage};
use super::standing::{Standing, Stray};
use super::structure::Structure;
use crate::kernel::state::World;
use crate::kernel::world::{Flags, Role};
use crate::model::id::ListenerId;
use crate::model::index::{ClockSlot, Slot};

impl World {
    /// A structure that the nodes have had, and all that may have changed since, oldest first.
    pub(super) fn last_structure(&self) -> Option<(Rc<Structure>, Vec<ListenerId>)> {
        let (nodes, last) = (&self.nodes, self.structure.last()?);
        let mut changed = nodes.changed()?;
        if !last.clocked.is_empty() {
            // Which clock stands for an own one in an image depends on that one's listener.
            for clock in self.clocks().all_own() {
                let imaged = Some(self.imaged_clock(clock));
                let users = nodes.assigned_to(clock).map(|slot| nodes.id(slot));
                changed.extend(users.filter(|&id| last.nodes.get(id).is_some_and(|node| node.clock() != imaged)));
            }
        }
        changed.sort_unstable();
        changed.dedup();
        Some((last, changed))
    }

    /// The nodes must be just as the structure has them.
    pub(super) fn remember_structure(&self, structure: &Rc<Structure>) {
        self.structure.set_last(structure);
        self.nodes.begin_noting_changes();
    }

    pub(in crate::kernel::world) fn forget_structure(&mut self) {
        self.structure = StructureCache::default();
        self.nodes.stop_noting_changes();
    }

    /// What is undeclared goes to `strays`, unless it is `doomed`.
    pub(super) fn capture_structure(&self, doomed: &FxHashSet<Slot>, strays: &mut Vec<Stray>) -> Rc<Structure> {
        let nodes = &self.nodes;
        let (last, changed) = match self.last_structure() {
            Some((last, changed)) if changed.is_empty() => return last,
            Some(known) => known,
            None => (Rc::default(), nodes.oldest_first().into_iter().map(|slot| nodes.id(slot)).collect()),
        };
        let (mut edits, mut hearings) = (Vec::with_capacity(changed.len()), self.structure.hearings());
        let (mut ended, mut is_whole) = (last.ended.clone(), true);
        for id in changed {
            match nodes.live(id).map(|slot| (slot, self.standing_of_node(slot))) {
                Some((slot, Standing::Saved)) => {
                    edits.push(self.node_image(slot, nodes.assigned_clock(slot), self.body_image(slot, &mut hearings)));
                    if let Some(ends) = self.wires().ends(slot) {
                        ended.extend(nodes.owner(slot).into_iter().chain(ends.source).map(|it| nodes.id(it)));
                    }
                    continue;
                }
                Some((slot, Standing::Undeclared(stray))) => {
                    is_whole = false;
                    strays.extend(Some(stray).filter(|_| !doomed.contains(&slot)));
                }
                Some((_, Standing::Transient)) => {}
                None => ended.push(id),
            }
            edits.extend(last.nodes.get(id).map(|node| NodeImage { body: Body::Ended, ..node.clone() }));
        }
        ended.retain(|&id| nodes.any(id).is_some_and(|slot| nodes.has_ended(slot)));
        ended.sort_unstable();
        ended.dedup();
        let is_named = |slot| self.owns_saved_wire(slot) || self.wires().from(slot).any(|it| self.is_saved_wire(it));
        ended.retain(|&id| nodes.any(id).is_some_and(is_named));
        let structure = if edits.is_empty() && ended == last.ended { last } else { Rc::new(last.edited(edits, ended)) };
        if is_whole {
            self.remember_structure(&structure);
        }
        structure
    }

    fn is_saved_wire(&self, slot: Slot) -> bool {
        let nodes = &self.nodes;
        nodes.role(slot) == Role::Wire && !nodes.has_ended(slot) && self.standing_of_node(slot) == Standing::Saved
    }

    pub(super) fn owns_saved_wire(&self, slot: Slot) -> bool {
        self.nodes.parts(slot).any(|part| self.is_saved_wire(part))
    }

    pub(super) fn node_image(&self, slot: Slot, clock: Option<ClockSlot>, body: Body) -> NodeImage {
        let (nodes, clock) = (&self.nodes, clock.map(|clock| self.imaged_clock(clock)));
        NodeImage {
            id: nodes.id(slot),
            role: nodes.role(slot),
            flags: nodes.flags(slot) & (Flags::OFF | Flags::UNLISTENED),
            owner: nodes.owner(slot).map(|owner| nodes.id(owner)),
            settings: Settings::of(self.paths.key(slot).cloned(), nodes.priority(slot), clock),
            body,
        }
    }

    fn body_image(&self, slot: Slot, hearings: &mut Hearings) -> Body {
        let id = |slot| self.nodes.id(slot);
        match (self.nodes.role(slot), self.wires().ends(slot).zip(self.wires().body(slot))) {
            (_, Some((ends, code))) => Body::Wire(Rc::new(WireImage {
                message: self.registry().message(ends.route),
                source: ends.source.map(id),
                target: ends.target.map(id),
                once: ends.once,
                code: code.to_rc(),
            })),
            (Role::Task, _) => {
                let (listener, name) = (self.tasks.listener(slot).map(id), self.tasks.name(slot).cloned());
                Body::Task(Rc::new(TaskImage { listener, name }))
            }
            _ => {
                let last = hearings.entry(self.nodes.kind(slot));
                last.take_if(|last| !self.is_hearing(slot, last));
                Body::Listener(Rc::clone(last.get_or_insert_with(|| Rc::new(self.hearing(slot)))))
            }
        }
    }

    #[inline]
    pub(super) fn is_hearing(&self, slot: Slot, hearing: &Hearing) -> bool {
        let mut expected = hearing.interests.iter();
        self.routing.interests_of(self.nodes.kind(slot), slot).all(|it| expected.next() == Some(&it))
            && expected.len() == 0
            && self.routing.choice(&self.nodes, slot).map(|it| &**it) == hearing.categories.as_deref()
    }

    fn hearing(&self, slot: Slot) -> Hearing {
        let interests: Vec<_> = self.routing.interests_of(self.nodes.kind(slot), slot).collect();
        let bindings =
            interests.iter().filter_map(|&(route, _)| self.registry().find_binding(self.nodes.kind(slot), route));
        let manual =
            bindings.map(|it| self.registry().binding(it)).filter(|it| !it.is_registered).map(|it| it.spec.clone());
        Hearing { manual: manual.collect(), interests, categories: self.routing.choice(&self.nodes, slot).cloned() }
    }
}
