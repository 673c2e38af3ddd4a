//! The library's side: turns each step and call into the real one.

mod caller;
mod calls;
mod closures;
mod listeners;
#[cfg(feature = "serde")]
mod saving;
mod timers;
mod types;

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;
use std::time::Duration;

use messenger::prelude::*;

use self::calls::Calls;
use self::types::{Vote, with_actor, with_message};
use crate::cast::{Body, Kind};
use crate::interpreter::{Game, Inside, Interpreter, Panic, place};
use crate::log::{Answer, Code, Entry, Number, Situation};
use crate::program::{Call, Recent, Script, Step, Who};

pub struct Library {
    messenger: Messenger,
    shared: Rc<Shared>,
    #[cfg(feature = "serde")]
    snapshots: saving::Snapshots,
}

/// What the game loop and all of its closures know: the ids made so far, in order.
pub struct Shared {
    interpreter: Rc<Interpreter>,
    listeners: RefCell<Vec<ListenerId>>,
    /// The same, parted.
    wires: RefCell<Vec<ListenerId>>,
    others: RefCell<Vec<ListenerId>>,
    timers: RefCell<Vec<TimerId>>,
    tasks: RefCell<Vec<TaskId>>,
    clocks: RefCell<Vec<ClockId>>,
}

impl Game for Library {
    fn step(&mut self, step: &Step) -> Result<Answer, Panic> {
        // Only a script's panic is a part of the program. Any other fails the test.
        let answer = catch_unwind(AssertUnwindSafe(|| self.take_step(step)))
            .map_err(|cause| *cause.downcast().unwrap_or_else(|other| resume_unwind(other)));
        if answer.is_err() {
            // The guards and ended wires that a panic leaves may be seen to by any later call. This makes it the next.
            self.messenger.remove(self.shared.listeners.borrow()[0]);
        }
        answer
    }
}

impl Library {
    pub fn start(interpreter: Rc<Interpreter>) -> Self {
        let mut messenger = Messenger::new();
        let stale = messenger.run(|cx| cx.id());
        let shared = Rc::new(Shared {
            interpreter,
            listeners: vec![stale].into(),
            wires: vec![stale].into(),
            others: vec![stale].into(),
            timers: RefCell::default(),
            tasks: RefCell::default(),
            clocks: vec![ClockId::MAIN].into(),
        });
        let (unheard, faults) = (Rc::clone(&shared), Rc::clone(&shared));
        messenger.on_unheard(move |message| unheard.interpreter.note(Entry::Unheard(message.name())));
        messenger.on_fault(move |fault| faults.interpreter.note(faults.describe(fault)));
        Self {
            messenger,
            shared,
            #[cfg(feature = "serde")]
            snapshots: saving::Snapshots::default(),
        }
    }

    fn take_step(&mut self, step: &Step) -> Answer {
        let Self { messenger, shared, .. } = self;
        let id = |who| shared.pick(who, None, None);
        match *step {
            Step::Call(ref call) => return messenger.call(shared, call),
            Step::Unguarded(who, ref step) => {
                drop(messenger.guard(id(who)));
                return self.take_step(step);
            }
            Step::Send(kind, target) => {
                let body = shared.interpreter.new_body();
                let Delivery { heard, stopped, .. } = with_message!(kind, M => match target {
                    Some(target) => messenger.send_to(id(target), M(body)),
                    None => messenger.broadcast(M(body)),
                });
                return Answer::Delivery { heard, stopped };
            }
            Step::Ask => return Answer::Body(messenger.ask(Vote(shared.interpreter.new_body())).0),
            Step::Process(budget) => {
                let mut checks = 0;
                let Report { delivered, expired, coalesced, remaining, .. } = match budget {
                    None => messenger.process(),
                    Some(count @ 2) => messenger.process_within(Budget::until(|| {
                        shared.interpreter.note(Entry::BudgetChecked);
                        checks += 1;
                        checks >= count
                    })),
                    Some(count) => messenger.process_within(Budget::messages(count)),
                };
                return Answer::Report { delivered, expired, coalesced, remaining };
            }
            Step::Advance(frame) => messenger.advance(Duration::from_millis(frame)),
            Step::AdvanceClock(clock, step) => {
                messenger.advance_clock(shared.clock(clock), Duration::from_millis(step))
            }
            Step::With(who, script) => {
                let ran =
                    with_actor!(id(who), id => messenger.with(id, |_, cx| shared.perform(cx, Code::GameLoop, script)));
                return Answer::Bool(ran.flatten().is_some());
            }
            Step::Run(script) => messenger.run(|cx| shared.perform(cx, Code::GameLoop, script)),
            Step::Take(who) => {
                return Answer::Bool(with_actor!(id(who), id => messenger.take(id).is_some()) == Some(true));
            }
            Step::Clear => messenger.clear(),
            Step::CatchPanics(catch) => messenger.catch_panics(catch),
            Step::Record(records) => messenger.record(if records { 8 } else { 0 }),
            #[cfg(feature = "serde")]
            Step::Saving(step) => return self.snapshots.step(messenger, shared, step),
            #[cfg(not(feature = "serde"))]
            Step::Saving(_) => unreachable!("it is not generated"),
        }
        Answer::Done
    }
}

impl Shared {
    fn perform(self: &Rc<Self>, cx: &mut Context, code: Code, script: Script) {
        unwind(self.interpreter.perform(&mut Handler { cx, shared: self }, code, script));
    }

    fn handle(self: &Rc<Self>, cx: &mut Context, script: Script, kind: Kind, body: Body) {
        unwind(self.interpreter.handle(&mut Handler { cx, shared: self }, script, kind, body));
    }

    fn pick(&self, who: Who, me: Option<ListenerId>, sender: Option<ListenerId>) -> ListenerId {
        let (known, back) = match who {
            Who::Me => (me.filter(|&me| self.number(me) != 0), 0),
            Who::Sender => (sender, 0),
            Who::Recent(back) => (None, back),
            Who::Wire(back) => (recent(&self.wires, back), 0),
        };
        known.or_else(|| recent(&self.others, back)).expect("there is always the stale id")
    }

    fn number(&self, id: impl Into<ListenerId>) -> Number {
        let id = id.into();
        self.listeners.borrow().iter().position(|&known| known == id).expect("an id that no call returned")
    }

    fn clock(&self, back: Recent) -> ClockId {
        recent(&self.clocks, back).expect("there is always the main clock")
    }

    fn describe(&self, fault: &Fault) -> Entry {
        match *fault {
            Fault::Panicked { listener, message, .. } => Entry::Panicked { listener: self.number(listener), message },
            Fault::Runaway { dropped, .. } => Entry::Runaway { dropped },
            Fault::Full { message, .. } => Entry::Full(message),
            _ => panic!("no program causes this: {fault}"),
        }
    }
}

fn recent<T: Copy>(made: &RefCell<Vec<T>>, back: Recent) -> Option<T> {
    let made = made.borrow();
    place(back, made.len()).map(|place| made[place])
}

/// Panics as the script asks, without printing.
fn unwind(result: Result<(), Panic>) {
    if let Err(panic) = result {
        resume_unwind(Box::new(panic));
    }
}

struct Handler<'a, 'c> {
    cx: &'a mut Context<'c>,
    shared: &'a Rc<Shared>,
}

impl Inside for Handler<'_, '_> {
    fn situation(&self) -> Situation {
        let Self { cx, shared } = self;
        Situation {
            me: shared.number(cx.id()),
            sender: cx.sender().map(|id| shared.number(id)),
            target: cx.target().map(|id| shared.number(id)),
            sent_at: cx.sent_at(),
            age: cx.age(),
            now: cx.now(),
            periods: cx.periods(),
        }
    }

    fn call(&mut self, call: &Call) -> Answer {
        self.cx.call(self.shared, call)
    }
}
