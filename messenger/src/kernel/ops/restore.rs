//! Putting clocks, timers and messages in place as they once stood. None of this runs users' code.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::kernel::value::TimerValue;
use crate::kernel::world::{ClockKind, ClockState, Flags, Kept, Phase, Role, Round, Terms};
use crate::kernel::{Kernel, TaskBody};
use crate::model::address::{Address, Marks};
use crate::model::id::{ListenerId, TimerId};
use crate::model::index::{ClockSlot, RouteId, Slot, TimerSlot};
use crate::model::message::{AnyMessage, MessageType};
use crate::model::origin::{CallSite, Origin};
use crate::model::stamp::Stamp;
use crate::model::time::Nanos;

/// How far a timer has got.
#[derive(Clone, Copy)]
pub(crate) struct Countdown {
    pub(crate) phase: Phase,
    pub(crate) remaining: Nanos,
    pub(crate) round: Round,
    pub(crate) frames_waited: u64,
    pub(crate) is_paused: bool,
}

/// What a clock is to read, and the time that it has yet to move through.
#[derive(Clone, Copy)]
pub(crate) struct ClockSetting {
    pub(crate) state: ClockState,
    pub(crate) owed: Nanos,
}

/// Clocks.
impl Kernel {
    /// Gives each clock its parent. A nesting that would make a cycle is not made.
    pub(crate) fn nest_clocks(&mut self, mut nestings: Vec<(ClockSlot, Option<ClockSlot>)>) {
        nestings.retain(|&(clock, parent)| self.clocks().parent(clock) != parent);
        // All come loose first, since the old nesting and half of the new one could make a cycle.
        nestings.iter().for_each(|&(clock, _)| self.nest_clock(clock, None));
        for (clock, parent) in nestings {
            if parent.is_some_and(|parent| self.clocks().lineage(parent).all(|it| it != clock)) {
                self.nest_clock(clock, parent);
            }
        }
    }

    fn nest_clock(&mut self, clock: ClockSlot, parent: Option<ClockSlot>) {
        let ClockKind::Own(listener) = *self.clocks().kind(clock) else {
            return self.world.time.set_parent(clock, parent);
        };
        let (nodes, parent) = (&mut self.world.nodes, parent.unwrap_or(ClockSlot::MAIN));
        let inherited = nodes.owner(listener).map_or(ClockSlot::MAIN, |owner| nodes.clock(owner));
        nodes.assign_clock(listener, Some(parent).filter(|&parent| parent != inherited));
        self.hand_down(listener);
    }

    /// Moves clocks, backwards too. Timers keep their remaining time, and messages their age. If the main clock is
    /// among them, they take their turns in this order, ahead of all others. One with no setting only takes its turn.
    pub(crate) fn set_clocks(&mut self, settings: &[(ClockSlot, Option<ClockSetting>)]) {
        let moved: FxHashSet<_> = settings.iter().map(|&(clock, _)| clock).collect();
        let (timers, others): (Vec<_>, _) = match moved.contains(&ClockSlot::MAIN) {
            true => (self.timers().all().collect(), self.clocks().in_order()),
            false => (settings.iter().flat_map(|&(clock, _)| self.timers().on(clock)).collect(), Vec::new()),
        };
        let time = &mut self.world.time;
        let waiting = timers.into_iter().filter(|&timer| time.timers().phase(timer) == Phase::Moment);
        let remaining: Vec<_> = waiting.map(|timer| (timer, time.remaining(timer))).collect();
        let then = time.main_now();
        let others = others.into_iter().filter(|clock| !moved.contains(clock)).map(|clock| (clock, None));
        for (clock, setting) in settings.iter().copied().chain(others) {
            let present = || (time.clocks().get(Some(clock)).state(), time.clocks().arrears(clock));
            let (state, arrears) = setting.map_or_else(present, |it| (it.state, (0, it.owed)));
            time.restore_clock(clock, state, arrears);
        }
        remaining.into_iter().for_each(|(timer, remaining)| time.set(timer, Phase::Moment, remaining));
        let now = time.main_now();
        if now != then {
            self.world.sticky.shift(then, now);
            self.retain_queued(|_, _, sent_at| {
                *sent_at = now - (then - *sent_at);
                true
            });
        }
    }
}

/// Timers and messages.
impl Kernel {
    pub(crate) fn discard_timers(&mut self, timers: impl IntoIterator<Item = TimerSlot>) {
        let values: Vec<_> = timers.into_iter().map(|timer| self.end_timer(timer)).collect();
        if !values.is_empty() {
            self.discard(values);
        }
    }

    /// As in `schedule`, a key in use passes to the newer timer.
    pub(crate) fn resume_timer(
        &mut self,
        (id, terms): (TimerId, Terms),
        key: Option<Rc<str>>,
        value: Option<TimerValue>,
        countdown: Countdown,
        has_default_clock: bool,
        line: CallSite,
    ) {
        self.discard_timers(key.as_ref().and_then(|key| self.timers().keyed(terms.owner, key)));
        let timer = self.add_timer(Some(id), terms, key, value, Some(line));
        let time = &mut self.world.time;
        time.timers_mut().set_has_default_clock(timer, has_default_clock);
        time.timers_mut().set_round(timer, countdown.round);
        time.set(timer, countdown.phase, countdown.remaining);
        time.set_paused(timer, countdown.is_paused);
        time.timers_mut().set_frames_waited(timer, countdown.frames_waited);
    }

    /// Adds a task that has already begun, under an id that is later than all others. Its name must be free.
    pub(crate) fn resume_task_as(
        &mut self,
        id: ListenerId,
        listener: Option<Slot>,
        parent: Option<Slot>,
        name: Option<Rc<str>>,
        body: Rc<dyn TaskBody>,
    ) {
        let slot = self.add_node_as(Some(id), id.kind, Role::Task, parent.or(listener), false);
        self.world.tasks.insert(slot, body.into(), listener, name);
    }

    pub(crate) fn remember_outcome(&mut self, task: Stamp, has_finished: bool) {
        self.world.tasks.remember(task, has_finished, false);
    }

    /// The tasks that run in the next delivering call.
    pub(crate) fn ready_tasks(&self) -> impl Iterator<Item = ListenerId> {
        self.pending.follow_ups.ready()
    }

    /// Queues a message that has already waited for `age`. It coalesces with none that is there.
    pub(crate) fn requeue(&mut self, address: Address, age: Nanos, message: Box<dyn AnyMessage>, line: CallSite) {
        self.append(address, self.world.time.main_now() - age, message, self.origin(Some(line)));
    }

    /// Keeps a sticky value, as if everyone who is listening had heard it. Its route is given back.
    pub(crate) fn keep_unsent(
        &mut self,
        message: Box<dyn AnyMessage>,
        sender: Option<Slot>,
        age: Nanos,
        line: CallSite,
    ) -> RouteId {
        let (route, sent_at) = (self.route(&*message), self.world.time.main_now() - age);
        let replaced = self.keep(Kept { route, value: message.into(), sender, sent_at, origin: Origin::outside(line) });
        replaced.into_iter().for_each(|kept| self.discard(kept));
        route
    }

    /// Says whether a live node has heard a value that has just been kept. If not, it is late for it.
    pub(crate) fn set_has_heard(&mut self, slot: Slot, route: RouteId, has_heard: bool) {
        let is_hearing = !self.world.nodes.has(slot, Flags::DISABLED) && self.heard_routes(slot).any(|it| it == route);
        match (is_hearing, has_heard) {
            (true, false) => self.arrive_late(slot, route),
            (false, true) => self.world.sticky.set_served(route, self.world.nodes.id(slot), true),
            _ => {}
        }
    }

    /// The type and the target of each message that a panic has left on its way, unless it is for one who is gone.
    pub(crate) fn interrupted(&self) -> impl Iterator<Item = (MessageType, Option<Slot>)> {
        let follow_ups = self.pending.follow_ups.messages().filter(|it| !it.0.marks.contains(Marks::UNDELIVERABLE));
        let follow_ups = follow_ups.map(|(address, message)| (message.message_type(), address.target));
        follow_ups.chain(self.pending.carried.stranded().iter().filter_map(|stranded| {
            Some((stranded.message.message_type(), self.all_live(stranded.target.map(|target| target.id)).ok()?))
        }))
    }

    /// How many inboxes have messages that have yet to be queued.
    pub(crate) fn inboxes_with_mail(&self) -> usize {
        self.host.inboxes.all().iter().filter(|inbox| inbox.has_mail()).count()
    }
}
