//! Owns every listener, and lends one out while the rest stay within reach.
//!
//! # Invariants
//!
//! 1. A place's `value` points to a live value of its kind's type, in that kind's pool. No two places share one.
//! 2. A value that is lent out is either the one in `lent`, or has been taken out of its place until the loan ends.
//!    [`Arena::reach`] refuses both, and every reference to a value is made from `reach` or from a roster.
//! 3. A roster points only to values that are in the arena, and is walked only when nothing is lent out.
//! 4. An arena that is dropped during a loan leaks its memory rather than free it.

use std::any::TypeId;
use std::mem;
use std::ptr::NonNull;

use super::pool::Pool;
use super::roster::Rosters;
use crate::collections::{PushGently, Table};
use crate::defer::{Finally, finally};
use crate::id::ListenerId;
use crate::index::{Berth, Index, Kind, Slot};
use crate::stamp::{Stamp, Stamps};

/// What holds an arena, and is handed to a listener along with its message. It always gives the same arena.
pub(crate) trait Host: Sized + 'static {
    fn arena(&mut self) -> &mut Arena<Self>;
    /// Whether the message should go no further.
    fn is_stopped(&self) -> bool;
}

bitflags::bitflags! {
    /// Facts that delivery reads together with a listener's address. Memory safety rests on none of them.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Flags: u16 {
        /// Removed. Its value may remain for the follow-ups, and its slot for as long as a message names it.
        const DEAD = 1;
        /// Dead, and its value is gone.
        const BURIED = 1 << 1;
        /// Switched off itself.
        const OFF = 1 << 2;
        /// Switched off itself or through an owner.
        const ASLEEP = 1 << 3;
        /// Was asleep at some point during the current message.
        const HUSHED = 1 << 4;
        const HAS_PARTS = 1 << 5;
        const OWN_CLOCK = 1 << 6;
        const OWN_PRIORITY = 1 << 7;
        /// A wire that hears one source, and so sits in no roster.
        const SOURCED = 1 << 8;
        /// A task or a task's wait: never shown to users, and dropped as soon as the current message is done.
        const HIDDEN = 1 << 9;
        /// No longer among its owner's parts, though it still names that owner.
        const DETACHED = 1 << 10;
        const WIRE = 1 << 11;
    }
}

pub(super) struct Place {
    pub(super) value: Option<NonNull<u8>>,
    stamp: Stamp,
    pub(super) berth: Berth,
    pub(super) kind: Kind,
    flags: Flags,
}

pub(crate) struct Arena<H> {
    pub(super) places: Vec<Place>,
    vacant: Vec<Slot>,
    pub(super) pools: Table<Kind, Option<Pool>>,
    pub(super) rosters: Rosters<H>,
    /// The listener that is running.
    pub(super) lent: Option<Slot>,
    stamps: Stamps,
}

impl<H> Default for Arena<H> {
    fn default() -> Self {
        Self {
            places: Vec::new(),
            vacant: Vec::new(),
            pools: Table::default(),
            rosters: Rosters::default(),
            lent: None,
            stamps: Stamps::default(),
        }
    }
}

impl<H> Arena<H> {
    pub(crate) fn add_kind<L: 'static>(&mut self, kind: Kind) {
        self.pools.entry(kind).get_or_insert_with(Pool::of::<L>);
    }

    #[inline]
    pub(crate) fn insert<L: 'static>(&mut self, kind: Kind, listener: L) -> Slot {
        let (slot, room) = self.claim(kind, TypeId::of::<L>());
        // SAFETY: the room is unused, and `claim` checked that it comes from the pool for `L`.
        unsafe { room.cast::<L>().write(listener) };
        slot
    }

    fn claim(&mut self, kind: Kind, type_id: TypeId) -> (Slot, NonNull<u8>) {
        let pool = &mut self.pools[kind];
        assert!(pool.type_id == type_id);
        let slot = self.vacant.pop().unwrap_or_else(|| Slot::at(self.places.len()));
        let (berth, room) = pool.claim();
        let place = Place { value: Some(room), stamp: self.stamps.draw(), berth, kind, flags: Flags::empty() };
        match self.places.get_mut(slot.position()) {
            Some(vacant) => *vacant = place,
            None => self.places.push_gently(place),
        }
        (slot, room)
    }

    /// An id that has already gone stale.
    pub(crate) fn stillborn(&mut self, kind: Kind) -> ListenerId {
        ListenerId { stamp: self.stamps.draw(), kind, ..ListenerId::NOBODY }
    }

    pub(crate) fn issued(&self, id: ListenerId) -> bool {
        self.stamps.issued(id.stamp)
    }

    /// The slot of `id`, unless it has any of the `unwanted` flags.
    #[inline(always)]
    pub(crate) fn find(&self, id: ListenerId, unwanted: Flags) -> Option<Slot> {
        let place = self.places.get(id.slot.position())?;
        (place.stamp == id.stamp && !place.flags.intersects(unwanted)).then_some(id.slot)
    }

    #[inline(always)]
    pub(crate) fn id(&self, slot: Slot) -> ListenerId {
        let place = &self.places[slot.position()];
        ListenerId { stamp: place.stamp, slot, kind: place.kind }
    }

    #[inline(always)]
    pub(crate) fn berth(&self, slot: Slot) -> Berth {
        self.places[slot.position()].berth
    }

    #[inline(always)]
    pub(crate) fn has(&self, slot: Slot, any_of: Flags) -> bool {
        self.places[slot.position()].flags.intersects(any_of)
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, slot: Slot, flags: Flags, on: bool) {
        self.places[slot.position()].flags.set(flags, on);
    }

    /// The slots of the listeners that have not been removed, in no useful order.
    pub(crate) fn living(&self) -> impl Iterator<Item = Slot> {
        (0..self.places.len()).map(Slot::at).filter(|&slot| !self.has(slot, Flags::DEAD))
    }

    #[inline(always)]
    pub(crate) fn running(&self) -> Option<Slot> {
        self.lent
    }

    #[inline(always)]
    pub(crate) fn is_lending(&self) -> bool {
        self.lent.is_some()
    }

    #[inline(always)]
    pub(crate) fn holds<L: 'static>(&self, slot: Slot) -> bool {
        self.pools[self.places[slot.position()].kind].type_id == TypeId::of::<L>()
    }

    /// The value in `slot`, if it is an `L` and is not lent out.
    #[inline(always)]
    fn reach<L: 'static>(&self, slot: Slot) -> Option<NonNull<L>> {
        let value = self.places[slot.position()].value?;
        (self.lent != Some(slot) && self.holds::<L>(slot)).then_some(value.cast())
    }

    #[inline(always)]
    pub(crate) fn get<L: 'static>(&self, slot: Slot) -> Option<&L> {
        // SAFETY: by invariants 1 and 2 it is a live `L` that can only be reached through `self`.
        self.reach(slot).map(|value| unsafe { value.as_ref() })
    }

    #[inline(always)]
    pub(crate) fn get_mut<L: 'static>(&mut self, slot: Slot) -> Option<&mut L> {
        // SAFETY: as in `get`, and `self` is borrowed uniquely.
        self.reach(slot).map(|mut value| unsafe { value.as_mut() })
    }

    /// The listeners in `slots`, which must come in the order of registration.
    pub(crate) fn each_mut<L: 'static>(
        &mut self,
        slots: impl Iterator<Item = Slot>,
    ) -> impl Iterator<Item = (ListenerId, &mut L)> {
        let mut last = Stamp::NOBODY;
        slots.filter_map(move |slot| {
            let id = self.id(slot);
            assert!(last < id.stamp);
            last = id.stamp;
            // SAFETY: as in `get_mut`, and rising stamps show that no value is given twice.
            self.reach(slot).map(|mut value| (id, unsafe { value.as_mut() }))
        })
    }

    /// Moves the value out. The slot stays taken until it is released.
    pub(crate) fn take<L: 'static>(&mut self, slot: Slot) -> Option<L> {
        self.reach::<L>(slot)?;
        // SAFETY: it is a live `L`, and `evict` has made sure that nothing reads it again.
        self.evict(slot).map(|value| unsafe { value.cast::<L>().read() })
    }

    /// Drops the value, if it is still there. The slot stays taken until it is released.
    #[inline]
    pub(crate) fn drop_value(&mut self, slot: Slot) {
        if let Some(value) = self.evict(slot) {
            let drop_value = self.pools[self.places[slot.position()].kind].drop_value;
            // SAFETY: it is of its pool's type, and nothing reads it again. Its room cannot be claimed before this
            // returns, because `self` is borrowed.
            unsafe { drop_value(value) }
        }
    }

    /// Forgets every pointer to the value in `slot`, and gives the last.
    #[inline]
    fn evict(&mut self, slot: Slot) -> Option<NonNull<u8>> {
        assert!(!self.is_lending());
        let place = &mut self.places[slot.position()];
        let value = place.value.take()?;
        self.rosters.unseat_everywhere(place.kind, place.berth);
        self.pools[place.kind].vacate(place.berth, value);
        Some(value)
    }

    /// Lets a later listener have the slot, whose value must be gone.
    #[inline]
    pub(crate) fn release(&mut self, slot: Slot) {
        let place = &mut self.places[slot.position()];
        assert!(self.lent.is_none() && place.value.is_none() && place.flags.contains(Flags::BURIED));
        place.flags = Flags::DEAD;
        place.stamp = Stamp::NOBODY;
        self.vacant.push(slot);
    }

    fn drop_values(&mut self) {
        while let Some(place) = self.places.pop() {
            if let Some(value) = place.value {
                // SAFETY: it is of its pool's type, and the arena is never used again.
                unsafe { (self.pools[place.kind].drop_value)(value) }
            }
        }
    }
}

impl<H> Drop for Arena<H> {
    fn drop(&mut self) {
        if self.is_lending() {
            mem::forget((mem::take(&mut self.pools), mem::take(&mut self.rosters)));
            return;
        }
        // If one listener's `Drop` panics, the second call drops the rest.
        finally(self, Self::drop_values).drop_values();
    }
}

/// Lends the listener in `slot` to `work`, along with the host. Gives `None` unless it is an `L` that is not lent out.
#[inline]
pub(crate) fn lend<H: Host, L: 'static, R>(
    host: &mut H,
    slot: Slot,
    work: impl FnOnce(&mut L, &mut H) -> R,
) -> Option<R> {
    let mut value = host.arena().reach::<L>(slot)?;
    let mut host = start_loan(host, slot);
    // SAFETY: it is a live `L`. Until the guard drops, `reach` refuses it, and nothing is evicted or walked.
    Some(work(unsafe { value.as_mut() }, &mut host))
}

/// Marks `slot` as lent out until the result is dropped. A listener that was lent out before stays out of reach.
#[inline]
pub(super) fn start_loan<H: Host>(host: &mut H, slot: Slot) -> Finally<'_, H, impl FnMut(&mut H)> {
    let arena = host.arena();
    let outer = arena.lent.replace(slot).map(|outer| (outer, arena.places[outer.position()].value.take()));
    finally(host, move |host| {
        let arena = host.arena();
        arena.lent = outer.map(|(outer, value)| {
            arena.places[outer.position()].value = value;
            outer
        });
    })
}
