//! What happens as time moves.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::mem::take;
use std::time::Duration;

use super::clocks::Nanos;
use super::delivery::{Letter, Origin};
use super::occasions::Occasion;
use super::timers::{Due, Effect};
use super::{Model, Unwinds};
use crate::log::{Entry, Outcome};

impl Model {
    pub fn advance(&mut self, frame: Nanos) -> Unwinds {
        self.begin_advance();
        for number in 0..self.clocks.len() {
            if self.parent(number).is_none() && !self.has_ended(number) {
                self.clocks[number].offered += self.clocks[number].scale(frame);
            }
        }
        self.catch_up_with_outside()?;
        let mut number = 0;
        while number < self.clocks.len() {
            // A nested clock has a turn only to finish an `advance_clock` that was cut short.
            if self.parent(number).is_none() || self.clocks[number].owed > 0 {
                let clock = &mut self.clocks[number];
                let offered = take(&mut clock.offered);
                let gained = clock.gain(offered);
                let gained = clock.sit_out(gained);
                if !clock.is_stopped() {
                    (clock.owed, clock.ran_in) = (clock.owed + gained, self.advances);
                    self.run_clock(number)?;
                }
            }
            number += 1;
        }
        self.end_frame()
    }

    pub fn advance_clock(&mut self, clock: usize, step: Nanos) -> Unwinds {
        self.begin_advance();
        if !self.has_ended(clock) {
            (self.clocks[clock].owed, self.clocks[clock].ran_in) = (self.clocks[clock].owed + step, self.advances);
        }
        self.catch_up_with_outside()?;
        self.run_clock(clock)?;
        self.end_frame()
    }

    /// Zero delays fall due.
    fn begin_advance(&mut self) {
        for timer in &mut self.timers {
            if timer.due == Due::NextAdvance && !matches!(timer.effect, Effect::EndFrame(_)) {
                timer.due = Due::At(self.clocks[timer.clock].now);
            }
        }
        self.advances += 1;
    }

    /// Moves a clock through the time that it is owed, stopping at each timer on it or on a clock nested in it.
    fn run_clock(&mut self, clock: usize) -> Unwinds {
        let (mut chained, mut named) = (0, BTreeMap::new());
        while let Some((wait, timer)) = self.first_due(clock).filter(|&(wait, _)| wait <= self.clocks[clock].owed) {
            if self.timers[timer].set_in == self.advances {
                chained += 1;
                // The fault names those that fired shortly before the limit.
                if chained + 4096 > self.backlog_limit {
                    *named.entry(self.timers[timer].letter().map_or("task", |it| it.kind.name())).or_default() += 1;
                }
                if chained > self.backlog_limit {
                    self.report_overload(clock, named);
                    return Ok(());
                }
            }
            let was_stopped = self.clocks[clock].is_stopped();
            self.clocks[clock].owed -= wait;
            self.pass_time(clock, wait);
            self.count_if(self.timers[timer].clock != clock, Occasion::NestedClockFired);
            self.fire(timer, self.time_ahead(self.timers[timer].clock, clock))?;
            if self.clocks[clock].is_stopped() && !was_stopped {
                let owed = take(&mut self.clocks[clock].owed);
                if self.parent(clock).is_none() {
                    self.clocks[clock].owed = self.clocks[clock].sit_out(owed);
                }
                if self.clocks[clock].is_stopped() {
                    return Ok(());
                }
            }
        }
        let rest = take(&mut self.clocks[clock].owed);
        self.pass_time(clock, rest);
        Ok(())
    }

    fn report_overload(&self, clock: usize, firings: BTreeMap<&'static str, usize>) {
        let mut timers: Vec<_> = firings.keys().copied().collect();
        timers.sort_by_key(|name| Reverse(firings[name]));
        timers.truncate(5);
        self.interpreter.note(Entry::Overloaded { clock, timers, owed: Duration::from_nanos(self.clocks[clock].owed) });
    }

    /// The next timer on a clock or on any nested in it, after how long that takes on this clock.
    fn first_due(&self, top: usize) -> Option<(Nanos, usize)> {
        let waits = self.timers.iter().enumerate().filter_map(|(number, timer)| {
            let is_within = self.nesting(timer.clock).any(|it| it == top);
            let remaining = self.remaining(Some(timer).filter(|it| is_within && it.live && !it.is_paused())?)?;
            let mut between = self.nesting(timer.clock).take_while(|&it| it != top);
            Some((between.try_fold(remaining, |span, it| self.clocks[it].wait_for(span))?, number))
        });
        waits.min()
    }

    fn pass_time(&mut self, clock: usize, span: Nanos) {
        self.clocks[clock].now += span;
        for nested in 0..self.clocks.len() {
            if self.parent(nested) == Some(clock) {
                self.count_if((1..=span).contains(&self.clocks[nested].pause_left), Occasion::StunEnded);
                let scaled = self.clocks[nested].scale(span);
                let gained = self.clocks[nested].gain(scaled);
                self.pass_time(nested, gained);
            }
        }
    }

    /// How far a clock has yet to go in the turn of `top`, at the present speeds.
    fn time_ahead(&self, clock: usize, top: usize) -> Nanos {
        let Some(parent) = self.parent(clock).filter(|_| clock != top) else { return self.clocks[top].owed };
        let mut clock = self.clocks[clock];
        let scaled = clock.scale(self.time_ahead(parent, top));
        clock.gain(scaled)
    }

    /// Wakes the tasks that wait for a frame of a clock that has run: clock by clock, and the longest waiting first.
    fn end_frame(&mut self) -> Unwinds {
        let is_due = |this: &Self, timer: usize| {
            let timer = &this.timers[timer];
            timer.live && timer.due == Due::NextAdvance && timer.set_in < this.advances
        };
        let has_run = |clock: usize| self.clocks[clock].ran_in == self.advances;
        let due = (0..self.timers.len()).filter(|&timer| is_due(self, timer)).filter_map(|timer| {
            let turn =
                self.nesting(self.timers[timer].clock).find(|&it| has_run(it) || self.clocks[it].is_stopped())?;
            has_run(turn).then_some((turn, self.timers[timer].set_in, timer))
        });
        let mut due: Vec<_> = due.collect();
        due.sort_unstable();
        due.into_iter().try_for_each(|(.., timer)| if is_due(self, timer) { self.fire(timer, 0) } else { Ok(()) })
    }

    /// By the time its message is sent, a timer has ended or been set again.
    fn fire(&mut self, number: usize, time_ahead: Nanos) -> Unwinds {
        let timer = &mut self.timers[number];
        let mut periods = 1;
        (timer.live, timer.first, timer.overdue) = (false, None, 0);
        if let Some(repeat) = &mut timer.repeat {
            repeat.times = repeat.times.map(|times| times - 1);
            periods += if repeat.catch_up { 0 } else { time_ahead / timer.span };
            timer.live = repeat.times != Some(0);
            self.set_due(number, Some(periods * self.timers[number].span), false);
        }
        match self.timers[number].effect {
            Effect::Send(letter) => {
                let (sent_at, posthumous) = (self.clocks[0].now, !self.all_exist([letter.sender]));
                let (body, _) =
                    self.deliver_outer(Letter { sent_at, periods, posthumous, origin: Origin::Timer, ..letter })?;
                self.count_if(body != letter.body && self.timers[number].live, Occasion::RepeatedUnchanged);
                Ok(())
            }
            Effect::EndSleep(wait) | Effect::EndFrame(wait) => {
                self.fulfil(wait, Outcome::Elapsed);
                self.settle()
            }
        }
    }
}
