//! The answers to queries.

use std::time::Duration;

use super::Model;
use super::clocks::{BILLION, Nanos};
use super::listeners::{Life, Role};
use crate::cast::{Kind, Species};
use crate::log::{Answer, ListenerView, Number, Situation, Survey, TimerView};

impl Model {
    pub fn describe_moment(&self) -> Situation {
        let (moment, main_time) = (self.frame.moment.expect("users' code is running"), self.clocks[0].now);
        Situation {
            me: moment.acting.unwrap_or(0),
            sender: moment.sender,
            target: moment.target,
            sent_at: Duration::from_nanos(moment.sent_at),
            age: Duration::from_nanos(main_time - moment.sent_at),
            now: Duration::from_nanos(self.clocks[self.clock_of(moment.acting)].now),
            periods: moment.periods,
        }
    }

    pub fn look(&self, number: Number) -> Answer {
        let listener = &self.listeners[number];
        let is_there = self.exists(number) || (listener.life == Life::Removed && self.frame.moment.is_some());
        let is_in_reach = listener.species().is_some() && !self.is_borrowed(number) && !listener.taken;
        let is_part = |it: Number| {
            self.listeners[it].owner == Some(number) && matches!(self.listeners[it].role, Role::Actor(..) | Role::Group)
        };
        // The parts of one that has just been removed can still be found.
        let is_alike = |it: Number| is_there && self.listeners[it].life == listener.life;
        let parts: Vec<_> = (0..self.listeners.len()).filter(|&it| is_part(it) && is_alike(it)).collect();
        Answer::Listener(ListenerView {
            exists: self.exists(number),
            enabled: self.is_enabled(number),
            readable: is_in_reach && is_there,
            writable: is_in_reach && self.exists(number),
            owner: listener.owner.filter(|_| is_there),
            owning_orc: self.lineage(number).skip(1).find(|&it| is_there && self.is_orc(it)),
            first_orc: parts.iter().copied().find(|&it| self.is_orc(it)),
            parts,
            path: self.path(number),
            found: self.path(number).and_then(|path| self.find(&path)),
        })
    }

    pub fn survey(&self) -> Answer {
        let clocks = self.clocks.iter();
        Answer::Survey(Box::new(Survey {
            living: self.living().collect(),
            orcs: self.orcs().collect(),
            reachable_orcs: self.orcs().filter(|&orc| !self.is_borrowed(orc)).collect(),
            running_tasks: (0..self.tasks.len()).filter(|&task| self.tasks[task].running).collect(),
            queued: self.queue.len(),
            latest: Kind::STICKY
                .map(|kind| self.kept.iter().find(|it| it.letter.kind == kind).map(|it| it.letter.body)),
            clocks: clocks
                .map(|it| (Duration::from_nanos(it.now), it.speed as f64 / BILLION as f64, it.is_stopped()))
                .collect(),
            timers: self.view_timers((0..self.timers.len()).filter(|&timer| self.timers[timer].live)),
            next_due: if self.frame.moment.is_none() { self.next_due().map(Duration::from_nanos) } else { None },
        }))
    }

    pub fn view_timers(&self, timers: impl IntoIterator<Item = usize>) -> Vec<TimerView> {
        let view = |number| {
            let timer = &self.timers[number];
            let remaining = self.remaining(timer).unwrap_or(0);
            let span = timer.first.unwrap_or(timer.span);
            let progress = if span == 0 { 1.0 } else { span.saturating_sub(remaining) as f64 / span as f64 };
            Some(TimerView {
                number: self.scheduled.iter().position(|&scheduled| scheduled == number),
                message: timer.letter()?.kind.name(),
                remaining: Duration::from_nanos(remaining),
                progress: (progress as f32 * 1024.0) as u32,
                paused: timer.is_paused(),
            })
        };
        timers.into_iter().filter_map(view).collect()
    }

    fn next_due(&self) -> Option<Nanos> {
        let work_waits = self.unsettled
            || !self.notices.is_empty()
            || !(self.queue.is_empty() && self.from_remotes.is_empty() && self.woken_from_outside.is_empty())
            || self.clocks.iter().any(|clock| (clock.owed > 0 || clock.offered > 0) && !clock.paused);
        if work_waits {
            return Some(0);
        }
        let running = self.timers.iter().filter(|timer| timer.live && !timer.is_paused());
        let waits = running.filter_map(|timer| {
            let remaining = self.remaining(timer).unwrap_or(0);
            self.nesting(timer.clock).try_fold(remaining, |span, clock| self.clocks[clock].wait_for(span))
        });
        waits.min()
    }

    fn orcs(&self) -> impl Iterator<Item = Number> {
        self.living().filter(|&listener| self.is_orc(listener))
    }

    fn is_orc(&self, listener: Number) -> bool {
        self.listeners[listener].species() == Some(Species::Orc)
    }
}
