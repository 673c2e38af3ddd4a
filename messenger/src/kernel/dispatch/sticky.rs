//! Delivering a sticky message, and replaying it to those who come later.

use std::any::Any;
use std::mem;
use std::rc::Rc;

use super::audience::sort;
use super::walk::{Arrival, Walk};
use crate::defer::finally;
use crate::kernel::Kernel;
use crate::kernel::pending::{Recipient, Sent, Trail, Work};
use crate::kernel::world::{Flags, Kept};
use crate::model::address::{Address, Marks};
use crate::model::index::RouteId;
use crate::model::message::{AnyMessage, Message, route_of};
use crate::model::outcome::Delivery;
use crate::model::payload::{AnyPayload, Payload};

impl Kernel {
    pub(super) fn keep_and_deliver<M: Message>(
        &mut self,
        address: Address,
        sent: Sent,
        message: M,
        arrival: Arrival,
    ) -> Delivery {
        // The new value moves into the old one's allocation, unless a timer or an outer delivery shares that.
        // A supervisor may want the old one to stay.
        if !self.is_supervised()
            && let Some(room) =
                self.world.routing.sticky.value_mut(route_of::<M>()).and_then(|it| (it as &mut dyn Any).downcast_mut())
        {
            let _replaced: M = mem::replace(room, message);
            let value = Rc::clone(&self.world.routing.sticky.get(route_of::<M>()).expect("it was just found").value);
            return self.keep_and_deliver_shared(address, sent, value, arrival);
        }
        self.keep_and_deliver_shared(address, sent, Rc::new(message), arrival)
    }

    /// It is kept first, so that neither a `stop` nor a panic loses it.
    pub(super) fn keep_and_deliver_shared(
        &mut self,
        address: Address,
        sent: Sent,
        value: Rc<dyn AnyMessage>,
        arrival: Arrival,
    ) -> Delivery {
        let (route, (via, origin)) = (self.world.routing.route(&*value), self.describe(arrival));
        let address = Address { route: Some(route), ..address };
        let kept_at = self.world.time_of(sent);
        let _replaced = self.may_keep(address, &*value, via).then(|| {
            let kept = Kept { route, value: Rc::clone(&value), sender: address.sender, sent_at: kept_at, origin };
            self.listening().keep(kept)
        });
        self.frame.open(address, sent);
        finally(self, |kernel| kernel.frame.close()).walk(Payload::Shared(&*value), arrival)
    }

    /// Replays the earliest kept message that anyone is owed.
    pub(super) fn replay_next(&mut self) {
        match self.world.routing.sticky.next_owed() {
            Some(kept) => self.replay_now(kept.route),
            None => self.pending.signals.clear(Work::REPLAYS),
        }
    }

    pub(super) fn replay_now(&mut self, route: RouteId) {
        let Some(kept) =
            self.world.routing.sticky.get(route).filter(|_| self.world.routing.sticky.late(route).next().is_some())
        else {
            return;
        };
        let (value, arrival) = (Rc::clone(&kept.value), Arrival::Replay(kept.origin));
        self.calls.next(&mut self.frame, Trail::NONE);
        self.frame.open(
            Address { sender: kept.sender, target: None, route: Some(kept.route), marks: Marks::REPLAYED },
            Sent::At(kept.sent_at),
        );
        finally(self, |kernel| kernel.frame.close()).walk(Payload::Shared(&*value), arrival);
    }

    pub(super) fn replay(&mut self, walk: &mut Walk, recipients: &mut Vec<Recipient>, mut message: AnyPayload<'_>) {
        let route = walk.route;
        let late: Vec<_> = self.world.routing.sticky.late(route).collect();
        for id in late {
            match self.world.nodes.live(id).and_then(|slot| self.as_late_hearer(slot, route)) {
                Some(recipient) => recipients.push(recipient),
                None => drop(self.world.routing.sticky.set_late(route, id, false)),
            }
        }
        sort(recipients);
        for &recipient in recipients.iter() {
            // One that has left and come back waits for a round of its own.
            let (slot, id) = (recipient.slot, self.world.nodes.id(recipient.slot));
            let is_put_off = self.world.nodes.has(slot, Flags::HAS_LEFT) && self.has_left(walk, slot);
            let is_kept = self.world.routing.sticky.is_kept(route, message.get());
            if is_kept && !is_put_off && self.world.routing.sticky.set_late(route, id, false) && self.hears_sender(slot)
            {
                self.frame.set_trail(self.pending.cascade.take_replay_trail(route, id));
                self.visit(walk, recipient, message.reborrow());
            }
        }
    }
}
