//! Sending follow-ups, and what each kind does at its turn.

use super::walk::Arrival;
use crate::defer::finally;
use crate::hints::cold;
use crate::kernel::Kernel;
use crate::kernel::entries::{Rare, Then};
use crate::kernel::pending::{Actor, Call, Cause, Sent, Trail, Work};
use crate::kernel::raw::{Item, is_large};
use crate::kernel::world::Flags;
use crate::model::address::Address;
use crate::model::index::{RouteId, Slot};
use crate::model::message::{AnyMessage, Message, MessageType, route_of};
use crate::model::origin::CallSite;
use crate::model::payload::Payload;
use crate::model::target::Target;

/// A broadcast with no marks and no trail, which is what most handlers send.
struct Broadcast<M> {
    sender: Option<Slot>,
    call: u32,
    message: M,
}

impl<M: Message> Broadcast<M> {
    #[cold]
    #[inline(never)]
    fn arrive_with_care(kernel: &mut Kernel, sender: Option<Slot>, call: u32, message: M) {
        let address = Address { sender, route: Some(route_of::<M>()), ..Address::OPEN };
        Addressed { address, cause: Cause { call, trail: Trail::NONE }, message }.arrive(kernel);
    }
}

impl<M: Message> Item<Kernel> for Broadcast<M> {
    #[inline(always)]
    fn arrive(self, kernel: &mut Kernel) {
        let Self { sender, call, message } = self;
        if !kernel.pending.last_words.has_no_hearers() {
            return Self::arrive_with_care(kernel, sender, call, message);
        }
        kernel.next_call(Trail::NONE);
        kernel.deliver_owned(Address { sender, ..Address::OPEN }, Sent::Now, message, || Arrival::FollowUp(call));
    }

    #[inline]
    fn address(&self) -> Address {
        Address { sender: self.sender, route: Some(route_of::<M>()), ..Address::OPEN }
    }

    fn message(&self) -> Option<&dyn AnyMessage> {
        Some(&self.message)
    }
}

struct Addressed<M> {
    address: Address,
    cause: Cause,
    message: M,
}

impl<M: Message> Item<Kernel> for Addressed<M> {
    #[inline(never)]
    fn arrive(self, kernel: &mut Kernel) {
        let Self { address, cause, mut message } = self;
        kernel.next_call(cause.trail);
        if kernel.pending.last_words.has_no_hearers() || M::__OPTIONS.sticky && address.is_broadcast() {
            kernel.deliver_owned(address, Sent::Now, message, || Arrival::FollowUp(cause.call));
        } else {
            kernel.deliver_erased(address, Sent::Now, Payload::Unique(&mut message), Arrival::FollowUp(cause.call));
        }
    }

    fn address(&self) -> Address {
        self.address
    }

    fn message(&self) -> Option<&dyn AnyMessage> {
        Some(&self.message)
    }
}

impl Item<Kernel> for (Address, Cause, Rare) {
    fn arrive(self, kernel: &mut Kernel) {
        let (address, cause, rare) = self;
        kernel.next_call(cause.trail);
        match (rare, address.target) {
            (Rare::Boxed(message), _) => {
                kernel.deliver_boxed(address, Sent::Now, message, Arrival::FollowUp(cause.call));
            }
            (Rare::Question(message, then), _) => kernel.answer(address, cause, message, then),
            (Rare::FirstStep, Some(task)) if !kernel.world.nodes.has_ended(task) => {
                kernel.step_task(task, kernel.pending.follow_ups.last_origin().cause);
            }
            (Rare::FirstStep, _) => {}
        }
    }

    fn address(&self) -> Address {
        self.0
    }

    fn message(&self) -> Option<&dyn AnyMessage> {
        match &self.2 {
            Rare::Boxed(message) | Rare::Question(message, _) => Some(&**message),
            Rare::FirstStep => None,
        }
    }
}

impl Kernel {
    /// From whoever is acting. A target that has ended may yet hear, if this call has removed it.
    #[inline]
    pub(super) fn follow_up_address(&self, route: RouteId, target: Option<Target>) -> Address {
        self.signed(Address { route: Some(route), ..self.address_unless(target, Flags::DROPPED) })
    }

    #[inline(always)]
    pub(crate) fn follow_up<M: Message>(&mut self, target: Option<Target>, message: M, line: CallSite) {
        if const { is_large::<M>() } {
            return self.follow_up_with_care(target, message, line);
        }
        let cause = self.frame.cause();
        let pushed = match target {
            _ if !self.is_plain_step() => Err(message),
            None => {
                let item = Broadcast { sender: self.world.routing.arena().running(), call: cause.call, message };
                self.pending.follow_ups.try_push(item).map_err(|item| item.message)
            }
            Some(_) => {
                let address = self.follow_up_address(route_of::<M>(), target);
                self.pending.follow_ups.try_push(Addressed { address, cause, message }).map_err(|item| item.message)
            }
        };
        match pushed {
            Ok(()) => self.count_plain_step(),
            // Apart, so that the usual path need not spell out that there is no target.
            Err(message) if target.is_none() => self.broadcast_with_care(message, line),
            Err(message) => self.follow_up_with_care(target, message, line),
        }
    }

    /// Whether what is sent now comes from the running listener, has no marks, trail or origin, and need only be counted.
    #[inline(always)]
    pub(super) fn is_plain_step(&self) -> bool {
        // Only a supervisor marks what a listener that is running sends.
        !self.pending.signals.has(const { Work::GUARDS.union(Work::SUPERVISED) })
            && matches!((self.frame.actor(), self.frame.cause().trail), (Actor::Running, Trail::NONE))
            && self.pending.cascade.is_plain()
    }

    pub(super) fn allow_plain_steps(&mut self) {
        self.pending.cascade.set_plain_limit(if self.host.watch.is_recording() { 0 } else { self.host.limits.cascade });
    }

    #[inline(always)]
    pub(super) fn count_plain_step(&mut self) {
        self.pending.cascade.count_quietly();
        self.pending.signals.raise(Work::CASCADE);
    }

    #[cold]
    #[inline(never)]
    fn broadcast_with_care<M: Message>(&mut self, message: M, line: CallSite) {
        self.follow_up_with_care(None, message, line);
    }

    #[inline(never)]
    fn follow_up_with_care<M: Message>(&mut self, target: Option<Target>, message: M, line: CallSite) {
        self.begin_edit();
        self.allow_plain_steps();
        self.world.routing.add_route(MessageType::of::<M>());
        let (address, cause) = (self.follow_up_address(route_of::<M>(), target), self.frame.cause());
        if self.count_step(address.route, Some(line)) {
            self.pending.follow_ups.push(Addressed { address, cause, message }, self.origin(Some(line)));
        }
    }

    /// Broadcasts a message whose type is not known, and that no line of the program sends.
    pub(crate) fn follow_up_boxed(&mut self, message: Box<dyn AnyMessage>) {
        let route = self.world.routing.route(&*message);
        let address = self.follow_up_address(route, None);
        self.push_counted(address, Rare::Boxed(message), None);
    }

    pub(crate) fn ask_then(&mut self, message: Box<dyn AnyMessage>, then: Then, line: CallSite) {
        let route = self.world.routing.route(&*message);
        let address = self.follow_up_address(route, None);
        self.push_counted(address, Rare::Question(message, then), Some(line));
    }

    fn push_counted(&mut self, address: Address, item: Rare, line: Option<CallSite>) {
        if self.count_step(address.route, line) {
            self.pending.follow_ups.push((address, self.frame.cause(), item), self.origin(line));
        }
    }

    /// Delivers a message as if it were the next follow-up.
    pub(crate) fn deliver_as_follow_up(&mut self, address: Address, message: Box<dyn AnyMessage>) {
        let address = Address { route: Some(self.world.routing.route(&*message)), ..address };
        self.next_call(Trail::NONE);
        self.deliver_boxed(address, Sent::Now, message, Arrival::Interjected);
    }

    fn answer(&mut self, address: Address, cause: Cause, mut message: Box<dyn AnyMessage>, then: Then) {
        self.deliver_erased(address, Sent::Now, Payload::Unique(&mut *message), Arrival::FollowUp(cause.call));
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

    /// As [`count_step`](Self::count_step), for a task that has been woken.
    #[inline]
    pub(super) fn count_task_step(&mut self) -> bool {
        if self.frame.trail() == Trail::NONE && self.pending.cascade.is_plain() {
            // Its waking has raised the flag.
            self.pending.cascade.count_quietly();
            return true;
        }
        cold(|| {
            self.allow_plain_steps();
            self.count_step(None, None)
        })
    }

    /// Counts a follow-up, a nested message or a task's step, and says whether the cascade has room for it.
    #[inline]
    pub(crate) fn count_step(&mut self, to: Option<RouteId>, line: Option<CallSite>) -> bool {
        self.pending.count_step(&self.frame, &self.host.limits, to, line)
    }
}
