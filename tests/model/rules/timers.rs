//! Timers.

use super::Model;
use super::clocks::Nanos;
use super::delivery::Letter;
use super::frames::CallNumber;
use super::occasions::Occasion;
use crate::cast::Kind;
use crate::log::{Loss, Number};
use crate::program::{Owner, TICK, TimerSpec, When};

#[derive(Clone)]
pub struct Timer {
    pub live: bool,
    pub effect: Effect,
    pub clock: usize,
    pub has_default_clock: bool,
    /// The clocks of its owner and its target when it was restored. It keeps its saved clock until one of those changes.
    pub restored_among: Option<[usize; 2]>,
    /// The call that scheduled it, unless that named an owner.
    pub made_by: Option<CallNumber>,
    pub owner: Option<Number>,
    pub key: Option<&'static str>,
    pub due: Due,
    /// Its delay or period.
    pub span: Nanos,
    /// Its first delay, until that is over.
    pub first: Option<Nanos>,
    /// How much more than its span had elapsed at its last `retime`.
    pub overdue: Nanos,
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

    pub fn is_paused(&self) -> bool {
        matches!(self.due, Due::Paused { .. })
    }
}

impl Model {
    /// A first delay is no part of the period, so it goes on as it is.
    pub fn set_span(&mut self, number: usize, span: Nanos, keeps_elapsed: bool) {
        let timer = &self.timers[number];
        let elapsed = if keeps_elapsed {
            timer.span.saturating_sub(self.remaining(timer).unwrap_or(0)) + timer.overdue
        } else {
            0
        };
        self.count_if(elapsed >= span, Occasion::RetimedIntoThePast);
        let timer = &mut self.timers[number];
        (timer.span, timer.first) = (span, timer.first.filter(|_| keeps_elapsed));
        if timer.first.is_none() {
            timer.overdue = elapsed.saturating_sub(span);
            self.set_due(number, Some(span.saturating_sub(elapsed)), self.timers[number].is_paused());
        }
    }

    /// It keeps its remaining time, or its place among those who wait for a frame.
    pub fn move_timer(&mut self, timer: usize, clock: usize) {
        let remaining = self.remaining(&self.timers[timer]);
        self.timers[timer].clock = clock;
        if remaining.is_some() {
            self.set_due(timer, remaining, self.timers[timer].is_paused());
        }
    }

    pub fn schedule(&mut self, kind: Kind, spec: TimerSpec) {
        self.count(&spec.when);
        self.count(&spec.owner);
        let letter = self.letter(kind, spec.target);
        let owner = match spec.owner {
            Owner::Default => self.acting().or(letter.target),
            Owner::Nobody => None,
            Owner::Is(who) => Some(self.pick(who)),
        };
        let clock = spec.clock.map_or_else(|| self.default_clock(owner, letter.target), |clock| self.clock(clock));
        let (span, first, repeat) = match spec.when {
            When::After(delay) => (delay * TICK, None, None),
            When::At(moment) => ((moment * TICK).saturating_sub(self.clocks[clock].now), None, None),
            When::Every { period, first, times, catch_up } => {
                (period * TICK, first.map(|first| first * TICK), Some(Repeat { times, catch_up }))
            }
        };
        let ever_fires = repeat.is_none_or(|repeat| repeat.times != Some(0));
        let live = self.all_exist([owner, letter.target]) && !self.has_ended(clock) && ever_fires;
        self.count_if(live && first.is_some(), Occasion::FirstDelay);

        let made_by = self.current_call().filter(|_| !matches!(spec.owner, Owner::Is(_)));
        if made_by.is_some() && owner == self.acting() && !self.all_exist([owner]) && ever_fires {
            self.lose(Loss::Timer, kind.name(), letter.target);
        }
        let holder =
            self.timers.iter().find(|it| it.live && spec.key.is_some() && (it.owner, it.key) == (owner, spec.key));
        let replaced = holder.filter(|it| made_by.is_some() && it.made_by == made_by).and_then(Timer::letter);
        if let Some(replaced) = replaced.filter(|replaced| replaced.target != letter.target) {
            self.lose(Loss::Key, replaced.kind.name(), replaced.target);
        }
        self.free_key(owner, spec.key);

        let timer = self.add_timer(Effect::Send(letter), clock, owner, first.unwrap_or(span));
        let (key, has_default_clock) = (spec.key, spec.clock.is_none());
        self.timers[timer] = Timer { live, has_default_clock, made_by, key, span, first, repeat, ..self.timers[timer] };
        self.scheduled.push(timer);
    }

    pub fn free_key(&mut self, owner: Option<Number>, key: Option<&'static str>) {
        for replaced in self.timers.iter_mut().filter(|it| key.is_some() && (it.owner, it.key) == (owner, key)) {
            replaced.live = false;
        }
    }

    pub fn add_timer(&mut self, effect: Effect, clock: usize, owner: Option<Number>, span: Nanos) -> usize {
        let due = Due::NextAdvance;
        self.timers.push(Timer {
            live: true,
            effect,
            clock,
            has_default_clock: true,
            restored_among: None,
            made_by: None,
            owner,
            key: None,
            due,
            span,
            first: None,
            overdue: 0,
            repeat: None,
            set_in: 0,
        });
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
