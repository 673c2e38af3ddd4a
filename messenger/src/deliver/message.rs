//! One message to its audience. The common cases are here, inlined into the caller; the rest go to `careful`.

use super::spans;
use crate::index::{RouteId, Slot};
use crate::message::{AnyMessage, Message};
use crate::origin::{Origin, Via};
use crate::outcome::Delivery;
use crate::payload::Payload;
use crate::raw::{self, Flags, Letter};
use crate::state::{Envelope, State};
use crate::store::queue::Address;
use crate::time::Nanos;

impl State {
    /// Makes a message that is sent at this moment the current one.
    #[inline(always)]
    pub(crate) fn open(&mut self, route: Option<RouteId>, address: Address) {
        self.envelope = Envelope { sent_at: Nanos::NEVER, address, route, stopped: false };
    }

    /// Delivers the current message, and keeps it if it is a sticky broadcast.
    #[inline(always)]
    pub(crate) fn deliver_owned<M: Message>(
        &mut self,
        route: RouteId,
        mut message: M,
        via: Via,
        origin: Origin,
    ) -> Delivery {
        if M::__OPTIONS.sticky && self.envelope.address.is_broadcast() {
            return self.keep_and_deliver(message, via, origin);
        }
        self.deliver(route, Payload::Unique(&mut message), via, origin)
    }

    /// Delivers the current message.
    #[inline(always)]
    pub(crate) fn deliver<M: Message>(
        &mut self,
        route: RouteId,
        mut message: Payload<'_, M>,
        via: Via,
        origin: Origin,
    ) -> Delivery {
        let heard = match self.envelope.address.target {
            _ if spans::are_wanted() => None,
            Some(target) => self.call_lone_target(target, route, message.reborrow()),
            None if M::__OPTIONS.sticky || !self.is_plain_broadcast(route) => None,
            None => raw::walk_express(self, route, &mut Letter::typed(message.reborrow())),
        };
        let heard = match heard {
            Some(heard) => heard,
            None => self.deliver_with_care(message.erased(), via, origin),
        };
        let stopped = self.envelope.stopped;
        if heard == 0 {
            self.report_unheard(message.get());
        }
        Delivery { heard, stopped }
    }

    /// Whether the current message is a broadcast that can reach no wire by way of its sender.
    #[inline(always)]
    fn is_plain_broadcast(&self, route: RouteId) -> bool {
        let address = self.envelope.address;
        address.is_broadcast() && (address.sender.is_none() || self.routes.find(route).is_none_or(|it| it.sourced == 0))
    }

    #[inline(always)]
    fn call_lone_target<M: Message>(&mut self, target: Slot, route: RouteId, message: Payload<'_, M>) -> Option<usize> {
        if self.watch.on || self.arena.has(target, Flags::HAS_PARTS | Flags::DEAD | Flags::ASLEEP | Flags::SOURCED) {
            return None;
        }
        let binding = self.handler_of(target, route)?;
        Some(raw::call(self, target, binding, &mut Letter::typed(message)).into())
    }

    #[cold]
    pub(super) fn report_unheard(&mut self, message: &dyn AnyMessage) {
        if let Some(hook) = &mut self.hooks.unheard {
            hook(message);
        }
    }
}
