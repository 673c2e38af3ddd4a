//! What tasks wait for: time, messages and each other.

use super::Model;
use super::delivery::{Letter, Origin};
use super::occasions::Occasion;
use super::timers::Effect;
use crate::cast::{Body, Kind};
use crate::interpreter::place;
use crate::log::{Entry, Loss, Outcome};
use crate::program::{Cause, TICK};

pub struct Wait {
    pub task: usize,
    /// `None` once it is over or given up.
    cause: Option<Cause>,
    pub joined: Option<usize>,
    timer: Option<usize>,
    outcome: Option<Outcome>,
}

impl Model {
    /// Takes the outcomes that are ready, in turn, and says whether that was all of them.
    pub fn finish_waits(&mut self, task: usize) -> bool {
        while let Some(&wait) = self.tasks[task].awaited.front() {
            let timed_out = self.tasks[task].timeout.and_then(|it| self.waits[it].outcome).map(|_| Outcome::TimedOut);
            let Some(outcome) = self.waits[wait].outcome.or(timed_out) else { return false };
            self.interpreter.note(Entry::Resumed(task, outcome));
            self.tasks[task].awaited.pop_front();
            self.tasks[task].timeout.take().into_iter().chain([wait]).for_each(|wait| self.give_up(wait));
        }
        true
    }

    pub fn begin(&mut self, task: usize, cause: Cause) -> usize {
        self.count(&cause);
        let (number, listener) = (self.waits.len(), self.tasks[task].listener);
        let mut wait = Wait { task, cause: Some(cause), joined: None, timer: None, outcome: None };
        let clock = self.clock_of(listener);
        match cause {
            Cause::Sleep(delay) => {
                wait.timer = Some(self.add_timer(Effect::EndSleep(number), clock, listener, delay * TICK))
            }
            Cause::NextFrame => wait.timer = Some(self.add_timer(Effect::EndFrame(number), clock, listener, 0)),
            Cause::Next { .. } => {}
            Cause::Join(other) => {
                let other = place(other, self.tasks.len()).expect("there is at least this task");
                if self.tasks[other].running {
                    wait.joined = Some(other);
                } else if other < self.forgotten_tasks && !self.tasks[other].was_transient {
                    let listener = listener.unwrap_or(0);
                    self.interpreter.note(Entry::Lost { listener, message: "task", loss: Loss::Outcome });
                    wait.outcome = Some(Outcome::Joined(false));
                } else {
                    self.count_if(!self.tasks[other].finished, Occasion::JoinedTheAborted);
                    wait.outcome = Some(Outcome::Joined(self.tasks[other].finished));
                }
            }
        }
        self.waits.push(wait);
        number
    }

    pub fn fulfil(&mut self, wait: usize, outcome: Outcome) {
        if self.waits[wait].cause.take().is_some() {
            self.waits[wait].outcome = Some(outcome);
            let task = &self.tasks[self.waits[wait].task];
            if task.awaited.front() == Some(&wait) || task.timeout == Some(wait) {
                self.wake(self.waits[wait].task);
            }
        }
    }

    pub fn give_up(&mut self, wait: usize) {
        self.waits[wait].cause = None;
        if let Some(timer) = self.waits[wait].timer {
            self.timers[timer].live = false;
        }
    }

    pub fn wake(&mut self, task: usize) {
        if self.tasks[task].running && !self.frames().any(|frame| frame.woken.contains(&task)) {
            self.frame.woken.push_back(task);
        }
        self.unsettled |= self.tasks[task].running;
    }

    /// The waits that a message is for, in the order of their calls.
    pub fn waits_for(&self, letter: &Letter) -> Vec<usize> {
        let is_addressed = |wait: &Wait| {
            let listener = self.tasks[wait.task].listener;
            matches!(wait.cause, Some(Cause::Next { kind, .. }) if kind == letter.kind)
                && letter.origin != Origin::Replay
                && listener.map_or(letter.target.is_none(), |listener| self.reaches(listener, letter))
        };
        (0..self.waits.len()).filter(|&wait| is_addressed(&self.waits[wait]) && self.is_listening(wait)).collect()
    }

    pub fn is_listening(&self, wait: usize) -> bool {
        self.waits[wait].cause.is_some() && self.has_running_task(wait)
    }

    pub fn has_running_task(&self, wait: usize) -> bool {
        let task = &self.tasks[self.waits[wait].task];
        task.running && task.listener.is_none_or(|listener| self.is_enabled(listener))
    }

    /// If a nested message has ended the wait, the first taker among its task's waits from `first_new` on stands in.
    pub fn offer_or_pass_on(&mut self, wait: usize, first_new: usize, letter: &Letter) -> bool {
        if self.waits[wait].cause.is_some() {
            return self.offer(wait, letter.body);
        }
        (first_new..self.waits.len()).any(|new| {
            self.waits[new].task == self.waits[wait].task
                && matches!(self.waits[new].cause, Some(Cause::Next { kind, .. }) if kind == letter.kind)
                && self.offer(new, letter.body)
        })
    }

    pub fn is_awaited(&self, awaited: Kind) -> bool {
        self.waits.iter().any(|wait| matches!(wait.cause, Some(Cause::Next { kind, .. }) if kind == awaited))
    }

    pub fn has_heard(&self, wait: usize) -> bool {
        matches!(self.waits[wait].outcome, Some(Outcome::Heard(_)))
    }

    /// Says whether the task took the message.
    fn offer(&mut self, wait: usize, body: Body) -> bool {
        let is_filtered = matches!(self.waits[wait].cause, Some(Cause::Next { filtered: true, .. }));
        let takes = !is_filtered || self.interpreter.filter(body);
        if takes {
            self.fulfil(wait, Outcome::Heard(body));
        }
        takes
    }
}
