//! One message to its audience. The plain cases are here, inlined into the caller; the rest go to [`walk`](super::walk).

use std::rc::Rc;

use super::spans;
use super::walk::Arrival;
use crate::defer::finally;
use crate::hints::unlikely;
use crate::kernel::pending::{Sent, Stranded};
use crate::kernel::raw::{self, Letter};
use crate::kernel::world::Flags;
use crate::kernel::{Kernel, OuterCall};
use crate::model::address::{Address, Marks};
use crate::model::index::{RouteId, Slot};
use crate::model::message::{AnyMessage, Message, MessageType, route_of};
use crate::model::origin::CallSite;
use crate::model::outcome::Delivery;
use crate::model::payload::{AnyPayload, Payload};
use crate::model::target::Target;

impl Kernel {
    /// From nobody, to everyone or to `target`, which is gone if it has any of the `unwanted` flags. It has no route.
    #[inline(always)]
    pub(super) fn address_unless(&self, target: Option<Target>, unwanted: Flags) -> Address {
        let Some(Target { id, reach }) = target else { return Address::OPEN };
        match self.world.nodes.find(id, unwanted) {
            Some(slot) => Address { target: Some(slot), marks: reach.into(), ..Address::OPEN },
            None => Address { marks: Marks::UNDELIVERABLE, ..Address::OPEN },
        }
    }

    /// From nobody.
    #[inline]
    pub(crate) fn address(&self, route: RouteId, target: Option<Target>) -> Address {
        Address { route: Some(route), ..self.address_unless(target, Flags::ENDED) }
    }

    /// Makes whoever is acting the sender.
    #[inline]
    pub(crate) fn signed(&self, address: Address) -> Address {
        self.frame.sign(address, self.world.routing.arena().running())
    }

    /// An outer call: delivers a broadcast. What that causes waits for [`end_outer_call`](Self::end_outer_call).
    #[inline(always)]
    pub(crate) fn broadcast_now<M: Message>(&mut self, message: M, line: CallSite) -> Delivery {
        if self.pending.signals.has_any() {
            // Field by field, or else the usual path would return through memory too.
            let Delivery { heard, stopped, failed } = self.broadcast_after_waiting_work(message, line);
            return Delivery { heard, stopped, failed };
        }
        self.deliver_owned(Address::OPEN, Sent::Now, message, || Arrival::Call(line))
    }

    /// The same for a direct message.
    #[inline(always)]
    pub(crate) fn send_now<M: Message>(&mut self, target: Target, mut message: M, line: CallSite) -> Delivery {
        let (false, Some(slot)) = (self.pending.signals.has_any(), self.world.nodes.live_at_home(target.id)) else {
            // Field by field, as in `broadcast_now`.
            let Delivery { heard, stopped, failed } = self.send_after_waiting_work(Some(target), message, line);
            return Delivery { heard, stopped, failed };
        };
        let address = Address { target: Some(slot), marks: target.reach.into(), ..Address::OPEN };
        self.deliver::<M, false>(address, Sent::Now, &mut message, || Arrival::Call(line))
    }

    #[cold]
    #[inline(never)]
    fn broadcast_after_waiting_work<M: Message>(&mut self, message: M, line: CallSite) -> Delivery {
        self.send_after_waiting_work(None, message, line)
    }

    /// If the work that waits panics, the next delivering call has the message instead.
    #[cold]
    #[inline(never)]
    fn send_after_waiting_work<M: Message>(&mut self, target: Option<Target>, message: M, line: CallSite) -> Delivery {
        let mut message = Some(message);
        let mut held = (&mut *self, &mut message);
        let mut guard = finally(&mut held, |(kernel, message)| {
            if let Some(message) = message.take() {
                kernel.pending.strand(Stranded { message: Box::new(message), target, line });
            }
        });
        guard.0.begin_outer_call(|kernel| kernel.sending(MessageType::of::<M>(), target, false));
        guard.0.settle();
        let message = guard.1.take().expect("only the guard takes it otherwise");
        drop(guard);
        self.deliver_owned(self.address(route_of::<M>(), target), Sent::Now, message, || Arrival::Call(line))
    }

    fn sending(&self, message: MessageType, target: Option<Target>, is_question: bool) -> OuterCall {
        OuterCall::Send { message, address: self.address(message.route, target), is_question }
    }

    /// An outer call, for a message whose type is not known.
    pub(crate) fn send_boxed_now(
        &mut self,
        target: Option<Target>,
        mut message: Box<dyn AnyMessage>,
        is_question: bool,
        line: CallSite,
    ) {
        let route = self.world.routing.route(&*message);
        self.begin_outer_call(|kernel| kernel.sending(message.message_type(), target, is_question));
        self.settle();
        let (address, arrival) = (self.address(route, target), Arrival::Call(line));
        match is_question {
            true => self.deliver_erased(address, Sent::Now, Payload::Unique(&mut *message), arrival),
            false => self.deliver_boxed(address, Sent::Now, message, arrival),
        };
    }

    /// An outer call.
    #[inline]
    pub(crate) fn ask<M: Message>(&mut self, target: Option<Target>, mut message: M, line: CallSite) -> M {
        if self.pending.signals.has_any() {
            self.begin_outer_call(|kernel| kernel.sending(MessageType::of::<M>(), target, true));
            self.settle();
        }
        let address = self.address_unless(target, Flags::ENDED);
        self.deliver::<M, false>(address, Sent::Now, &mut message, || Arrival::Call(line));
        message
    }

    /// Delivers a message, and keeps it if it is a sticky broadcast.
    #[inline(always)]
    pub(super) fn deliver_owned<M: Message>(
        &mut self,
        address: Address,
        sent: Sent,
        mut message: M,
        arrival: impl FnOnce() -> Arrival,
    ) -> Delivery {
        if const { M::__OPTIONS.sticky } && address.is_broadcast() {
            return self.keep_and_deliver(address, sent, message, arrival());
        }
        self.deliver::<M, false>(address, sent, &mut message, arrival)
    }

    /// The address need have no route. `NESTED` says whether a listener has been handed back.
    #[inline(always)]
    pub(super) fn deliver<M: Message, const NESTED: bool>(
        &mut self,
        address: Address,
        sent: Sent,
        message: &mut M,
        arrival: impl FnOnce() -> Arrival,
    ) -> Delivery {
        if spans::may_be_wanted() {
            unlikely();
            // A new address, or else the usual path would write it to the stack. The result goes field by field likewise.
            let address = Address { route: Some(route_of::<M>()), ..address };
            let Delivery { heard, stopped, failed } =
                self.deliver_erased(address, sent, Payload::Unique(message), arrival());
            return Delivery { heard, stopped, failed };
        }
        let failures = self.frame.failures();
        let mut guard = finally(self, |kernel| kernel.frame.close());
        let kernel = &mut *guard;
        let heard = match kernel.begin_delivery::<NESTED>(address, sent, Letter::typed(message), false) {
            0 => {
                unlikely();
                kernel.walk_if_need_be(&mut Payload::Unique(message), &arrival())
            }
            heard => heard,
        };
        kernel.frame.outcome(heard, failures)
    }

    /// As [`deliver_owned`](Self::deliver_owned), for a message whose type is not known.
    pub(super) fn deliver_boxed(
        &mut self,
        address: Address,
        sent: Sent,
        mut message: Box<dyn AnyMessage>,
        arrival: Arrival,
    ) -> Delivery {
        if address.is_broadcast() && message.message_type().info.options.sticky {
            return self.keep_and_deliver_shared(address, sent, Rc::from(message), arrival);
        }
        self.deliver_erased(address, sent, Payload::Unique(&mut *message), arrival)
    }

    /// As [`deliver`](Self::deliver), for a message whose type is not known. It also serves last words and spans.
    #[inline(never)]
    pub(super) fn deliver_erased(
        &mut self,
        address: Address,
        sent: Sent,
        mut message: AnyPayload<'_>,
        arrival: Arrival,
    ) -> Delivery {
        let failures = self.frame.failures();
        let mut kernel = finally(self, |kernel| kernel.frame.close());
        let needs_care = kernel.last_words_of(address, arrival).is_some() || spans::are_wanted();
        let heard = kernel.begin_delivery::<false>(address, sent, Letter::erased(message.reborrow()), needs_care);
        let heard = if heard == 0 { kernel.walk_if_need_be(&mut message, &arrival) } else { heard };
        kernel.frame.outcome(heard, failures)
    }

    /// Opens the frame, and chooses between the walks. If the plain one will do, it says how many have heard on that.
    /// If it gives 0, either nobody has been called or the frame says that the message is unheard.
    #[inline(always)]
    fn begin_delivery<const NESTED: bool>(
        &mut self,
        address: Address,
        sent: Sent,
        letter: Letter<'_>,
        needs_care: bool,
    ) -> usize {
        // Before the frame is written, so that it shares its lookups with those for the address.
        let is_plain = !needs_care
            && address.marks.bits() & const { Marks::UNUSUAL.bits() } == 0
            && if let Some(target) = address.target { self.hears_alone(target) } else { true };
        self.frame.open(Address { route: letter.route(), ..address }, sent);
        match address.target {
            _ if !is_plain => {
                unlikely();
                0
            }
            Some(target) => raw::call_direct::<_, NESTED>(self, target, letter),
            None => raw::walk_plain::<_, NESTED>(self, address.sender, letter),
        }
    }

    /// Whether nothing but its own handler could hear a message that is sent to a listener.
    #[inline(always)]
    fn hears_alone(&self, target: Slot) -> bool {
        let is_unfit = self.world.nodes.has(target, Flags::HAS_PARTS.union(Flags::ENDED).union(Flags::DISABLED));
        !(is_unfit || self.host.watch.is_on() || self.world.routing.taps.has_observers())
    }
}
