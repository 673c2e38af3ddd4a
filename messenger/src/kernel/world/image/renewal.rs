//! Letting a loaded listener take the slot, the room and the handlers of an outgoing one of its type.
//!
//! Only the stamp must change, so the outgoing one's id is stale as if it had been removed. That holds as long as nothing
//! which stays names the slot, and nobody is to be told that the listener, or a part of it, has gone.

use std::vec;

use super::node::{Body, NodeImage};
use super::put_nodes::Differing;
use super::records::Image;
use super::standing::Standing;
use super::succession::Succession;
use crate::collections::Table;
use crate::kernel::state::World;
use crate::kernel::world::ops::editor::Editor;
use crate::kernel::world::{Flags, Role};
use crate::model::index::{Kind, Slot};

/// The slots of outgoing listeners that a load may give as homes to incoming ones.
pub(crate) struct Renewable(Table<Kind, vec::IntoIter<Slot>>);

impl Renewable {
    /// The oldest that is left, since a loaded game is often much like the present one.
    #[inline]
    pub(crate) fn take(&mut self, kind: Kind) -> Option<Slot> {
        self.0.peek_mut(kind)?.next()
    }
}

impl World {
    /// The messenger must be tidy, and must not change before the image is put back.
    pub(crate) fn renewable(&self, succession: &Succession) -> Renewable {
        let (needed, mut renewable) = (self.needed_by_what_stays(succession), Table::default());
        for kind in self.registry().kinds() {
            let is_outgoing = |&slot: &Slot| !needed.get(slot) && self.nodes.role(slot) == Role::Listener;
            *renewable.entry(kind) = self.nodes.of_kind(kind).filter(is_outgoing).collect::<Vec<_>>().into_iter();
        }
        Renewable(renewable)
    }

    /// The nodes that stay, have ended or may be watched, those that anything which stays names, and the owners of them all.
    fn needed_by_what_stays(&self, succession: &Succession) -> Table<Slot, bool> {
        let (nodes, timers, mut needed) = (&self.nodes, self.timers(), Table::default());
        let mut need = |slots: &[Option<Slot>]| {
            for &slot in slots.iter().flatten() {
                nodes.lineage(slot).all(|it| !std::mem::replace(needed.entry(it), true));
            }
        };
        for slot in nodes.all().filter(|&slot| nodes.has_ended(slot) || self.stays(slot, succession)) {
            need(&[Some(slot), self.tasks.listener(slot)]);
            self.wires().ends(slot).inspect(|ends| need(&[ends.source, ends.target]));
        }
        for kind in self.registry().kinds().filter(|&kind| self.registry().has_life_routes(kind)) {
            nodes.of_kind(kind).for_each(|slot| need(&[Some(slot)]));
        }
        for terms in timers.all().filter(|&timer| self.timer_stays(timer, succession)).map(|it| timers.terms(it)) {
            need(&[terms.sender, terms.owner, terms.target]);
        }
        for (address, ..) in self.queue.iter().filter(|it| self.queued_stays(it.0, succession)) {
            need(&[address.sender, address.target]);
        }
        for kept in self.sticky().iter().filter(|kept| self.standing_of_message(kept.route) != Standing::Saved) {
            need(&[kept.sender]);
        }
        needed
    }

    /// Whether a listener that has been renewed needs nothing but its value. Its owner may have yet to be renewed.
    #[inline]
    fn is_placed_as(&self, slot: Slot, node: &NodeImage) -> bool {
        let nodes = &self.nodes;
        nodes.has(slot, Flags::OFF) == node.flags.contains(Flags::OFF)
            && nodes.owner(slot) == node.owner.map(|owner| owner.home)
            && self.paths.key(slot) == node.key()
            && nodes.priority(slot) == node.priority()
            && nodes.assigned_clock(slot).is_none()
            && node.clock().is_none()
            && matches!(&node.body, Body::Listener(hearing) if self.is_hearing(slot, hearing))
    }
}

impl Editor<'_> {
    /// Gives each outgoing listener whose slot is the home of a loaded one that one's id. The saved timers and messages
    /// must be gone. Gives the nodes that still differ, and the kinds that must be sorted once those have been seen to.
    pub(super) fn renew_nodes<'a>(&mut self, image: &'a Image) -> (Differing<'a>, Vec<Kind>) {
        let world = &mut *self.world;
        let (mut wanted, mut is_renewed) = (Vec::new(), Table::with_room(world.nodes.end_of_slots()));
        image.structure.nodes.iter().for_each(|node| {
            let slot = node.id.home;
            if world.nodes.is_in_use(slot) {
                assert!(world.nodes.kind(slot) == node.id.kind, "a home that is in use is a renewable one");
                debug_assert!(!world.nodes.is_retained(slot) && world.timers().tied_to(slot).next().is_none());
                world.nodes.renew(slot, node.id.stamp);
                is_renewed.set(slot, true);
            }
            if !is_renewed.get(slot) || !world.is_placed_as(slot, node) {
                wanted.push(node);
            }
        });
        let kinds = image.structure.kinds.iter().filter(|(_, ids)| ids.iter().any(|id| is_renewed.get(id.home)));
        let kinds: Vec<_> = kinds.map(|&(kind, _)| kind).collect();
        kinds.iter().for_each(|&kind| world.routing.note_renewal(kind));
        world.part_index.clear();
        (Differing::new(wanted, world.nodes.all().filter(|&slot| !is_renewed.get(slot)).collect()), kinds)
    }
}
