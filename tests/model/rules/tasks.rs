//! Tasks: each is a plan, and how far it has come.

use std::collections::VecDeque;
use std::mem::take;
use std::rc::Rc;

use super::delivery::FollowUp;
use super::{Model, Unwinds};
use crate::log::{Answer, Code, Entry, Number, Outcome};
use crate::program::{Cause, Plan, Script, TaskStep, Who};

#[derive(Default)]
pub struct Task {
    pub running: bool,
    pub listener: Option<Number>,
    name: Option<&'static str>,
    plan: Plan,
    steps_begun: usize,
    /// The waits that it has begun, to be awaited in turn, and the timeout of the first.
    pub awaited: VecDeque<usize>,
    pub timeout: Option<usize>,
    yielded: bool,
}

impl Model {
    pub fn spawn(&mut self, name: Option<&'static str>, plan: Plan) -> Answer {
        let (task, listener) = (self.tasks.len(), self.acting());
        let running = self.all_exist([listener]);
        self.tasks.push(Task { running, listener, name, plan, ..Task::default() });
        if running {
            self.follow_up(FollowUp::Task(task));
        }
        Answer::Task(task)
    }

    pub fn spawn_as(&mut self, name: &'static str, restart: bool, plan: Plan) -> Answer {
        match self.tasks.iter().position(|it| it.running && (it.listener, it.name) == (self.acting(), Some(name))) {
            Some(namesake) if !restart => return Answer::Task(namesake),
            Some(namesake) => _ = self.end_task(namesake, false),
            None => {}
        }
        self.spawn(Some(name), plan)
    }

    /// Says whether it was still running.
    pub fn end_task(&mut self, task: usize, finished: bool) -> bool {
        if !take(&mut self.tasks[task].running) {
            return false;
        }
        for wait in 0..self.waits.len() {
            if self.waits[wait].task == task && self.waits[wait].joined.is_none() {
                self.give_up(wait);
            }
        }
        if finished {
            self.tell_joiners_of(task, true)
        } else {
            self.cut_short.push(task)
        }
        self.woken.retain(|&woken| woken != task);
        true
    }

    pub fn tell_joiners(&mut self) {
        for task in take(&mut self.cut_short) {
            self.tell_joiners_of(task, false);
            self.tasks[task].awaited.clear();
        }
    }

    fn tell_joiners_of(&mut self, task: usize, finished: bool) {
        for wait in 0..self.waits.len() {
            if self.waits[wait].joined == Some(task) {
                self.fulfil(wait, Outcome::Joined(finished));
            }
        }
    }

    pub fn end_orphaned_tasks(&mut self) {
        for task in 0..self.tasks.len() {
            if !self.all_exist([self.tasks[task].listener]) {
                self.end_task(task, false);
            }
        }
    }

    /// `advance` and `process` also run the tasks that outside futures have woken.
    pub fn catch_up_with_outside(&mut self) -> Unwinds {
        let woken = self.woken_from_outside.len();
        self.settle()?;
        for _ in 0..woken {
            let task = self.woken_from_outside.pop_front().expect("it was counted");
            self.wake(task);
            self.settle()?;
        }
        Ok(())
    }

    pub fn resume(&mut self, task: usize) -> Unwinds {
        if self.count_step() {
            return self.run_task(task);
        }
        self.end_task(task, false);
        Ok(())
    }

    /// Runs a task until it waits or ends. One that panics ends.
    pub fn run_task(&mut self, task: usize) -> Unwinds {
        let result = self.follow_plan(task);
        if result.is_err() {
            self.end_task(task, false);
        }
        self.catch(result, self.tasks[task].listener, "task")
    }

    fn follow_plan(&mut self, task: usize) -> Unwinds {
        let (interpreter, listener) = (Rc::clone(&self.interpreter), self.tasks[task].listener);
        if self.tasks[task].running && take(&mut self.tasks[task].yielded) {
            interpreter.note(Entry::Resumed(task, Outcome::Yielded));
        }
        while self.tasks[task].running && self.finish_waits(task) {
            let step = interpreter.plan(self.tasks[task].plan).get(self.tasks[task].steps_begun);
            self.tasks[task].steps_begun += 1;
            step.inspect(|&step| self.count(step));
            match step {
                None => _ = self.end_task(task, true),
                Some(&TaskStep::Run(script)) => self.task_acts(task, None, script)?,
                Some(&TaskStep::With(who, script)) => {
                    let actor = if let (Who::Me, Some(me)) = (who, listener) { me } else { self.pick(who) };
                    if self.listeners[actor].species().is_some() {
                        self.task_acts(task, Some(actor), script)?;
                    }
                }
                Some(TaskStep::Await(causes, limit)) => {
                    self.tasks[task].awaited = causes.iter().map(|&cause| self.begin(task, cause)).collect();
                    self.tasks[task].timeout = limit.map(|limit| self.begin(task, Cause::Sleep(limit)));
                }
                Some(TaskStep::Yield) => {
                    self.tasks[task].yielded = true;
                    self.woken_from_outside.push_back(task);
                    break;
                }
            }
        }
        Ok(())
    }

    /// `with` an actor, or else `run`.
    fn task_acts(&mut self, task: usize, actor: Option<Number>, script: Script) -> Unwinds {
        if !self.count_step() {
            self.end_task(task, false);
        } else if !self.all_exist([actor]) {
            self.interpreter.note(Entry::Resumed(task, Outcome::Missed));
        } else {
            self.act(actor.or(self.tasks[task].listener), actor.is_some(), |this| {
                this.perform(Code::Task(task), script)
            })?;
        }
        Ok(())
    }
}
