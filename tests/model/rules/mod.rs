//! The model: the messenger's rules, written to be read and not to be fast.
//!
//! Nothing is indexed, cached or ever deleted. A listener, timer or task is its place in a list, and each question is
//! answered by looking at all of them.

mod advance;
mod audience;
mod calls;
mod cascade;
mod clocks;
mod delivery;
mod frames;
mod listeners;
mod losses;
mod occasions;
mod owners;
mod queue;
mod removal;
mod saving;
mod sticky;
mod tasks;
mod time_calls;
mod timers;
mod views;
mod waits;
mod wires;

use std::collections::VecDeque;
use std::rc::Rc;

use self::clocks::{Clock, Sort};
use self::delivery::Letter;
use self::frames::Frame;
use self::listeners::{Listener, Role};
use self::losses::Lost;
pub use self::occasions::Occasion;
#[cfg(feature = "serde")]
pub use self::occasions::SavingOccasion;
use self::queue::Queued;
use self::saving::Snapshot;
use self::sticky::Kept;
use self::tasks::Task;
use self::timers::Timer;
use self::waits::Wait;
use crate::cast::Kind;
use crate::census::Census;
use crate::interpreter::{Game, Inside, Interpreter, Panic, place};
use crate::log::{Answer, Code, Number};
use crate::program::{Call, Step, TICK, Who};

/// A result that a script's panic may cut short.
type Unwinds<T = ()> = Result<T, Panic>;

#[derive(Default)]
pub struct Model {
    interpreter: Rc<Interpreter>,
    census: Rc<Census>,
    listeners: Vec<Listener>,
    dropped_guards: VecDeque<Number>,
    /// How many listeners and tasks have been made, and how many calls have begun.
    births: usize,
    calls: usize,

    frame: Frame,
    /// The frames of the handlers that wait for a nested call, outermost first.
    outer: Vec<Frame>,
    /// Each `Added` and `Removed` that waits for a delivering call.
    notices: Vec<Letter>,
    losses: Vec<Lost>,
    /// The game loop's messages whose calls unwound before their turn.
    stranded: VecDeque<Letter>,
    /// Sticky messages, in the order sent.
    kept: Vec<Kept>,
    keepings: usize,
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
    /// How many had been made by the last `clear`, which forgets how they ended.
    forgotten_tasks: usize,
    woken_from_outside: VecDeque<usize>,

    snapshots: Vec<Snapshot>,
    records: bool,
    catches_panics: bool,
    cascade_limit: usize,
    backlog_limit: usize,
    depth_limit: usize,
    /// The follow-ups and task steps that the outer message has caused, and how many of them were refused.
    cascade: usize,
    refused: usize,
    is_too_deep: bool,
}

impl Game for Model {
    fn step(&mut self, step: &Step) -> Unwinds<Answer> {
        let answer = self.take_step(step);
        if answer.is_err() {
            self.end_batch();
            self.see_to_guards();
        }
        self.tidy();
        if self.frame.follow_ups.is_empty() {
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
            clocks: vec![Clock::new(Sort::Named { name: "main", parent: None })],
            cascade_limit: 2_000_000,
            backlog_limit: 10_000_000,
            depth_limit: 64,
            ..Self::default()
        }
    }

    fn take_step(&mut self, step: &Step) -> Unwinds<Answer> {
        self.count(step);
        if !matches!(step, Step::Call(_)) {
            self.see_to_guards();
        }
        Ok(match *step {
            Step::Call(ref call @ Call::Handler(_)) => {
                self.count_call(call);
                self.see_to_guards();
                self.act_from_loop(None, |this| this.call(call))?
            }
            Step::Call(ref call) => self.call(call)?,
            Step::Unguarded(who, ref step) => {
                self.dropped_guards.push_back(self.pick(who));
                self.take_step(step)?
            }
            Step::Send(kind, target) => {
                let letter = self.letter(kind, target);
                self.settle().inspect_err(|_| self.strand(letter))?;
                Answer::Delivery(self.deliver_outer(letter)?.1)
            }
            Step::Ask(target) => {
                let letter = self.letter(Kind::Vote, target);
                self.settle()?;
                Answer::Body(self.deliver_outer(letter)?.0)
            }
            Step::Process(budget) => self.process(budget)?,
            Step::Advance(frame) => self.advance(frame * TICK).map(|()| Answer::Done)?,
            Step::AdvanceClock(clock, step) => {
                self.advance_clock(self.clock(clock), step * TICK).map(|()| Answer::Done)?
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
                let taken = self.actor(who).filter(|&actor| self.remove(actor, None));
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
            Step::ShrinkToFit => Answer::Done,
            Step::Clear => self.clear(),
        })
    }

    fn clear(&mut self) -> Answer {
        self.admit_remote_messages();
        self.queue.clear();
        (self.cascade, self.refused, self.is_too_deep, self.unsettled) = (0, 0, false, false);
        self.frame.follow_ups.clear();
        self.notices.clear();
        self.stranded.clear();
        self.kept.clear();
        self.timers.iter_mut().for_each(|timer| timer.live = false);
        (0..self.listeners.len()).for_each(|listener| self.drop_listener(listener));
        (0..self.tasks.len()).for_each(|task| _ = self.abort(task));
        self.forgotten_tasks = self.tasks.len();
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
            Who::Sender => self.frame.moment.and_then(|moment| moment.sender).unwrap_or_else(|| recent(false, 0)),
            Who::Recent(back) => recent(false, back),
            Who::Wire(back) => recent(true, back),
        }
    }
}
