//! What a program asks of timers and clocks, where it matters who asks or what a selection picks out.

use std::panic::Location;
use std::rc::Rc;
use std::time::Duration;

use super::editor::Editor;
use crate::kernel::pending::{Call, Made};
use crate::kernel::value::TimerValue;
use crate::kernel::world::image::Standing;
use crate::kernel::world::{Round, Terms};
use crate::model::fault::Loss;
use crate::model::id::{ClockId, ListenerId, TimerId};
use crate::model::index::{ClockSlot, RouteId, TimerSlot};
use crate::model::message::{Message, MessageType, known_route_of, route_of};
use crate::model::time::Nanos;
use crate::model::timer::{Owner, Timer, Timers, When};

impl Editor<'_> {
    /// Leaves in `replaced` the message of a timer whose key this one takes, for the caller to drop.
    #[inline]
    #[track_caller]
    pub(in crate::kernel) fn schedule<M: Message>(
        &mut self,
        message: M,
        timer: Timer,
        replaced: &mut Option<TimerValue>,
    ) -> TimerId {
        assert!(
            !M::__OPTIONS.mutable || !matches!(timer.when, When::Every(_)) || M::__cloner().is_some(),
            "each firing of a repeating timer starts from the scheduled value, so the `mutable` message `{}` must be \
             `Clone`: add `#[derive(Clone)]`, and bound any type parameters by `Clone`",
            M::__info().type_name
        );
        if !self.world.registry().knows_maybe_route(known_route_of::<M>()) {
            self.world.routing.add_route(MessageType::of::<M>());
        }
        let (id, room) = self.schedule_empty(route_of::<M>(), &timer, replaced);
        if let Some(room) = room {
            *room = Some(TimerValue::new(message, timer.target.is_none()));
        }
        id
    }

    /// Gives the place for its message, unless it has ended at once. Written there, the message is never copied.
    #[track_caller]
    fn schedule_empty(
        &mut self,
        route: RouteId,
        timer: &Timer,
        replaced: &mut Option<TimerValue>,
    ) -> (TimerId, Option<&mut Option<TimerValue>>) {
        let (line, sender, aim) = (Location::caller(), self.acting(), timer.target.map(|target| target.id));
        // A closure would be blamed for a panic, in place of the caller.
        let named_clock = match timer.clock {
            Some(clock) => self.world.clocks().find(clock).map(Some).ok_or(()),
            None => Ok(None),
        };
        // An owner that is named shows what the caller intends, so no loss of its timer is a surprise.
        let call = self.current_call().filter(|_| !matches!(timer.owner, Owner::Listener(_)));
        let owner = match timer.owner {
            Owner::Implied => sender.map(|sender| self.world.nodes.id(sender)).or(aim),
            Owner::Nobody => None,
            Owner::Listener(owner) => Some(owner),
        };
        let Ok(owner) = self.world.nodes.all_live(owner) else {
            if call.is_some() && sender.is_some() && timer.times != Some(0) {
                self.report_loss(Loss::OwnerEnded, self.world.registry().name(route), line, aim);
            }
            return (self.world.time.timers_mut().stale_id(), None);
        };
        let key = timer.key.as_deref().map(Rc::<str>::from);
        if let Some(holder) = key.as_ref().and_then(|key| self.world.timers().keyed(owner, key)) {
            *replaced = self.replace_timer(holder, call, aim);
        }
        let target = self.world.nodes.all_live(aim);
        let (Ok(target), Ok(named_clock), false) = (target, named_clock, timer.times == Some(0)) else {
            return (self.world.time.timers_mut().stale_id(), None);
        };
        let clock = named_clock.unwrap_or_else(|| self.world.clocks().default_for(&self.world.nodes, owner, target));
        let (span, repeat) = match timer.when {
            When::After(delay) => (delay.into(), None),
            When::At(moment) => (Nanos::from(moment).since(self.world.clocks().now(clock)), None),
            When::Every(period) => (period.into(), Some(timer.missed)),
        };
        let (count, reach) = (timer.times.unwrap_or(0), timer.target.map(|target| target.reach).unwrap_or_default());
        let terms = Terms { span, sender, owner, target, clock, count, route: Some(route), repeat, reach };
        let slot = self.timing().add_timer(None, terms, key, None, Some(line));
        let (timers, first) = (self.world.time.timers_mut(), timer.first.map(Nanos::from));
        timers.set_has_default_clock(slot, named_clock.is_none());
        timers.set_round(slot, first.map_or(Round::Plain, Round::First));
        self.world.time.set_after(slot, first.unwrap_or(span));
        let id = self.world.timers().id(slot);
        if let Some(call) = call {
            self.pending.note_fresh_timer(Made { id, call, line });
        }
        (id, Some(self.world.time.timers_mut().value_mut(slot)))
    }

    /// Ends a timer whose key a newer one needs.
    fn replace_timer(&mut self, holder: TimerSlot, call: Option<Call>, aim: Option<ListenerId>) -> Option<TimerValue> {
        if let Some(made) = self.pending.fresh.timer(self.world.timers().id(holder)).filter(|it| Some(it.call) == call)
            && self.target_of(holder) != aim
        {
            self.report_lost_timer(Loss::KeyReused, holder, made.line);
        }
        self.host.tell_of_timer_end(self.world, self.frame, holder, None);
        self.timing().end_timer(holder)
    }

    #[inline]
    fn changing_timers(&self, selection: &Timers) {
        let is_saved = |timer| self.world.standing_of_timer(timer) == Standing::Saved;
        self.host.changing(self.frame, || self.world.select(selection).into_iter().any(is_saved));
    }

    #[inline]
    pub(crate) fn cancel(&mut self, selection: &Timers) -> usize {
        self.changing_timers(selection);
        match selection.only() {
            Some(id) => self.world.timers().find(id).map(|slot| self.timing().end_timer(slot)).is_some().into(),
            None => self.cancel_each(selection),
        }
    }

    #[inline(never)]
    fn cancel_each(&mut self, selection: &Timers) -> usize {
        let timers = self.world.select_messages(selection);
        let values: Vec<_> = timers.into_iter().map(|slot| self.timing().end_timer(slot)).collect();
        values.len()
    }

    /// Says how many have changed, not counting sleeps.
    pub(crate) fn set_paused(&mut self, selection: &Timers, paused: bool) -> usize {
        self.changing_timers(selection);
        let (only, many) = match selection.only() {
            Some(id) => (self.world.timers().find(id), Vec::new()),
            None => (None, self.world.select(selection)),
        };
        let time = &mut self.world.time;
        let counts = |&slot: &TimerSlot| time.set_paused(slot, paused) && time.timers().terms(slot).route.is_some();
        only.into_iter().chain(many).filter(counts).count()
    }

    /// See [`Timing::set_span`](super::timers::Timing::set_span). Says whether there is such a timer.
    #[track_caller]
    pub(crate) fn set_span(&mut self, id: TimerId, span: Duration, keeps_elapsed: bool) -> bool {
        let Some(slot) = self.world.timers().find(id) else { return false };
        self.changing_timers(&id.into());
        self.timing().set_span(slot, span.into(), keeps_elapsed);
        true
    }
}

/// Named clocks.
impl Editor<'_> {
    /// Finds the clock with this name, or starts one at zero.
    pub(crate) fn add_clock(&mut self, name: &str, is_transient: bool) -> ClockSlot {
        let asker = self.acting();
        self.timing().add_clock(asker, name, is_transient)
    }

    #[track_caller]
    pub(crate) fn add_clock_in(&mut self, parent: ClockId, name: &str) -> ClockId {
        let asker = self.acting();
        self.timing().add_clock_in(asker, parent, name)
    }
}
