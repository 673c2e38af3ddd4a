//! Owners and parts, and what a part inherits: whether it is enabled or transient, its clock and the scope of its key.

use crate::kernel::Kernel;
use crate::kernel::registry::Persistence;
use crate::kernel::world::{Flags, PartQuery, Role};
use crate::model::error::OwnerError;
use crate::model::id::ListenerId;
use crate::model::index::{Kind, Slot};

/// Past this many owners, keeping their indexes right costs more than making them again.
const DEEPEST_INDEXED: usize = 64;

impl Kernel {
    pub(crate) fn set_owner(&mut self, id: ListenerId, owner: ListenerId) -> Result<(), OwnerError> {
        let nodes = &self.world.nodes;
        let (slot, owner) = nodes.live(id).zip(nodes.live(owner)).ok_or(OwnerError::Gone)?;
        let owns_owner = nodes.has(slot, Flags::HAS_PARTS) && nodes.is_within(owner, slot);
        if slot == owner
            || owns_owner
            || nodes.assigned_clock(slot).is_none() && self.is_clock_cycle(slot, nodes.clock(owner))
        {
            return Err(OwnerError::Cycle);
        }
        let is_saved = |part| self.registry.listener_type(nodes.kind(part)).persistence == Persistence::Saved;
        if nodes.is_transient(owner) && nodes.tree(slot, Flags::ENDED | Flags::TRANSIENT).any(is_saved) {
            return Err(OwnerError::Transient);
        }
        self.move_keys(slot, self.world.paths.nearest_keyed(owner)).map_err(|path| OwnerError::PathInUse { path })?;
        let former = self.world.nodes.owner(slot);
        self.link(slot, owner);
        former.into_iter().for_each(|former| self.revisit_if_ended(former));
        if former.is_none() && !self.world.nodes.has(slot, Flags::HAS_PARTS) {
            self.offer_to_indexes(slot);
        } else {
            self.world.part_index.clear();
        }
        self.hand_down(slot);
        Ok(())
    }

    #[inline]
    pub(super) fn link(&mut self, slot: Slot, owner: Slot) {
        let nodes = &mut self.world.nodes;
        nodes.set_owner(slot, Some(owner));
        if !nodes.has(owner, Flags::HAD_OTHER_PART) {
            let is_group = || self.registry.listener_type(nodes.kind(owner)).persistence == Persistence::Group;
            let only_shows = nodes.has(slot, Flags::OWN_TRANSIENT);
            let flag = if only_shows { Flags::HAD_TRANSIENT_PART } else { Flags::HAD_OTHER_PART };
            if !only_shows || is_group() {
                nodes.set(owner, flag, true);
            }
        }
    }

    /// Must be called when a node may have come to answer a query of one of its owners.
    #[inline]
    pub(in crate::kernel) fn offer_to_indexes(&mut self, slot: Slot) {
        if !self.world.part_index.is_empty() {
            self.offer_to_owners(slot);
        }
    }

    #[inline(never)]
    fn offer_to_owners(&mut self, slot: Slot) {
        let (id, mut owners) = (self.world.nodes.id(slot), self.world.nodes.lineage(slot).skip(1));
        for owner in owners.by_ref().take(DEEPEST_INDEXED) {
            self.world.part_index.offer(owner, id, |query| self.answers(slot, owner, query));
        }
        if { owners }.next().is_some() {
            self.world.part_index.clear();
        }
    }

    /// The oldest of an owner's [`parts`](Self::parts) of one type.
    pub(crate) fn part_of_kind(&self, owner: Slot, kind: Kind) -> Option<ListenerId> {
        match self.world.nodes.has_ended(owner) {
            true => self.parts(owner).into_iter().find(|part| part.kind == kind),
            false => self.first_part(owner, PartQuery::OfKind(kind)),
        }
    }

    /// The live listeners among an owner's direct parts, oldest first. For one that has ended, those that can still be read.
    pub(crate) fn parts(&self, owner: Slot) -> Vec<ListenerId> {
        let nodes = &self.world.nodes;
        let gone = if nodes.has_ended(owner) { Flags::DROPPED } else { Flags::ENDED };
        let listeners = nodes.parts(owner).filter(|&part| nodes.role(part) == Role::Listener && !nodes.has(part, gone));
        let mut parts: Vec<_> = listeners.map(|part| nodes.id(part)).collect();
        parts.sort_unstable();
        parts
    }

    pub(crate) fn set_enabled(&mut self, slot: Slot, enabled: bool) {
        self.world.nodes.set(slot, Flags::OFF, !enabled);
        self.hand_down(slot);
    }

    /// Brings `root` and its parts up to date, going no deeper than the change does.
    pub(in crate::kernel) fn hand_down(&mut self, root: Slot) {
        let mut reclocked = Vec::new();
        self.inherit(root, &mut reclocked);
        let mut next = self.world.nodes.parts(root).next();
        while let Some(slot) = next {
            // What has ended keeps what it had inherited.
            let has_ended = self.world.nodes.has_ended(slot);
            if has_ended {
                self.keep_clock(slot);
            }
            let changed = !has_ended && self.inherit(slot, &mut reclocked);
            next = self.world.nodes.after(slot, root, changed);
        }
        reclocked.into_iter().for_each(|slot| self.move_timers_of(slot));
    }

    /// Says whether anything changed.
    pub(in crate::kernel) fn inherit(&mut self, slot: Slot, reclocked: &mut Vec<Slot>) -> bool {
        let nodes = &mut self.world.nodes;
        let (owner, before) = (nodes.owner(slot), nodes.flags(slot));
        let inherited = owner.map_or(Flags::empty(), |owner| nodes.flags(owner));
        let is_disabled = before.contains(Flags::OFF) || inherited.contains(Flags::DISABLED);
        nodes.set(slot, Flags::DISABLED, is_disabled);
        nodes.set(
            slot,
            Flags::TRANSIENT,
            before.contains(Flags::OWN_TRANSIENT) || inherited.contains(Flags::TRANSIENT),
        );
        let has_new_flags = nodes.flags(slot) != before;
        if is_disabled != before.contains(Flags::DISABLED) {
            self.set_hearing(slot, !is_disabled);
        }
        let has_new_clock = self.inherit_clock(slot);
        reclocked.extend(has_new_clock.then_some(slot));
        self.world.paths.inherit(slot, owner) | has_new_clock | has_new_flags
    }
}
