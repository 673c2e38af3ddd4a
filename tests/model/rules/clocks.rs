//! Clocks: how they nest, and which one each listener and timer has.

use std::iter::successors;

use super::Model;
use super::occasions::Occasion;
use crate::interpreter::place;
use crate::log::{Answer, Number};
use crate::program::Recent;

pub type Nanos = u64;
pub const BILLION: u64 = 1_000_000_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Named {
        name: &'static str,
        parent: Option<usize>,
    },
    /// It is nested in the clock that this listener would otherwise have.
    Own(Number),
    Ended,
}

#[derive(Clone, Copy)]
pub struct Clock {
    pub sort: Sort,
    pub now: Nanos,
    pub paused: bool,
    /// What is left of a `pause_for`, in its parent's time.
    pub pause_left: Nanos,
    /// In billionths.
    pub speed: u64,
    /// Billionths of a nanosecond.
    pub remainder: u64,
    /// Scaled time, in billionths of a nanosecond, that it takes on at its turn unless it is paused then.
    pub offered: u128,
    /// Time that it has taken on and has not yet moved through.
    pub owed: Nanos,
    /// The last `advance` in which it had a turn.
    pub ran_in: u64,
}

impl Clock {
    pub fn new(sort: Sort) -> Self {
        let paused = sort == Sort::Ended;
        Self { sort, now: 0, paused, pause_left: 0, speed: BILLION, remainder: 0, offered: 0, owed: 0, ran_in: 0 }
    }

    pub fn is_stopped(&self) -> bool {
        self.paused || self.pause_left > 0
    }

    /// Spends its parent's time on a `pause_for`, and scales the rest.
    pub fn scale(&mut self, elapsed: Nanos) -> u128 {
        let stunned = elapsed.min(self.pause_left);
        self.pause_left -= stunned;
        u128::from(elapsed - stunned) * u128::from(self.speed)
    }

    /// The whole nanoseconds that it gains from scaled time.
    pub fn gain(&mut self, scaled: u128) -> Nanos {
        let total = u128::from(self.remainder) + if self.paused { 0 } else { scaled };
        self.remainder = (total % u128::from(BILLION)) as u64;
        Nanos::try_from(total / u128::from(BILLION)).unwrap_or(Nanos::MAX)
    }

    /// A `pause_for` that begins in the middle of a frame uses up some of what the frame has given. Gives the rest.
    pub fn sit_out(&mut self, gained: Nanos) -> Nanos {
        let convert = |time: Nanos, by: u64, over: u64| (u128::from(time) * u128::from(by) / u128::from(over)) as Nanos;
        let pause = self.pause_left;
        if self.speed > 0 {
            self.pause_left = pause.saturating_sub(convert(gained, BILLION, self.speed));
        }
        if self.is_stopped() { 0 } else { gained - convert(pause, self.speed, BILLION) }
    }

    /// The least of its parent's time in which it runs for `span`.
    pub fn wait_for(&self, span: Nanos) -> Option<Nanos> {
        match (span, self.speed) {
            _ if self.paused => None,
            (0, _) => Some(self.pause_left),
            (_, 0) => None,
            _ => Some(
                self.pause_left
                    + (u128::from(span) * u128::from(BILLION) - u128::from(self.remainder)).div_ceil(self.speed.into())
                        as u64,
            ),
        }
    }
}

impl Model {
    pub fn clock(&self, back: Recent) -> usize {
        place(back, self.clocks.len()).expect("there is always the main clock")
    }

    pub fn has_ended(&self, clock: usize) -> bool {
        self.clocks[clock].sort == Sort::Ended
    }

    /// An ended clock is inert.
    pub fn change_clock(&mut self, back: Recent, change: impl FnOnce(&mut Clock)) {
        let clock = self.clock(back);
        self.count_if(self.has_ended(clock), Occasion::EndedClockChanged);
        if !self.has_ended(clock) {
            change(&mut self.clocks[clock]);
        }
    }

    pub fn parent(&self, clock: usize) -> Option<usize> {
        match self.clocks[clock].sort {
            Sort::Named { parent, .. } => parent,
            Sort::Own(listener) => Some(self.given_clock(listener)),
            Sort::Ended => None,
        }
    }

    /// A clock, its parent, and so on.
    pub fn nesting(&self, clock: usize) -> impl Iterator<Item = usize> {
        successors(Some(clock), |&clock| self.parent(clock))
    }

    pub fn has_clock_cycle(&self) -> bool {
        (0..self.clocks.len()).any(|clock| self.nesting(clock).nth(self.clocks.len()).is_some())
    }

    pub fn own_clock_of(&self, listener: Number) -> Option<usize> {
        self.clocks.iter().position(|clock| clock.sort == Sort::Own(listener))
    }

    /// What a listener has from `set_clock`, or else from its owner.
    pub fn given_clock(&self, listener: Number) -> usize {
        self.listeners[listener].clock.unwrap_or_else(|| self.clock_of(self.listeners[listener].owner))
    }

    pub fn clock_of(&self, listener: Option<Number>) -> usize {
        listener.map_or(0, |it| self.own_clock_of(it).unwrap_or_else(|| self.given_clock(it)))
    }

    /// For a timer that names none.
    pub fn default_clock(&self, owner: Option<Number>, target: Option<Number>) -> usize {
        let is_own = matches!(self.clocks[self.clock_of(owner)].sort, Sort::Own(_));
        self.clock_of(if is_own { owner } else { target.or(owner) })
    }

    fn push_clock(&mut self, clock: Clock) -> usize {
        self.clocks.push(clock);
        self.clocks.len() - 1
    }

    fn named_clock(&self, wanted: &str) -> Option<usize> {
        self.clocks.iter().position(|clock| matches!(clock.sort, Sort::Named { name, .. } if name == wanted))
    }

    pub fn add_clock(&mut self, name: &'static str) -> usize {
        self.named_clock(name).unwrap_or_else(|| self.push_clock(Clock::new(Sort::Named { name, parent: None })))
    }

    pub fn add_clock_in(&mut self, parent: usize, name: &'static str) -> Answer {
        if self.has_ended(parent) {
            return Answer::Clock(self.push_clock(Clock::new(Sort::Ended)));
        }
        let clock = self.add_clock(name);
        if clock == 0 || self.nesting(parent).any(|it| it == clock) {
            return Answer::Error("cycle");
        }
        (self.clocks[clock].sort, self.clocks[clock].offered) = (Sort::Named { name, parent: Some(parent) }, 0);
        Answer::Clock(clock)
    }

    pub fn own_clock(&mut self, listener: Number) -> usize {
        if !self.exists(listener) {
            return self.push_clock(Clock::new(Sort::Ended));
        }
        let now = self.clocks[self.given_clock(listener)].now;
        let clock = self.own_clock_of(listener);
        let clock = clock.unwrap_or_else(|| self.push_clock(Clock { now, ..Clock::new(Sort::Own(listener)) }));
        self.move_default_timers();
        clock
    }

    pub fn set_clock(&mut self, listener: Number, clock: usize) -> Answer {
        if self.exists(listener) && !self.has_ended(clock) && self.own_clock_of(listener) != Some(clock) {
            let before = self.listeners[listener].clock.replace(clock);
            if self.has_clock_cycle() {
                self.count(&Occasion::ClockCycle);
                self.listeners[listener].clock = before;
                return Answer::Error("cycle");
            }
            self.move_default_timers();
        }
        Answer::Done
    }

    /// Says whether it could be removed.
    pub fn remove_clock(&mut self, clock: usize) -> bool {
        if clock == 0 || self.has_ended(clock) {
            return false;
        }
        let heir = self.parent(clock).unwrap_or(0);
        for timer in 0..self.timers.len() {
            if self.timers[timer].live && self.timers[timer].clock == clock {
                self.count(&Occasion::TimerInherited);
                self.move_timer(timer, heir);
            }
        }
        let parents = self.clocks.iter_mut().filter_map(|it| match &mut it.sort {
            Sort::Named { parent, .. } => parent.as_mut(),
            _ => None,
        });
        let given = self.listeners.iter_mut().filter_map(|it| it.clock.as_mut());
        parents.chain(given).filter(|it| **it == clock).for_each(|it| *it = heir);
        self.clocks[clock] = Clock::new(Sort::Ended);
        self.move_default_timers();
        true
    }

    pub fn move_default_timers(&mut self) {
        for number in 0..self.timers.len() {
            let tied = [self.timers[number].owner, self.timers[number].letter().and_then(|letter| letter.target)];
            let (clock, among) = (self.default_clock(tied[0], tied[1]), tied.map(|it| self.clock_of(it)));
            let timer = &mut self.timers[number];
            timer.restored_among.take_if(|restored| *restored != among);
            if timer.live && timer.has_default_clock && timer.restored_among.is_none() && timer.clock != clock {
                self.count(&Occasion::TimerMoved);
                self.move_timer(number, clock);
            }
        }
    }
}
