//! Who has stopped hearing what during the current outer message, and when.
//!
//! One that leaves misses each message that is on its way, even if it is back before its turn.

use rustc_hash::FxHashMap;

use crate::model::index::{RouteId, Slot};

/// A point in the order of departures.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Moment(u64);

#[derive(Default)]
pub(crate) struct Departures {
    /// With no route, it has left everything.
    latest: FxHashMap<(Slot, Option<RouteId>), Moment>,
    now: Moment,
}

impl Departures {
    #[inline]
    pub(crate) fn now(&self) -> Moment {
        self.now
    }

    pub(crate) fn has_left(&self, slot: Slot, route: Option<RouteId>, since: Moment) -> bool {
        self.latest.get(&(slot, route)).is_some_and(|&left| left >= since)
    }

    pub(crate) fn insert(&mut self, slot: Slot, route: Option<RouteId>) {
        self.latest.insert((slot, route), self.now);
        self.now.0 += 1;
    }

    /// Forgets them all, and gives each one's slot.
    #[inline]
    pub(crate) fn clear(&mut self, mut each: impl FnMut(Slot)) {
        if !self.latest.is_empty() {
            let count = self.latest.len();
            self.latest.drain().for_each(|((slot, _), _)| each(slot));
            self.latest.shrink_to(count * 8 + 64);
        }
    }
}
