//! The work to be done, in terms that belong to no contestant.
//!
//! The loops live in [`sending`] and [`timing`], and are compiled anew for each contestant, so all
//! get the same input and pay for no indirection but their own.

#[cfg(feature = "serde")]
pub mod game;
pub mod sending;
pub mod timing;

use crate::stopwatch::Stopwatch;

/// One round of a contestant's work. It times the part that counts and returns a checksum.
pub type Round = Box<dyn FnMut(&mut Stopwatch) -> u64>;

/// Each variant says what the `items` of its [`Size`] are.
#[derive(Clone, Copy)]
pub enum Workload {
    /// Broadcasts to `items` listeners.
    Broadcast(Mix),
    /// Messages to random ones of `items` listeners.
    SendTo,
    /// Batches of `items` messages of [`QUEUED_TYPES`] types, to listeners of different types.
    Queue { listeners: usize },
    /// Replaces random ones of `items` listeners.
    Replace,
    /// Replaces random ones of `items` objects of [`PARTS`] listeners, broadcasting every frame.
    Objects,
    /// Chains of `items` messages, each sent by the handler of the one before.
    Chain,
    /// Questions whose answers `items` listeners of different types change.
    Ask(Asker),
    /// Broadcasts to `items` listeners, each after a small change.
    Disturbed(Disturbance),
    /// Broadcasts of a sticky message to `items` listeners.
    Sticky,
    /// Broadcasts to `items` saved listeners and to a transient one.
    #[cfg(feature = "serde")]
    Followed(Follower),
    /// Calls that have nothing to do with `items` other things.
    Beside(Bystanders),
    /// Broadcasts to `items` listeners that each read the weight of the next.
    Neighbours,
    /// Messages from one source to one target, [amplified](Payload::amplified) and then
    /// [filtered](Payload::passes).
    Wire,
    /// Broadcasts that one task waits for.
    Task,
    /// Broadcasts of [`MESSAGE_TYPES`] types, each with `items` listeners of its own.
    ManyTypes,
    /// Schedules `items` timers and fires them.
    FireTimers,
    /// Cancels `items` timers.
    CancelTimers,
    /// Frames in which none of `items` timers is due.
    IdleFrames,
    /// Saves `items` timers.
    #[cfg(feature = "serde")]
    SaveTimers,
    /// Restores `items` timers.
    #[cfg(feature = "serde")]
    RestoreTimers,
    /// Calls on a whole game of `items` units.
    #[cfg(feature = "serde")]
    Game(game::Call),
    /// One phase in the lives of `items` things.
    LifeCycle(Item, Phase),
}

// `seq!` takes only literals, so its ranges repeat the first two of these.
pub const QUEUED_TYPES: usize = 8;
pub const MESSAGE_TYPES: usize = 200;
pub const PARTS: usize = 4;

#[derive(Clone, Copy)]
pub enum Asker {
    GameLoop,
    Handler,
}

#[derive(Clone, Copy)]
pub enum Disturbance {
    Nothing,
    Switch,
    Relisten,
    Priority,
    Newcomer,
    SenderWire,
    NewcomerThenNested,
    NewcomerWithin,
    PriorityWithin,
    MemberResolves,
    Probe,
    CatchPanics,
}

#[cfg(feature = "serde")]
#[derive(Clone, Copy)]
pub enum Follower {
    Timeline,
    Tape,
}

#[derive(Clone, Copy)]
pub enum Bystanders {
    Parts,
    Tasks,
    OtherParts,
    PartsAndMove,
    EnabledParts,
    PartsWithTimers,
    Wires,
    Timers,
    OtherTimers,
    Clocks,
    PausedTasks,
    #[cfg(feature = "wiring")]
    Keys,
}

#[derive(Clone, Copy)]
pub enum Item {
    Listener,
    Wire,
    Timer,
    Task,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Create,
    Deliver,
    End,
}

#[derive(Clone, Copy)]
pub struct Size {
    pub items: usize,
    /// What a round's time is divided by.
    pub operations: usize,
}

impl Size {
    pub fn shrunk(self) -> Self {
        Self { items: self.items.min(1_000), operations: self.operations.min(1_000) }
    }

    /// How often a round repeats, when one pass is an operation on each item.
    pub fn passes(self) -> usize {
        self.operations / self.items
    }
}

/// How many kinds of listener there are, and the order in which they are registered.
#[derive(Clone, Copy)]
pub enum Mix {
    InTurn(usize),
    Shuffled(usize),
    /// Shuffled, but free to hear type by type.
    ByType(usize),
}

impl Mix {
    pub fn distinct(self) -> usize {
        let (Self::InTurn(distinct) | Self::Shuffled(distinct) | Self::ByType(distinct)) = self;
        distinct
    }

    /// The kind of each of `count` listeners.
    pub fn kinds(self, count: usize) -> Vec<usize> {
        let mut kinds: Vec<_> = (0..count).map(|index| index % self.distinct()).collect();
        if let Self::Shuffled(_) | Self::ByType(_) = self {
            random().shuffle(&mut kinds);
        }
        kinds
    }
}

/// The 16 bytes that every message carries.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Payload {
    pub value: u64,
    ballast: u64,
}

impl Payload {
    pub fn new(value: usize) -> Self {
        Self { value: value as u64, ballast: 0 }
    }

    /// What a listener of one kind adds to its total for a message of one type.
    ///
    /// The constants make each handler's code differ. The compiler merges identical functions,
    /// which would turn calls to ten types into calls to one.
    pub fn score<const KIND: usize, const TYPE: usize>(self) -> u64 {
        self.value + (KIND * MESSAGE_TYPES + TYPE) as u64
    }

    /// The next link of a chain, which counts down to 1.
    pub fn follow_up(self) -> Option<Self> {
        (self.value > 1).then(|| Self { value: self.value - 1, ..self })
    }

    pub fn amplified(self) -> Self {
        Self { value: self.value * 3, ..self }
    }

    /// True for three messages in four.
    pub fn passes(self) -> bool {
        !self.value.is_multiple_of(4)
    }
}

pub fn payloads(count: usize) -> impl Iterator<Item = Payload> {
    (1..count + 1).map(Payload::new)
}

/// The same sequence for every contestant and every run.
pub fn random() -> fastrand::Rng {
    fastrand::Rng::with_seed(1)
}

/// Evaluates `$body` with the constant `$name` equal to `$kind`, which is below `$limit`.
macro_rules! with_kind {
    ($name:ident = $kind:expr, below $limit:tt => $body:expr) => {
        seq_macro::seq!(CASE in 0..$limit {
            match $kind {
                #(CASE => {
                    const $name: usize = CASE;
                    $body
                })*
                kind => panic!("there is no listener of kind {kind}"),
            }
        })
    };
}
pub(crate) use with_kind;
