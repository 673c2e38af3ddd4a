//! The latest broadcast of each sticky message, and who is still owed it.
//!
//! Whoever listens and is in neither `late` nor `served` has had the value.

use std::collections::BTreeSet;
use std::rc::Rc;

use crate::model::id::ListenerId;
use crate::model::index::{RouteId, Slot};
use crate::model::message::AnyMessage;
use crate::model::origin::Origin;
use crate::model::rank::Rank;
use crate::model::time::Nanos;

pub(crate) struct Kept {
    pub(crate) route: RouteId,
    pub(crate) value: Rc<dyn AnyMessage>,
    pub(crate) sender: Option<Slot>,
    pub(crate) sent_at: Nanos,
    pub(crate) origin: Origin,
}

struct Entry {
    kept: Kept,
    /// Those who are owed a replay.
    late: BTreeSet<ListenerId>,
    /// Those who have had it and do not listen at present, so are owed none when they come back.
    served: BTreeSet<ListenerId>,
    /// How far its broadcast has got, while that is under way.
    turn: Option<Rank>,
}

/// In the order sent. A game has few, so they are searched in turn.
#[derive(Default)]
pub(crate) struct Sticky(Vec<Entry>);

impl Sticky {
    #[inline]
    pub(crate) fn get(&self, route: RouteId) -> Option<&Kept> {
        self.entry(route).map(|entry| &entry.kept)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Kept> {
        self.0.iter().map(|entry| &entry.kept)
    }

    pub(crate) fn late(&self, route: RouteId) -> impl Iterator<Item = ListenerId> {
        self.entry(route).into_iter().flat_map(|entry| &entry.late).copied()
    }

    pub(crate) fn served(&self, route: RouteId) -> impl Iterator<Item = ListenerId> {
        self.entry(route).into_iter().flat_map(|entry| &entry.served).copied()
    }

    /// The earliest that anyone is owed.
    pub(in crate::kernel) fn next_owed(&self) -> Option<&Kept> {
        self.0.iter().find(|entry| !entry.late.is_empty()).map(|entry| &entry.kept)
    }

    /// The kept value, if nothing else holds it, so that the next can take its allocation.
    pub(in crate::kernel) fn value_mut(&mut self, route: RouteId) -> Option<&mut dyn AnyMessage> {
        Rc::get_mut(&mut self.entry_mut(route)?.kept.value)
    }

    /// Its type must have no kept value.
    pub(in crate::kernel) fn insert(&mut self, kept: Kept) {
        self.0.push(Entry { kept, late: BTreeSet::new(), served: BTreeSet::new(), turn: None });
    }

    pub(in crate::kernel) fn remove(&mut self, route: RouteId) -> Option<Kept> {
        let position = self.0.iter().position(|entry| entry.kept.route == route)?;
        Some(self.0.remove(position).kept)
    }

    /// Notes how far the broadcast of `value` has got, unless a nested one has replaced it.
    pub(in crate::kernel) fn set_turn(&mut self, route: RouteId, value: *const (), turn: Option<Rank>) {
        if let Some(entry) = self.entry_mut(route).filter(|entry| std::ptr::addr_eq(&*entry.kept.value, value)) {
            entry.turn = turn;
        }
    }

    /// Notes that one has begun to listen. Says whether it needs the value, for which it must be made late.
    pub(in crate::kernel) fn join(&mut self, route: RouteId, id: ListenerId) -> bool {
        self.entry_mut(route).is_some_and(|entry| !entry.served.remove(&id))
    }

    /// Notes that one has stopped listening. With a `rank`, the broadcast may yet have been on its way to it.
    pub(in crate::kernel) fn leave(&mut self, route: RouteId, id: ListenerId, rank: Option<Rank>) {
        if let Some(entry) = self.entry_mut(route) {
            let has_missed_its_turn = entry.turn.zip(rank).is_some_and(|(turn, rank)| turn < rank);
            if !entry.late.remove(&id) && !has_missed_its_turn {
                entry.served.insert(id);
            }
        }
    }

    /// Forgets one who has ended.
    #[inline]
    pub(in crate::kernel) fn forget(&mut self, route: RouteId, id: impl FnOnce() -> ListenerId) {
        if let Some(entry) = self.entry_mut(route) {
            let id = id();
            entry.late.remove(&id);
            entry.served.remove(&id);
        }
    }

    /// Says whether it was late before.
    pub(in crate::kernel) fn set_late(&mut self, route: RouteId, id: ListenerId, is_late: bool) -> bool {
        self.entry_mut(route).is_some_and(|entry| if is_late { !entry.late.insert(id) } else { entry.late.remove(&id) })
    }

    pub(in crate::kernel) fn set_served(&mut self, route: RouteId, id: ListenerId, is_served: bool) {
        if let Some(entry) = self.entry_mut(route) {
            if is_served {
                entry.served.insert(id)
            } else {
                entry.served.remove(&id)
            };
        }
    }

    /// Keeps each value's age as the main clock is set from one time to another.
    pub(in crate::kernel) fn shift(&mut self, from: Nanos, to: Nanos) {
        self.0.iter_mut().for_each(|entry| entry.kept.sent_at = to - (from - entry.kept.sent_at));
    }

    #[inline]
    fn entry(&self, route: RouteId) -> Option<&Entry> {
        self.0.iter().find(|entry| entry.kept.route == route)
    }

    fn entry_mut(&mut self, route: RouteId) -> Option<&mut Entry> {
        self.0.iter_mut().find(|entry| entry.kept.route == route)
    }
}
