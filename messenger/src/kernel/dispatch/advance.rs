//! Moving time, and firing what falls due.

use std::time::Duration;

use rustc_hash::FxHashMap;

use super::walk::Arrival;
use crate::defer::finally;
use crate::kernel::pending::Sent;
use crate::kernel::value::TimerValue;
use crate::kernel::world::{LoneFrame, Phase, Terms};
use crate::kernel::{Activity, Event, Kernel, Outcome, OuterCall};
use crate::model::address::{Address, Marks};
use crate::model::fault::{Fault, TASK};
use crate::model::id::ClockId;
use crate::model::index::{ClockSlot, RouteId, TimerSlot};
use crate::model::message::AnyMessage;
use crate::model::payload::Payload;
use crate::model::timer::Missed;

/// Counts a clock's repeats and chained firings in one `advance`.
#[derive(Default)]
struct Load {
    firings: usize,
    /// The last of them, by message type.
    recent: FxHashMap<Option<RouteId>, usize>,
}

impl Load {
    const SAMPLE: usize = 4096;
    const NAMED: usize = 5;

    #[inline]
    fn admit(&mut self, limit: usize, route: Option<RouteId>) -> bool {
        self.firings += 1;
        if self.firings + Self::SAMPLE > limit {
            *self.recent.entry(route).or_default() += 1;
        }
        self.firings <= limit
    }
}

impl Kernel {
    /// An outer call.
    pub(crate) fn advance(&mut self, frame: Duration) {
        self.begin_outer_call(|_| OuterCall::Advance(None, frame));
        let lone = if self.has_to_catch_up() { None } else { self.world.time.begin_lone_frame(frame) };
        match lone {
            Some(LoneFrame::Over(_)) => {}
            Some(LoneFrame::Begun) => self.run_frame(|kernel| kernel.run_clock(ClockSlot::MAIN)),
            None => {
                self.world.time.begin_advance(Some(frame));
                self.run_frame(Self::catch_up);
            }
        }
    }

    /// Runs the frame that has begun: its `first` step, and then each clock that has yet to take its turn.
    #[inline(never)]
    fn run_frame(&mut self, first: impl FnOnce(&mut Self)) {
        let mut kernel = finally(self, |kernel| kernel.world.time.end_advance());
        first(&mut kernel);
        while let Some(clock) = kernel.world.time.next_turn() {
            kernel.run_clock(clock);
        }
        kernel.end_frame();
    }

    /// An outer call.
    pub(crate) fn advance_clock(&mut self, id: ClockId, step: Duration) {
        self.begin_outer_call(|_| OuterCall::Advance(Some(id), step));
        self.world.time.begin_advance(None);
        let mut kernel = finally(self, |kernel| kernel.world.time.end_advance());
        if let Some(clock) = kernel.clocks().find(id) {
            kernel.world.time.owe(clock, step.into());
        }
        kernel.catch_up();
        if let Some(clock) = kernel.clocks().find(id) {
            kernel.run_clock(clock);
        }
        kernel.end_frame();
    }

    #[inline]
    fn end_frame(&mut self) {
        if self.world.time.has_frame_waiters() {
            let mut due = self.world.time.take_due_at_end_of_frame();
            for (_, id) in due.drain(..) {
                // One that has been paused since is no longer due, even if it has been resumed.
                if let Some(timer) = self.timers().find(id).filter(|&it| self.timers().frames_waited(it) > 0) {
                    debug_assert_eq!(self.timers().phase(timer), Phase::NextFrame);
                    self.fire(timer);
                }
            }
            self.world.time.put_back(due);
        }
    }

    /// Moves a clock through the time that it is owed, stopping at each deadline on it or on a clock nested in it.
    #[inline]
    fn run_clock(&mut self, clock: ClockSlot) {
        let (id, mut load) = (self.clocks().id(clock), Load::default());
        let horizon_of = |kernel: &Self| kernel.clocks().now(clock) + kernel.clocks().arrears(clock).1;
        let is_paused = |kernel: &Self| kernel.clocks().get(Some(clock)).is_paused();
        let (mut horizon, mut was_paused) = (horizon_of(self), is_paused(self));
        loop {
            let Some((moment, timer)) = self.world.time.first_due(clock).filter(|&(moment, _)| moment <= horizon)
            else {
                self.world.time.move_to(clock, horizon);
                break;
            };
            let Terms { route, repeat, .. } = *self.timers().terms(timer);
            if self.timers().is_chained(timer) && !load.admit(self.host.limits.backlog, route) {
                return self.report_overload(clock, &load);
            }
            self.world.time.move_to(clock, moment);
            self.world.time.hold(clock, timer);
            if repeat.is_some() {
                self.fire_repeating(clock, timer);
            } else {
                self.world.time.pop(timer);
                self.fire(timer);
            }
            self.world.time.release();
            if clock != ClockSlot::MAIN && self.clocks().find(id) != Some(clock) {
                return;
            }
            let was_running = !was_paused;
            was_paused = is_paused(self);
            if was_running && was_paused {
                if !self.world.time.sit_out(clock) {
                    break;
                }
                (horizon, was_paused) = (horizon_of(self), false);
            }
        }
        self.world.time.forfeit(clock);
    }

    #[cold]
    fn report_overload(&mut self, clock: ClockSlot, load: &Load) {
        let name = |route: Option<RouteId>| route.map_or(TASK, |route| self.registry().name(route));
        let mut busiest: Vec<_> =
            load.recent.iter().map(|(&route, &count)| (std::cmp::Reverse(count), name(route))).collect();
        busiest.sort_unstable();
        self.report(Fault::Overloaded {
            clock: self.clocks().id(clock),
            timers: busiest.into_iter().take(Load::NAMED).map(|(_, name)| name).collect(),
            owed: self.clocks().arrears(clock).1.into(),
        });
    }

    /// Ends a timer, and then delivers it with all that it causes.
    fn fire(&mut self, slot: TimerSlot) {
        self.begin_firing(slot);
        let terms = *self.timers().terms(slot);
        let mut value = self.timing().end_timer(slot);
        match (&mut value, terms.owner.zip(terms.wait())) {
            (Some(value), _) => self.deliver_timer(&terms, value, false),
            (None, Some((task, wait))) => self.fulfil(task, wait, Outcome::Elapsed, self.timers().last_origin().cause),
            (None, None) => {}
        }
        drop(value);
        self.settle();
    }

    /// The same for one that repeats, in the turn of `top`. It is set again, unless this is its last time.
    #[inline(never)]
    fn fire_repeating(&mut self, top: ClockSlot, slot: TimerSlot) {
        self.begin_firing(slot);
        let (id, terms) = (self.timers().id(slot), *self.timers().terms(slot));
        let missed =
            if terms.repeat == Some(Missed::Once) { self.world.time.ahead(top, slot).0 / terms.span.0 } else { 0 };
        let repeats = terms.count != 1;
        let mut value = if repeats {
            self.world.time.repeat(slot, missed);
            self.world.time.take_value(slot)
        } else {
            self.world.time.pop(slot);
            self.timing().end_timer(slot)
        };
        self.frame.set_missed_periods(missed);
        // The value goes back to its timer if that still exists, even after a panic.
        let mut firing = (&mut *self, &mut value);
        let mut guard = finally(&mut firing, |(kernel, value)| {
            kernel.frame.set_missed_periods(0);
            kernel.world.time.return_value(id, value);
        });
        if let (kernel, Some(value)) = &mut *guard {
            kernel.deliver_timer(&terms, value, repeats);
        }
        drop(guard);
        drop(value);
        self.settle();
    }

    #[inline]
    fn begin_firing(&mut self, slot: TimerSlot) {
        self.supervise(Activity::Firing(slot));
        self.world.time.note_firing(slot);
    }

    #[inline(always)]
    fn deliver_timer(&mut self, terms: &Terms, value: &mut TimerValue, repeats: bool) {
        if self.host.watch.is_recording() {
            self.tell_monitors(Event::Firing(terms.clock));
        }
        if let Some(message) = value.lent(repeats) {
            self.lend_fired(terms, message);
        } else if let Some(shared) = value.shared() {
            self.keep_and_deliver_shared(self.address_of_timer(terms), Sent::Now, shared.clone(), Arrival::Timer);
        } else {
            value.lend_copy(&mut |copy| self.lend_fired(terms, copy));
        }
    }

    #[inline]
    fn lend_fired(&mut self, terms: &Terms, message: &mut dyn AnyMessage) {
        self.deliver_erased(self.address_of_timer(terms), Sent::Now, Payload::Unique(message), Arrival::Timer);
    }

    #[inline]
    fn address_of_timer(&self, terms: &Terms) -> Address {
        let mut marks = Marks::from(terms.reach);
        marks.set(Marks::POSTHUMOUS, terms.sender.is_some_and(|sender| self.world.nodes.has_ended(sender)));
        Address { sender: terms.sender, target: terms.target, route: terms.route, marks }
    }
}
