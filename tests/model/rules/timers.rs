//! Timers, and the calls on them and on clocks.

use super::Model;
use super::clocks::{BILLION, Clock, MILLI, Nanos};
use super::delivery::Letter;
use crate::cast::{Body, Kind};
use crate::interpreter::place;
use crate::log::{Answer, Number};
use crate::program::{Owner, Selection, TimeCall, TimerSpec, When};

#[derive(Clone)]
pub struct Timer {
    pub live: bool,
    pub effect: Effect,
    pub clock: usize,
    pub owner: Option<Number>,
    pub key: Option<&'static str>,
    pub due: Due,
    /// Its delay or period.
    pub span: Nanos,
    pub repeat: Option<Repeat>,
    /// The `advance` during or after which it was last set.
    pub set_in: u64,
}

#[derive(Clone, Copy)]
pub enum Effect {
    Send(Letter),
    EndSleep(usize),
    EndFrame(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Due {
    At(Nanos),
    NextAdvance,
    /// `None` in place of `NextAdvance`.
    Paused {
        remaining: Option<Nanos>,
    },
}

#[derive(Clone, Copy)]
pub struct Repeat {
    pub times: Option<u32>,
    pub catch_up: bool,
}

impl Timer {
    pub fn letter(&self) -> Option<Letter> {
        if let Effect::Send(letter) = self.effect { Some(letter) } else { None }
    }

    pub fn set_body(&mut self, body: Body) {
        if let Effect::Send(letter) = &mut self.effect {
            letter.body = body;
        }
    }

    pub fn is_paused(&self) -> bool {
        matches!(self.due, Due::Paused { .. })
    }
}

impl Model {
    pub fn time_call(&mut self, call: &TimeCall) -> Answer {
        self.count_call(call);
        match *call {
            TimeCall::AddClock(name) if self.clocks.iter().any(|clock| clock.name == name) => {}
            TimeCall::AddClock(name) => self.clocks.push(Clock::new(name)),
            TimeCall::SetClock(who, clock) => {
                let clock = self.clock(clock);
                self.change(who, |listener| listener.clock = Some(clock));
            }
            TimeCall::PauseClock(clock, paused) => {
                let clock = self.clock(clock);
                self.clocks[clock].paused = paused;
            }
            TimeCall::SetSpeed(clock, speed) => {
                let clock = self.clock(clock);
                if speed >= 0.0 {
                    self.clocks[clock].speed = (speed * BILLION as f64).round() as u64;
                }
                return Answer::Bool(speed >= 0.0);
            }
            TimeCall::Schedule(kind, spec) => self.schedule(kind, spec),
            TimeCall::Cancel(selection) => {
                let timers: Vec<_> = self.select(selection).into_iter().filter(|&it| self.sends(it)).collect();
                timers.iter().for_each(|&timer| self.timers[timer].live = false);
                return Answer::Count(timers.len());
            }
            TimeCall::Pause(selection) => return self.set_paused(selection, true),
            TimeCall::Resume(selection) => return self.set_paused(selection, false),
            TimeCall::List(selection) => return Answer::Timers(self.view_timers(self.select(selection))),
            TimeCall::Reset(timer, span) => {
                let Some(&timer) = self.select(Selection::One(timer)).first() else { return Answer::Bool(false) };
                let span = span * MILLI;
                self.timers[timer].span = span;
                self.set_due(timer, Some(span), self.timers[timer].is_paused());
                return Answer::Bool(true);
            }
        }
        Answer::Done
    }

    fn schedule(&mut self, kind: Kind, spec: TimerSpec) {
        self.count(&spec.when);
        self.count(&spec.owner);
        let letter = self.letter(kind, spec.target);
        let owner = match spec.owner {
            Owner::Default => self.acting().or(letter.target),
            Owner::Nobody => None,
            Owner::Is(who) => Some(self.pick(who)),
        };
        let clock = spec.clock.map_or_else(|| self.clock_of(letter.target.or(owner)), |clock| self.clock(clock));
        let (span, repeat) = match spec.when {
            When::After(delay) => (delay * MILLI, None),
            When::At(moment) => ((moment * MILLI).saturating_sub(self.clocks[clock].now), None),
            When::Every { period, times, catch_up } => (period * MILLI, Some(Repeat { times, catch_up })),
        };
        let live = self.all_exist([owner, letter.target]) && repeat.is_none_or(|repeat| repeat.times != Some(0));
        self.free_key(owner, spec.key);
        let timer = self.add_timer(Effect::Send(letter), clock, owner, span);
        self.timers[timer] = Timer { live, key: spec.key, repeat, ..self.timers[timer] };
        self.scheduled.push(timer);
    }

    pub fn free_key(&mut self, owner: Option<Number>, key: Option<&'static str>) {
        for replaced in self.timers.iter_mut().filter(|it| key.is_some() && (it.owner, it.key) == (owner, key)) {
            replaced.live = false;
        }
    }

    pub fn add_timer(&mut self, effect: Effect, clock: usize, owner: Option<Number>, span: Nanos) -> usize {
        let due = Due::NextAdvance;
        self.timers.push(Timer { live: true, effect, clock, owner, key: None, due, span, repeat: None, set_in: 0 });
        self.set_due(self.timers.len() - 1, Some(span).filter(|&span| span > 0), false);
        self.timers.len() - 1
    }

    pub fn set_due(&mut self, timer: usize, remaining: Option<Nanos>, paused: bool) {
        let timer = &mut self.timers[timer];
        timer.set_in = self.advances;
        timer.due = match remaining {
            _ if paused => Due::Paused { remaining },
            None => Due::NextAdvance,
            Some(remaining) => Due::At(self.clocks[timer.clock].now + remaining),
        };
    }

    /// Sleeps are paused and resumed too, but not counted.
    fn set_paused(&mut self, selection: Selection, paused: bool) -> Answer {
        let mut changed = self.select(selection);
        changed.retain(|&timer| self.timers[timer].is_paused() != paused);
        changed.iter().for_each(|&timer| self.set_due(timer, self.remaining(&self.timers[timer]), paused));
        Answer::Count(changed.into_iter().filter(|&timer| self.sends(timer)).count())
    }

    pub fn select(&self, selection: Selection) -> Vec<usize> {
        self.count(&selection);
        let is_selected = |number, timer: &Timer| match selection {
            Selection::One(back) => place(back, self.scheduled.len()).is_some_and(|it| self.scheduled[it] == number),
            Selection::Many { of, kind, key } => {
                of.is_none_or(|who| timer.owner.is_some_and(|owner| self.is_within(owner, self.pick(who))))
                    && kind.is_none_or(|kind| timer.letter().is_some_and(|letter| letter.kind == kind))
                    && key.is_none_or(|key| timer.key == Some(key))
            }
        };
        (0..self.timers.len()).filter(|&it| self.timers[it].live && is_selected(it, &self.timers[it])).collect()
    }

    pub fn sends(&self, timer: usize) -> bool {
        self.timers[timer].letter().is_some()
    }

    /// `None` if it waits for the next `advance`.
    pub fn remaining(&self, timer: &Timer) -> Option<Nanos> {
        match timer.due {
            Due::At(deadline) => Some(deadline - self.clocks[timer.clock].now),
            Due::NextAdvance => None,
            Due::Paused { remaining } => remaining,
        }
    }

    pub fn end_orphaned_timers(&mut self) {
        for number in 0..self.timers.len() {
            let timer = &self.timers[number];
            self.timers[number].live &= self.all_exist([timer.owner, timer.letter().and_then(|letter| letter.target)]);
        }
    }
}
