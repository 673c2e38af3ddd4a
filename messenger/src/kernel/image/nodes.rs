//! Making the nodes what an image says. Those that are right already are left alone.

use std::rc::Rc;

use super::records::{Body, Hearing, Image, NodeImage, WireImage};
use super::succession::Succession;
use crate::collections::Table;
use crate::kernel::world::{Flags, Interest, Role, WireEnds};
use crate::kernel::{Kernel, TaskBody};
use crate::model::id::ListenerId;
use crate::model::index::Slot;
use crate::model::lifecycle::LifeEvent;

/// Lends its name to an ended listener of a type that this messenger does not know.
struct Gone;

/// Where each of an image's nodes has been put, in their order.
pub(super) struct Placed<'a> {
    /// With whether it had to be made or revived.
    live: Vec<(Slot, &'a NodeImage, bool)>,
    ended: Vec<(Slot, &'a NodeImage)>,
}

impl Kernel {
    /// Makes every node of the image exist under its owner, and ends the saved ones that it does not have.
    pub(super) fn place_nodes<'a>(&mut self, image: &'a Image, succession: &Succession) -> Placed<'a> {
        let live: Vec<_> = image.structure.nodes.iter().map(|node| self.place_live(node)).collect();
        let ended: Vec<_> = image.ended.iter().map(|node| (self.place_ended(node), node)).collect();
        let mut is_wanted = Table::<Slot, bool>::default();
        live.iter().for_each(|&(slot, ..)| is_wanted.set(slot, true));
        for (slot, node) in live.iter().map(|&(slot, node, _)| (slot, node)).chain(ended.iter().copied()) {
            let (former, owner) = (self.world.nodes.owner(slot), node.owner.and_then(|it| self.world.nodes.any(it)));
            if former != owner {
                self.world.nodes.set_owner(slot, owner);
                former.into_iter().for_each(|former| self.revisit_if_ended(former));
            }
        }
        self.pass_to_heirs(succession);
        let nodes = &self.world.nodes;
        let is_surplus = |&slot: &Slot| !is_wanted.get(slot) && !nodes.has_ended(slot) && !self.stays(slot, succession);
        let mut surplus: Vec<_> = nodes.all().filter(is_surplus).collect();
        surplus.sort_unstable_by_key(|&slot| nodes.stamp(slot));
        // A wire may outlive its owner, and one that is coming back is not yet known for a wire.
        surplus.into_iter().for_each(|slot| self.end_unnoticed(slot, |part| is_wanted.get(part)));
        let mut grown: Vec<_> = live.iter().filter(|it| it.2).map(|&(slot, ..)| self.world.nodes.kind(slot)).collect();
        grown.sort_unstable();
        grown.dedup();
        grown.into_iter().for_each(|kind| self.world.nodes.sort_kind(kind));
        Placed { live, ended }
    }

    /// A node that comes back is disabled until it has inherited all that it should.
    fn place_live<'a>(&mut self, node: &'a NodeImage) -> (Slot, &'a NodeImage, bool) {
        const RETURNING: Flags = Flags::DISABLED.union(Flags::HAD_OTHER_PART);
        let slot = match self.world.nodes.any(node.id) {
            Some(slot) if !self.world.nodes.has_ended(slot) => return (slot, node, false),
            Some(slot) => {
                self.forget_interests(slot);
                let code = (self.world.wires.remove(slot), self.world.tasks.remove(slot));
                self.discard(code);
                self.world.nodes.revive(slot, RETURNING);
                slot
            }
            None => self.insert_node(node, RETURNING),
        };
        self.note_news(slot, LifeEvent::Added);
        (slot, node, true)
    }

    fn place_ended(&mut self, node: &NodeImage) -> Slot {
        self.world.nodes.any(node.id).unwrap_or_else(|| {
            let slot = self.insert_node(node, Flags::DROPPED);
            self.world.nodes.end(slot);
            slot
        })
    }

    fn insert_node(&mut self, node: &NodeImage, flags: Flags) -> Slot {
        let kind = match node.role {
            Role::Listener if self.registry.knows_kind(node.id.kind) => node.id.kind,
            Role::Listener => self.kind::<Gone>(),
            role => self.kind_of_role(role),
        };
        self.world.nodes.insert(Some(node.id), kind, node.role, flags)
    }

    /// Ends a node with all that it owns but for what `is_spared`, and tells only transient listeners.
    pub(super) fn end_unnoticed(&mut self, root: Slot, is_spared: impl Fn(Slot) -> bool) {
        let mut next = Some(root);
        while let Some(slot) = next {
            if !self.world.nodes.has_ended(slot) && !is_spared(slot) {
                self.end_one(slot, None, false);
                self.note_news(slot, LifeEvent::Removed);
                self.end_dependants(slot, None);
            }
            next = self.pending.changes.ending.pop_front();
        }
    }

    /// Gives each node its switches, its priority and what it hears or does. The listeners must have their values. Says
    /// whether all could be: a wire ends if it needs something transient that is gone.
    pub(super) fn fit_nodes(
        &mut self,
        placed: &Placed<'_>,
        tasks: &mut impl FnMut(ListenerId) -> Option<Rc<dyn TaskBody>>,
    ) -> bool {
        let mut is_whole = true;
        for &(slot, node, is_new) in &placed.live {
            self.world.nodes.set(slot, Flags::OFF, node.flags.contains(Flags::OFF));
            if self.world.nodes.priority(slot) != node.priority {
                self.apply_priority(slot, node.priority);
            }
            match &node.body {
                Body::Listener(hearing) => self.fit_listener(slot, hearing),
                Body::Wire(wire) => {
                    self.world.nodes.set(slot, Flags::UNLISTENED, node.flags.contains(Flags::UNLISTENED));
                    if is_new && self.fit_wire(slot, wire).is_none() {
                        self.end_unnoticed(slot, |_| false);
                        is_whole = false;
                    }
                }
                Body::Task(task) if is_new => {
                    let code = tasks(node.id).expect("a task that comes back has been rebuilt");
                    let listener = task.listener.and_then(|listener| self.world.nodes.any(listener));
                    self.world.tasks.insert(slot, code, listener, task.name.clone());
                }
                Body::Task(_) | Body::Ended => {}
            }
        }
        for &(slot, node) in &placed.ended {
            if !node.flags.contains(Flags::DROPPED) {
                self.world.nodes.set(slot, Flags::DROPPED, false);
                self.world.nodes.set(slot, Flags::ANNOUNCED, true);
            }
            self.revisit(slot);
        }
        is_whole
    }

    fn fit_listener(&mut self, slot: Slot, hearing: &Hearing) {
        if self.is_hearing(slot, hearing) {
            return;
        }
        let kind = self.world.nodes.kind(slot);
        hearing.manual.iter().for_each(|handler| _ = self.bind(kind, handler, false));
        self.each_binding(slot, |kernel, binding| {
            let route = kernel.registry.route_of(binding);
            let interest = hearing.interests.iter().find(|it| it.0 == route).map_or(Interest::None, |it| it.1);
            kernel.set_interest(slot, binding, interest);
        });
        self.world.choices.set(slot, hearing.categories.clone());
    }

    fn fit_wire(&mut self, slot: Slot, wire: &WireImage) -> Option<()> {
        let nodes = &self.world.nodes;
        let source = wire.source.map_or(Some(None), |source| nodes.any(source).map(Some))?;
        let target = self.all_live(wire.target).ok()?;
        self.add_route(wire.message);
        self.link_wire(
            slot,
            WireEnds { route: wire.message.route, source, target, once: wire.once },
            Rc::clone(&wire.code),
        );
        source.into_iter().for_each(|source| self.revisit_if_ended(source));
        Some(())
    }

    /// Gives the image's nodes their keys and clocks, and then has every node inherit afresh. The clocks must be arranged.
    pub(super) fn settle_nodes(&mut self, placed: &Placed<'_>, image: &Image) {
        let mut keys = Table::<Slot, Option<Rc<str>>>::default();
        for slot in self.world.paths.keyed().collect::<Vec<_>>() {
            *keys.entry(slot) = self.world.paths.remove(slot);
        }
        for (slot, node) in placed.live.iter().map(|&(slot, node, _)| (slot, node)).chain(placed.ended.iter().copied())
        {
            if node.key.is_some() || keys.find(slot).is_some() {
                keys.entry(slot).clone_from(&node.key);
            }
            let clock = node.clock.map(|clock| self.clock_of(clock, image));
            if self.world.nodes.assigned_clock(slot) != clock {
                self.world.nodes.assign_clock(slot, clock);
            }
        }
        let mut reclocked = Vec::new();
        let roots: Vec<_> = self.world.nodes.all().filter(|&slot| self.world.nodes.owner(slot).is_none()).collect();
        for root in roots {
            let mut next = Some(root);
            while let Some(slot) = next {
                if let Some(key) = keys.take(slot) {
                    self.file_key(slot, self.outer_scope(slot), key);
                }
                if self.world.nodes.has_ended(slot) {
                    self.world.paths.inherit(slot, self.world.nodes.owner(slot));
                    self.inherit_clock(slot);
                } else {
                    self.inherit(slot, &mut reclocked);
                }
                next = self.world.nodes.after(slot, root, true);
            }
        }
        reclocked.into_iter().for_each(|slot| self.move_timers_of(slot));
        self.world.part_index.clear();
    }
}
