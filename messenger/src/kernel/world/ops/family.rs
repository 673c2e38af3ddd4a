//! Owners and parts, and what a part inherits: whether it is enabled or transient, its clock and the scope of its key.

use super::editor::Editor;
use crate::kernel::state::World;
use crate::kernel::world::{Flags, Persistence};
use crate::model::error::{KeyError, OwnerError};
use crate::model::id::{ClockId, ListenerId};
use crate::model::index::Slot;

impl Editor<'_> {
    pub(crate) fn set_owner(&mut self, id: ListenerId, owner: ListenerId) -> Result<(), OwnerError> {
        let nodes = &self.world.nodes;
        let (slot, owner) = nodes.live(id).zip(nodes.live(owner)).ok_or(OwnerError::Gone)?;
        let owns_owner = nodes.has(slot, Flags::HAS_PARTS) && nodes.is_within(owner, slot);
        if slot == owner
            || owns_owner
            || nodes.assigned_clock(slot).is_none() && self.world.clocks().is_cycle(nodes, slot, nodes.clock(owner))
        {
            return Err(OwnerError::Cycle);
        }
        let is_saved = |part| self.world.routing.is_saved_kind(nodes.kind(part));
        if nodes.is_transient(owner) && nodes.tree(slot, Flags::ENDED | Flags::TRANSIENT).any(is_saved) {
            return Err(OwnerError::Transient);
        }
        self.naming().move_keys(slot, owner).map_err(|path| OwnerError::PathInUse { path })?;
        let former = self.world.nodes.owner(slot);
        self.world.withdraw_tree_from_indexes(slot);
        self.world.nodes.set_owner(slot, Some(owner));
        self.note_part(slot, owner);
        self.pending.revisit_if_ended(&self.world.nodes, former);
        self.world.offer_tree_to_indexes(slot);
        self.hand_down(slot);
        Ok(())
    }

    /// Notes what sort of parts an owner has had, which decides whether a group is saved.
    #[inline]
    pub(super) fn note_part(&mut self, slot: Slot, owner: Slot) {
        let World { nodes, routing, .. } = &mut *self.world;
        if !nodes.has(owner, Flags::HAD_OTHER_PART) {
            let is_group = || routing.registry.listener_type(nodes.kind(owner)).persistence == Persistence::Group;
            let only_shows = nodes.has(slot, Flags::OWN_TRANSIENT);
            let flag = if only_shows { Flags::HAD_TRANSIENT_PART } else { Flags::HAD_OTHER_PART };
            if !only_shows || is_group() {
                nodes.set(owner, flag, true);
            }
        }
    }

    pub(crate) fn set_enabled(&mut self, slot: Slot, enabled: bool) {
        self.world.nodes.set(slot, Flags::OFF, !enabled);
        self.hand_down(slot);
    }

    pub(crate) fn set_key(&mut self, id: ListenerId, key: &str) -> Result<(), KeyError> {
        let slot = self.world.nodes.live(id).ok_or(KeyError::Gone)?;
        let is_first = self.world.paths.nearest_keyed(slot) != Some(slot);
        self.naming().set_key(slot, key)?;
        self.world.nodes.touch(slot);
        if is_first {
            self.hand_down_to_parts(slot, Vec::new());
        }
        Ok(())
    }

    pub(crate) fn own_clock(&mut self, id: ListenerId) -> ClockId {
        let Some(slot) = self.world.nodes.live(id) else { return self.world.time.stale_clock_id() };
        let clock = self.world.clocks().own(slot).unwrap_or_else(|| {
            let clock = self.timing().add_own_clock(slot);
            self.hand_down(slot);
            clock
        });
        self.world.clocks().id(clock)
    }

    #[track_caller]
    pub(crate) fn set_clock(&mut self, id: ListenerId, clock: ClockId) {
        let (clocks, nodes) = (self.world.clocks(), &self.world.nodes);
        let (Some(clock), Some(slot)) = (clocks.find(clock), nodes.live(id)) else { return };
        if clocks.own(slot) != Some(clock) {
            let is_cycle = clocks.is_cycle(nodes, slot, clock);
            assert!(!is_cycle, "this would nest a listener's own clock in itself: that is a cycle");
            self.world.nodes.assign_clock(slot, Some(clock));
            self.hand_down(slot);
        }
    }

    /// Brings `root` and its parts up to date, going no deeper than the change does.
    pub(super) fn hand_down(&mut self, root: Slot) {
        let mut reclocked = Vec::new();
        if self.inherit(root, &mut reclocked) {
            self.hand_down_to_parts(root, reclocked);
        }
    }

    fn hand_down_to_parts(&mut self, root: Slot, mut reclocked: Vec<Slot>) {
        let mut next = self.world.nodes.parts(root).next();
        while let Some(slot) = next {
            // What has ended keeps what it had inherited.
            let has_ended = self.world.nodes.has_ended(slot);
            if has_ended {
                self.timing().keep_clock(slot);
            }
            let changed = !has_ended && self.inherit(slot, &mut reclocked);
            next = self.world.nodes.after(slot, root, changed);
        }
        self.timing().move_timers_of(reclocked);
    }

    /// Says whether anything changed.
    pub(in crate::kernel::world) fn inherit(&mut self, slot: Slot, reclocked: &mut Vec<Slot>) -> bool {
        let nodes = &mut self.world.nodes;
        let (owner, before) = (nodes.owner(slot), nodes.flags(slot));
        let inherited = owner.map_or(Flags::empty(), |owner| nodes.flags(owner));
        let is_disabled = before.contains(Flags::OFF) || inherited.contains(Flags::DISABLED);
        let is_transient = before.contains(Flags::OWN_TRANSIENT) || inherited.contains(Flags::TRANSIENT);
        nodes.set(slot, Flags::DISABLED, is_disabled);
        nodes.set(slot, Flags::TRANSIENT, is_transient);
        let has_new_flags = nodes.flags(slot) != before;
        if is_disabled != before.contains(Flags::DISABLED) {
            self.listening().set_hearing(slot, !is_disabled);
        }
        let has_new_clock = self.timing().inherit_clock(slot);
        reclocked.extend(has_new_clock.then_some(slot));
        self.world.paths.inherit(slot, owner) | has_new_clock | has_new_flags
    }
}
