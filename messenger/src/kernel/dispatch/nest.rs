//! Delivering a message inside a handler that has handed itself back.

use std::any::{TypeId, type_name};

use super::walk::Arrival;
use crate::defer::finally;
use crate::kernel::Kernel;
use crate::kernel::pending::{Edge, Work};
use crate::kernel::raw::hand_back;
use crate::model::address::Address;
use crate::model::message::{Message, MessageType, route_of};
use crate::model::names::short_type_name;
use crate::model::origin::{CallSite, Origin};
use crate::model::outcome::Delivery;
use crate::model::payload::Payload;
use crate::model::target::Target;
use crate::model::time::Nanos;

impl Kernel {
    /// Delivers a message and all that it causes. The follow-ups that were waiting go on waiting.
    #[inline]
    #[track_caller]
    pub(crate) fn resolve<L: 'static, M: Message>(
        &mut self,
        me: &mut L,
        target: Option<Target>,
        mut message: M,
    ) -> Delivery {
        self.nest::<L, M>(me, target, |kernel, address, arrival| match M::__OPTIONS.sticky && address.is_broadcast() {
            true => kernel.keep_and_deliver(address, Nanos::NEVER, message, arrival),
            false => kernel.deliver_nested(address, &mut message, arrival),
        })
    }

    /// As [`resolve`](Self::resolve), for a message that comes back.
    #[inline]
    #[track_caller]
    pub(crate) fn ask_within<L: 'static, M: Message>(
        &mut self,
        me: &mut L,
        target: Option<Target>,
        mut message: M,
    ) -> M {
        self.nest::<L, M>(me, target, |kernel, address, arrival| kernel.deliver_nested(address, &mut message, arrival));
        message
    }

    #[inline]
    fn deliver_nested<M: Message>(&mut self, address: Address, message: &mut M, arrival: Arrival) -> Delivery {
        match self.pending.last_words.has_no_hearers() {
            true => self.deliver(address, Nanos::NEVER, message, || arrival),
            false => self.deliver_erased(address, Nanos::NEVER, Payload::Unique(message), arrival),
        }
    }

    #[inline]
    #[track_caller]
    fn nest<L: 'static, M: Message>(
        &mut self,
        me: &mut L,
        target: Option<Target>,
        deliver: impl FnOnce(&mut Self, Address, Arrival) -> Delivery,
    ) -> Delivery {
        let (address, line) = (self.follow_up_address(route_of::<M>(), target), std::panic::Location::caller());
        let nested = |kernel: &mut Self| {
            if !kernel.admit_nested(address, line, MessageType::of::<M>) {
                return Delivery::default();
            }
            let cause = kernel.frame.cause();
            let arrival = Arrival::Nested(cause.call, Origin { line: Some(line), cause: kernel.frame.serial() });
            let (outer, has_set_aside) = (kernel.frame.nest(), kernel.pending.follow_ups.set_aside());
            let mut kernel = finally(kernel, move |kernel| {
                kernel.frame.unnest(&outer);
                if has_set_aside {
                    kernel.resume_follow_ups();
                }
            });
            kernel.settle_nested();
            kernel.frame.next_call(cause.trail);
            let delivery = deliver(&mut kernel, address, arrival);
            kernel.settle_nested();
            delivery
        };
        match hand_back(self, me, nested) {
            Ok(delivery) => delivery,
            Err(nested) if TypeId::of::<L>() == TypeId::of::<()>() && self.arena.running().is_none() => nested(self),
            Err(_) => self.refuse_stranger(TypeId::of::<L>(), type_name::<L>()),
        }
    }

    fn resume_follow_ups(&mut self) {
        self.pending.follow_ups.resume();
        self.pending.signals.raise(Work::READY);
    }

    /// Says whether the limits allow one more nested message.
    #[inline]
    fn admit_nested(&mut self, address: Address, line: CallSite, message: fn() -> MessageType) -> bool {
        let is_usual = self.frame.depth() < self.host.limits.depth / 2 && !self.pending.cascade.is_too_deep();
        let is_admitted =
            (is_usual || self.admit_deep(address, line, message())) && self.count_step(address.route, Some(line));
        if !is_admitted {
            self.add_route(message());
        }
        is_admitted
    }

    #[cold]
    fn admit_deep(&mut self, address: Address, line: CallSite, message: MessageType) -> bool {
        if self.pending.cascade.is_too_deep() {
            return false;
        }
        self.add_route(message);
        self.pending.cascade.note_from_now(self.host.limits.cascade);
        self.pending.cascade.note(Edge { from: self.frame.route(), to: address.route, line: Some(line) });
        if self.frame.depth() < self.host.limits.depth {
            return true;
        }
        self.pending.cascade.set_too_deep();
        self.pending.signals.raise(Work::CASCADE);
        self.report(self.runaway(&self.pending.cascade.culprits(), 1));
        false
    }

    #[cold]
    #[track_caller]
    fn refuse_stranger(&self, type_id: TypeId, given: &str) -> ! {
        let given = short_type_name(given);
        let Some(running) = self.arena.running().map(|slot| self.registry.listener_type(self.world.nodes.kind(slot)))
        else {
            panic!("no listener is running here, so there is none to hand back: pass `&mut ()`, not a `{given}`")
        };
        let name = short_type_name(running.name);
        assert!(running.type_id == type_id, "the running listener is a `{name}`, not a `{given}`: pass `self`");
        panic!("this `{given}` is not the running listener: pass `self`")
    }
}
