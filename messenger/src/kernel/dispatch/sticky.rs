//! Keeping the latest broadcast of a sticky message, and replaying it to those who come later.

use std::any::Any;
use std::mem;
use std::rc::Rc;

use super::walk::{Arrival, Walk};
use crate::defer::finally;
use crate::kernel::Kernel;
use crate::kernel::pending::{Edge, Recipient, Trail, Work};
use crate::kernel::world::{Flags, Kept};
use crate::model::address::{Address, Marks};
use crate::model::index::{RouteId, Slot};
use crate::model::message::{AnyMessage, Message, route_of};
use crate::model::outcome::Delivery;
use crate::model::payload::{AnyPayload, Payload};
use crate::model::time::Nanos;

impl Kernel {
    pub(super) fn keep_and_deliver<M: Message>(
        &mut self,
        address: Address,
        sent_at: Option<Nanos>,
        message: M,
        arrival: Arrival,
    ) -> Delivery {
        // The new value moves into the old one's allocation, unless a timer or an outer delivery shares that.
        // A supervisor may want the old one to stay.
        if !self.is_supervised()
            && let Some(room) =
                self.world.sticky.value_mut(route_of::<M>()).and_then(|it| (it as &mut dyn Any).downcast_mut())
        {
            let _replaced: M = mem::replace(room, message);
            let value = Rc::clone(&self.world.sticky.get(route_of::<M>()).expect("it was just found").value);
            return self.keep_and_deliver_shared(address, sent_at, value, arrival);
        }
        self.keep_and_deliver_shared(address, sent_at, Rc::new(message), arrival)
    }

    /// It is kept first, so that neither a `stop` nor a panic loses it.
    pub(super) fn keep_and_deliver_shared(
        &mut self,
        address: Address,
        sent_at: Option<Nanos>,
        value: Rc<dyn AnyMessage>,
        arrival: Arrival,
    ) -> Delivery {
        let (route, (via, origin)) = (self.route(&*value), self.describe(arrival));
        let address = Address { route: Some(route), ..address };
        let kept_at = sent_at.unwrap_or(Nanos::NEVER).min(self.world.time.main_now());
        let _replaced = self.may_keep(address, &*value, via).then(|| {
            self.keep(Kept { route, value: Rc::clone(&value), sender: address.sender, sent_at: kept_at, origin })
        });
        self.frame.open(address, sent_at);
        finally(self, |kernel| kernel.frame.close()).walk(Payload::Shared(&*value), arrival)
    }

    /// Gives the message that it replaces, for the caller to drop.
    pub(in crate::kernel) fn keep(&mut self, kept: Kept) -> Option<Kept> {
        kept.sender.into_iter().for_each(|sender| self.world.nodes.retain(sender));
        let replaced = self.forget(kept.route);
        self.world.sticky.insert(kept);
        replaced
    }

    /// Gives the kept message, for the caller to drop.
    pub(crate) fn forget(&mut self, route: RouteId) -> Option<Kept> {
        let kept = self.world.sticky.remove(route)?;
        self.release(kept.sender);
        Some(kept)
    }

    /// Owes the kept message to one who has begun to listen, unless it has had it.
    #[inline(never)]
    pub(in crate::kernel) fn arrive_late(&mut self, slot: Slot, route: RouteId) {
        let id = self.world.nodes.id(slot);
        if !self.world.sticky.join(route, id) {
            return;
        }
        // A replay that makes more late listeners could go on for ever, with no follow-up to count.
        let is_replaying = self.frame.is_open() && self.frame.address().marks.contains(Marks::REPLAYED);
        let edge = || Edge { from: self.frame.route(), to: Some(route), line: None };
        let trail = self.frame.trail();
        if trail != Trail::NONE {
            self.pending.signals.raise(Work::CASCADE);
            self.pending.cascade.trace_replay(route, id, trail);
        }
        if !is_replaying && trail == Trail::NONE || self.pending.cascade.admit(self.host.limits.cascade, edge) {
            self.world.sticky.set_late(route, id, true);
            self.pending.signals.raise(Work::REPLAYS);
        } else {
            self.pending.signals.raise(Work::RUNAWAY);
        }
    }

    /// Notes that one who listens to a kept message has stopped.
    #[inline(never)]
    pub(in crate::kernel) fn leave_sticky(&mut self, slot: Slot, route: RouteId) {
        self.world.sticky.leave(route, self.world.nodes.id(slot), slot);
    }

    /// Replays the earliest kept message that anyone is owed.
    pub(super) fn replay_next(&mut self) {
        match self.world.sticky.next_owed() {
            Some(kept) => self.replay_now(kept.route),
            None => self.pending.signals.clear(Work::REPLAYS),
        }
    }

    pub(in crate::kernel) fn replay_now(&mut self, route: RouteId) {
        let Some(kept) = self.world.sticky.get(route).filter(|_| self.world.sticky.late(route).next().is_some()) else {
            return;
        };
        let (value, arrival) = (Rc::clone(&kept.value), Arrival::Replay(kept.origin));
        self.calls.next(&mut self.frame, Trail::NONE);
        self.frame.open(
            Address { sender: kept.sender, target: None, route: Some(kept.route), marks: Marks::REPLAYED },
            Some(kept.sent_at),
        );
        finally(self, |kernel| kernel.frame.close()).walk(Payload::Shared(&*value), arrival);
    }

    pub(super) fn replay(&mut self, walk: &mut Walk, recipients: &mut Vec<Recipient>, mut message: AnyPayload<'_>) {
        let route = walk.route;
        let late: Vec<_> = self.world.sticky.late(route).collect();
        for id in late {
            match self.world.nodes.live(id).and_then(|slot| self.as_late_hearer(slot, route)) {
                Some(recipient) => recipients.push(recipient),
                None => drop(self.world.sticky.set_late(route, id, false)),
            }
        }
        recipients.sort_unstable_by_key(|recipient| recipient.rank);
        for &recipient in recipients.iter() {
            // One that has left and come back waits for a round of its own.
            let (slot, id) = (recipient.slot, self.world.nodes.id(recipient.slot));
            let is_put_off = self.world.nodes.has(slot, Flags::HAS_LEFT) && self.has_left(walk, slot);
            let is_kept = self.world.sticky.get(route).is_some_and(|it| std::ptr::addr_eq(&*it.value, message.get()));
            if is_kept && !is_put_off && self.world.sticky.set_late(route, id, false) && self.hears_sender(slot) {
                self.frame.set_trail(self.pending.cascade.take_replay_trail(route, id));
                self.visit(walk, recipient, message.reborrow());
            }
        }
    }
}
