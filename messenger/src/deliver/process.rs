//! Delivering the queue, and taking messages out of it.

use std::collections::BTreeSet;

use crate::defer::finally;
use crate::index::RouteId;
use crate::origin::Origin;
use crate::outcome::Report;
use crate::state::{Chore, Envelope, Parcel, State};
use crate::store::inbox::Inbox;
use crate::store::queue::{Address, Entry, Marks};
use crate::store::routes::Route;

impl State {
    /// Not generic, so it is compiled once.
    pub(crate) fn process_all(&mut self) -> Report {
        self.process(|| false)
    }

    /// An outer call: delivers a batch until it is done or `is_spent` says so.
    #[inline]
    pub(crate) fn process(&mut self, mut is_spent: impl FnMut() -> bool) -> Report {
        self.collect_parcels();
        let mut report = Report { coalesced: self.queue.begin_batch(), ..Report::default() };
        let mut state = finally(self, |state| state.queue.end_batch());
        state.catch_up();
        while let Some((entry, origin)) = state.queue.next_in_batch() {
            let was_delivered = state.deliver_entry(entry, origin);
            state.settle();
            if !was_delivered {
                report.expired += 1;
                continue;
            }
            report.delivered += 1;
            if is_spent() {
                break;
            }
            // The budget's closure may have dropped a guard.
            state.settle();
        }
        drop(state);
        self.settle();
        Report { remaining: self.queue.len(), ..report }
    }

    /// Begins a `process` or an `advance`: sees to what waits, then runs the tasks that outside futures have woken.
    #[inline]
    pub(crate) fn catch_up(&mut self) {
        if self.doorbell.has_woken() {
            self.woken.extend(self.doorbell.take_woken());
        }
        self.settle();
        while let Some(task) = self.woken.pop_front() {
            self.make_ready(task, None);
            self.settle();
        }
    }

    /// Delivers a message that has just left the queue, unless it has expired. Says whether it did.
    #[inline(always)]
    fn deliver_entry(&mut self, Entry { sent_at, route, address }: Entry, origin: Origin) -> bool {
        self.envelope = Envelope { sent_at, address, route: Some(route), stopped: false };
        if address.names_anyone() {
            self.let_go(address);
        }
        self.publish_room();
        if address.marks.contains(Marks::WAITED) && self.drop_if_too_old(route) {
            return false;
        }
        (self.erased_lane(route).deliver_queued)(self, route, origin);
        true
    }

    #[inline(never)]
    fn drop_if_too_old(&mut self, route: RouteId) -> bool {
        let max_age = self.routes[route].message.info.options.max_age;
        let is_too_old = max_age.is_some_and(|max_age| self.main_time() - self.envelope.sent_at > max_age.into());
        if is_too_old {
            let lane = self.erased_lane(route);
            (lane.drop_first_queued)(&mut lane.values);
        }
        is_too_old
    }

    /// Keeps the slots that a queued message names, and the wires that wait for it.
    #[inline(always)]
    pub(super) fn hold(&mut self, address: Address) {
        self.pin(address.sender);
        self.pin(address.target);
        if let Some(sender) = address.wired_sender() {
            self.take_off(sender);
        }
    }

    #[inline(never)]
    pub(crate) fn let_go(&mut self, address: Address) {
        self.unpin(address.sender);
        self.unpin(address.target);
        if let Some(sender) = address.wired_sender() {
            self.land(sender);
        }
    }

    /// Removes the queued messages of the types for which `doomed` holds, and says how many. A chore drops them.
    pub(crate) fn unqueue(&mut self, doomed: impl Fn(&Route) -> bool) -> usize {
        let chosen = self.routes.iter().filter(|(_, route)| doomed(route));
        let routes: BTreeSet<RouteId> = chosen.map(|(id, _)| id).collect();
        let removed = self.queue.remove_where(|entry| routes.contains(&entry.route));
        let mut emptied = BTreeSet::new();
        for entry in &removed {
            self.let_go(entry.address);
            if emptied.insert(entry.route) {
                let lane = self.erased_lane(entry.route);
                let values = (lane.take_queued)(&mut lane.values);
                self.add_chore(Chore::Discard(values));
            }
        }
        self.publish_room();
        removed.len()
    }

    /// Queues what other threads have sent so far, and no more, so that they cannot keep a `process` from ending.
    #[inline]
    pub(crate) fn collect_parcels(&mut self) {
        self.collect_from(|state| state.inbox.as_ref());
        #[cfg(feature = "nats")]
        self.collect_from(|state| state.imports.as_ref());
        self.publish_room();
    }

    #[inline]
    fn collect_from(&mut self, inbox: impl Fn(&Self) -> Option<&Inbox<Box<dyn Parcel>>>) {
        for _ in 0..inbox(self).map_or(0, Inbox::waiting) {
            let Some(parcel) = inbox(self).and_then(Inbox::take) else { break };
            parcel.enqueue(self);
        }
    }

    /// Whether a remote or a bridge has something for the next `process`.
    pub(crate) fn has_parcels(&self) -> bool {
        #[cfg(feature = "nats")]
        if self.imports.as_ref().is_some_and(|imports| imports.waiting() > 0) {
            return true;
        }
        self.inbox.as_ref().is_some_and(|inbox| inbox.waiting() > 0)
    }

    /// Tells other threads how much of the backlog is left.
    #[inline(always)]
    pub(crate) fn publish_room(&self) {
        if let Some(inbox) = &self.inbox {
            inbox.set_room(self.limits.backlog.saturating_sub(self.queue.own_len()));
        }
    }
}
