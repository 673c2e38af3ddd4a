//! The latest broadcast of each sticky message, and who is still owed it.
//!
//! Whoever listens and is in neither `late` nor `served` has had the value.

use std::collections::BTreeSet;
use std::ptr;
use std::rc::Rc;

use crate::model::id::ListenerId;
use crate::model::index::{RouteId, Slot};
use crate::model::message::AnyMessage;
use crate::model::origin::Origin;
use crate::model::time::Nanos;

pub(crate) struct Kept {
    pub(crate) route: RouteId,
    pub(crate) value: Rc<dyn AnyMessage>,
    pub(crate) sender: Option<Slot>,
    pub(crate) sent_at: Nanos,
    pub(crate) origin: Origin,
}

struct StickyEntry {
    kept: Kept,
    /// Those who are owed a replay.
    late: BTreeSet<ListenerId>,
    /// Those who have had it and do not listen at present, so are owed none when they come back.
    served: BTreeSet<ListenerId>,
    /// Its broadcast has been stopped, which counts as having reached everyone.
    is_stopped: bool,
}

#[derive(Default)]
pub(crate) struct Sticky {
    /// In the order sent. A game has few, so they are searched in turn.
    entries: Vec<StickyEntry>,
}

impl Sticky {
    #[inline]
    pub(crate) fn get(&self, route: RouteId) -> Option<&Kept> {
        self.entry(route).map(|entry| &entry.kept)
    }

    /// Whether this very message is the kept one.
    #[inline]
    pub(in crate::kernel) fn is_kept(&self, route: RouteId, message: &dyn AnyMessage) -> bool {
        self.get(route).is_some_and(|kept| ptr::addr_eq(&*kept.value, message))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Kept> {
        self.entries.iter().map(|entry| &entry.kept)
    }

    pub(crate) fn late(&self, route: RouteId) -> impl Iterator<Item = ListenerId> {
        self.entry(route).into_iter().flat_map(|entry| &entry.late).copied()
    }

    pub(crate) fn served(&self, route: RouteId) -> impl Iterator<Item = ListenerId> {
        self.entry(route).into_iter().flat_map(|entry| &entry.served).copied()
    }

    /// The earliest that anyone is owed.
    pub(in crate::kernel) fn next_owed(&self) -> Option<&Kept> {
        self.entries.iter().find(|entry| !entry.late.is_empty()).map(|entry| &entry.kept)
    }

    /// The kept value, if nothing else holds it, so that the next can take its allocation.
    pub(in crate::kernel) fn value_mut(&mut self, route: RouteId) -> Option<&mut dyn AnyMessage> {
        Rc::get_mut(&mut self.entry_mut(route)?.kept.value)
    }

    /// Its type must have no kept value.
    pub(super) fn insert(&mut self, kept: Kept) {
        self.entries.push(StickyEntry { kept, late: BTreeSet::new(), served: BTreeSet::new(), is_stopped: false });
    }

    pub(super) fn remove(&mut self, route: RouteId) -> Option<Kept> {
        let position = self.entries.iter().position(|entry| entry.kept.route == route)?;
        Some(self.entries.remove(position).kept)
    }

    #[inline]
    pub(in crate::kernel) fn note_stop(&mut self, route: RouteId) {
        self.entry_mut(route).into_iter().for_each(|entry| entry.is_stopped = true);
    }

    /// Notes that one has begun to listen. Says whether it needs the value, for which it must be made late.
    pub(super) fn join(&mut self, route: RouteId, id: ListenerId) -> bool {
        self.entry_mut(route).is_some_and(|entry| !entry.served.remove(&id))
    }

    /// Notes that one has stopped listening, perhaps before a broadcast that is under way has reached it.
    pub(super) fn leave(&mut self, route: RouteId, id: ListenerId, is_unreached: bool) {
        if let Some(entry) = self.entry_mut(route)
            && !entry.late.remove(&id)
            && (!is_unreached || entry.is_stopped)
        {
            entry.served.insert(id);
        }
    }

    /// Forgets one who has ended.
    #[inline]
    pub(super) fn forget(&mut self, route: RouteId, id: impl FnOnce() -> ListenerId) {
        if let Some(entry) = self.entry_mut(route) {
            let id = id();
            entry.late.remove(&id);
            entry.served.remove(&id);
        }
    }

    /// Forgets all but these.
    pub(in crate::kernel::world) fn retain(&mut self, keep: impl Fn(&ListenerId) -> bool) {
        for entry in &mut self.entries {
            entry.late.retain(&keep);
            entry.served.retain(&keep);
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
    pub(in crate::kernel::world) fn shift(&mut self, from: Nanos, to: Nanos) {
        self.entries.iter_mut().for_each(|entry| entry.kept.sent_at = to - (from - entry.kept.sent_at));
    }

    #[inline]
    fn entry(&self, route: RouteId) -> Option<&StickyEntry> {
        self.entries.iter().find(|entry| entry.kept.route == route)
    }

    fn entry_mut(&mut self, route: RouteId) -> Option<&mut StickyEntry> {
        self.entries.iter_mut().find(|entry| entry.kept.route == route)
    }
}
