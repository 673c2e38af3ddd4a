//! Setting timers.

use std::panic::Location;
use std::rc::Rc;

use crate::id::TimerId;
use crate::index::{RouteId, TimerSlot};
use crate::message::{AnyMessage, Message, MessageType, route_of};
use crate::origin::{Origin, Via};
use crate::payload::Payload;
use crate::raw::Capsule;
use crate::state::{Alarm, State};
use crate::store::timers::{Phase, Repeat, Terms};
use crate::time::Nanos;
use crate::timer::{Owner, Timer, When};

struct Sends<M>(M);

impl<M: Message> Alarm for Sends<M> {
    fn ring(&mut self, state: &mut State, origin: Origin) {
        state.deliver(route_of::<M>(), Payload::Unique(&mut self.0), Via::Timer, origin);
    }

    fn message(&self) -> Option<&dyn AnyMessage> {
        Some(&self.0)
    }
}

/// A sticky broadcast shares its value with the copy that is kept, since it may not be cloned.
struct SendsAndKeeps(Rc<dyn AnyMessage>);

impl Alarm for SendsAndKeeps {
    fn ring(&mut self, state: &mut State, origin: Origin) {
        state.keep_and_deliver_shared(Rc::clone(&self.0), Via::Timer, origin);
    }

    fn message(&self) -> Option<&dyn AnyMessage> {
        Some(&*self.0)
    }
}

#[inline]
pub(crate) fn alarm_for<M: Message>(message: M, is_broadcast: bool) -> Capsule<dyn Alarm> {
    if M::__OPTIONS.sticky && is_broadcast {
        Capsule::new(SendsAndKeeps(Rc::new(message)))
    } else {
        Capsule::new(Sends(message))
    }
}

impl State {
    #[inline]
    #[track_caller]
    pub(crate) fn schedule<M: Message>(&mut self, message: M, timer: Timer) -> TimerId {
        if self.routes.find(route_of::<M>()).is_none() {
            self.route(MessageType::of::<M>());
        }
        self.schedule_alarm(route_of::<M>(), alarm_for(message, timer.target.is_none()), timer)
    }

    #[track_caller]
    fn schedule_alarm(&mut self, route: RouteId, alarm: Capsule<dyn Alarm>, timer: Timer) -> TimerId {
        #[expect(clippy::manual_map, reason = "a closure would be blamed for a panic, in place of the caller")]
        let named_clock = match timer.clock {
            Some(clock) => Some(self.clock_slot(clock)),
            None => None,
        };
        let sender = self.acting();
        let owner = match timer.owner {
            Owner::Implied => sender.map(|sender| self.arena.id(sender)).or(timer.target),
            Owner::Nobody => None,
            Owner::Listener(owner) => Some(owner),
        };
        let Ok(owner) = self.all_alive(owner) else { return self.timers.stillborn() };
        let key = timer.key.map(Rc::from);
        let holder = key.as_ref().and_then(|key| self.timers.keys.find(owner, key));
        let _replaced = holder.map(|holder| self.end_timer(holder));
        let (Ok(target), false) = (self.all_alive(timer.target), timer.times == Some(0)) else {
            return self.timers.stillborn();
        };
        let clock = named_clock.unwrap_or_else(|| self.clock_of(target.or(owner)));
        let (span, repeat) = match timer.when {
            When::After(delay) => (delay.into(), Repeat::Never),
            When::At(moment) => (self.clocks[clock].time_until(moment.into()), Repeat::Never),
            When::Every(period) => {
                (period.into(), if timer.times.is_some() { Repeat::Counted } else { Repeat::Forever })
            }
        };
        let (left, missed) = (timer.times.unwrap_or(0), timer.missed);
        let terms = Terms { span, route: Some(route), sender, owner, target, clock, left, repeat, missed };
        let slot = self.add_timer(terms, key, alarm, self.origin(Location::caller()));
        self.restart(slot);
        self.timers.id(slot)
    }

    /// Adds a timer that must then be set.
    #[inline]
    pub(crate) fn add_timer(
        &mut self,
        terms: Terms,
        key: Option<Rc<str>>,
        alarm: Capsule<dyn Alarm>,
        origin: Option<Origin>,
    ) -> TimerSlot {
        self.pin(terms.sender);
        let slot = self.timers.insert(terms, key, alarm);
        self.timers.origins.set(slot, origin.unwrap_or_default());
        slot
    }

    /// Sets a timer to wait for its whole span.
    #[inline]
    pub(crate) fn restart(&mut self, slot: TimerSlot) {
        let Terms { span, clock, .. } = self.timers[slot].terms;
        let phase = if span == Nanos::ZERO { Phase::NextAdvance } else { Phase::Moment };
        self.timers.set(slot, phase, span, self.clocks[clock].now);
    }
}
