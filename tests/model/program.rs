//! Programs: what the game loop does, and what its handlers, wires and tasks do in turn.

use crate::cast::{Categories, Kind, Species};
use crate::census::counted;

/// A tick in nanoseconds: about a millisecond, and a power of two, so that half speed leaves no fraction.
pub const TICK: u64 = 1 << 20;

/// A span of game time.
pub type Ticks = u64;
/// The target of a message, unless it is a broadcast.
pub type To = Option<(Who, Reach)>;
/// A place in [`Program::scripts`].
pub type Script = usize;
/// A place in [`Program::plans`].
pub type Plan = usize;
/// One of the listeners, timers, tasks, clocks or snapshots made so far, counted back from the newest. It may have ended.
pub type Recent = usize;

#[derive(Clone, Debug, Default)]
pub struct Program {
    /// The game loop.
    pub steps: Vec<Step>,
    /// The bodies of handlers and closures.
    pub scripts: Vec<Vec<Call>>,
    /// The bodies of tasks.
    pub plans: Vec<Vec<TaskStep>>,
}

#[derive(Clone, Copy, Debug)]
pub enum Who {
    /// The running listener, or else the newest.
    Me,
    /// The sender of the current message, or else the newest.
    Sender,
    /// Any listener but a wire.
    Recent(Recent),
    /// A wire, or else the stale id. No wire is made an owner or a source: the order in which those end is not promised.
    Wire(Recent),
}

#[derive(Clone, Copy, Debug)]
pub struct TimerSpec {
    pub when: When,
    pub target: To,
    pub clock: Option<Recent>,
    pub owner: Owner,
    pub key: Option<&'static str>,
}

#[derive(Clone, Debug)]
pub struct WireSpec {
    pub kind: Kind,
    pub source: Option<Who>,
    pub stages: Vec<Stage>,
    pub action: Action,
    pub post: Option<Script>,
    pub once: bool,
    pub priority: i32,
    pub owner: Option<Who>,
}

counted! {
    /// What the game loop does.
    #[derive(Clone, Debug)]
    pub enum Step {
        Call(Call),
        /// Drops a guard just before a step.
        Unguarded(Who, Box<Step>),
        Send(Kind, To),
        Ask(To),
        /// With a budget of this many messages.
        Process(Option<usize>),
        Advance(Ticks),
        AdvanceClock(Recent, Ticks),
        With(Who, Script),
        Run(Script),
        Take(Who),
        Clear,
        /// It must change nothing that a program can see.
        ShrinkToFit,
        CatchPanics(bool),
        /// Recording must change nothing that a program can see.
        Record(bool),
        Saving(SavingStep),
    }

    #[derive(Clone, Copy, Debug)]
    pub enum SavingStep {
        Save,
        SaveOwned(Who),
        Restore(Recent),
        RestoreOwned(Who, Recent),
    }

    /// What both the game loop and a handler can do.
    #[derive(Clone, Debug)]
    pub enum Call {
        Listeners(ListenerCall),
        Queue(QueueCall),
        Time(TimeCall),
        Connect(WireSpec),
        Tap(Categories, Script),
        Observe(Categories, Script),
        Abort(Recent),
        AbortTasks(Who),
        SetLimits { cascade: usize, backlog: usize, depth: usize },
        Look(Who),
        Survey,
        /// The game loop makes these through `run`.
        Handler(HandlerCall),
    }

    #[derive(Clone, Debug)]
    pub enum ListenerCall {
        Register(Species, Categories, Script),
        RegisterIn(Who, Species, Categories, Script),
        Group,
        Listen(Who, Categories),
        Unlisten(Who, Categories),
        Subscribe(Who, Kind),
        Unsubscribe(Who, Kind),
        SetPriority(Who, i32),
        SetEnabled(Who, bool),
        SetOwner(Who, Who),
        SetKey(Who, &'static str),
        Remove(Who),
    }

    #[derive(Clone, Debug)]
    pub enum QueueCall {
        Enqueue(Kind, To),
        TryEnqueue(Kind),
        Remote(Kind, To),
        Clear(Categories),
        Forget(Kind),
    }

    #[derive(Clone, Debug)]
    pub enum TimeCall {
        AddClock(&'static str),
        AddClockIn(Recent, &'static str),
        OwnClock(Who),
        RemoveClock(Recent),
        PauseFor(Recent, Ticks),
        SetClock(Who, Recent),
        PauseClock(Recent, bool),
        SetSpeed(Recent, f64),
        Schedule(Kind, TimerSpec),
        Cancel(Selection),
        Pause(Selection),
        Resume(Selection),
        List(Selection),
        /// The span is never zero, here or in the next.
        Reset(Recent, Ticks),
        Retime(Recent, Ticks),
    }

    /// What only a handler can do.
    #[derive(Clone, Debug)]
    pub enum HandlerCall {
        FollowUp(Kind, To),
        Resolve(Kind, To),
        Ask(To),
        AskThen(Script),
        Stop,
        DropGuard(Who),
        Spawn(Plan),
        SpawnAs { name: &'static str, restart: bool, plan: Plan },
        Panic,
        /// Ends the script, and a handler returns an error.
        Fail,
    }

    #[derive(Clone, Copy, Debug, PartialEq)]
    pub enum Reach {
        Parts,
        Only,
        Upward,
    }

    #[derive(Clone, Copy, Debug)]
    pub enum When {
        After(Ticks),
        At(Ticks),
        Every { period: Ticks, first: Option<Ticks>, times: Option<u32>, catch_up: bool },
    }

    #[derive(Clone, Copy, Debug)]
    pub enum Owner {
        Default,
        Nobody,
        Is(Who),
    }

    #[derive(Clone, Copy, Debug)]
    pub enum Selection {
        One(Recent),
        Many { of: Option<Who>, kind: Option<Kind>, key: Option<&'static str> },
    }

    #[derive(Clone, Copy, Debug)]
    pub enum Stage {
        Map,
        Filter,
    }

    /// A wire whose target is not an actor is not made.
    #[derive(Clone, Copy, Debug)]
    pub enum Action {
        /// Gives the value to the target's handler as a `Hit`.
        To(Who),
        Call(Who, Script),
        Run(Script),
        /// Only for a wire that hears a `Vote`, and has no map.
        Modify(Script),
    }

    #[derive(Clone, Debug)]
    pub enum TaskStep {
        Run(Script),
        With(Who, Script),
        /// Begins every wait, perhaps runs a script, and then awaits each in turn, the first under the timeout.
        Await { causes: Vec<Cause>, meanwhile: Option<Script>, limit: Option<Ticks> },
        SpawnChild(Plan),
        /// Awaits an outside future, which wakes the task at once.
        Yield,
    }

    #[derive(Clone, Copy, Debug)]
    pub enum Cause {
        Sleep(Ticks),
        NextFrame,
        Next { kind: Kind, filtered: bool },
        Join(Recent),
    }
}
