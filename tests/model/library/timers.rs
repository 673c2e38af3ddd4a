//! The calls on clocks and timers.

use std::time::Duration;

use messenger::prelude::*;

use super::caller::{Caller, on_both};
use super::types::with_message;
use super::{Shared, recent};
use crate::cast::Kind;
use crate::log::Answer;
use crate::program::{Owner, Selection, TimeCall, TimerSpec, When};

on_both! {
    TimeCalls:

    fn time_call(&mut self, shared: &Shared, call: &TimeCall) -> Answer {
        match *call {
            TimeCall::AddClock(name) => {
                let (clock, mut clocks) = (self.add_clock(name), shared.clocks.borrow_mut());
                if !clocks.contains(&clock) {
                    clocks.push(clock);
                }
            }
            TimeCall::SetClock(who, clock) => self.set_clock(self.pick(shared, who), shared.clock(clock)),
            TimeCall::PauseClock(clock, true) => self.clock_mut(shared.clock(clock)).pause(),
            TimeCall::PauseClock(clock, false) => self.clock_mut(shared.clock(clock)).resume(),
            TimeCall::SetSpeed(clock, speed) => {
                return Answer::Bool(self.clock_mut(shared.clock(clock)).set_speed(speed).is_ok());
            }
            TimeCall::Schedule(kind, spec) => {
                let (body, timer) = (shared.interpreter.new_body(), timer(self, shared, spec));
                let id = with_message!(kind, M => self.schedule(M(body), timer));
                shared.timers.borrow_mut().push(id);
            }
            TimeCall::Cancel(which) => return Answer::Count(select(self, shared, which).map_or(0, |it| self.cancel(it))),
            TimeCall::Pause(which) => return Answer::Count(select(self, shared, which).map_or(0, |it| self.pause(it))),
            TimeCall::Resume(which) => return Answer::Count(select(self, shared, which).map_or(0, |it| self.resume(it))),
            TimeCall::List(which) => {
                let timers = select(self, shared, which).into_iter().flat_map(|selection| self.timers(selection));
                return Answer::Timers(timers.map(|timer| shared.view(&timer)).collect());
            }
            TimeCall::Reset(timer, span) => {
                let span = Duration::from_millis(span);
                return Answer::Bool(recent(&shared.timers, timer).is_some_and(|timer| self.reset(timer, span)));
            }
        }
        Answer::Done
    }
}

fn timer(caller: &impl Caller, shared: &Shared, spec: TimerSpec) -> Timer {
    let mut timer = match spec.when {
        When::After(delay) => Timer::after(Duration::from_millis(delay)),
        When::At(moment) => Timer::at(Duration::from_millis(moment)),
        When::Every { period, times, catch_up } => {
            let missed = if catch_up { Missed::CatchUp } else { Missed::Once };
            times.into_iter().fold(Timer::every(Duration::from_millis(period)).missed(missed), Timer::times)
        }
    };
    timer = spec.target.map(|who| caller.pick(shared, who)).into_iter().fold(timer, Timer::to);
    timer = spec.clock.map(|clock| shared.clock(clock)).into_iter().fold(timer, Timer::on);
    timer = spec.key.into_iter().fold(timer, Timer::key);
    match spec.owner {
        Owner::Default => timer,
        Owner::Nobody => timer.unowned(),
        Owner::Is(who) => timer.owner(caller.pick(shared, who)),
    }
}

/// `None` for one timer, before any has been scheduled.
fn select(caller: &impl Caller, shared: &Shared, selection: Selection) -> Option<Timers> {
    match selection {
        Selection::One(timer) => recent(&shared.timers, timer).map(Timers::from),
        Selection::Many { of, kind, key } => {
            let timers = of.map_or_else(Timers::all, |who| Timers::of(caller.pick(shared, who)));
            let timers =
                kind.into_iter().fold(timers, |timers, kind: Kind| with_message!(kind, M => timers.kind::<M>()));
            Some(key.into_iter().fold(timers, Timers::key))
        }
    }
}
