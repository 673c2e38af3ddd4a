//! Dropping every value, and later putting others in their rooms. The dispatch lists need not be made again.

use super::arena::{Arena, EMPTIED};
use crate::model::index::{Kind, PoolIndex, Slot};

impl<H> Arena<H> {
    /// Drops every value, and keeps its room. Nothing can be lent, evicted or listed until [`end_refill`](Self::end_refill).
    pub(crate) fn empty(&mut self) {
        assert!(self.loan.is_none());
        self.loan = Some(EMPTIED);
        for (slot, place) in self.places.drain() {
            *self.empty_places.entry(slot) = Some(place);
            // SAFETY: it is of its pool's type. It has no place, and `loan` keeps the lists' pointers from being used.
            unsafe { (self.pools[place.kind].drop_value)(place.value) }
        }
    }

    /// Puts a value in the room that `slot` had, or else hands it back.
    #[inline]
    pub(crate) fn refill<L: 'static>(&mut self, slot: Slot, listener: L) -> Result<(), L> {
        let Some(&place) = self.empty_places.find(slot) else { return Err(listener) };
        assert!(self.holds::<L>(&place) && self.places.find(slot).is_none());
        *self.places.entry(slot) = self.empty_places.take(slot);
        // SAFETY: the room is for an `L`, holds none, and has been given to no other since it is not vacant.
        unsafe { place.value.cast::<L>().write(listener) };
        Ok(())
    }

    /// Gives up the rooms that are still empty, and tells `vacated` of each.
    pub(crate) fn end_refill(&mut self, mut vacated: impl FnMut(Kind, PoolIndex)) {
        if self.loan == Some(EMPTIED) {
            for (_, mut place) in self.empty_places.drain() {
                self.lists.leave_all(&mut place);
                self.pools[place.kind].vacate(place.index, place.value);
                vacated(place.kind, place.index);
            }
            self.loan = None;
        }
    }
}
