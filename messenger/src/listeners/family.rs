//! Owners and parts, and what a part inherits: whether it is enabled, its clock and the scope of its key.

use crate::error::OwnerError;
use crate::id::ListenerId;
use crate::index::{ClockSlot, Slot};
use crate::raw::Flags;
use crate::state::State;
use crate::store::signals::Work;

impl State {
    pub(crate) fn set_owner(&mut self, id: ListenerId, owner: ListenerId) -> Result<(), OwnerError> {
        let (slot, owner) = self.alive(id).zip(self.alive(owner)).ok_or(OwnerError::Gone)?;
        let owns_owner = self.arena.has(slot, Flags::HAS_PARTS) && self.owners.lineage(owner).any(|it| it == slot);
        if slot == owner || owns_owner {
            return Err(OwnerError::Cycle);
        }
        self.move_keys(slot, self.scopes.get(owner)).map_err(|path| OwnerError::PathInUse { path })?;
        if self.arena.has(slot, Flags::DETACHED) {
            self.let_go_of_owner(slot);
        } else {
            self.leave_owner(slot);
        }
        self.adopt(slot, owner);
        Ok(())
    }

    pub(super) fn adopt(&mut self, slot: Slot, owner: Slot) {
        self.owners.link(slot, owner);
        self.arena.set(owner, Flags::HAS_PARTS, true);
        self.hand_down(slot);
    }

    /// Takes a listener out of its owner's parts, and gives that owner.
    #[inline]
    pub(super) fn leave_owner(&mut self, slot: Slot) -> Option<Slot> {
        let owner = self.owners.detach(slot)?;
        self.arena.set(owner, Flags::HAS_PARTS, self.owners.members.first(owner).is_some());
        Some(owner)
    }

    /// Ends the hold that a detached listener has on its owner's slot.
    #[inline]
    pub(super) fn let_go_of_owner(&mut self, slot: Slot) {
        self.arena.set(slot, Flags::DETACHED, false);
        let owner = self.owners.forget(slot);
        self.unpin(owner);
    }

    /// Notes that one thing more names a slot, which must then not be reused.
    #[inline(always)]
    pub(crate) fn pin(&mut self, slot: Option<Slot>) {
        if let Some(slot) = slot {
            self.pins.add(slot);
        }
    }

    #[inline(always)]
    pub(crate) fn unpin(&mut self, slot: Option<Slot>) {
        if let Some(slot) = slot
            && self.pins.subtract(slot)
            && self.is_dead(slot)
        {
            self.visit_grave(slot);
        }
    }

    /// Has a dead listener looked at once the follow-ups are done.
    #[inline]
    pub(super) fn visit_grave(&mut self, slot: Slot) {
        self.graves.push_back(slot);
        self.signals.raise(Work::GRAVES);
    }

    pub(crate) fn set_enabled(&mut self, slot: Slot, enabled: bool) {
        self.arena.set(slot, Flags::OFF, !enabled);
        self.hand_down(slot);
    }

    pub(crate) fn set_default_clock(&mut self, slot: Slot, clock: ClockSlot) {
        self.arena.set(slot, Flags::OWN_CLOCK, true);
        self.default_clocks.set(slot, clock);
        self.hand_down(slot);
    }

    /// Brings `root` and its parts up to date, going no deeper than the change does.
    pub(super) fn hand_down(&mut self, root: Slot) {
        self.inherit(root);
        let mut next = self.owners.members.first(root);
        while let Some(slot) = next {
            let changed = self.inherit(slot);
            next = self.owners.after(slot, root, changed);
        }
    }

    /// Says whether anything changed.
    fn inherit(&mut self, slot: Slot) -> bool {
        let owner = self.owners.head(slot);
        let before = (self.arena.has(slot, Flags::ASLEEP), self.default_clocks.get(slot), self.scopes.get(slot));
        let asleep = self.arena.has(slot, Flags::OFF) || owner.is_some_and(|it| self.arena.has(it, Flags::ASLEEP));
        let clock_giver = if self.arena.has(slot, Flags::OWN_CLOCK) { Some(slot) } else { owner };
        let clock = clock_giver.map(|giver| self.default_clocks.get(giver)).unwrap_or_default();
        let scope = if before.2 == Some(slot) { before.2 } else { owner.and_then(|owner| self.scopes.get(owner)) };
        self.default_clocks.set(slot, clock);
        self.scopes.set(slot, scope);
        if asleep != before.0 {
            self.set_asleep(slot, asleep);
        }
        (asleep, clock, scope) != before
    }

    fn set_asleep(&mut self, slot: Slot, asleep: bool) {
        self.arena.set(slot, Flags::ASLEEP, asleep);
        self.hush(slot);
        self.each_binding(slot, |state, binding| {
            if state.is_listening(slot, binding) {
                if asleep { state.leave(slot, binding) } else { state.join(slot, binding) }
            }
        });
    }
}
