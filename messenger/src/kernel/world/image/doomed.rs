//! What dropped guards are about to end. Making an image changes nothing, so it has to foresee that.

use rustc_hash::FxHashSet;

use super::standing::Standing;
use crate::kernel::state::World;
use crate::kernel::world::Flags;
use crate::model::id::ListenerId;
use crate::model::index::Slot;

impl World {
    /// Owners come before their parts.
    pub(super) fn doomed(&self, unguarded: &[ListenerId]) -> Vec<Slot> {
        let (nodes, wires) = (&self.nodes, self.wires());
        let roots: Vec<_> = unguarded.iter().filter_map(|&id| nodes.live(id)).collect();
        if roots.is_empty() {
            return roots;
        }
        let mut doomed: Vec<_> = roots.iter().flat_map(|&root| nodes.tree(root, Flags::ENDED)).collect();
        let targeting: Vec<_> = doomed.iter().flat_map(|&slot| wires.to(slot)).collect();
        let spared = self.spared_wires(&doomed, roots.iter().chain(&targeting).copied().collect());
        doomed.retain(|slot| !spared.contains(slot));
        doomed.extend(targeting);
        doomed
    }

    /// Keeps the saved nodes that no other saved one will take with it, so that a copy ends all in the same order.
    pub(super) fn keep_first_to_end(&self, slots: &mut Vec<Slot>, doomed: &FxHashSet<Slot>, unguarded: &[ListenerId]) {
        let (nodes, roots) = (&self.nodes, FxHashSet::from_iter(unguarded));
        let is_saved = |slot| self.standing_of_node(slot) == Standing::Saved;
        slots.retain(|&slot| {
            let target = self.wires().ends(slot).and_then(|ends| ends.target);
            let is_taken = nodes.owner(slot).into_iter().chain(target).any(|it| doomed.contains(&it) && is_saved(it));
            is_saved(slot) && (!is_taken || roots.contains(&nodes.id(slot)))
        });
    }

    /// The wires among the `doomed` that will outlive their owners to hear what their sources have queued, and their parts.
    fn spared_wires(&self, doomed: &[Slot], certain: FxHashSet<Slot>) -> FxHashSet<Slot> {
        let (nodes, is_doomed) = (&self.nodes, FxHashSet::from_iter(doomed));
        let (mut awaited, mut spared) = (FxHashSet::default(), FxHashSet::default());
        for sender in self.queue.iter().filter_map(|(address, ..)| address.wired_sender()) {
            let is_gone = |slot: &Slot| nodes.has_ended(*slot) || is_doomed.contains(slot);
            nodes.lineage(sender).take_while(is_gone).all(|slot| awaited.insert(slot));
        }
        for &slot in doomed.iter().filter(|slot| !certain.contains(slot)) {
            let Some(owner) = nodes.owner(slot) else { continue };
            let source = self.wires().ends(slot).and_then(|ends| ends.source);
            let waits = source.is_some_and(|it| awaited.contains(&it)) && !nodes.has(owner, Flags::DISABLED);
            if waits || spared.contains(&owner) {
                spared.insert(slot);
            }
        }
        spared
    }
}
