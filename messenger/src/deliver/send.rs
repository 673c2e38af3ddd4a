//! Sending now, as a follow-up, and through the queue.

use std::panic::Location;

use super::lane::Then;
use crate::collections::PushGently;
use crate::error::SendError;
use crate::fault::Fault;
use crate::id::ListenerId;
use crate::index::RouteId;
use crate::message::{Message, route_of};
use crate::origin::{Line, Origin, Via};
use crate::outcome::Delivery;
use crate::payload::Payload;
use crate::state::{Actor, FollowUp, State};
use crate::store::cascade::Edge;
use crate::store::queue::{Address, Entry, Marks};
use crate::store::signals::Work;

impl State {
    /// From nobody, to everyone or to `target`.
    #[inline(always)]
    pub(crate) fn address_to(&self, target: Option<ListenerId>) -> Address {
        match self.all_alive(target) {
            Ok(target) => Address { target, ..Address::default() },
            Err(()) => Address { marks: Marks::UNDELIVERABLE, ..Address::default() },
        }
    }

    /// From whoever is acting.
    #[inline(always)]
    pub(crate) fn address(&self, target: Option<ListenerId>) -> Address {
        let mut address = Address { sender: self.acting(), ..self.address_to(target) };
        address.marks.set(Marks::POSTHUMOUS, matches!(self.actor, Actor::Ghost(_)));
        address
    }

    /// An outer call: delivers a message and all that it causes.
    #[inline(always)]
    pub(crate) fn send_now<M: Message>(&mut self, target: Option<ListenerId>, message: M, line: Line) -> Delivery {
        let message = if self.signals.has(Work::all()) { self.settle_ahead_of(message, target, line) } else { message };
        let route = route_of::<M>();
        self.open(Some(route), self.address_to(target));
        let delivery = self.deliver_owned(route, message, Via::Call, Origin::outside(line));
        self.settle();
        delivery
    }

    pub(crate) fn ask<M: Message>(&mut self, mut message: M, line: Line) -> M {
        self.settle();
        self.open(Some(route_of::<M>()), Address::default());
        self.deliver(route_of::<M>(), Payload::Unique(&mut message), Via::Call, Origin::outside(line));
        self.settle();
        message
    }

    #[inline]
    #[track_caller]
    pub(crate) fn follow_up<M: Message>(&mut self, target: Option<ListenerId>, message: M, then: Option<Then<M>>) {
        let (route, mut address) = (route_of::<M>(), self.address(target));
        address.marks.set(Marks::ASKED, then.is_some());
        if !self.push_follow_up(route, address, Location::caller()) {
            // The fault will name it, so its route must exist.
            self.lane::<M>(route);
            return;
        }
        let values = self.lane::<M>(route);
        values.follow_ups.push_gently(message);
        values.thens.extend(then);
    }

    #[inline]
    fn push_follow_up(&mut self, route: RouteId, address: Address, line: Line) -> bool {
        let is_admitted = self.count_step(Some(route), Some(line));
        if is_admitted {
            self.pin(address.sender);
            self.pin(address.target);
            self.follow_ups.push(FollowUp::Message(route, address), self.origin(line));
        }
        is_admitted
    }

    /// Counts a follow-up or a task's step, and says whether the cascade has room for it.
    #[inline(always)]
    pub(crate) fn count_step(&mut self, to: Option<RouteId>, line: Option<Line>) -> bool {
        self.signals.raise(Work::CASCADE);
        self.cascade.admit(self.limits.cascade, || Edge { from: self.envelope.route, to, line })
    }

    #[cold]
    pub(crate) fn refuse<M: Message>(&mut self, _refused: M) {
        self.fault(Fault::Full { message: M::__info().stable_name() });
    }

    #[inline(always)]
    #[track_caller]
    pub(crate) fn enqueue<M: Message>(&mut self, address: Address, message: M) -> Result<(), SendError<M>> {
        let route = route_of::<M>();
        if !M::__OPTIONS.coalesce
            && self.queue.has_express_room()
            && let Some(values) = self.find_lane::<M>(route)
        {
            values.enqueue(message);
            self.queue.push_express(Entry { sent_at: self.main_time(), route, address });
            self.hold(address);
            return Ok(());
        }
        self.enqueue_with_care(address, message)
    }

    /// For a new type, a message that coalesces, a full queue, remotes and recording.
    #[inline(never)]
    #[track_caller]
    fn enqueue_with_care<M: Message>(&mut self, address: Address, message: M) -> Result<(), SendError<M>> {
        if self.inbox.is_none() && !self.watch.records {
            self.queue.set_express_limit(self.limits.backlog);
        }
        let elsewhere = self.inbox.as_ref().map_or(0, |inbox| inbox.waiting());
        let has_room = self.queue.own_len() + elsewhere < self.limits.backlog;
        let entry = Entry { sent_at: self.main_time(), route: route_of::<M>(), address };
        let origin = self.origin(Location::caller());
        match self.coalesce(entry, message, origin) {
            Some(message) if has_room => self.append(entry, message, origin),
            Some(message) => return Err(SendError::Full(message)),
            None => {}
        }
        Ok(())
    }

    /// Queues a message that has already been counted towards the backlog.
    pub(crate) fn put_admitted<M: Message>(&mut self, entry: Entry, message: M, origin: Option<Origin>) {
        if let Some(message) = self.coalesce(entry, message, origin) {
            self.append(entry, message, origin);
        }
    }

    /// Puts the message in the place of an older one, or hands it back.
    #[inline(always)]
    fn coalesce<M: Message>(&mut self, entry: Entry, message: M, origin: Option<Origin>) -> Option<M> {
        let Some(position) = coalesces::<M>(entry).then(|| self.queue.coalesce(entry, origin)).flatten() else {
            return Some(message);
        };
        self.lane::<M>(entry.route).replace(position, message);
        None
    }

    /// Puts the message at the end of the queue, however long that is.
    #[inline(always)]
    pub(crate) fn append<M: Message>(&mut self, mut entry: Entry, message: M, origin: Option<Origin>) {
        entry.address.marks.set(Marks::COALESCES, coalesces::<M>(entry));
        let position = self.lane::<M>(entry.route).enqueue(message);
        self.queue.push(entry, position, origin);
        self.hold(entry.address);
        self.publish_room();
    }
}

/// A target that is gone cannot be told from any other, so its messages are left apart.
#[inline(always)]
fn coalesces<M: Message>(entry: Entry) -> bool {
    M::__OPTIONS.coalesce && !entry.address.marks.contains(Marks::UNDELIVERABLE)
}
