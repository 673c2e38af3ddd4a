//! One message to its audience. The common cases are here, inlined into the caller; the rest go to `careful`.

use super::spans;
use crate::collections::cold;
use crate::index::{RouteId, Slot};
use crate::message::{AnyMessage, Message, route_of};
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
    pub(crate) fn deliver_owned<M: Message>(&mut self, mut message: M, via: Via, origin: Origin) -> Delivery {
        if M::__OPTIONS.sticky && self.envelope.address.is_broadcast() {
            return self.keep_and_deliver(message, via, origin);
        }
        self.deliver(Payload::Unique(&mut message), via, origin)
    }

    /// Delivers the current message.
    #[inline(always)]
    pub(crate) fn deliver<M: Message>(&mut self, mut message: Payload<'_, M>, via: Via, origin: Origin) -> Delivery {
        let route = self.envelope.route.unwrap_or_else(route_of::<M>);
        let heard = match self.envelope.address.target {
            _ if spans::are_wanted() => None,
            Some(target) => self.call_lone_target(target, route, message.reborrow()),
            None => self.walk_plain_roster(route, message.reborrow()),
        };
        let heard = heard.unwrap_or_else(|| self.deliver_with_care(message.erased(), via, origin));
        let stopped = self.envelope.stopped;
        if heard == 0 {
            self.report_unheard(message.get());
        }
        Delivery { heard, stopped }
    }

    #[inline(always)]
    fn walk_plain_roster<M: Message>(&mut self, id: RouteId, message: Payload<'_, M>) -> Option<usize> {
        let (route, address) = (self.routes.find(id)?, self.envelope.address);
        let may_reach_wires = address.sender.is_some() && route.sourced > 0;
        let is_plain = !M::__OPTIONS.sticky && route.plain && address.is_broadcast() && !may_reach_wires;
        is_plain.then(
            #[inline(always)]
            || raw::walk(self, id, &mut Letter::typed(message)),
        )
    }

    #[inline(always)]
    fn call_lone_target<M: Message>(&mut self, target: Slot, route: RouteId, message: Payload<'_, M>) -> Option<usize> {
        if self.watch.on || self.arena.has(target, Flags::HAS_PARTS | Flags::DEAD | Flags::ASLEEP | Flags::SOURCED) {
            return None;
        }
        let binding = self.handler_of(target, route)?;
        Some(raw::call(self, target, binding, &mut Letter::typed(message)).into())
    }

    #[inline]
    pub(super) fn report_unheard(&mut self, message: &dyn AnyMessage) {
        if let Some(hook) = &mut self.hooks.unheard {
            cold(|| hook(message));
        }
    }
}
