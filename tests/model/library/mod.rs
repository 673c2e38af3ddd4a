//! The library's side: turns each step and call into the real one.

mod caller;
mod calls;
mod choose;
mod closures;
mod inside;
mod listeners;
mod nesting;
#[cfg(feature = "serde")]
mod saving;
mod timers;
mod types;
mod wires;

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;
use std::time::Duration;

use messenger::prelude::*;

use self::caller::Caller;
use self::calls::Calls;
use self::choose::{with_actor, with_message};
pub use self::timers::hush_refusals;
use self::types::Vote;
use crate::interpreter::{Game, Interpreter, Panic, place};
use crate::log::{self, Answer, Code, Entry, Loss, Number};
use crate::program::{Recent, Step, TICK, Ticks, Who};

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
        if answer.is_err() || matches!(step, Step::Unguarded(..)) {
            // The guards and ended wires that are left may be seen to by any later call. This makes it the next.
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
                return Answer::Delivery(delivery(
                    with_message!(kind, M => match messenger.target_for(shared, target) {
                        Some(target) => messenger.send_to(target, M(body)),
                        None => messenger.broadcast(M(body)),
                    }),
                ));
            }
            Step::Ask(target) => {
                let vote = Vote(shared.interpreter.new_body());
                return Answer::Body(match messenger.target_for(shared, target) {
                    Some(target) => messenger.ask_to(target, vote).0,
                    None => messenger.ask(vote).0,
                });
            }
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
            Step::Advance(frame) => messenger.advance(duration(frame)),
            Step::AdvanceClock(clock, step) => messenger.advance_clock(shared.clock(clock), duration(step)),
            Step::With(who, script) => {
                let ran = with_actor!(id(who), id => messenger.with(id, |me, cx| shared.perform(me, cx, Code::GameLoop, script)));
                return Answer::Bool(ran.flatten().is_some());
            }
            Step::Run(script) => messenger.run(|cx| shared.perform(&mut (), cx, Code::GameLoop, script)),
            Step::Take(who) => {
                return Answer::Bool(with_actor!(id(who), id => messenger.take(id).is_some()) == Some(true));
            }
            Step::Clear => messenger.clear(),
            Step::ShrinkToFit => messenger.shrink_to_fit(),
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
    fn pick(&self, who: Who, me: Option<ListenerId>, sender: Option<ListenerId>) -> ListenerId {
        let (known, back) = match who {
            Who::Me => (me.filter(|&me| self.number(me) != 0), 0),
            Who::Sender => (sender.map(|sender| self.known_sender(sender)), 0),
            Who::Recent(back) => (None, back),
            Who::Wire(back) => (recent(&self.wires, back), 0),
        };
        known.or_else(|| recent(&self.others, back)).expect("there is always the stale id")
    }

    fn number(&self, id: impl Into<ListenerId>) -> Number {
        let id = id.into();
        self.listeners.borrow().iter().position(|&known| known == id).expect("an id that no call returned")
    }

    /// A sender that was gone when its message was saved comes back under an id of its own, which is as good as the stale one.
    fn known_sender(&self, id: ListenerId) -> ListenerId {
        let listeners = self.listeners.borrow();
        if listeners.contains(&id) { id } else { listeners[0] }
    }

    fn clock(&self, back: Recent) -> ClockId {
        recent(&self.clocks, back).expect("there is always the main clock")
    }

    fn describe(&self, fault: &Fault) -> Entry {
        match *fault {
            Fault::Panicked { listener, message, .. } => Entry::Panicked { listener: self.number(listener), message },
            Fault::Runaway { dropped, .. } => Entry::Runaway { dropped },
            Fault::Full { message, .. } => Entry::Full(message),
            Fault::Failed { listener, message, .. } => Entry::Failed { listener: self.number(listener), message },
            Fault::Lost { listener, message, cure, .. } => {
                let signs = [
                    ("timer ended", Loss::Timer),
                    ("child task", Loss::Child),
                    ("key", Loss::Key),
                    ("`join`", Loss::Outcome),
                    ("task ended", Loss::Task),
                    ("wire", Loss::Wire),
                ];
                let (_, loss) = signs.into_iter().find(|(sign, _)| cure.contains(sign)).expect("a known cure");
                Entry::Lost { listener: self.number(listener), message, loss }
            }
            Fault::Overloaded { clock, ref timers, owed, .. } => {
                Entry::Overloaded { clock: remember(&self.clocks, clock), timers: timers.clone(), owed }
            }
            _ => panic!("no program causes this: {fault}"),
        }
    }
}

fn recent<T: Copy>(made: &RefCell<Vec<T>>, back: Recent) -> Option<T> {
    let made = made.borrow();
    place(back, made.len()).map(|place| made[place])
}

/// The place of an id among those known, which it joins if it is new.
fn remember<T: PartialEq>(known: &RefCell<Vec<T>>, id: T) -> usize {
    let mut known = known.borrow_mut();
    known.iter().position(|it| *it == id).unwrap_or_else(|| {
        known.push(id);
        known.len() - 1
    })
}

fn duration(span: Ticks) -> Duration {
    Duration::from_nanos(span * TICK)
}

fn delivery(Delivery { heard, stopped, failed, .. }: Delivery) -> log::Delivery {
    log::Delivery { heard, stopped, failed }
}
