//! Putting messages in the queue, and what each does at its turn.

use std::any::Any;
use std::time::Duration;

use super::walk::Arrival;
use crate::hints::unlikely;
use crate::kernel::Kernel;
use crate::kernel::entries::{BoxedEntry, marked};
use crate::kernel::pending::{Sent, Work};
use crate::kernel::raw::{Item, is_large};
use crate::kernel::world::Flags;
use crate::model::address::{Address, Marks};
use crate::model::error::SendError;
use crate::model::fault::Fault;
use crate::model::message::{AnyMessage, Message, MessageType, Options, known_route_of, route_of};
use crate::model::origin::{CallSite, Origin};
use crate::model::route::MaybeRoute;
use crate::model::target::Target;

/// A broadcast from nobody that cannot expire. It needs no address, and has retained no slot.
struct BareEntry<M>(M);

impl<M: Message> Item<Kernel> for BareEntry<M> {
    #[inline(always)]
    fn arrive(self, kernel: &mut Kernel) {
        if let Some(backlog) = kernel.host.inboxes.backlog() {
            unlikely();
            backlog.add_queued(-1);
        }
        kernel.deliver_owned(Address::OPEN, Sent::Queued, self.0, || Arrival::Queue);
    }

    #[inline]
    fn address(&self) -> Address {
        Address { route: Some(route_of::<M>()), ..Address::OPEN }
    }

    fn message(&self) -> Option<&dyn AnyMessage> {
        Some(&self.0)
    }
}

struct AddressedEntry<M>(Address, M);

impl<M: Message> Item<Kernel> for AddressedEntry<M> {
    #[inline]
    fn arrive(self, kernel: &mut Kernel) {
        if kernel.leave_queue(self.0, M::__OPTIONS) {
            kernel.deliver_owned(self.0, Sent::Queued, self.1, || Arrival::Queue);
        }
    }

    fn address(&self) -> Address {
        self.0
    }

    fn message(&self) -> Option<&dyn AnyMessage> {
        Some(&self.1)
    }

    fn message_mut(&mut self) -> Option<&mut dyn AnyMessage> {
        Some(&mut self.1)
    }
}

impl Item<Kernel> for BoxedEntry {
    fn arrive(self, kernel: &mut Kernel) {
        if kernel.leave_queue(self.0, self.1.message_type().info.options) {
            kernel.deliver_boxed(self.0, Sent::Queued, self.1, Arrival::Queue);
        }
    }

    fn address(&self) -> Address {
        self.0
    }

    fn message(&self) -> Option<&dyn AnyMessage> {
        Some(&*self.1)
    }

    fn message_mut(&mut self) -> Option<&mut dyn AnyMessage> {
        Some(&mut *self.1)
    }
}

impl Kernel {
    /// As [`enqueue`](Self::enqueue), for a call that has yet to see to guards. `sign` adds the sender.
    #[inline(always)]
    pub(crate) fn enqueue_to<M: Message>(
        &mut self,
        target: Option<Target>,
        sign: fn(&Self, Address) -> Address,
        message: M,
        line: CallSite,
    ) -> Result<(), SendError<M>> {
        if self.pending.signals.has(Work::GUARDS) {
            // By reference, or else the usual path would write it to the stack too.
            return self.enqueue_after_guards(target.as_ref(), sign, message, line);
        }
        self.enqueue(sign(self, self.address_unless(target, Flags::ENDED)), message, line)
    }

    #[cold]
    #[inline(never)]
    fn enqueue_after_guards<M: Message>(
        &mut self,
        target: Option<&Target>,
        sign: fn(&Self, Address) -> Address,
        message: M,
        line: CallSite,
    ) -> Result<(), SendError<M>> {
        let accepting = self.begin_accepting();
        let queued =
            self.enqueue_with_care(sign(self, self.address_unless(target.copied(), Flags::ENDED)), message, line);
        self.end_accepting(accepting);
        queued
    }

    /// The address need have no route.
    #[inline(always)]
    pub(crate) fn enqueue<M: Message>(
        &mut self,
        address: Address,
        message: M,
        line: CallSite,
    ) -> Result<(), SendError<M>> {
        if const { is_large::<M>() } {
            return self.enqueue_with_care(address, message, line);
        }
        let route = known_route_of::<M>();
        let is_bare = const { M::__OPTIONS.max_age.is_none() } && !address.names_anyone() && address.marks.bits() == 0;
        if is_bare {
            return match self.push_plain::<M, _>(route, BareEntry(message)) {
                Ok(()) => Ok(()),
                Err(BareEntry(message)) => {
                    unlikely();
                    self.enqueue_with_care(Address::OPEN, message, line)
                }
            };
        }
        let address = Address { route: route.get(), ..address };
        match self.push_plain::<M, _>(route, AddressedEntry(address, message)) {
            Ok(()) => self.editor().retain_address(address),
            Err(AddressedEntry(_, message)) => return self.enqueue_with_care(address, message, line),
        }
        Ok(())
    }

    /// Hands the item back if it needs more than a push.
    #[inline(always)]
    fn push_plain<M: Message, I: Item<Self>>(&mut self, route: MaybeRoute, item: I) -> Result<(), I> {
        if M::__OPTIONS.coalesce || !self.world.routing.registry.knows_maybe_route(route) {
            return Err(item);
        }
        let (queue, now) = (&mut self.world.queue, self.world.time.main_now());
        let Some(backlog) = self.host.inboxes.backlog() else { return queue.push_plain(item, now) };
        unlikely();
        if backlog.incoming() > 0 {
            return Err(item);
        }
        queue.push_plain(item, now)?;
        backlog.add_queued(1);
        Ok(())
    }

    /// For a new type or time, a large message, a message that coalesces, a buffer that must grow, remotes and recording.
    #[inline(never)]
    fn enqueue_with_care<M: Message>(
        &mut self,
        address: Address,
        message: M,
        line: CallSite,
    ) -> Result<(), SendError<M>> {
        self.world.routing.add_route(MessageType::of::<M>());
        let address = Address { route: Some(route_of::<M>()), ..address };
        let Some(address) = self.screen_queued(address, &message) else { return Ok(()) };
        let (address, origin) = (marked(address, M::__OPTIONS), self.origin(Some(line)));
        if let Some(older) = self.coalescing_with(address, M::__OPTIONS, origin) {
            (older as &mut dyn Any).downcast_mut::<M>().expect("one route has one type").__coalesce(message);
            return Ok(());
        }
        let (backlog, incoming) = (self.host.limits.backlog, self.host.inboxes.backlog().map_or(0, |it| it.incoming()));
        if self.world.queue.own_len() + incoming >= backlog {
            return Err(SendError::Full(message));
        }
        self.world.queue.push(AddressedEntry(address, message), self.world.time.main_now(), origin);
        self.world.queue.set_plain_limit(if origin.is_some() || self.is_supervised() { 0 } else { backlog });
        self.editor().note_queued(address);
        Ok(())
    }

    /// Queues a message from outside, whatever the backlog.
    pub(crate) fn enqueue_boxed(&mut self, address: Address, message: Box<dyn AnyMessage>, line: CallSite) {
        let options = message.message_type().info.options;
        let address = Address { route: Some(self.world.routing.route(&*message)), ..address };
        let Some(address) = self.screen_queued(address, &*message) else { return };
        let (address, origin) = (marked(address, options), self.origin(Some(line)));
        match self.coalescing_with(address, options, origin) {
            Some(older) => older.absorb(message),
            None => {
                let now = self.world.time.main_now();
                self.editor().append(address, now, message, origin);
            }
        }
    }

    fn coalescing_with(
        &mut self,
        address: Address,
        options: Options,
        origin: Option<Origin>,
    ) -> Option<&mut dyn AnyMessage> {
        let now = self.world.time.main_now();
        address
            .marks
            .contains(Marks::COALESCES)
            .then(|| self.world.queue.coalesce(address, options.overtake, now, origin))?
    }

    /// Notes that a message has left the queue. Says whether it is to be delivered, as it is unless it has expired.
    #[inline]
    fn leave_queue(&mut self, address: Address, options: Options) -> bool {
        if address.names_anyone() || !address.marks.is_empty() {
            self.note_left(address);
        }
        self.publish_queued();
        let is_too_old =
            |max_age: Duration| self.world.time.main_now() - self.world.time_of(Sent::Queued) > max_age.into();
        let has_expired = options.max_age.is_some_and(is_too_old) && self.world.queue.last_had_waited(address);
        if has_expired {
            self.world.queue.count_expired();
        }
        !has_expired
    }

    #[inline(never)]
    fn note_left(&mut self, address: Address) {
        if address.marks.intersects(Marks::COALESCES | Marks::IMPORTED) {
            self.world.queue.note_departure(address);
        }
        self.editor().release_address(address);
    }

    /// Tells other threads how long the queue is.
    #[inline(always)]
    pub(in crate::kernel) fn publish_queued(&self) {
        self.host.publish(&self.world.queue);
    }

    #[cold]
    pub(crate) fn refuse<M: Message>(&mut self, _refused: M) {
        self.report(Fault::Full { message: M::__info().stable_name() });
    }
}
