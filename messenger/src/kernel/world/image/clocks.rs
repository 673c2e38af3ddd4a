//! Clocks into an image and back.

use rustc_hash::FxHashSet;

use super::records::{ClockImage, Image};
use super::succession::Succession;
use crate::hints::cold;
use crate::kernel::state::World;
use crate::kernel::world::ops::editor::Editor;
use crate::kernel::world::{ClockKind, ClockState, Flags};
use crate::model::id::ClockId;
use crate::model::index::{ClockSlot, Slot};

impl World {
    /// All are but the own clocks of listeners that are transient or have ended.
    fn is_imaged(&self, clock: ClockSlot) -> bool {
        !matches!(*self.clocks().kind(clock), ClockKind::Own(it) if self.nodes.has(it, Flags::TRANSIENT | Flags::ENDED))
    }

    /// The clock that stands for this one in an image: itself, or the nearest around it that is there.
    #[inline]
    pub(super) fn imaged_clock(&self, clock: ClockSlot) -> ClockId {
        let clocks = self.clocks();
        let nearest = || clocks.id(clocks.lineage(clock).find(|&it| self.is_imaged(it)).unwrap_or_default());
        if clock == ClockSlot::MAIN {
            return ClockId::MAIN;
        }
        // Field by field, or else the main clock's would pass through memory too.
        let ClockId { stamp, home, family } = cold(nearest);
        ClockId { stamp, home, family }
    }

    pub(super) fn clock_images(&self) -> Vec<ClockImage> {
        let clocks = self.clocks();
        let image = |slot| ClockImage {
            id: clocks.id(slot),
            kind: clocks.kind(slot).map(|listener| self.nodes.id(listener)),
            parent: clocks.parent(slot).map(|parent| self.imaged_clock(parent)),
            state: ClockState { frozen: false, ..clocks.get(Some(slot)).state() },
            arrears: clocks.arrears(slot),
        };
        if clocks.len() == 1 {
            return vec![image(ClockSlot::MAIN)];
        }
        clocks.in_order().into_iter().filter(|&slot| self.is_imaged(slot)).map(image).collect()
    }

    /// The clock that an image's id stands for here.
    #[inline]
    pub(super) fn clock_of(&self, id: ClockId, image: &Image) -> ClockSlot {
        let namesake = || match &image.clocks.iter().find(|clock| clock.id == id)?.kind {
            ClockKind::Named { name, .. } => self.clocks().named(name),
            ClockKind::Main | ClockKind::Own(_) => None,
        };
        if id == ClockId::MAIN {
            ClockSlot::MAIN
        } else {
            cold(|| self.clocks().find(id).or_else(namesake).unwrap_or_default())
        }
    }

    /// Whether every clock of the image exists, nested as it is there.
    pub(super) fn has_clocks(&self, image: &Image) -> bool {
        image.clocks.iter().all(|clock| self.clocks().find(clock.id).is_some_and(|slot| self.is_nested_as(slot, clock)))
    }

    fn is_nested_as(&self, slot: ClockSlot, clock: &ClockImage) -> bool {
        clock.is_transient() || self.clocks().parent(slot).map(|parent| self.clocks().id(parent)) == clock.parent
    }
}

impl Editor<'_> {
    /// Gives named clocks the new ids that a load has drawn for them, so that transient things stay on them.
    pub(super) fn renew_named_clocks(&mut self, image: &Image) {
        for clock in image.clocks.iter().filter(|clock| !clock.is_transient()) {
            if matches!(&clock.kind, ClockKind::Named { name, .. } if self.world.clocks().named(name) == Some(clock.id.home))
            {
                self.world.time.renew_clock(clock.id);
            }
        }
    }

    pub(super) fn remove_other_clocks(&mut self, image: &Image, succession: &Succession) {
        let clocks = self.world.clocks();
        if clocks.len() == 1 {
            return;
        }
        let wanted: FxHashSet<_> = image.clocks.iter().filter_map(|clock| clocks.find(clock.id)).collect();
        let names: FxHashSet<_> = (image.clocks.iter().filter(|clock| !clock.is_transient()))
            .filter_map(|clock| if let ClockKind::Named { name, .. } = &clock.kind { Some(name) } else { None })
            .collect();
        let stays = |&slot: &ClockSlot| match clocks.kind(slot) {
            ClockKind::Main => true,
            ClockKind::Named { name, is_transient } => {
                (*is_transient || succession.keeps_clocks && self.world.time.is_named_from_outside(name))
                    && !names.contains(name)
            }
            &ClockKind::Own(listener) => self.world.stays(listener, succession),
        };
        let others: Vec<_> =
            clocks.in_order().into_iter().filter(|slot| !wanted.contains(slot) && !stays(slot)).collect();
        others.iter().for_each(|&clock| self.timing().remove_clock_slot(clock));
    }

    /// Makes the clocks that are missing, and nests each in the right one. Gives the listeners whose own are among those.
    pub(super) fn arrange_clocks(&mut self, image: &Image) -> Vec<Slot> {
        let mut moved = Vec::new();
        for clock in &image.clocks {
            match (self.world.clocks().find(clock.id), &clock.kind) {
                (Some(slot), _) if self.world.is_nested_as(slot, clock) => {}
                // All come loose first, so that there is never a cycle.
                (Some(slot), _) => {
                    self.world.time.set_parent(slot, None);
                    moved.push((slot, clock));
                }
                (None, ClockKind::Named { name, .. }) if self.world.clocks().named(name).is_some() => {}
                (None, &ClockKind::Own(listener)) if self.world.nodes.live(listener).is_none() => {}
                (None, kind) => {
                    let kind = kind.map(|listener| self.world.nodes.live(listener).expect("it was just found"));
                    let slot = self.world.time.add_clock(Some(clock.id), kind, None, clock.state.now);
                    self.world.time.restore_clock(slot, clock.state, clock.arrears);
                    moved.push((slot, clock));
                }
            }
        }
        for &(slot, clock) in &moved {
            let parent = clock.parent.map(|parent| self.world.clock_of(parent, image));
            // A transient clock keeps its own parent, which may since have come to be this one.
            let is_cycle = parent.is_some_and(|parent| self.world.clocks().lineage(parent).any(|it| it == slot));
            self.world.time.set_parent(slot, parent.filter(|_| !is_cycle));
        }
        let listener =
            |(slot, _)| if let ClockKind::Own(it) = *self.world.clocks().kind(slot) { Some(it) } else { None };
        moved.into_iter().filter_map(listener).collect()
    }

    /// Every timer must be set again afterwards.
    pub(super) fn put_clocks(&mut self, image: &Image) {
        let clocks = self.world.clocks();
        let as_it_is = |slot| (slot, clocks.get(Some(slot)).state(), clocks.arrears(slot));
        let restored = |clock: &ClockImage| {
            let slot = clocks.find(clock.id)?;
            Some(if clock.is_transient() { as_it_is(slot) } else { (slot, clock.state, clock.arrears) })
        };
        let mut turns: Vec<_> = image.clocks.iter().filter_map(restored).collect();
        // Each goes last in the order of turns, so a named one that stays would otherwise get ahead of the main clock.
        if clocks.all_named().next().is_some() {
            let listed: FxHashSet<_> = turns.iter().map(|&(slot, ..)| slot).collect();
            let is_left = |slot: &_| matches!(clocks.kind(*slot), ClockKind::Named { .. }) && !listed.contains(slot);
            turns.extend(clocks.in_order().into_iter().filter(is_left).map(as_it_is));
        }
        turns.into_iter().for_each(|(slot, state, arrears)| self.world.time.restore_clock(slot, state, arrears));
    }
}
