//! The model: the messenger's rules, written to be read and not to be fast.
//!
//! Nothing is indexed, cached or ever deleted. A listener, timer or task is its place in a list, and each question is
//! answered by looking at all of them.

mod cascade;
mod clocks;
mod delivery;
mod listeners;
mod occasions;
mod owners;
mod queue;
mod saving;
mod sticky;
mod tasks;
mod timers;
mod views;
mod waits;
mod wires;

use std::collections::VecDeque;
use std::rc::Rc;

use self::clocks::{Clock, MILLI};
use self::delivery::{FollowUp, Letter, Moment};
use self::listeners::{Listener, Role};
pub use self::occasions::{Occasion, SavingOccasion};
use self::queue::Queued;
use self::saving::Snapshot;
use self::sticky::Kept;
use self::tasks::Task;
use self::timers::Timer;
use self::waits::Wait;
use crate::cast::Kind;
use crate::census::Census;
use crate::interpreter::{Game, Inside, Interpreter, Panic, place};
use crate::log::{Answer, Code, Number, Situation};
use crate::program::{Call, HandlerCall, Step, Who};

/// A result that a script's panic may cut short.
type Unwinds<T = ()> = Result<T, Panic>;

#[derive(Default)]
pub struct Model {
    interpreter: Rc<Interpreter>,
    census: Rc<Census>,
    listeners: Vec<Listener>,
    dropped_guards: VecDeque<Number>,
    /// Counts the times that a listener has been given an owner.
    adoptions: usize,

    /// What the running code is told. `None` in the game loop.
    moment: Option<Moment>,
    /// The message being delivered, and those who have yet to hear it.
    current: Option<Letter>,
    audience: VecDeque<Number>,
    waiting_audience: Vec<usize>,
    follow_ups: VecDeque<FollowUp>,
    /// The game loop's messages whose calls unwound before their turn.
    stranded: VecDeque<Letter>,
    /// Sticky messages, in the order sent.
    kept: Vec<Kept>,
    /// Some work has come to wait since the last delivering call, even if it has since been called off.
    unsettled: bool,

    queue: VecDeque<Queued>,
    from_remotes: Vec<Letter>,
    coalesced: usize,

    clocks: Vec<Clock>,
    advances: u64,
    timers: Vec<Timer>,
    /// The timers whose ids the program has.
    scheduled: Vec<usize>,

    tasks: Vec<Task>,
    waits: Vec<Wait>,
    /// Tasks that were cut short, whose joiners have yet to learn of it.
    cut_short: Vec<usize>,
    woken: VecDeque<usize>,
    woken_from_outside: VecDeque<usize>,

    snapshots: Vec<Snapshot>,
    records: bool,
    catches_panics: bool,
    cascade_limit: usize,
    backlog_limit: usize,
    /// The follow-ups and task steps that the outer message has caused, and how many of them were refused.
    cascade: usize,
    refused: usize,
}

impl Game for Model {
    fn step(&mut self, step: &Step) -> Unwinds<Answer> {
        let answer = self.take_step(step);
        if answer.is_err() {
            self.abandon_message();
            self.end_batch();
        }
        self.tidy();
        if self.follow_ups.is_empty() {
            self.bury();
        }
        answer
    }
}

impl Model {
    pub fn start(interpreter: Rc<Interpreter>, census: Rc<Census>) -> Self {
        Self {
            interpreter,
            census,
            listeners: vec![Listener::stale()],
            clocks: vec![Clock::new("main")],
            cascade_limit: 2_000_000,
            backlog_limit: 10_000_000,
            ..Self::default()
        }
    }

    fn take_step(&mut self, step: &Step) -> Unwinds<Answer> {
        self.count(step);
        Ok(match *step {
            Step::Call(ref call @ Call::Handler(_)) => {
                self.count_call(call);
                self.act_from_loop(None, |this| Ok(this.call(call)))?
            }
            Step::Call(ref call) => self.call(call),
            Step::Unguarded(who, ref step) => {
                self.dropped_guards.push_back(self.pick(who));
                self.take_step(step)?
            }
            Step::Send(kind, target) => {
                let letter = self.letter(kind, target);
                self.settle().inspect_err(|_| self.strand(letter))?;
                let (_, heard, stopped) = self.deliver_outer(letter)?;
                Answer::Delivery { heard, stopped }
            }
            Step::Ask => {
                let letter = self.letter(Kind::Vote, None);
                self.settle()?;
                Answer::Body(self.deliver_outer(letter)?.0)
            }
            Step::Process(budget) => self.process(budget)?,
            Step::Advance(frame) => self.advance(frame * MILLI).map(|()| Answer::Done)?,
            Step::AdvanceClock(clock, step) => {
                self.advance_clock(self.clock(clock), step * MILLI).map(|()| Answer::Done)?
            }
            Step::With(who, script) => {
                let Some(actor) = self.actor(who) else { return Ok(Answer::Bool(false)) };
                self.act_from_loop(Some(actor), |this| {
                    let exists = this.exists(actor);
                    if exists {
                        this.perform(Code::GameLoop, script)?;
                    }
                    Ok(Answer::Bool(exists))
                })?
            }
            Step::Run(script) => {
                self.act_from_loop(None, |this| this.perform(Code::GameLoop, script).map(|()| Answer::Done))?
            }
            Step::Take(who) => {
                let taken = self.actor(who).filter(|&actor| self.remove(actor));
                Answer::Bool(taken.map(|actor| self.listeners[actor].taken = true).is_some())
            }
            Step::CatchPanics(catch) => {
                self.catches_panics = catch;
                Answer::Done
            }
            Step::Record(records) => {
                self.records = records;
                Answer::Done
            }
            Step::Saving(step) => self.saving_step(step),
            Step::Clear => self.clear(),
        })
    }

    fn handler_call(&mut self, call: &HandlerCall) -> Answer {
        self.count(call);
        match *call {
            HandlerCall::FollowUp(kind, target) => {
                let letter = self.letter(kind, target);
                self.follow_up(FollowUp::Letter(letter, None));
            }
            HandlerCall::AskThen(script) => {
                let letter = self.letter(Kind::Vote, None);
                self.follow_up(FollowUp::Letter(letter, Some(script)));
            }
            HandlerCall::Stop => self.stop(),
            HandlerCall::DropGuard(who) => self.dropped_guards.push_back(self.pick(who)),
            HandlerCall::Spawn(plan) => return self.spawn(None, plan),
            HandlerCall::SpawnAs { name, restart, plan } => return self.spawn_as(name, restart, plan),
            HandlerCall::Panic => unreachable!("the interpreter does this itself"),
        }
        Answer::Done
    }

    fn clear(&mut self) -> Answer {
        self.admit_remote_messages();
        self.queue.clear();
        (self.cascade, self.refused) = (0, 0);
        self.follow_ups.clear();
        self.stranded.clear();
        self.kept.clear();
        self.listeners.iter_mut().for_each(Listener::vanish);
        self.timers.iter_mut().for_each(|timer| timer.live = false);
        (0..self.tasks.len()).for_each(|task| _ = self.end_task(task, false));
        Answer::Done
    }

    fn pick(&self, who: Who) -> Number {
        let recent = |wire: bool, back| {
            let is_like =
                |&number: &Number| number == 0 || matches!(self.listeners[number].role, Role::Wire(_)) == wire;
            let numbers: Vec<_> = (0..self.listeners.len()).filter(is_like).collect();
            numbers[place(back, numbers.len()).expect("there is always the stale id")]
        };
        match who {
            Who::Me => self.acting().unwrap_or_else(|| recent(false, 0)),
            Who::Sender => self.moment.and_then(|moment| moment.sender).unwrap_or_else(|| recent(false, 0)),
            Who::Recent(back) => recent(false, back),
            Who::Wire(back) => recent(true, back),
        }
    }
}

impl Inside for Model {
    fn situation(&self) -> Situation {
        self.describe_moment()
    }

    fn call(&mut self, call: &Call) -> Answer {
        self.count_call(call);
        let answer = match *call {
            Call::Listeners(ref call) => self.listener_call(call),
            Call::Queue(ref call) => self.queue_call(call),
            Call::Time(ref call) => self.time_call(call),
            Call::Handler(ref call) => self.handler_call(call),
            Call::Connect(ref spec) => self.connect(spec),
            Call::Tap(categories, script) => self.tap(categories, script),
            Call::Abort(task) => {
                Answer::Bool(place(task, self.tasks.len()).is_some_and(|task| self.end_task(task, false)))
            }
            Call::SetLimits { cascade, backlog } => {
                (self.cascade_limit, self.backlog_limit) = (cascade, backlog);
                Answer::Done
            }
            Call::Look(who) => self.look(self.pick(who)),
            Call::Survey => self.survey(),
        };
        self.thin_audience();
        self.unsettled |= self.is_replay_owed();
        answer
    }
}
