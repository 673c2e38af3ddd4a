//! Tasks: each is a plan, and how far it has come.

use std::collections::VecDeque;
use std::mem::take;
use std::rc::Rc;

use super::delivery::FollowUp;
use super::frames::CallNumber;
use super::occasions::Occasion;
use super::removal::Node;
use super::{Model, Unwinds};
use crate::log::{Answer, Code, Entry, Loss, Number, Outcome};
use crate::program::{Cause, Plan, Script, TaskStep, Who};

#[derive(Default)]
pub struct Task {
    pub running: bool,
    pub finished: bool,
    /// It ended as a part of a tap or an observer, so `clear` does not forget how.
    pub was_transient: bool,
    pub listener: Option<Number>,
    parent: Option<usize>,
    /// Its place among all listeners and tasks.
    pub born: usize,
    pub made_by: Option<CallNumber>,
    name: Option<&'static str>,
    plan: Plan,
    steps_begun: usize,
    /// The waits that it has begun, to be awaited in turn, and the timeout of the first.
    pub awaited: VecDeque<usize>,
    pub timeout: Option<usize>,
    yielded: bool,
}

impl Task {
    pub fn owner(&self) -> Option<Node> {
        self.parent.map(Node::Task).or(self.listener.map(Node::Listener))
    }
}

impl Model {
    pub fn spawn(&mut self, name: Option<&'static str>, plan: Plan) -> Answer {
        let (listener, made_by) = (self.acting(), self.current_call());
        let running = self.all_exist([listener]);
        if !running {
            self.lose(Loss::Task, "task", None);
        }
        Answer::Task(self.add_task(Task { running, listener, made_by, name, plan, ..Task::default() }))
    }

    fn add_task(&mut self, task: Task) -> usize {
        let (number, running) = (self.tasks.len(), task.running);
        self.births += 1;
        self.tasks.push(Task { born: self.births, was_transient: self.is_transient(task.listener), ..task });
        if running {
            self.follow_up(FollowUp::Task(number));
        }
        number
    }

    pub fn spawn_as(&mut self, name: &'static str, restart: bool, plan: Plan) -> Answer {
        match self.tasks.iter().position(|it| it.running && (it.listener, it.name) == (self.acting(), Some(name))) {
            Some(namesake) if !restart => return Answer::Task(namesake),
            Some(namesake) => _ = self.abort(namesake),
            None => {}
        }
        self.spawn(Some(name), plan)
    }

    pub fn abort_tasks(&mut self, root: Number) -> usize {
        let is_within = |task: &Task| task.running && task.listener.is_some_and(|it| self.is_within(it, root));
        let tasks: Vec<_> = (0..self.tasks.len()).filter(|&task| is_within(&self.tasks[task])).collect();
        tasks.iter().for_each(|&task| _ = self.abort(task));
        tasks.len()
    }

    /// Ends this one alone.
    pub fn end_task(&mut self, task: usize) {
        (self.tasks[task].running, self.tasks[task].was_transient) =
            (false, self.is_transient(self.tasks[task].listener));
        self.count_if(
            self.tasks[task].parent.is_some_and(|it| !self.tasks[it].running),
            Occasion::ChildEndedWithParent,
        );
        for wait in 0..self.waits.len() {
            if self.waits[wait].task == task {
                self.give_up(wait);
            }
        }
        self.cut_short.push(task);
        self.outer.iter_mut().chain([&mut self.frame]).for_each(|frame| frame.woken.retain(|&woken| woken != task));
    }

    /// Those of its children that were born after `births` have never run.
    fn finish(&mut self, task: usize, births: usize) {
        for _ in 0..self.tasks.iter().filter(|it| it.running && it.parent == Some(task) && it.born > births).count() {
            self.lose_for(self.tasks[task].listener, Loss::Child, "task", None);
        }
        self.tasks[task].finished = true;
        self.tell_joiners_of(task, true);
        self.abort(task);
    }

    pub fn tell_joiners(&mut self) {
        for task in take(&mut self.cut_short) {
            self.tell_joiners_of(task, false);
        }
    }

    fn tell_joiners_of(&mut self, task: usize, finished: bool) {
        for wait in 0..self.waits.len() {
            if self.waits[wait].joined == Some(task) {
                self.fulfil(wait, Outcome::Joined(finished));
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
        self.abort(task);
        Ok(())
    }

    /// Runs a task until it waits or ends. One that panics ends.
    pub fn run_task(&mut self, task: usize) -> Unwinds {
        self.frame.task_calls = Some(Default::default());
        let result = self.follow_plan(task);
        let calls = self.frame.task_calls.take();
        if result.is_err() {
            self.abort(task);
        }
        self.catch(result, self.tasks[task].listener, "task")?;
        // The guards that it has dropped are its own removals.
        self.frame.task_calls = calls;
        self.act(self.tasks[task].listener, false, Self::see_to_guards);
        self.frame.task_calls = None;
        Ok(())
    }

    fn follow_plan(&mut self, task: usize) -> Unwinds {
        let (interpreter, listener) = (Rc::clone(&self.interpreter), self.tasks[task].listener);
        let births = self.births;
        if self.tasks[task].running && take(&mut self.tasks[task].yielded) {
            interpreter.note(Entry::Resumed(task, Outcome::Yielded));
        }
        while self.tasks[task].running && self.finish_waits(task) {
            let step = interpreter.plan(self.tasks[task].plan).get(self.tasks[task].steps_begun);
            self.tasks[task].steps_begun += 1;
            step.inspect(|&step| self.count(step));
            match step {
                None => self.finish(task, births),
                Some(&TaskStep::Run(script)) => self.task_acts(task, None, script)?,
                Some(&TaskStep::With(who, script)) => {
                    let actor = if let (Who::Me, Some(me)) = (who, listener) { me } else { self.pick(who) };
                    if self.listeners[actor].species().is_some() {
                        self.task_acts(task, Some(actor), script)?;
                    }
                }
                Some(TaskStep::Await { causes, meanwhile, limit }) => {
                    let waits: VecDeque<_> = causes.iter().map(|&cause| self.begin(task, cause)).collect();
                    meanwhile.map_or(Ok(()), |script| self.task_acts(task, None, script))?;
                    if self.tasks[task].running {
                        self.count_if(waits.iter().any(|&it| self.has_heard(it)), Occasion::TaskHeardItsOwn);
                        self.tasks[task].awaited = waits;
                        self.tasks[task].timeout = limit.map(|limit| self.begin(task, Cause::Sleep(limit)));
                    }
                }
                Some(&TaskStep::SpawnChild(plan)) if interpreter.take_fuel() => {
                    self.add_task(Task { running: true, listener, parent: Some(task), plan, ..Task::default() });
                }
                Some(TaskStep::SpawnChild(_)) => {}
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
            self.abort(task);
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
