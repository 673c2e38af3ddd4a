//! The calls on clocks and timers.

use super::Model;
use super::clocks::BILLION;
use super::timers::Timer;
use crate::interpreter::place;
use crate::log::Answer;
use crate::program::{Selection, TICK, TimeCall};

impl Model {
    pub fn time_call(&mut self, call: &TimeCall) -> Answer {
        self.count_call(call);
        match *call {
            TimeCall::AddClock(name) => return Answer::Clock(self.add_clock(name)),
            TimeCall::AddClockIn(parent, name) => return self.add_clock_in(self.clock(parent), name),
            TimeCall::OwnClock(who) => return Answer::Clock(self.own_clock(self.pick(who))),
            TimeCall::RemoveClock(clock) => return Answer::Bool(self.remove_clock(self.clock(clock))),
            TimeCall::SetClock(who, clock) => return self.set_clock(self.pick(who), self.clock(clock)),
            TimeCall::PauseClock(clock, true) => self.change_clock(clock, |it| it.paused = true),
            TimeCall::PauseClock(clock, false) => {
                self.change_clock(clock, |it| (it.paused, it.pause_left) = (false, 0))
            }
            TimeCall::PauseFor(clock, span) => {
                self.change_clock(clock, |it| it.pause_left = it.pause_left.max(span * TICK))
            }
            TimeCall::SetSpeed(clock, speed) => {
                if speed >= 0.0 {
                    self.change_clock(clock, |it| it.speed = (speed * BILLION as f64).round() as u64);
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
            TimeCall::Reset(timer, span) | TimeCall::Retime(timer, span) => {
                let Some(&timer) = self.select(Selection::One(timer)).first() else { return Answer::Bool(false) };
                self.set_span(timer, span * TICK, matches!(call, TimeCall::Retime(..)));
                return Answer::Bool(true);
            }
        }
        Answer::Done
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
}
