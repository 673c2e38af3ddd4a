//! Moving time, and firing what falls due.

use std::time::Duration;

use crate::id::TimerId;
use crate::index::{ClockSlot, Index, TimerSlot};
use crate::origin::Origin;
use crate::raw::Capsule;
use crate::state::{Alarm, State};
use crate::store::cascade::{Cascade, Edge};
use crate::store::queue::{Address, Marks};
use crate::store::timers::{Phase, Repeat};
use crate::time::Nanos;
use crate::timer::Missed;

impl State {
    pub(crate) fn advance(&mut self, frame: Duration) {
        let clocks = self.clocks.all.len();
        self.clocks.all.iter_mut().for_each(|(_, clock)| clock.offer(frame));
        self.begin_advance();
        for clock in (0..clocks).map(ClockSlot::at) {
            if self.clocks[clock].accept() {
                self.run_clock(clock);
            }
        }
        self.end_advance();
    }

    pub(crate) fn advance_clock(&mut self, clock: ClockSlot, step: Duration) {
        self.clocks[clock].owed = self.clocks[clock].owed + step.into();
        self.begin_advance();
        self.run_clock(clock);
        self.end_advance();
    }

    #[inline]
    fn begin_advance(&mut self) {
        self.clocks.ran.clear();
        self.timers.begin_advance();
        self.catch_up();
    }

    #[inline]
    fn end_advance(&mut self) {
        while let Some(clock) = self.clocks.ran.pop_front() {
            while self.timers.is_awaited(clock, Phase::NextFrame) {
                let slot = self.timers.pop(clock, Phase::NextFrame);
                self.fire(slot, Nanos::ZERO);
            }
        }
    }

    /// Moves a clock through the time that it owes, stopping at each deadline.
    fn run_clock(&mut self, clock: ClockSlot) {
        let (start, mut was_paused) = (self.clocks[clock].now, self.clocks[clock].paused);
        let horizon = start + self.clocks[clock].owed;
        let mut chain = Cascade::default();
        self.clocks.ran.push_back(clock);
        self.timers.admit_waiting(clock, start);
        loop {
            let Some(deadline) = self.timers.first(clock, Phase::Moment).filter(|&it| it <= horizon) else {
                self.clocks[clock].move_to(horizon);
                break;
            };
            if self.timers.first_is_chained(clock) && !chain.admit(self.limits.backlog, || self.next_firing(clock)) {
                self.clocks[clock].owed = Nanos::ZERO;
                return self.fault(self.runaway(&chain.culprits(), 0));
            }
            self.clocks[clock].move_to(deadline);
            let slot = self.timers.pop(clock, Phase::Moment);
            self.fire(slot, horizon - deadline);
            let is_paused = self.clocks[clock].paused;
            if is_paused && !was_paused {
                break;
            }
            was_paused = is_paused;
        }
        self.clocks[clock].owed = Nanos::ZERO;
    }

    /// Every chained firing is a loop of its own: the clock is what feeds it.
    fn next_firing(&self, clock: ClockSlot) -> Edge {
        let slot = self.timers.peek(clock);
        let route = self.timers[slot].terms.route;
        Edge { from: route, to: route, line: self.timers.origins.get(slot).line }
    }

    /// Ends a timer or sets it again, and then delivers it with all that it causes. Its clock has `ahead` yet to go.
    fn fire(&mut self, slot: TimerSlot, ahead: Nanos) {
        let (id, origin) = (self.timers.id(slot), self.timers.origins.get(slot));
        let record = &mut self.timers[slot];
        let alarm = record.alarm.take();
        record.terms.left = record.terms.left.saturating_sub(1);
        let terms = record.terms;
        let skips = terms.repeat != Repeat::Never && terms.missed == Missed::Once;
        self.missed_periods = if skips { ahead.0 / terms.span.0 } else { 0 };
        if terms.repeat == Repeat::Forever || terms.left > 0 {
            let wait = Nanos(terms.span.0 * self.missed_periods) + terms.span;
            self.timers.set(slot, Phase::Moment, wait, self.clocks[terms.clock].now);
        } else {
            self.end_timer(slot);
        }
        let is_posthumous = terms.sender.is_some_and(|sender| self.is_dead(sender));
        let marks = if is_posthumous { Marks::POSTHUMOUS } else { Marks::empty() };
        self.open(terms.route, Address { sender: terms.sender, target: terms.target, marks });
        Ringing { state: self, id, alarm }.ring(origin);
        self.settle();
    }
}

/// An alarm that has been taken from its timer. It goes back if that still exists, even after a panic.
struct Ringing<'a> {
    state: &'a mut State,
    id: TimerId,
    alarm: Option<Capsule<dyn Alarm>>,
}

impl Ringing<'_> {
    fn ring(mut self, origin: Origin) {
        if let Some(alarm) = &mut self.alarm {
            alarm.get_mut().ring(self.state, origin);
        }
    }
}

impl Drop for Ringing<'_> {
    fn drop(&mut self) {
        self.state.missed_periods = 0;
        if let Some(slot) = self.state.timers.find(self.id) {
            self.state.timers[slot].alarm = self.alarm.take();
        }
    }
}
