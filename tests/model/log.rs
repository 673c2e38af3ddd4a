//! Everything that a program can observe.

use std::time::Duration;

use crate::cast::{Body, Kind};
use crate::census::counted;

/// A listener, by the order of making. Number 0 is a stale id.
pub type Number = usize;

counted! {
    #[derive(Clone, Debug, PartialEq)]
    pub enum Entry {
        /// The game loop begins the step at this place.
        Step(usize),
        /// Code with a `Context` begins.
        Ran(Code, Situation),
        Returned(Answer),
        Unwound,
        Mapped(Body),
        Filtered(Body),
        /// A task, by the order of spawning, goes on after a wait.
        Resumed(usize, Outcome),
        BudgetChecked,
        Unheard(&'static str),
        Panicked { listener: Number, message: &'static str },
        Runaway { dropped: usize },
        Full(&'static str),
        Failed { listener: Number, message: &'static str },
        Lost { listener: Number, message: &'static str, loss: Loss },
        Overloaded { clock: usize, timers: Vec<&'static str>, owed: Duration },
        /// How many messages an actor has handled, as it finds after a nested call.
        Handled(u32),
    }

    #[derive(Clone, Copy, Debug, PartialEq)]
    pub enum Code {
        Handler(Kind, Body),
        Tap(&'static str),
        Observer { message: &'static str, vote: Option<Body>, delivery: Delivery },
        Action(Body),
        Post { acted: bool },
        Answer(Body),
        Task(usize),
        GameLoop,
    }

    #[derive(Clone, Copy, Debug, PartialEq)]
    pub enum Outcome {
        Elapsed,
        Heard(Body),
        Joined(bool),
        TimedOut,
        /// `with` found no listener.
        Missed,
        Yielded,
    }

    #[derive(Clone, Copy, Debug, PartialEq)]
    pub enum Loss {
        Timer,
        Key,
        Task,
        Child,
        Outcome,
        Wire,
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Delivery {
    pub heard: usize,
    pub stopped: bool,
    pub failed: usize,
}

/// What a `Context` says of the moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Situation {
    pub me: Number,
    pub sender: Option<Number>,
    pub target: Option<Number>,
    pub sent_at: Duration,
    pub age: Duration,
    pub now: Duration,
    pub periods: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Done,
    Bool(bool),
    Count(usize),
    Error(&'static str),
    Delivery(Delivery),
    Report { delivered: usize, expired: usize, coalesced: usize, remaining: usize },
    Body(Body),
    Task(usize),
    Clock(usize),
    Timers(Vec<TimerView>),
    Listener(ListenerView),
    Survey(Box<Survey>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct TimerView {
    /// By the order of scheduling; `None` for one that a restore made.
    pub number: Option<usize>,
    pub message: &'static str,
    pub remaining: Duration,
    /// In 1024ths.
    pub progress: u32,
    pub paused: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ListenerView {
    pub exists: bool,
    pub enabled: bool,
    pub readable: bool,
    pub writable: bool,
    pub owner: Option<Number>,
    pub owning_orc: Option<Number>,
    pub parts: Vec<Number>,
    pub first_orc: Option<Number>,
    pub path: Option<String>,
    /// Who is found at that path.
    pub found: Option<Number>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Survey {
    pub living: Vec<Number>,
    pub orcs: Vec<Number>,
    pub reachable_orcs: Vec<Number>,
    pub running_tasks: Vec<usize>,
    pub queued: usize,
    pub latest: [Option<Body>; 2],
    /// Time, speed and pause.
    pub clocks: Vec<(Duration, f64, bool)>,
    pub timers: Vec<TimerView>,
    /// Only the game loop asks.
    pub next_due: Option<Duration>,
}
