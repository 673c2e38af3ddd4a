//! Delivering a message inside a handler that has handed itself back.

use std::any::{TypeId, type_name};
use std::panic::Location;

use super::settle::URGENT;
use super::walk::Arrival;
use crate::defer::finally;
use crate::kernel::Kernel;
use crate::kernel::pending::{Edge, Frame, Sent, Trail, Work};
use crate::kernel::raw::hand_back;
use crate::kernel::world::Flags;
use crate::model::address::Address;
use crate::model::index::RouteId;
use crate::model::message::{AnyMessage, Message, MessageType};
use crate::model::names::short_type_name;
use crate::model::origin::{CallSite, Origin};
use crate::model::outcome::Delivery;
use crate::model::payload::Payload;
use crate::model::target::Target;

/// How a message comes that is sent from `line`, in the frame that is set aside.
// Inlined, it would have that frame copied field by field.
#[inline(never)]
fn arrival(outer: &Frame, line: CallSite) -> Arrival {
    Arrival::Nested(outer.call_number(), Origin { line: Some(line), cause: outer.serial() })
}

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
        if M::__OPTIONS.sticky && target.is_none() {
            return self.nest_with_care(me, None, MessageType::of::<M>(), |kernel, address, arrival| {
                kernel.keep_and_deliver(address, Sent::Now, message, arrival)
            });
        }
        self.ask_within(me, target, &mut message)
    }

    /// As [`resolve`](Self::resolve), for a message that is only lent.
    #[inline]
    #[track_caller]
    pub(crate) fn ask_within<L: 'static, M: Message>(
        &mut self,
        me: &mut L,
        target: Option<Target>,
        message: &mut M,
    ) -> Delivery {
        if self.may_nest_plainly() {
            self.pending.signals.raise(Work::CASCADE);
            let address = self.address_unless(target, Flags::DROPPED);
            let (address, line) =
                (Address { sender: self.world.routing.arena().running(), ..address }, Location::caller());
            let nested = |kernel: &mut Self| {
                let outer = kernel.frame;
                let mut kernel = finally(kernel, |kernel| kernel.frame = outer);
                kernel.pending.cascade.count_quietly();
                kernel.frame.nest_for_listener();
                kernel.next_call(Trail::NONE);
                let delivery = kernel.deliver::<M, true>(address, Sent::Now, message, || arrival(&outer, line));
                kernel.settle_nested();
                delivery
            };
            if let Ok(delivery) = hand_back(self, me, nested) {
                return delivery;
            }
        }
        self.ask_with_care(me, target, message)
    }

    /// Whether nothing waits, nobody has last words to hear, and no limit is near.
    #[inline]
    fn may_nest_plainly(&self) -> bool {
        !self.pending.signals.has(URGENT)
            && self.is_plain_step()
            && !self.pending.follow_ups.has_messages()
            && self.pending.last_words.has_no_hearers()
            && self.is_shallow()
    }

    #[inline]
    fn is_shallow(&self) -> bool {
        self.frame.depth() < self.host.limits.depth / 2
    }

    #[inline(never)]
    #[track_caller]
    fn ask_with_care<L: 'static>(
        &mut self,
        me: &mut L,
        target: Option<Target>,
        message: &mut dyn AnyMessage,
    ) -> Delivery {
        self.nest_with_care(me, target, message.message_type(), |kernel, address, arrival| {
            kernel.deliver_erased(address, Sent::Now, Payload::Unique(message), arrival)
        })
    }

    #[track_caller]
    fn nest_with_care<L: 'static>(
        &mut self,
        me: &mut L,
        target: Option<Target>,
        message: MessageType,
        deliver: impl FnOnce(&mut Self, Address, Arrival) -> Delivery,
    ) -> Delivery {
        self.begin_edit();
        self.allow_plain_steps();
        self.world.routing.add_route(message);
        let (address, line) = (self.follow_up_address(message.route, target), Location::caller());
        let nested = |kernel: &mut Self| {
            let is_within_depth = kernel.admit_depth(message.route, line);
            if !is_within_depth || !kernel.count_step(address.route, Some(line)) {
                return Delivery::default();
            }
            let (outer, has_set_aside) = (kernel.frame, kernel.pending.follow_ups.set_aside());
            let mut kernel = finally(kernel, |kernel| {
                kernel.frame = outer;
                if has_set_aside {
                    kernel.resume_follow_ups();
                }
            });
            kernel.frame.nest();
            kernel.settle_nested();
            kernel.next_call(outer.trail());
            let delivery = deliver(&mut kernel, address, arrival(&outer, line));
            kernel.settle_nested();
            delivery
        };
        match hand_back(self, me, nested) {
            Ok(delivery) => delivery,
            Err(nested)
                if TypeId::of::<L>() == TypeId::of::<()>() && self.world.routing.arena().running().is_none() =>
            {
                nested(self)
            }
            Err(_) => self.refuse_stranger(TypeId::of::<L>(), type_name::<L>()),
        }
    }

    fn resume_follow_ups(&mut self) {
        self.pending.follow_ups.resume();
        self.pending.signals.raise(Work::READY);
    }

    /// Says whether the limit allows one more nested message.
    fn admit_depth(&mut self, route: RouteId, line: CallSite) -> bool {
        if self.pending.cascade.is_too_deep() {
            return false;
        }
        if self.is_shallow() {
            return true;
        }
        self.pending.cascade.note_from_now(self.host.limits.cascade);
        self.pending.cascade.note(Edge { from: self.frame.route(), to: Some(route), line: Some(line) });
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
        let Some(running) =
            self.world.routing.arena().running().map(|slot| self.registry().listener_type(self.world.nodes.kind(slot)))
        else {
            panic!("no listener is running here, so there is none to hand back: pass `&mut ()`, not the `{given}`")
        };
        let name = short_type_name(running.name);
        assert!(running.type_id == type_id, "the running listener's type is `{name}`, not `{given}`: pass `self`");
        panic!("this `{given}` is not the running listener: pass `self`")
    }
}
