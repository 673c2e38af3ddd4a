//! What happens between one outer message and the next: chores, replays, woken tasks, follow-ups, then the dead.

use std::collections::BTreeSet;

use super::spans;
use crate::id::ListenerId;
use crate::index::Slot;
use crate::origin::Serial;
use crate::raw::{self, Flags};
use crate::state::{Chore, Context, FollowUp, Job, State};
use crate::store::queue::Address;
use crate::store::signals::Work;

impl State {
    /// Sees to everything that waits outside the queue.
    #[inline(always)]
    pub(crate) fn settle(&mut self) {
        if self.signals.has(Work::all()) {
            self.settle_all();
        }
    }

    /// Ends an outer call that delivers nothing.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn tidy(&mut self) {
        if self.signals.has(Work::all()) {
            self.tidy_all();
        }
    }

    #[inline(never)]
    #[track_caller]
    fn tidy_all(&mut self) {
        self.watch.cause = None;
        self.do_chores();
        // Only a panic leaves follow-ups for a later call, and they may point at the dead.
        while self.signals.has(Work::GRAVES) && self.follow_ups.len() == 0 {
            self.tend_graves();
            self.do_chores();
        }
        self.raise_unhandled_fault();
    }

    #[inline(never)]
    fn settle_all(&mut self) {
        loop {
            self.do_chores();
            if self.cascade.refused() > 0 {
                self.cut_off_runaway();
            } else if self.signals.has(Work::REPLAYS) {
                self.replay_next();
            } else if let Some((task, cause)) = self.ready.pop_front() {
                self.resume_task(task, cause);
            } else if let Some((follow_up, origin)) = self.follow_ups.pop() {
                match follow_up {
                    FollowUp::FirstStep(task) => self.step_task(task, origin.cause),
                    FollowUp::Message(route, address) => {
                        self.unpin(address.sender);
                        self.unpin(address.target);
                        self.open(Some(route), address);
                        (self.erased_lane(route).deliver_follow_up)(self, route, origin);
                    }
                }
            } else if self.signals.has(Work::GRAVES) {
                self.tend_graves();
            } else {
                self.cascade.reset();
                let Some(stranded) = self.stranded.pop_front() else { return self.signals.clear(Work::CASCADE) };
                self.deliver_stranded(stranded);
            }
        }
    }

    #[inline(always)]
    pub(crate) fn do_chores(&mut self) {
        if self.signals.has(Work::CHORES | Work::GUARDS) {
            self.do_all_chores();
        }
    }

    #[inline(never)]
    fn do_all_chores(&mut self) {
        loop {
            match self.chores.pop_front() {
                Some(Chore::Seat(id, binding)) => self.seat_if_still_wanted(id, binding),
                Some(Chore::Prioritise(id, priority)) => {
                    if let Some(slot) = self.alive(id) {
                        self.set_priority(slot, priority);
                    }
                }
                Some(Chore::Sweep(route)) => self.sweep(route),
                Some(Chore::Unhush(slot)) => self.arena.set(slot, Flags::HUSHED, false),
                Some(Chore::EndIfOrphan(wire)) => {
                    if let Some(slot) = self.alive(wire).filter(|&slot| self.is_orphan(slot)) {
                        self.end(slot);
                    }
                }
                Some(Chore::Bury(slot)) => self.bury(slot),
                Some(discarded @ (Chore::Discard(_) | Chore::DiscardAlarm(_))) => drop(discarded),
                None => match self.signals.next_dropped_guard() {
                    Some(id) => drop(self.remove(id)),
                    None => return self.signals.clear(Work::CHORES | Work::GUARDS),
                },
            }
        }
    }

    /// Has a task run once the current message has reached everyone.
    pub(crate) fn make_ready(&mut self, task: ListenerId, cause: Option<Serial>) {
        if self.alive(task).is_some() {
            self.ready.push_back((task, cause));
            self.signals.raise(Work::CASCADE);
        }
    }

    fn resume_task(&mut self, task: ListenerId, cause: Option<Serial>) {
        match self.alive(task) {
            Some(slot) if !self.count_step(None, None) => self.end(slot),
            _ => self.step_task(task, cause),
        }
    }

    fn step_task(&mut self, task: ListenerId, cause: Option<Serial>) {
        let Some(slot) = self.alive(task) else { return };
        self.open(None, Address::default());
        self.watch.cause = cause;
        let _span = spans::task(self, slot);
        self.catching(self.owners.head(slot), |state| raw::lend(state, slot, |job: &mut Job, state| job.step(state)));
    }

    /// An outer call: runs `work` by a handler's rules.
    pub(crate) fn act_outside<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        self.settle();
        self.open(None, Address::default());
        self.watch.cause = None;
        let result = work(self);
        self.settle();
        result
    }

    /// Runs `work` as a listener, which it borrows.
    #[inline]
    pub(crate) fn act_as<L: 'static, R>(
        &mut self,
        slot: Slot,
        work: impl FnOnce(&mut L, &mut Context<'_>) -> R,
    ) -> Option<R> {
        raw::lend(self, slot, |listener, state| work(listener, &mut Context::new(state)))
    }

    #[cold]
    fn cut_off_runaway(&mut self) {
        let dropped = self.cascade.refused() + self.drop_cascade();
        let fault = self.runaway(&self.cascade.culprits(), dropped);
        self.cascade.reset();
        self.fault(fault);
    }

    /// Drops the waiting follow-ups, and ends the tasks that wait for a step. Says how many there were.
    pub(crate) fn drop_cascade(&mut self) -> usize {
        let mut tasks: Vec<_> = self.ready.drain(..).map(|(task, _)| task).collect();
        let (mut routes, mut dropped) = (BTreeSet::new(), 0);
        for (follow_up, _) in std::iter::from_fn(|| self.follow_ups.pop()).collect::<Vec<_>>() {
            match follow_up {
                FollowUp::FirstStep(task) => tasks.push(task),
                FollowUp::Message(route, address) => {
                    self.unpin(address.sender);
                    self.unpin(address.target);
                    routes.insert((self.routes[route].name(), route));
                    dropped += 1;
                }
            }
        }
        for (_, route) in routes {
            let lane = self.erased_lane(route);
            let values = (lane.take_follow_ups)(&mut lane.values);
            self.add_chore(Chore::Discard(values));
        }
        dropped + tasks.into_iter().filter(|&task| self.remove(task)).count()
    }
}
