//! Making the nodes what an image says. Those that are right already are left alone.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::node::{Body, Hearing, NodeImage, WireImage};
use super::records::Image;
use super::succession::Succession;
use crate::collections::Table;
use crate::kernel::pending::Change;
use crate::kernel::state::{TaskBody, World};
use crate::kernel::world::ops::editor::Editor;
use crate::kernel::world::{Flags, Role, WireEnds};
use crate::model::id::ListenerId;
use crate::model::index::{Kind, Slot};
use crate::model::lifecycle::LifeEvent;

/// Lends its name to an ended listener of a type that this messenger does not know.
struct Gone;

/// The nodes that may not be as an image has them.
#[derive(Default)]
pub(super) struct Differing<'a> {
    /// Those that it has, oldest first.
    wanted: Vec<&'a NodeImage>,
    /// Those that are here, and that it may lack.
    others: Vec<Slot>,
}

impl<'a> Differing<'a> {
    pub(super) fn new(wanted: Vec<&'a NodeImage>, others: Vec<Slot>) -> Self {
        Self { wanted, others }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.wanted.is_empty() && self.others.is_empty()
    }
}

/// Where the wanted and the ended nodes of an image have been put, in their order.
pub(super) struct Placed<'a> {
    /// With whether it had to be made or revived.
    live: Vec<(Slot, &'a NodeImage, bool)>,
    ended: Vec<(Slot, &'a NodeImage)>,
}

impl<'a> Placed<'a> {
    fn all(&self) -> impl Iterator<Item = (Slot, &'a NodeImage)> {
        self.live.iter().map(|&(slot, node, _)| (slot, node)).chain(self.ended.iter().copied())
    }
}

impl World {
    pub(super) fn differing_nodes<'a>(&self, image: &'a Image) -> Differing<'a> {
        let (nodes, wanted, mut differing) = (&self.nodes, &image.structure.nodes, Differing::default());
        let Some((last, mut ids)) = self.last_structure() else {
            differing.wanted.reserve_exact(wanted.len());
            wanted.iter().for_each(|node| differing.wanted.push(node));
            return Differing { others: nodes.all().collect(), ..differing };
        };
        if !Rc::ptr_eq(&last, &image.structure) {
            ids.extend(last.nodes.differences(wanted));
            ids.sort();
            ids.dedup();
        }
        for id in ids {
            match wanted.get(id) {
                Some(node) => differing.wanted.push(node),
                None => differing.others.extend(nodes.live(id)),
            }
        }
        differing
    }

    fn is_wire_of(&self, slot: Slot, image: &Image) -> bool {
        self.nodes.role(slot) == Role::Wire && image.structure.nodes.contains(self.nodes.id(slot))
    }

    /// These nodes and all under them, each once, and each after its owner.
    fn with_all_parts(&self, slots: Vec<Slot>) -> Vec<Slot> {
        let nodes = &self.nodes;
        // Whether each is among them or under one. It spares a long chain of owners from being climbed again.
        let mut is_within = Table::<Slot, Option<bool>>::with_room(nodes.end_of_slots());
        let mut all = Vec::with_capacity(slots.len());
        for slot in slots.into_iter().filter(|&slot| is_within.entry(slot).replace(true).is_none()).collect::<Vec<_>>()
        {
            let owners = || nodes.lineage(slot).skip(1);
            let is_part = owners().find_map(|owner| is_within.get(owner)) == Some(true);
            for owner in owners() {
                if is_within.entry(owner).replace(is_part).is_some() {
                    break;
                }
            }
            if !is_part {
                all.extend(nodes.tree(slot, Flags::empty()));
            }
        }
        all
    }
}

impl Editor<'_> {
    /// Makes every node of the image exist under its owner, and ends the saved ones that it does not have.
    pub(super) fn place_nodes<'a>(
        &mut self,
        Differing { wanted, others: mut surplus }: Differing<'a>,
        image: &'a Image,
        succession: &Succession,
    ) -> Placed<'a> {
        let placed = Placed {
            live: wanted.into_iter().map(|node| self.place_live(node)).collect(),
            ended: image.ended.iter().map(|node| (self.place_ended(node), node)).collect(),
        };
        let mut is_wanted = Table::<Slot, bool>::with_room(self.world.nodes.end_of_slots());
        placed.live.iter().for_each(|&(slot, ..)| is_wanted.set(slot, true));
        for (slot, node) in placed.all() {
            let (former, owner) = (self.world.nodes.owner(slot), node.owner.and_then(|it| self.world.nodes.any(it)));
            if former != owner {
                self.world.nodes.set_owner(slot, owner);
                self.pending.revisit_if_ended(&self.world.nodes, former);
            }
        }
        self.pass_to_heirs(succession);
        // A wire that has stayed through a load has passed from one source or target to another.
        for &(slot, node, _) in placed.live.iter().filter(|it| !it.2) {
            if let Body::Wire(wire) = &node.body {
                self.ends_of(wire).inspect(|&ends| self.move_wire(slot, ends, Some(&wire.code)));
            }
        }
        let nodes = &self.world.nodes;
        surplus.retain(|&slot| !is_wanted.get(slot) && !nodes.has_ended(slot) && !self.world.stays(slot, succession));
        surplus.sort_unstable_by_key(|&slot| nodes.stamp(slot));
        // A wire may outlive its owner, and one that is coming back is not yet known for a wire.
        let is_spared = |world: &World, part| {
            let target = world.wires().ends(part).and_then(|ends| ends.target);
            world.is_wire_of(part, image) && !target.is_some_and(|target| world.nodes.has_ended(target))
        };
        surplus.into_iter().for_each(|slot| self.end_unnoticed(slot, is_spared));
        let mut has_grown = Table::<Kind, bool>::default();
        for &(slot, ..) in placed.live.iter().filter(|it| it.2) {
            has_grown.set(self.world.nodes.kind(slot), true);
        }
        has_grown.items().filter(|it| *it.1).for_each(|(kind, _)| self.world.nodes.sort_kind(kind));
        placed
    }

    /// Whether a wire of the image has just ended, because it needs something transient that is gone.
    pub(super) fn has_lost_wires(&self, image: &Image) -> bool {
        let mut ended = self.pending.endings.ended().as_slice().iter();
        ended.any(|&slot| self.world.nodes.holds_ended(slot) && self.world.is_wire_of(slot, image))
    }

    /// A node that comes back is disabled until it has inherited all that it should.
    fn place_live<'a>(&mut self, node: &'a NodeImage) -> (Slot, &'a NodeImage, bool) {
        const RETURNING: Flags = Flags::DISABLED.union(Flags::HAD_OTHER_PART);
        let slot = match self.world.nodes.any(node.id) {
            Some(slot) if !self.world.nodes.has_ended(slot) => return (slot, node, false),
            Some(slot) => {
                self.world.routing.forget_interests(slot, self.world.nodes.kind(slot));
                let code = (self.world.routing.take_wire(slot), self.world.tasks.remove(slot));
                self.pending.discard(code);
                self.world.nodes.revive(slot, RETURNING);
                slot
            }
            None => self.insert_imaged(node, RETURNING),
        };
        self.note_news(slot, LifeEvent::Added);
        (slot, node, true)
    }

    fn place_ended(&mut self, node: &NodeImage) -> Slot {
        self.world.nodes.any(node.id).unwrap_or_else(|| {
            let slot = self.insert_imaged(node, Flags::DROPPED);
            self.world.nodes.end(slot);
            slot
        })
    }

    fn insert_imaged(&mut self, node: &NodeImage, flags: Flags) -> Slot {
        let kind = match node.role {
            Role::Listener if self.world.registry().knows_kind(node.id.kind) => node.id.kind,
            Role::Listener => self.kind::<Gone>(),
            role => self.kind_of_role(role),
        };
        self.world.nodes.insert(Some(node.id), kind, node.role, flags).0
    }

    /// Ends a node with all that it owns but for what `is_spared`, and tells only transient listeners.
    pub(super) fn end_unnoticed(&mut self, root: Slot, is_spared: impl Fn(&World, Slot) -> bool) {
        let mut next = Some(root);
        while let Some(slot) = next {
            if !self.world.nodes.has_ended(slot) && !is_spared(self.world, slot) {
                self.end_one(slot, None, false);
                self.note_news(slot, LifeEvent::Removed);
                self.end_dependants(slot, None);
            }
            next = self.pending.endings.pop_dependant();
        }
    }

    /// Gives each node its switches, its priority and what it hears or does. The listeners must have their values.
    pub(super) fn fit_nodes(
        &mut self,
        placed: &Placed<'_>,
        tasks: &mut impl FnMut(ListenerId) -> Option<Rc<dyn TaskBody>>,
    ) {
        for &(slot, node, is_new) in &placed.live {
            if self.world.nodes.has_ended(slot) {
                continue;
            }
            self.world.nodes.set(slot, Flags::OFF, node.flags.contains(Flags::OFF));
            if self.world.nodes.priority(slot) != node.priority() {
                self.listening().apply_priority(slot, node.priority());
            }
            match &node.body {
                Body::Listener(hearing) => self.fit_listener(slot, hearing, is_new),
                Body::Wire(wire) => {
                    self.world.nodes.set(slot, Flags::UNLISTENED, node.flags.contains(Flags::UNLISTENED));
                    if is_new && self.fit_wire(slot, wire).is_none() {
                        self.end_unnoticed(slot, |_, _| false);
                    }
                }
                Body::Task(task) if is_new => {
                    let code = tasks(node.id).expect("a task that comes back has been rebuilt");
                    let listener = task.listener.and_then(|listener| self.world.nodes.any(listener));
                    self.world.tasks.insert(slot, code.into(), listener, task.name.clone());
                }
                Body::Task(_) | Body::Ended => {}
            }
        }
    }

    /// Those that a notice is about are kept until it has been heard: with their values, unless those had been taken.
    pub(super) fn fit_ended(&mut self, placed: &Placed<'_>, image: &Image) {
        let announced: FxHashSet<_> = image.notices.iter().map(|&(id, _)| id).collect();
        for &(slot, node) in &placed.ended {
            // Had it been disabled, no wire would have outlived it.
            self.world.nodes.set(slot, Flags::DISABLED, false);
            let has_value = !node.flags.contains(Flags::DROPPED);
            if has_value || announced.contains(&node.id) {
                self.world.nodes.set(slot, Flags::DROPPED, false);
                self.world.nodes.set(slot, Flags::ANNOUNCED, true);
                if !has_value {
                    self.pending.defer(Change::DropValue(node.id));
                }
            }
            self.pending.revisit(slot);
        }
    }

    fn fit_listener(&mut self, slot: Slot, hearing: &Hearing, is_new: bool) {
        if !is_new && self.world.is_hearing(slot, hearing) {
            return;
        }
        let kind = self.world.nodes.kind(slot);
        hearing.manual.iter().for_each(|handler| _ = self.listening().bind(kind, handler, false));
        match is_new {
            true => self.world.routing.begin_interests(slot, kind, &hearing.interests, hearing.categories.clone()),
            false => self.listening().set_interests(slot, &hearing.interests, hearing.categories.clone()),
        }
    }

    fn fit_wire(&mut self, slot: Slot, wire: &WireImage) -> Option<()> {
        let ends = self.ends_of(wire)?;
        self.world.routing.add_route(wire.message);
        self.link_wire(slot, ends, Rc::clone(&wire.code));
        self.pending.revisit_if_ended(&self.world.nodes, ends.source);
        Some(())
    }

    /// It is `None` if the wire needs something transient that is gone.
    fn ends_of(&self, wire: &WireImage) -> Option<WireEnds> {
        let nodes = &self.world.nodes;
        let source = wire.source.map_or(Some(None), |source| nodes.any(source).map(Some))?;
        Some(WireEnds { route: wire.message.route, source, target: nodes.all_live(wire.target).ok()?, once: wire.once })
    }

    /// Gives the placed nodes their keys and clocks. Then they, the `reclocked` and all their parts inherit afresh. The
    /// clocks must be arranged.
    pub(super) fn settle_nodes(&mut self, placed: &Placed<'_>, reclocked: Vec<Slot>, image: &Image) {
        let affected = self.world.with_all_parts(placed.all().map(|(slot, _)| slot).chain(reclocked).collect());
        let mut keys = Table::<Slot, Option<Rc<str>>>::default();
        for &slot in &affected {
            if let Some(key) = self.world.paths.remove(slot) {
                *keys.entry(slot) = Some(key);
            }
        }
        for (slot, node) in placed.all() {
            if node.key().is_some() || keys.find(slot).is_some() {
                *keys.entry(slot) = node.key().cloned();
            }
            let clock = node.clock().map(|clock| self.world.clock_of(clock, image));
            if self.world.nodes.assigned_clock(slot) != clock {
                self.world.nodes.assign_clock(slot, clock);
            }
        }
        let mut reclocked = Vec::new();
        for slot in affected {
            if let Some(key) = keys.take(slot) {
                self.naming().put_key(slot, key);
            }
            if self.world.nodes.has_ended(slot) {
                self.world.paths.inherit(slot, self.world.nodes.owner(slot));
                self.timing().inherit_clock(slot);
            } else {
                self.inherit(slot, &mut reclocked);
            }
        }
        self.timing().move_timers_of(reclocked);
        self.world.part_index.clear();
    }
}
