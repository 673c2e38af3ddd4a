//! Delivering the queue, and taking messages out of it.

use std::collections::BTreeSet;

use crate::defer::finally;
use crate::index::RouteId;
use crate::outcome::Report;
use crate::state::{Chore, Envelope, Route, State};
use crate::store::queue::{Address, Entry, Marks};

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
        while state.deliver_next(&mut report.expired) {
            report.delivered += 1;
            if is_spent() {
                break;
            }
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

    /// Delivers the next message of the batch that has not expired, with its follow-ups. Says whether there was one.
    #[inline(always)]
    fn deliver_next(&mut self, expired: &mut usize) -> bool {
        loop {
            self.settle();
            let Some((entry @ Entry { sent_at, route, address }, origin)) = self.queue.next_in_batch() else {
                return false;
            };
            self.let_go(address);
            self.publish_room();
            if address.marks.contains(Marks::WAITED) && self.drop_if_too_old(entry) {
                *expired += 1;
                continue;
            }
            self.envelope = Envelope { sent_at, address, route: Some(route), stopped: false };
            (self.erased_lane(route).deliver_queued)(self, origin);
            self.settle();
            return true;
        }
    }

    #[inline(never)]
    fn drop_if_too_old(&mut self, entry: Entry) -> bool {
        let max_age = self.routes[entry.route].message.info.options.max_age;
        let is_too_old = max_age.is_some_and(|max_age| self.main_time() - entry.sent_at > max_age.into());
        if is_too_old {
            let lane = self.erased_lane(entry.route);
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

    #[inline(always)]
    pub(crate) fn let_go(&mut self, address: Address) {
        self.unpin(address.sender);
        self.unpin(address.target);
        if let Some(sender) = address.wired_sender() {
            self.land(sender);
        }
    }

    /// Removes the queued messages of the types for which `doomed` holds, and says how many. A chore drops them.
    pub(crate) fn unqueue(&mut self, doomed: impl Fn(&Route) -> bool) -> usize {
        let chosen = self.routes.iter().filter(|(_, route)| route.lane.is_some() && doomed(route));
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
        for _ in 0..self.inbox.as_ref().map_or(0, |inbox| inbox.waiting()) {
            let Some(parcel) = self.inbox.as_ref().and_then(|inbox| inbox.take()) else { break };
            parcel.enqueue(self);
        }
        self.publish_room();
    }

    /// Tells other threads how much of the backlog is left.
    #[inline(always)]
    pub(crate) fn publish_room(&self) {
        if let Some(inbox) = &self.inbox {
            inbox.set_room(self.limits.backlog.saturating_sub(self.queue.own_len()));
        }
    }
}
