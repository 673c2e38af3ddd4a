//! Putting messages in the queue, and what each does at its turn.

use std::any::{Any, TypeId};

use super::walk::Arrival;
use crate::kernel::Kernel;
use crate::kernel::raw::Item;
use crate::model::address::{Address, Marks};
use crate::model::error::SendError;
use crate::model::fault::Fault;
use crate::model::index::RouteId;
use crate::model::message::{AnyMessage, Message, MessageType, Options, route_of};
use crate::model::origin::{CallSite, Origin};
use crate::model::time::Nanos;

struct Queued<M>(M);

impl<M: Message> Item<Kernel, Nanos> for Queued<M> {
    #[inline]
    fn key() -> RouteId {
        route_of::<M>()
    }

    #[inline(always)]
    fn arrive(self, kernel: &mut Kernel, address: Address, sent_at: Nanos) {
        match address {
            // It has retained nobody, and cannot have expired.
            Address { sender: None, target: None, route, marks }
                if const { M::__OPTIONS.max_age.is_none() } && marks.bits() == 0 =>
            {
                kernel.publish_queued();
                kernel.deliver_owned(Address { route, ..Address::OPEN }, sent_at, self.0, || Arrival::Queue);
            }
            _ => kernel.deliver_queued(address, sent_at, self.0),
        }
    }

    fn message(&self) -> Option<&dyn AnyMessage> {
        Some(&self.0)
    }

    fn message_mut(&mut self) -> Option<&mut dyn AnyMessage> {
        Some(&mut self.0)
    }
}

struct Boxed(Box<dyn AnyMessage>);

impl Item<Kernel, Nanos> for Boxed {
    fn key() -> RouteId {
        RouteId::of(TypeId::of::<Self>())
    }

    fn arrive(self, kernel: &mut Kernel, address: Address, sent_at: Nanos) {
        if kernel.leave_queue(address, sent_at, self.0.message_type().info.options) {
            kernel.deliver_boxed(address, sent_at, self.0, Arrival::Queue);
        }
    }

    fn message(&self) -> Option<&dyn AnyMessage> {
        Some(&*self.0)
    }

    fn message_mut(&mut self) -> Option<&mut dyn AnyMessage> {
        Some(&mut *self.0)
    }
}

/// A target that is gone cannot be told from any other, so its messages are left apart.
fn marked(mut address: Address, options: Options) -> Address {
    let was_sent_to_nobody = address.marks & (Marks::UNDELIVERABLE | Marks::COALESCES) == Marks::UNDELIVERABLE;
    address.marks.set(Marks::COALESCES, options.coalesce && !was_sent_to_nobody);
    address
}

impl Kernel {
    #[inline(always)]
    pub(crate) fn enqueue<M: Message>(
        &mut self,
        address: Address,
        message: M,
        line: CallSite,
    ) -> Result<(), SendError<M>> {
        let has_incoming = matches!(self.host.inboxes.backlog(), Some(backlog) if backlog.incoming() > 0);
        let refused = match M::__OPTIONS.coalesce || has_incoming {
            true => Err(Queued(message)),
            false => self.world.queue.push_plain(address, self.world.time.main_now(), Queued(message)),
        };
        match refused {
            Ok(()) => self.note_queued(address),
            Err(Queued(message)) => return self.enqueue_with_care(address, message, line),
        }
        Ok(())
    }

    /// For a new type, a message that coalesces, a buffer that must grow, remotes and recording.
    #[inline(never)]
    fn enqueue_with_care<M: Message>(
        &mut self,
        address: Address,
        message: M,
        line: CallSite,
    ) -> Result<(), SendError<M>> {
        self.add_route(MessageType::of::<M>());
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
        self.world.queue.push(address, self.world.time.main_now(), Queued(message), origin);
        self.world.queue.set_plain_limit(if origin.is_some() || self.is_supervised() { 0 } else { backlog });
        self.note_queued(address);
        Ok(())
    }

    /// Queues a message from outside, whatever the backlog.
    pub(crate) fn enqueue_boxed(&mut self, address: Address, message: Box<dyn AnyMessage>, line: CallSite) {
        let options = message.message_type().info.options;
        let address = Address { route: Some(self.route(&*message)), ..address };
        let Some(address) = self.screen_queued(address, &*message) else { return };
        let (address, origin) = (marked(address, options), self.origin(Some(line)));
        match self.coalescing_with(address, options, origin) {
            Some(older) => older.absorb(message),
            None => self.append(address, self.world.time.main_now(), message, origin),
        }
    }

    /// Puts a message at the end of the queue, however long that is, and lets it take no other's place.
    pub(in crate::kernel) fn append(
        &mut self,
        address: Address,
        sent_at: Nanos,
        message: Box<dyn AnyMessage>,
        origin: Option<Origin>,
    ) {
        let address = Address { route: Some(self.route(&*message)), ..address };
        let address = marked(address, message.message_type().info.options);
        self.world.queue.push(address, sent_at, Boxed(message), origin);
        self.note_queued(address);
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

    #[inline(always)]
    fn note_queued(&mut self, address: Address) {
        if address.names_anyone() {
            self.retain_address(address);
        }
        self.publish_queued();
    }

    #[inline(never)]
    fn deliver_queued<M: Message>(&mut self, address: Address, sent_at: Nanos, message: M) {
        if self.leave_queue(address, sent_at, M::__OPTIONS) {
            self.deliver_owned(address, sent_at, message, || Arrival::Queue);
        }
    }

    /// Notes that a message has left the queue. Says whether it is to be delivered, as it is unless it has expired.
    #[inline(always)]
    fn leave_queue(&mut self, address: Address, sent_at: Nanos, options: Options) -> bool {
        if address.names_anyone() || !address.marks.is_empty() {
            self.note_left(address);
        }
        self.publish_queued();
        let is_too_old = |max_age: std::time::Duration| self.world.time.main_now() - sent_at > max_age.into();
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
        self.release_address(address);
    }

    /// Tells other threads how long the queue is.
    #[inline(always)]
    pub(in crate::kernel) fn publish_queued(&self) {
        if let Some(backlog) = self.host.inboxes.backlog() {
            backlog.set_queued(self.world.queue.own_len());
        }
    }

    /// Removes the queued messages for which `keep` does not hold, and says how many. It may change their times.
    pub(crate) fn retain_queued(&mut self, mut keep: impl FnMut(&Self, Address, &mut Nanos) -> bool) -> usize {
        if self.world.queue.len() == 0 {
            return 0;
        }
        let mut queue = std::mem::take(&mut self.world.queue);
        let removed = queue.retain(|address, sent_at| keep(self, address, sent_at));
        self.world.queue = queue;
        self.changing(|_| {
            removed.iter().any(|(.., message)| message.is_some_and(|it| it.message_type().info.options.save))
        });
        removed.iter().for_each(|(_, address, ..)| self.release_address(address));
        self.publish_queued();
        let count = removed.len();
        self.discard(removed);
        count
    }

    #[cold]
    pub(crate) fn refuse<M: Message>(&mut self, _refused: M) {
        self.report(Fault::Full { message: M::__info().stable_name() });
    }
}
