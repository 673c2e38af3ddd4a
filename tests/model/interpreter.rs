//! Runs a program on either side, and keeps the log.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use crate::cast::{Body, Kind};
use crate::log::{Answer, Code, Entry, Number, Situation};
use crate::program::{Call, HandlerCall, Plan, Program, Recent, Script, Step, TaskStep};

/// How many calls the scripts may make in one step of the game loop, so that every program ends.
const FUEL: u32 = 40;

/// A script has panicked.
#[derive(Debug)]
pub struct Panic;

/// One side, as the game loop sees it.
pub trait Game {
    fn step(&mut self, step: &Step) -> Result<Answer, Panic>;
}

/// One side, as a handler sees it.
pub trait Inside {
    fn situation(&self) -> Situation;
    fn exists(&self, listener: Number) -> bool;
    fn call(&mut self, call: &Call) -> Result<Answer, Panic>;
    /// A script that has done more than drop guards is returning.
    fn finish(&mut self) {}
}

#[derive(Default)]
pub struct Interpreter {
    program: Rc<Program>,
    log: RefCell<Vec<Entry>>,
    fuel: Cell<u32>,
    serial: Cell<u32>,
}

impl Interpreter {
    pub fn run<G: Game>(program: &Rc<Program>, start: impl FnOnce(Rc<Self>) -> G) -> Vec<Entry> {
        let this = Rc::new(Self { program: Rc::clone(program), ..Self::default() });
        let mut game = start(Rc::clone(&this));
        for (place, step) in program.steps.iter().enumerate() {
            this.note(Entry::Step(place));
            this.fuel.set(FUEL);
            for step in [step, &Step::Call(Call::Survey)] {
                this.note(game.step(step).map_or(Entry::Unwound, Entry::Returned));
            }
        }
        this.log.take()
    }

    /// The body of every handler, and of every closure that gets a `Context`. Says whether it ran without failing.
    pub fn perform(&self, side: &mut impl Inside, code: Code, script: Script) -> Result<bool, Panic> {
        let mut situation = side.situation();
        if let Code::Observer { .. } = code {
            // What an observer is told of a target that has ended is not promised.
            situation.target = situation.target.filter(|&target| side.exists(target));
        }
        self.note(Entry::Ran(code, situation));
        let (mut has_acted, mut has_failed) = (false, false);
        for call in self.program.scripts.get(script).into_iter().flatten().take_while(|_| self.take_fuel()) {
            match call {
                Call::Handler(HandlerCall::Panic) => return Err(Panic),
                Call::Handler(HandlerCall::Fail) => {
                    has_failed = true;
                    break;
                }
                _ => self.note(Entry::Returned(side.call(call)?)),
            }
            has_acted |= !matches!(call, Call::Handler(HandlerCall::DropGuard(_)));
        }
        if has_acted {
            side.finish();
        }
        Ok(!has_failed)
    }

    /// An actor runs its own script for some messages, and the next script for the rest.
    pub fn handle(&self, side: &mut impl Inside, script: Script, kind: Kind, body: Body) -> Result<bool, Panic> {
        self.perform(side, Code::Handler(kind, body), script + kind as usize % 2)
    }

    /// Says whether there was any left.
    pub fn take_fuel(&self) -> bool {
        self.fuel.replace(self.fuel.get().saturating_sub(1)) > 0
    }

    pub fn map(&self, body: Body) -> Body {
        self.note(Entry::Mapped(body));
        Body { value: body.value + 1, ..body }
    }

    pub fn filter(&self, body: Body) -> bool {
        self.note(Entry::Filtered(body));
        !(body.serial + body.value).is_multiple_of(3)
    }

    pub fn plan(&self, plan: Plan) -> &[TaskStep] {
        self.program.plans.get(plan).map_or(&[], Vec::as_slice)
    }

    pub fn new_body(&self) -> Body {
        Body { serial: self.serial.replace(self.serial.get() + 1), value: 0 }
    }

    pub fn note(&self, entry: Entry) {
        self.log.borrow_mut().push(entry);
    }
}

/// The place of a recent thing among the `count` made so far.
pub fn place(recent: Recent, count: usize) -> Option<usize> {
    Some(count.checked_sub(1)? - recent % count)
}
