//! Setting and ending timers, and reporting those that end in the very call that made them.

use std::panic::Location;
use std::rc::Rc;

use crate::kernel::pending::{Call, Made, OuterChange, Work};
use crate::kernel::value::TimerValue;
use crate::kernel::world::{Round, Terms};
use crate::kernel::{Event, Kernel};
use crate::model::fault::{Fault, Loss, TASK};
use crate::model::id::{ListenerId, TimerId};
use crate::model::index::{RouteId, Slot, TimerSlot};
use crate::model::message::{Message, MessageType, known_route_of, route_of};
use crate::model::origin::CallSite;
use crate::model::time::Nanos;
use crate::model::timer::{Owner, Timer, When};

impl Kernel {
    #[inline]
    #[track_caller]
    pub(crate) fn schedule<M: Message>(&mut self, message: M, timer: Timer) -> TimerId {
        assert!(
            !M::__OPTIONS.mutable || !matches!(timer.when, When::Every(_)) || M::__cloner().is_some(),
            "each firing of a repeating timer starts from the scheduled value, so the `mutable` message `{}` must be \
             `Clone`: add `#[derive(Clone)]`, and bound any type parameters by `Clone`",
            M::__info().type_name
        );
        if !self.registry.knows_maybe_route(known_route_of::<M>()) {
            self.add_route(MessageType::of::<M>());
        }
        self.schedule_value(route_of::<M>(), TimerValue::new(message, timer.target.is_none()), &timer)
    }

    #[track_caller]
    fn schedule_value(&mut self, route: RouteId, value: TimerValue, timer: &Timer) -> TimerId {
        let (line, sender, aim) = (Location::caller(), self.acting(), timer.target.map(|target| target.id));
        // A closure would be blamed for a panic, in place of the caller.
        let named_clock = match timer.clock {
            Some(clock) => self.clocks().find(clock).map(Some).ok_or(()),
            None => Ok(None),
        };
        // An owner that is named shows what the caller intends, so no loss of its timer is a surprise.
        let call = self.current_call().filter(|_| !matches!(timer.owner, Owner::Listener(_)));
        let owner = match timer.owner {
            Owner::Implied => sender.map(|sender| self.world.nodes.id(sender)).or(aim),
            Owner::Nobody => None,
            Owner::Listener(owner) => Some(owner),
        };
        let Ok(owner) = self.all_live(owner) else {
            if call.is_some() && sender.is_some() && timer.times != Some(0) {
                self.report_loss(Loss::OwnerEnded, self.registry.name(route), line, aim);
            }
            return self.world.time.timers_mut().stale_id();
        };
        let key = timer.key.as_deref().map(Rc::<str>::from);
        let _replaced =
            key.as_ref().and_then(|key| self.timers().keyed(owner, key)).map(|it| self.replace_timer(it, call, aim));
        let (Ok(target), Ok(named_clock), false) = (self.all_live(aim), named_clock, timer.times == Some(0)) else {
            return self.world.time.timers_mut().stale_id();
        };
        let clock = named_clock.unwrap_or_else(|| self.default_clock(owner, target));
        let (span, repeat) = match timer.when {
            When::After(delay) => (delay.into(), None),
            When::At(moment) => (Nanos::from(moment).since(self.clocks().now(clock)), None),
            When::Every(period) => (period.into(), Some(timer.missed)),
        };
        let (count, reach) = (timer.times.unwrap_or(0), timer.target.map(|target| target.reach).unwrap_or_default());
        let terms = Terms { span, sender, owner, target, clock, count, route: Some(route), repeat, reach };
        let (slot, first) = (self.add_timer(None, terms, key, Some(value), Some(line)), timer.first.map(Nanos::from));
        let timers = self.world.time.timers_mut();
        timers.set_has_default_clock(slot, named_clock.is_none());
        timers.set_round(slot, first.map_or(Round::Plain, Round::First));
        self.world.time.set_after(slot, first.unwrap_or(span));
        let id = self.timers().id(slot);
        if !self.screen_timer(slot) {
            let _refused = self.end_timer(slot);
            return id;
        }
        if let Some(call) = call {
            self.pending.fresh.add_timer(Made { id, call, line });
            self.pending.signals.raise(Work::OUTER_CHANGES);
        }
        id
    }

    /// Ends a timer whose key a newer one needs.
    fn replace_timer(&mut self, holder: TimerSlot, call: Option<Call>, aim: Option<ListenerId>) -> Option<TimerValue> {
        let timer = self.timers().id(holder);
        if let Some(made) = self.pending.fresh.timer(timer).filter(|made| Some(made.call) == call)
            && self.target_of(holder) != aim
        {
            self.report_lost_timer(Loss::KeyReused, holder, made.line);
        }
        self.tell_monitors(Event::TimerEnding { timer, with: None });
        self.end_timer(holder)
    }

    fn target_of(&self, timer: TimerSlot) -> Option<ListenerId> {
        self.timers().terms(timer).target.map(|target| self.world.nodes.id(target))
    }

    /// Adds a timer that must then be set.
    #[inline(always)]
    pub(in crate::kernel) fn add_timer(
        &mut self,
        id: Option<TimerId>,
        terms: Terms,
        key: Option<Rc<str>>,
        value: Option<TimerValue>,
        line: Option<CallSite>,
    ) -> TimerSlot {
        terms.sender.into_iter().for_each(|sender| self.world.nodes.retain(sender));
        let origin = self.origin(line).unwrap_or_default();
        let timers = self.world.time.timers_mut();
        let slot = timers.insert(id, terms, key, value);
        timers.set_origin(slot, origin);
        slot
    }

    /// Gives the timer's message, unless that is being delivered, for the caller to drop when the world is whole.
    #[inline]
    pub(in crate::kernel) fn end_timer(&mut self, timer: TimerSlot) -> Option<TimerValue> {
        let (terms, value) = self.world.time.remove(timer);
        self.release(terms.sender);
        value
    }

    /// Reports what a call has made for its own listener, which it is about to remove.
    pub(super) fn note_losses(&mut self, call: Call) {
        let owned = |made: Made<TimerId>| Some((self.timers().find(made.id)?, made.line));
        let is_task = self.frame.route().is_none();
        let timers: Vec<_> = self.pending.fresh.timers(call, is_task).filter_map(owned).collect();
        for (timer, line) in timers {
            if self.timers().terms(timer).owner == call.actor {
                self.report_lost_timer(Loss::OwnerEnded, timer, line);
            }
        }
        let tasks: Vec<_> =
            self.pending.fresh.tasks(call, is_task).filter(|made| self.world.nodes.live(made.id).is_some()).collect();
        tasks.into_iter().for_each(|made| self.report_loss(Loss::ListenerEnded, TASK, made.line, None));
    }

    fn report_lost_timer(&mut self, loss: Loss, timer: TimerSlot, line: CallSite) {
        let message = self.timers().terms(timer).route.map_or(TASK, |route| self.registry.name(route));
        self.report_loss(loss, message, line, self.target_of(timer));
    }

    /// It is reported once the message is done, unless `target` has ended by then.
    pub(super) fn report_loss(
        &mut self,
        loss: Loss,
        message: &'static str,
        line: CallSite,
        target: Option<ListenerId>,
    ) {
        let fault = self.lost(self.acting(), loss, message, line);
        self.defer_outer(OuterChange::Report(Box::new(fault), target));
    }

    pub(crate) fn lost(&self, listener: Option<Slot>, loss: Loss, message: &'static str, line: CallSite) -> Fault {
        let (listener, listener_type) = self.culprit(listener);
        Fault::Lost { listener, listener_type, message, line, cure: loss.cure() }
    }
}
