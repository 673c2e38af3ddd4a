//! One message to its audience. The plain cases are here, inlined into the caller; the rest go to [`walk`](super::walk).

use std::rc::Rc;

use super::spans;
use super::walk::Arrival;
use crate::defer::finally;
use crate::kernel::pending::{Actor, Stranded, Work};
use crate::kernel::raw::{self, Letter};
use crate::kernel::world::Flags;
use crate::kernel::{Kernel, OuterCall};
use crate::model::address::{Address, Marks};
use crate::model::index::{BindingId, RouteId, Slot};
use crate::model::message::{AnyMessage, Message, MessageType, known_route_of, route_of};
use crate::model::origin::CallSite;
use crate::model::outcome::Delivery;
use crate::model::payload::{AnyPayload, Payload};
use crate::model::target::Target;
use crate::model::time::Nanos;

impl Kernel {
    /// From nobody, to everyone or to `target`, which is gone if it has any of the `unwanted` flags.
    #[inline(always)]
    pub(super) fn address_unless(&self, route: RouteId, target: Option<Target>, unwanted: Flags) -> Address {
        let open = Address { route: Some(route), ..Address::OPEN };
        let Some(Target { id, reach }) = target else { return open };
        match self.world.nodes.find(id, unwanted) {
            Some(slot) => Address { target: Some(slot), marks: reach.into(), ..open },
            None => Address { marks: Marks::UNDELIVERABLE, ..open },
        }
    }

    /// From nobody.
    #[inline(always)]
    pub(crate) fn address(&self, route: RouteId, target: Option<Target>) -> Address {
        self.address_unless(route, target, Flags::ENDED)
    }

    /// Makes whoever is acting the sender.
    #[inline(always)]
    pub(crate) fn signed(&self, mut address: Address) -> Address {
        address.marks = Marks::from_bits_retain(address.marks.bits() | self.frame.outside().bits());
        match self.frame.actor() {
            Actor::Running => Address { sender: self.arena.running(), ..address },
            Actor::Proxy(sender) => Address { sender, ..address },
            Actor::Dropped(slot) => Address { sender: Some(slot), marks: address.marks | Marks::POSTHUMOUS, ..address },
        }
    }

    /// An outer call: delivers a broadcast. What that causes waits for [`end_outer_call`](Self::end_outer_call).
    #[inline(always)]
    pub(crate) fn broadcast_now<M: Message>(&mut self, message: M, line: CallSite) -> Delivery {
        match known_route_of::<M>() {
            Some(route) if !self.pending.signals.has_any() => {
                self.broadcast_owned(None, route, Nanos::NEVER, message, || Arrival::Call(line))
            }
            _ => {
                // Field by field, or else the usual path would return through memory too.
                let Delivery { heard, stopped, failed } = self.broadcast_after_waiting_work(message, line);
                Delivery { heard, stopped, failed }
            }
        }
    }

    /// The same for a direct message.
    #[inline(always)]
    pub(crate) fn send_now<M: Message>(&mut self, target: Target, mut message: M, line: CallSite) -> Delivery {
        if self.pending.signals.has_any() {
            // Field by field, as in `broadcast_now`.
            let Delivery { heard, stopped, failed } = self.send_after_waiting_work(Some(target), message, line);
            return Delivery { heard, stopped, failed };
        }
        self.deliver(self.address(route_of::<M>(), Some(target)), Nanos::NEVER, &mut message, || Arrival::Call(line))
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
                kernel.strand(Stranded { message: Box::new(message), target, line });
            }
        });
        guard.0.begin_outer_call(|kernel| kernel.sending(MessageType::of::<M>(), target, false));
        guard.0.settle();
        let message = guard.1.take().expect("only the guard takes it otherwise");
        drop(guard);
        self.deliver_owned(self.address(route_of::<M>(), target), Nanos::NEVER, message, || Arrival::Call(line))
    }

    fn sending(&self, message: MessageType, target: Option<Target>, is_question: bool) -> OuterCall {
        OuterCall::Send { message, address: self.address(message.route, target), is_question }
    }

    fn strand(&mut self, stranded: Stranded) {
        self.pending.changes.stranded.push_back(stranded);
        self.pending.signals.raise(Work::CASCADE);
    }

    /// An outer call, for a message whose type is not known.
    pub(crate) fn send_boxed_now(
        &mut self,
        target: Option<Target>,
        mut message: Box<dyn AnyMessage>,
        is_question: bool,
        line: CallSite,
    ) {
        let route = self.route(&*message);
        self.begin_outer_call(|kernel| kernel.sending(message.message_type(), target, is_question));
        self.settle();
        let (address, arrival) = (self.address(route, target), Arrival::Call(line));
        match is_question {
            true => self.deliver_erased(address, Nanos::NEVER, Payload::Unique(&mut *message), arrival),
            false => self.deliver_boxed(address, Nanos::NEVER, message, arrival),
        };
    }

    /// An outer call.
    #[inline]
    pub(crate) fn ask<M: Message>(&mut self, target: Option<Target>, mut message: M, line: CallSite) -> M {
        if self.pending.signals.has_any() {
            self.begin_outer_call(|kernel| kernel.sending(MessageType::of::<M>(), target, true));
            self.settle();
        }
        self.deliver(self.address(route_of::<M>(), target), Nanos::NEVER, &mut message, || Arrival::Call(line));
        message
    }

    /// As [`deliver_owned`](Self::deliver_owned), for a broadcast with no marks.
    #[inline(always)]
    pub(super) fn broadcast_owned<M: Message>(
        &mut self,
        sender: Option<Slot>,
        route: RouteId,
        sent_at: Nanos,
        mut message: M,
        arrival: impl FnOnce() -> Arrival,
    ) -> Delivery {
        if const { M::__OPTIONS.sticky } {
            let address = Address { sender, route: Some(route), ..Address::OPEN };
            return self.keep_and_deliver(address, sent_at, message, arrival());
        }
        self.broadcast::<M, false>(sender, route, sent_at, &mut message, arrival)
    }

    /// As [`deliver`](Self::deliver), for a broadcast with no marks. `NESTED` says whether one has been handed back.
    #[inline(always)]
    pub(super) fn broadcast<M: Message, const NESTED: bool>(
        &mut self,
        sender: Option<Slot>,
        route: RouteId,
        sent_at: Nanos,
        message: &mut M,
        arrival: impl FnOnce() -> Arrival,
    ) -> Delivery {
        self.frame.open(Address { sender, route: Some(route), ..Address::OPEN }, sent_at);
        let mut guard = finally(self, |kernel| kernel.frame.close());
        let kernel = &mut *guard;
        let plain = match spans::are_wanted() {
            true => None,
            false => raw::walk_plain::<_, NESTED>(kernel, route, sender, Letter::typed(message)),
        };
        kernel.conclude(plain, message, arrival)
    }

    /// Delivers a message, and keeps it if it is a sticky broadcast.
    #[inline(always)]
    pub(super) fn deliver_owned<M: Message>(
        &mut self,
        address: Address,
        sent_at: Nanos,
        mut message: M,
        arrival: impl FnOnce() -> Arrival,
    ) -> Delivery {
        if M::__OPTIONS.sticky && address.is_broadcast() {
            return self.keep_and_deliver(address, sent_at, message, arrival());
        }
        self.deliver(address, sent_at, &mut message, arrival)
    }

    #[inline(always)]
    pub(super) fn deliver<M: Message>(
        &mut self,
        address: Address,
        sent_at: Nanos,
        message: &mut M,
        arrival: impl FnOnce() -> Arrival,
    ) -> Delivery {
        // Before the frame is written, so that it shares its lookups with those for the address.
        let lone = if let Some(target) = address.target { self.lone_handler(target, address.route) } else { None };
        self.frame.open(address, sent_at);
        let mut kernel = finally(self, |kernel| kernel.frame.close());
        let plain = kernel.try_plain(address, lone, Letter::typed(message));
        kernel.conclude(plain, message, arrival)
    }

    /// Takes the careful walk, unless so many have heard on the `plain` one.
    #[inline(always)]
    fn conclude<M: Message>(
        &mut self,
        plain: Option<usize>,
        message: &mut M,
        arrival: impl FnOnce() -> Arrival,
    ) -> Delivery {
        let heard = match plain {
            Some(0) => self.conclude_unheard(message),
            Some(heard) => heard,
            None => self.walk_if_need_be(Payload::Unique(message), &arrival()),
        };
        self.outcome(heard)
    }

    /// As [`deliver_owned`](Self::deliver_owned), for a message whose type is not known.
    pub(super) fn deliver_boxed(
        &mut self,
        address: Address,
        sent_at: Nanos,
        mut message: Box<dyn AnyMessage>,
        arrival: Arrival,
    ) -> Delivery {
        if address.is_broadcast() && message.message_type().info.options.sticky {
            return self.keep_and_deliver_shared(address, sent_at, Rc::from(message), arrival);
        }
        self.deliver_erased(address, sent_at, Payload::Unique(&mut *message), arrival)
    }

    /// As [`deliver`](Self::deliver), for a message whose type is not known. It also serves last words.
    #[inline(never)]
    pub(super) fn deliver_erased(
        &mut self,
        address: Address,
        sent_at: Nanos,
        mut message: AnyPayload<'_>,
        arrival: Arrival,
    ) -> Delivery {
        self.frame.open(address, sent_at);
        let mut kernel = finally(self, |kernel| kernel.frame.close());
        let is_plain = kernel.last_words_of(arrival).is_none();
        let lone = address.target.and_then(|target| kernel.lone_handler(target, address.route));
        let heard =
            match is_plain.then(|| kernel.try_plain(address, lone, Letter::erased(message.reborrow()))).flatten() {
                Some(0) => kernel.conclude_unheard(message.get()),
                Some(heard) => heard,
                None => kernel.walk_if_need_be(message, &arrival),
            };
        kernel.outcome(heard)
    }

    /// Gives how many heard, if the plain walk will do.
    #[inline(always)]
    fn try_plain(&mut self, address: Address, lone: Option<BindingId>, letter: Letter<'_>) -> Option<usize> {
        match address {
            _ if address.marks.bits() & const { Marks::UNUSUAL.bits() } != 0 || spans::are_wanted() => None,
            Address { route: None, .. } => None,
            Address { target: Some(target), .. } => Some(raw::call(self, target, lone?, letter).into()),
            Address { route: Some(route), sender, .. } => raw::walk_plain::<_, false>(self, route, sender, letter),
        }
    }

    /// The handler of a direct message, if nothing but that could hear it.
    #[inline(always)]
    fn lone_handler(&self, target: Slot, route: Option<RouteId>) -> Option<BindingId> {
        let is_unfit = self.world.nodes.has(target, Flags::HAS_PARTS.union(Flags::ENDED).union(Flags::DISABLED));
        if is_unfit || self.host.watch.is_on() || self.world.taps.has_observers() {
            return None;
        }
        self.handler_of(target, route?)
    }

    #[inline(always)]
    pub(super) fn outcome(&self, heard: usize) -> Delivery {
        Delivery { heard, stopped: self.frame.is_stopped(), failed: self.frame.failed() }
    }

    /// Gives how many heard.
    #[cold]
    pub(super) fn conclude_unheard(&mut self, message: &dyn AnyMessage) -> usize {
        self.report_unheard(message, false);
        0
    }
}
