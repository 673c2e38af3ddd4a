//! The queue, sticky messages, other threads and limits.

use std::panic::Location;

use super::on_messenger_and_context;
use crate::model::address::Address;
use crate::model::category::{Categories, CategorySet};
use crate::model::error::{ClaimError, SendError};
use crate::model::id::ListenerId;
use crate::model::limits::Limits;
use crate::model::message::{Message, route_of};
use crate::model::target::Target;
use crate::remote::{self, Remote};

on_messenger_and_context! {
    "The queue, sticky values, other threads and limits"

    /// Queues a broadcast for the first `process` that begins after this call.
    ///
    /// If the queue is full, the message is refused with [`Fault::Full`](crate::Fault::Full).
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # #[derive(Message, Clone)] struct Hit(u32);
    /// # struct Orc { health: u32 }
    /// # #[handler] impl OnHit for Orc { fn _on_hit(&mut self, hit: &Hit, _: &mut Context) { self.health -= hit.0; } }
    /// # let mut messenger = Messenger::new();
    /// let orc = messenger.register(Orc { health: 10 }, All);
    /// messenger.enqueue(Hit(3));
    /// assert_eq!(messenger[orc].health, 10);
    /// messenger.process();
    /// assert_eq!(messenger[orc].health, 7);
    /// ```
    /// ```
    /// // It is delivered in the next `process`, with the running listener as its sender.
    /// cx.enqueue(Hit(3));
    /// assert_eq!(cx.queued(), 1);
    /// ```
    #[inline]
    #[track_caller]
    pub fn enqueue<M: Message>(&mut self, message: M) {
        if let Err(full) = self.try_enqueue(message) {
            self.kernel.refuse(full.into_inner());
            self.done(());
        }
    }

    /// Queues a message for one listener and all that it owns. If that is gone by then, the message is unheard.
    #[inline]
    #[track_caller]
    pub fn enqueue_to<M: Message>(&mut self, target: impl Into<Target>, message: M) {
        if let Err(full) = self.try_enqueue_to(target, message) {
            self.kernel.refuse(full.into_inner());
            self.done(());
        }
    }

    /// As [`enqueue`](Self::enqueue), but with an error in place of the fault.
    ///
    /// # Errors
    ///
    /// Hands the message back if the queue is full.
    #[inline]
    #[track_caller]
    pub fn try_enqueue<M: Message>(&mut self, message: M) -> Result<(), SendError<M>> {
        self.for_change().enqueue_to(None, Self::sign, message, Location::caller())
    }

    /// As [`enqueue_to`](Self::enqueue_to), but with an error in place of the fault.
    ///
    /// # Errors
    ///
    /// Hands the message back if the queue is full.
    #[inline]
    #[track_caller]
    pub fn try_enqueue_to<M: Message>(&mut self, target: impl Into<Target>, message: M) -> Result<(), SendError<M>> {
        self.for_change().enqueue_to(Some(target.into()), Self::sign, message, Location::caller())
    }

    /// Queues a message for other code, such as an engine's deferred command, as if `sender` had done so from `line`.
    ///
    /// Whoever is running does not count as the sender. With no `sender`, or one that has been removed, it has none.
    /// With no `target` it is a broadcast. A full queue refuses it as it does for [`enqueue`](Self::enqueue).
    #[track_caller]
    pub fn relay<M: Message>(
        &mut self,
        message: M,
        sender: Option<ListenerId>,
        target: Option<Target>,
        line: &'static Location<'static>,
    ) {
        let kernel = self.for_change();
        let accepting = kernel.begin_accepting_edit();
        let sender = sender.and_then(|sender| kernel.nodes().live(sender));
        let address = Address { sender, ..kernel.address(route_of::<M>(), target) };
        let queued = kernel.enqueue(address, message, line);
        kernel.end_accepting(accepting);
        if let Err(full) = queued {
            self.kernel.refuse(full.into_inner());
            self.done(());
        }
    }

    /// How many messages are queued. Those from a [`Remote`] count once a `process` has begun.
    #[must_use]
    pub fn queued(&self) -> usize {
        self.kernel.queue().len()
    }

    /// Drops the queued messages in `categories`, those of the running batch too, and says how many.
    pub fn clear_queue(&mut self, categories: impl Categories) -> usize {
        let categories = CategorySet::of(categories);
        let dropped = self.edit().editor().retain_queued(|world, address, _| {
            !address.route.is_some_and(|route| categories.covers(world.registry().category(route)))
        });
        self.done(dropped)
    }

    /// The latest broadcast of a `sticky` message.
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # let mut messenger = Messenger::new();
    /// #[derive(Message)]
    /// #[message(sticky)]
    /// struct Level(u32);
    ///
    /// messenger.broadcast(Level(2));
    /// assert_eq!(messenger.latest::<Level>().map(|level| level.0), Some(2));
    /// ```
    /// ```
    /// let is_wet = cx.latest::<Weather>().is_some_and(|weather| weather.is_wet);
    /// cx.send_to(target, Hit(if is_wet { 1 } else { 4 }));
    /// ```
    #[must_use]
    pub fn latest<M: Message>(&self) -> Option<&M> {
        self.kernel.sticky().get(route_of::<M>())?.value.downcast_ref()
    }

    /// Drops the kept broadcast of a `sticky` message, so that late listeners get none.
    pub fn forget<M: Message>(&mut self) {
        self.kernel.changing(|_| M::__OPTIONS.save);
        self.edit().listening().forget(route_of::<M>());
        self.done(());
    }

    /// A handle by which other threads queue messages.
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # #[derive(Message, Clone)] struct Hit(u32);
    /// # let mut messenger = Messenger::new();
    /// let remote = messenger.remote();
    /// std::thread::spawn(move || remote.enqueue(Hit(3)).is_ok()).join().unwrap();
    /// assert_eq!(messenger.process().delivered, 1);
    /// ```
    /// ```
    /// let remote = cx.remote();
    /// let worker = std::thread::spawn(move || remote.enqueue(Hit(3)));
    /// # worker.join().unwrap().unwrap();
    /// ```
    #[must_use]
    pub fn remote(&mut self) -> Remote {
        Remote::to(self.edit())
    }

    /// Receives the messages of [`global`](crate::global), those that already wait included, until this messenger is
    /// dropped.
    ///
    /// # Errors
    ///
    /// If another messenger has the claim.
    pub fn claim_global(&mut self) -> Result<(), ClaimError> {
        remote::claim_global(self.edit())
    }

    /// The present limits.
    #[must_use]
    pub fn limits(&self) -> Limits {
        self.kernel.limits()
    }

    /// Changes the limits. Messages that are already queued stay.
    pub fn set_limits(&mut self, limits: Limits) {
        self.edit().set_limits(limits);
    }

    /// Turns a panic in a handler, wire, task or the `on_unheard` hook into [`Fault::Panicked`](crate::Fault::Panicked),
    /// after which the next listener runs. Off, which is the default, the panic unwinds to the caller. Set during a
    /// delivery, it counts from the next message.
    pub fn catch_panics(&mut self, catch: bool) {
        self.edit().catch_panics(catch);
    }
}
