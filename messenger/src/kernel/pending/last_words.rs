//! Which call removed what, for as long as that call's follow-ups may be waiting.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::frame::Call;
use crate::model::index::{RouteId, Slot};

#[derive(Default)]
pub(crate) struct LastWords {
    /// Each ended node's call, and the hearer that this call removed before it.
    ended_by: FxHashMap<Slot, (Call, Option<Slot>)>,
    /// The last that each call removed, among those that could hear anything.
    latest: FxHashMap<Call, Slot>,
    /// Those that had keys, by call, scope and key.
    keyed: FxHashMap<(Call, Option<Slot>, Rc<str>), Slot>,
    /// The hearers of one call by message type, which is `None` for taps. A call's follow-ups come in a row.
    sorted: Vec<(Option<RouteId>, Slot)>,
    sorted_for: Option<(Call, Slot)>,
}

impl LastWords {
    #[inline(always)]
    pub(crate) fn has_no_hearers(&self) -> bool {
        self.latest.is_empty()
    }

    #[inline]
    pub(crate) fn has_hearers(&self, call: Call) -> bool {
        !self.has_no_hearers() && self.latest.contains_key(&call)
    }

    pub(crate) fn was_ended_by(&self, slot: Slot, call: Call) -> bool {
        self.ended_by.get(&slot).is_some_and(|&(by, _)| by == call)
    }

    /// Whether an ended node still hears what this call has sent.
    pub(crate) fn hears(&self, slot: Slot, call: Call) -> bool {
        call.actor != Some(slot) && self.was_ended_by(slot, call)
    }

    pub(crate) fn insert(&mut self, slot: Slot, call: Call, can_hear: bool) {
        let previous = (can_hear && call.actor != Some(slot)).then(|| self.latest.insert(call, slot)).flatten();
        self.ended_by.insert(slot, (call, previous));
    }

    pub(crate) fn insert_key(&mut self, slot: Slot, call: Call, scope: Option<Slot>, key: Rc<str>) {
        self.keyed.insert((call, scope, key), slot);
    }

    /// The node that had this key until the call removed it.
    pub(crate) fn holder(&self, call: Call, scope: Option<Slot>, key: &str) -> Option<Slot> {
        self.keyed.get(&(call, scope, key.into())).copied()
    }

    /// Notes that a call has ended the owner of a wire that has yet to end, and that will hear its last words.
    pub(crate) fn expect_hearers(&mut self, call: Call, owner: Slot) {
        if let Entry::Vacant(none) = self.latest.entry(call) {
            none.insert(owner);
        }
    }

    /// Keeps an ended node from hearing any more.
    pub(crate) fn silence(&mut self, slot: Slot) {
        if let Some((call, _)) = self.ended_by.get_mut(&slot) {
            call.actor = Some(slot);
        }
    }

    /// Those that a call has removed and that may hear `route`. `routes` lists what a node listens to.
    pub(crate) fn hearers(
        &mut self,
        call: Call,
        route: RouteId,
        routes: impl Fn(Slot, &mut dyn FnMut(Option<RouteId>)),
    ) -> impl Iterator<Item = Slot> {
        let latest = self.latest.get(&call).copied();
        if self.sorted_for != latest.map(|latest| (call, latest)) {
            self.sorted.clear();
            for slot in std::iter::successors(latest, |slot| self.ended_by[slot].1) {
                routes(slot, &mut |route| self.sorted.push((route, slot)));
            }
            self.sorted.sort_unstable();
            self.sorted_for = latest.map(|latest| (call, latest));
        }
        let with = |route| {
            let first = self.sorted.partition_point(|it| it.0 < route);
            self.sorted[first..].iter().take_while(move |it| it.0 == route).map(|it| it.1)
        };
        with(None).chain(with(Some(route)))
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        if !self.ended_by.is_empty() {
            self.clear_all();
        }
    }

    #[inline(never)]
    fn clear_all(&mut self) {
        // Clearing a table costs as much as its largest size, which a later small removal should not pay.
        if self.ended_by.capacity() > self.ended_by.len() * 8 + 64 {
            *self = Self::default();
        }
        self.ended_by.clear();
        self.latest.clear();
        self.keyed.clear();
        self.sorted.clear();
        self.sorted_for = None;
    }
}
