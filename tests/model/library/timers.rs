//! The calls on clocks and timers.

use std::panic::{self, AssertUnwindSafe};

use messenger::prelude::*;

use super::caller::{Caller, on_both};
use super::choose::with_message;
use super::{Shared, duration, recent};
use crate::cast::Kind;
use crate::log::Answer;
use crate::program::{Owner, Selection, TimeCall, TimerSpec, When};

on_both! {
    TimeCalls:

    fn time_call(&mut self, shared: &Shared, call: &TimeCall) -> Answer {
        match *call {
            TimeCall::AddClock(name) => return shared.found_clock(self.add_clock(name)),
            TimeCall::AddClockIn(parent, name) => {
                return unless_cycle(|| shared.found_clock(self.add_clock_in(shared.clock(parent), name)));
            }
            TimeCall::OwnClock(who) => return shared.found_clock(self.own_clock(self.pick(shared, who))),
            TimeCall::RemoveClock(clock) => return Answer::Bool(self.remove_clock(shared.clock(clock))),
            TimeCall::SetClock(who, clock) => {
                return unless_cycle(|| {
                    self.set_clock(self.pick(shared, who), shared.clock(clock));
                    Answer::Done
                });
            }
            TimeCall::PauseFor(clock, span) => self.clock_mut(shared.clock(clock)).pause_for(duration(span)),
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
            TimeCall::Retime(timer, span) => {
                let span = duration(span);
                return Answer::Bool(recent(&shared.timers, timer).is_some_and(|timer| self.retime(timer, span)));
            }
            TimeCall::Reset(timer, span) => {
                let span = duration(span);
                return Answer::Bool(recent(&shared.timers, timer).is_some_and(|timer| self.reset(timer, span)));
            }
        }
        Answer::Done
    }
}

impl Shared {
    fn found_clock(&self, id: ClockId) -> Answer {
        Answer::Clock(super::remember(&self.clocks, id))
    }
}

/// Keeps the panics that [`unless_cycle`] expects from being printed.
pub fn hush_refusals() {
    let print = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !is_refusal(panic.payload()) {
            print(panic);
        }
    }));
}

fn is_refusal(panic: &dyn std::any::Any) -> bool {
    let text = panic.downcast_ref::<&str>().copied().or(panic.downcast_ref::<String>().map(String::as_str));
    text.is_some_and(|text| text.contains("clock") && text.contains("nest"))
}

fn unless_cycle(call: impl FnOnce() -> Answer) -> Answer {
    match panic::catch_unwind(AssertUnwindSafe(call)) {
        Ok(answer) => answer,
        Err(panic) if is_refusal(&*panic) => Answer::Error("cycle"),
        Err(panic) => panic::resume_unwind(panic),
    }
}

fn timer(caller: &impl Caller, shared: &Shared, spec: TimerSpec) -> Timer {
    let mut timer = match spec.when {
        When::After(delay) => Timer::after(duration(delay)),
        When::At(moment) => Timer::at(duration(moment)),
        When::Every { period, first, times, catch_up } => {
            let missed = if catch_up { Missed::CatchUp } else { Missed::Once };
            let every = first.map(duration).into_iter().fold(Timer::every(duration(period)), Timer::first_after);
            times.into_iter().fold(every.missed(missed), Timer::times)
        }
    };
    timer = caller.target_for(shared, spec.target).into_iter().fold(timer, Timer::to);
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
