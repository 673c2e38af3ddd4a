//! Clocks, and what happens as they move.

use std::mem::take;

use super::delivery::{Letter, Origin};
use super::occasions::Occasion;
use super::timers::{Due, Effect};
use super::{Model, Unwinds};
use crate::interpreter::place;
use crate::log::{Entry, Number, Outcome};
use crate::program::Recent;

pub type Nanos = u64;
pub const MILLI: Nanos = 1_000_000;
pub const BILLION: u64 = 1_000_000_000;

#[derive(Clone, Copy)]
pub struct Clock {
    pub name: &'static str,
    pub now: Nanos,
    pub paused: bool,
    /// In billionths.
    pub speed: u64,
    /// Billionths of a nanosecond.
    pub remainder: u64,
    /// Scaled time, in billionths of a nanosecond, that it takes on at its turn unless it is paused then.
    pub offered: u64,
    /// Time that it has taken on and has not yet moved through.
    pub owed: Nanos,
}

impl Clock {
    pub fn new(name: &'static str) -> Self {
        Self { name, now: 0, paused: false, speed: BILLION, remainder: 0, offered: 0, owed: 0 }
    }
}

impl Model {
    pub fn clock(&self, back: Recent) -> usize {
        place(back, self.clocks.len()).expect("there is always the main clock")
    }

    pub fn clock_of(&self, listener: Option<Number>) -> usize {
        listener.and_then(|listener| self.lineage(listener).find_map(|it| self.listeners[it].clock)).unwrap_or(0)
    }

    pub fn advance(&mut self, frame: Nanos) -> Unwinds {
        self.advances += 1;
        self.clocks.iter_mut().for_each(|clock| clock.offered += frame * clock.speed);
        let (clocks, mut ran) = (0..self.clocks.len(), Vec::new());
        self.catch_up_with_outside()?;
        for number in clocks {
            let clock = &mut self.clocks[number];
            let scaled = take(&mut clock.offered) + clock.remainder;
            if !clock.paused {
                (clock.owed, clock.remainder) = (clock.owed + scaled / BILLION, scaled % BILLION);
                self.run_clock(number)?;
                ran.push(number);
            }
        }
        ran.into_iter().try_for_each(|clock| self.end_frame(clock))
    }

    pub fn advance_clock(&mut self, clock: usize, step: Nanos) -> Unwinds {
        self.advances += 1;
        self.clocks[clock].owed += step;
        self.catch_up_with_outside()?;
        self.run_clock(clock)?;
        self.end_frame(clock)
    }

    /// Moves a clock through the time that it owes, stopping at each timer.
    fn run_clock(&mut self, clock: usize) -> Unwinds {
        let Clock { now: start, owed, .. } = self.clocks[clock];
        let (goal, mut chained) = (start + owed, 0);
        while let Some(timer) = self.first_waiting_for_advance(clock, false) {
            self.timers[timer].due = Due::At(start);
        }
        loop {
            let deadlines = self.timers.iter().enumerate().filter_map(|(number, timer)| match timer.due {
                Due::At(deadline) if timer.live && timer.clock == clock && deadline <= goal => Some((deadline, number)),
                _ => None,
            });
            let Some((deadline, timer)) = deadlines.min() else {
                self.clocks[clock].now = goal;
                break;
            };
            chained += usize::from(self.timers[timer].set_in == self.advances);
            if self.timers[timer].set_in == self.advances && chained > self.backlog_limit {
                self.count(&Occasion::TimerRunaway);
                self.interpreter.note(Entry::Runaway { dropped: 0 });
                break;
            }
            (self.clocks[clock].now, self.clocks[clock].owed) = (deadline, goal - deadline);
            let was_running = !self.clocks[clock].paused;
            self.fire(timer, goal - deadline)?;
            if was_running && self.clocks[clock].paused {
                break;
            }
        }
        self.clocks[clock].owed = 0;
        Ok(())
    }

    fn end_frame(&mut self, clock: usize) -> Unwinds {
        while let Some(timer) = self.first_waiting_for_advance(clock, true) {
            self.fire(timer, 0)?;
        }
        Ok(())
    }

    /// Among the timers that were set before this `advance`, for its start or for its end. Whichever has waited
    /// through the most of them goes first.
    fn first_waiting_for_advance(&self, clock: usize, for_its_end: bool) -> Option<usize> {
        let waiting = self.timers.iter().enumerate().filter(|(_, timer)| {
            let is_waiting = timer.live && timer.due == Due::NextAdvance && timer.set_in < self.advances;
            is_waiting && timer.clock == clock && matches!(timer.effect, Effect::EndFrame(_)) == for_its_end
        });
        waiting.min_by_key(|(_, timer)| timer.set_in).map(|(number, _)| number)
    }

    /// By the time its message is sent, a timer has ended or been set again.
    fn fire(&mut self, number: usize, time_left: Nanos) -> Unwinds {
        let timer = &mut self.timers[number];
        let mut periods = 1;
        timer.live = false;
        if let Some(repeat) = &mut timer.repeat {
            repeat.times = repeat.times.map(|times| times - 1);
            periods += if repeat.catch_up { 0 } else { time_left / timer.span };
            timer.live = repeat.times != Some(0);
            self.set_due(number, Some(periods * self.timers[number].span), false);
        }
        match self.timers[number].effect {
            Effect::Send(letter) => {
                let posthumous = !self.all_exist([letter.sender]);
                let letter = Letter {
                    sent_at: self.clocks[0].now,
                    periods,
                    posthumous,
                    origin: Origin::Timer(number),
                    ..letter
                };
                self.deliver_outer(letter).map(drop)
            }
            Effect::EndSleep(wait) | Effect::EndFrame(wait) => {
                self.fulfil(wait, Outcome::Elapsed);
                self.settle()
            }
        }
    }
}
