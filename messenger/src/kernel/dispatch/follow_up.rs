//! Sending follow-ups, and what each kind does at its turn.

use std::any::TypeId;

use super::walk::Arrival;
use crate::defer::finally;
use crate::kernel::pending::{Call, Cause, Edge, Work};
use crate::kernel::raw::Item;
use crate::kernel::world::Flags;
use crate::kernel::{Context, Kernel};
use crate::model::address::{Address, Marks};
use crate::model::index::RouteId;
use crate::model::message::{AnyMessage, Message, MessageType, route_of};
use crate::model::origin::CallSite;
use crate::model::payload::Payload;
use crate::model::target::Target;
use crate::model::time::Nanos;

struct FollowUp<M>(M);

impl<M: Message> Item<Kernel, Cause> for FollowUp<M> {
    #[inline]
    fn key() -> RouteId {
        route_of::<M>()
    }

    #[inline(always)]
    fn arrive(self, kernel: &mut Kernel, address: Address, cause: Cause) {
        kernel.frame.next_call(cause.trail);
        match address.target {
            None if kernel.pending.last_words.has_no_hearers() => {
                kernel.deliver_owned(address, Nanos::NEVER, self.0, || Arrival::FollowUp(cause.call));
            }
            _ => self.arrive_otherwise(kernel, address, cause),
        }
    }
}

impl<M: Message> FollowUp<M> {
    /// Out of line, so that a broadcast does not pay for the registers that this needs.
    #[inline(never)]
    fn arrive_otherwise(mut self, kernel: &mut Kernel, address: Address, cause: Cause) {
        if kernel.pending.last_words.has_no_hearers() || M::__OPTIONS.sticky && address.is_broadcast() {
            kernel.deliver_owned(address, Nanos::NEVER, self.0, || Arrival::FollowUp(cause.call));
        } else {
            kernel.deliver_erased(address, Nanos::NEVER, Payload::Unique(&mut self.0), Arrival::FollowUp(cause.call));
        }
    }
}

type Then = Box<dyn FnOnce(Box<dyn AnyMessage>, &mut Context<'_>)>;

/// The rarer kinds, which share one entry in the buffer's table of types.
enum Rare {
    Boxed(Box<dyn AnyMessage>),
    Question(Box<dyn AnyMessage>, Then),
    /// Its task stands in its address as the target.
    FirstStep,
}

impl Item<Kernel, Cause> for Rare {
    fn key() -> RouteId {
        RouteId::of(TypeId::of::<Self>())
    }

    fn arrive(self, kernel: &mut Kernel, address: Address, cause: Cause) {
        kernel.frame.next_call(cause.trail);
        match (self, address.target) {
            (Self::Boxed(message), _) => {
                kernel.deliver_boxed(address, Nanos::NEVER, message, Arrival::FollowUp(cause.call));
            }
            (Self::Question(message, then), _) => kernel.answer(address, cause, message, then),
            (Self::FirstStep, Some(task)) => {
                kernel.step_task(kernel.world.nodes.id(task), kernel.pending.follow_ups.last_origin().cause);
            }
            (Self::FirstStep, None) => {}
        }
    }
}

impl Kernel {
    /// From whoever is acting. A target that has ended may yet hear, if this call has removed it.
    #[inline(always)]
    pub(super) fn follow_up_address(&self, route: RouteId, target: Option<Target>) -> Address {
        self.signed(self.address_unless(route, target, Flags::DROPPED))
    }

    #[inline(always)]
    pub(crate) fn follow_up<M: Message>(&mut self, target: Option<Target>, message: M, line: CallSite) {
        let address = self.follow_up_address(route_of::<M>(), target);
        if !self.count_step(address.route, Some(line)) {
            return self.add_route(MessageType::of::<M>());
        }
        let refused = match self.host.watch.is_recording() {
            true => Err(FollowUp(message)),
            false => self.pending.follow_ups.try_push(address, self.frame.cause(), FollowUp(message)),
        };
        if let Err(item) = refused {
            self.push_follow_up(address, item, line);
        }
    }

    #[cold]
    #[inline(never)]
    fn push_follow_up<M: Message>(&mut self, address: Address, item: FollowUp<M>, line: CallSite) {
        self.add_route(MessageType::of::<M>());
        self.pending.follow_ups.push(address, self.frame.cause(), item, self.origin(Some(line)));
    }

    /// Broadcasts a message whose type is not known, and that no line of the program sends.
    pub(crate) fn follow_up_boxed(&mut self, message: Box<dyn AnyMessage>) {
        let route = self.route(&*message);
        let address = self.follow_up_address(route, None);
        self.push_counted(address, Rare::Boxed(message), None);
    }

    pub(crate) fn ask_then(&mut self, message: Box<dyn AnyMessage>, then: Then, line: CallSite) {
        let route = self.route(&*message);
        let address = self.follow_up_address(route, None);
        self.push_counted(address, Rare::Question(message, then), Some(line));
    }

    fn push_counted(&mut self, address: Address, item: Rare, line: Option<CallSite>) {
        if self.count_step(address.route, line) {
            self.pending.follow_ups.push(address, self.frame.cause(), item, self.origin(line));
        }
    }

    /// The step must have been counted.
    pub(in crate::kernel) fn push_first_step(&mut self, task: crate::model::index::Slot, line: CallSite) {
        let address = Address { target: Some(task), ..Address::OPEN };
        self.pending.follow_ups.push(address, self.own_cause(), Rare::FirstStep, self.origin(Some(line)));
    }

    /// Sends a message of the messenger's own, which is nobody's last word.
    pub(in crate::kernel) fn push_notice(&mut self, address: Address, message: Box<dyn AnyMessage>) {
        let address = Address { route: Some(self.route(&*message)), marks: address.marks | Marks::NOTICE, ..address };
        self.pending.signals.raise(Work::CASCADE);
        self.pending.follow_ups.push(address, self.own_cause(), Rare::Boxed(message), self.origin(None));
    }

    fn own_cause(&self) -> Cause {
        Cause { trail: self.frame.trail(), ..Cause::NONE }
    }

    /// Delivers a message as if it were the next follow-up.
    pub(crate) fn deliver_as_follow_up(&mut self, address: Address, message: Box<dyn AnyMessage>) {
        let address = Address { route: Some(self.route(&*message)), ..address };
        Rare::Boxed(message).arrive(self, address, Cause::NONE);
    }

    fn answer(&mut self, address: Address, cause: Cause, mut message: Box<dyn AnyMessage>, then: Then) {
        self.deliver_erased(address, Nanos::NEVER, Payload::Unique(&mut *message), Arrival::FollowUp(cause.call));
        self.make_changes();
        let (asker, call) = (address.sender, Call { number: cause.call, actor: address.sender });
        if asker.is_none_or(|asker| self.is_present(asker, Some(call))) {
            self.frame.reopen();
            let mut kernel = finally(self, |kernel| kernel.frame.close());
            let catches = kernel.host.watch.catches_panics();
            if let Err(panic) = kernel.catching(catches, |kernel| kernel.act_for(asker, |cx| then(message, cx))) {
                kernel.report_panic(asker, &*panic);
            }
        }
    }

    /// Counts a follow-up, a nested message or a task's step, and says whether the cascade has room for it.
    #[inline(always)]
    pub(crate) fn count_step(&mut self, to: Option<RouteId>, line: Option<CallSite>) -> bool {
        self.pending.signals.raise(Work::CASCADE);
        self.pending.cascade.trace(self.frame.trail());
        let is_admitted =
            self.pending.cascade.admit(self.host.limits.cascade, || Edge { from: self.frame.route(), to, line });
        if !is_admitted {
            self.pending.signals.raise(Work::RUNAWAY);
        }
        is_admitted
    }
}
