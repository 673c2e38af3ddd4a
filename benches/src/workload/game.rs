//! The loops that copy a whole game, put it back, and save it.

use std::hint::black_box;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::timing::FRAME;
use super::{Round, Size};

pub const KINDS: usize = 5;
/// One unit in this many has a repeating timer, which heals it.
pub const TIMER_ONE_IN: usize = 10;
/// The same in a game that is forked.
pub const FORKED_TIMER_ONE_IN: usize = 4;
/// How many frames a bad rollback plays again.
pub const UNDONE: u64 = 8;
/// In a game with churn, each frame replaces one in this many of the last type's units, from all over its list.
pub const REPLACED_ONE_IN: usize = 200;

/// Whether units come and go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Churn {
    None,
    EachFrame,
}

#[derive(Clone, Copy)]
pub enum Call {
    Checkpoint(Churn),
    Rewind(Churn),
    Rollback(Churn),
    Tape,
    Fork,
    /// A fork of a game that has had none.
    FirstFork,
    Save(Churn),
    Load,
    /// A load into a game that has no units.
    FirstLoad,
}

/// The state of one unit.
#[derive(Clone, Default, Hash, Serialize, Deserialize)]
pub struct Stats {
    position: (i32, i32),
    health: u64,
}

impl Stats {
    pub fn tick(&mut self, kind: usize) {
        self.position.0 += kind as i32 + 1;
    }

    pub fn heal(&mut self) {
        self.health += 1_000;
    }

    pub fn total(&self) -> u64 {
        self.health + self.position.0 as u64 + 1
    }
}

/// From a quarter of a second to two seconds.
pub fn period(index: usize) -> Duration {
    FRAME * 16 + Duration::from_millis(index as u64 * 7 % 1_750)
}

/// Units of [`KINDS`] types in turn.
pub trait Game: 'static {
    type Checkpoint;

    fn new(units: usize) -> Self;
    /// Ticks every unit, and lets a frame pass.
    fn step(&mut self);
    /// Gives the state of some units to new ones.
    fn replace_some(&mut self);

    fn play(&mut self, churn: Churn) {
        self.step();
        if churn == Churn::EachFrame {
            self.replace_some();
        }
    }

    /// From now on, each [`checked_step`](Self::checked_step) leaves a checksum for a replay.
    fn start_tape(&mut self) {}
    fn checked_step(&mut self);
    fn total(&self) -> u64;
    fn checkpoint(&self, former: Option<Self::Checkpoint>) -> Self::Checkpoint;
    fn rewind(&mut self, checkpoint: &Self::Checkpoint);
    fn save(&self) -> String;
    fn load(&mut self, json: &str);
}

/// A game with a ring of its latest frames.
pub trait Rollback: 'static {
    fn new(units: usize) -> Self;
    /// Plays a frame, keeps it, and gives its checksum.
    fn step_and_save(&mut self, churn: Churn) -> u64;
    fn undo(&mut self, frames: u64);
    fn total(&self) -> u64;
}

/// A frame is played before each call, untimed, so that there is something new to copy or to undo.
pub fn round<G: Game>(size: Size, call: Call) -> Round {
    let mut game = G::new(size.items);
    let churn =
        if let Call::Checkpoint(churn) | Call::Rewind(churn) | Call::Save(churn) = call { churn } else { Churn::None };
    let is_of_text = matches!(call, Call::Save(_) | Call::Load | Call::FirstLoad);
    game.step();
    let mut kept = Some(game.checkpoint(None));
    Box::new(move |watch| {
        let mut json = if is_of_text { game.save() } else { String::new() };
        for _ in 0..size.operations {
            game.play(churn);
            match call {
                Call::Checkpoint(_) => kept = Some(watch.time(|| game.checkpoint(kept.take()))),
                Call::Rewind(_) => watch.time(|| kept.iter().for_each(|kept| game.rewind(kept))),
                Call::Save(_) => json = watch.time(|| game.save()),
                Call::Load => watch.time(|| game.load(&json)),
                Call::FirstLoad => {
                    game = G::new(0);
                    watch.time(|| game.load(&json));
                }
                Call::Rollback(_) | Call::Tape | Call::Fork | Call::FirstFork => {
                    unreachable!("they have loops of their own")
                }
            }
        }
        // What was kept must be able to undo a step.
        game.play(churn);
        match is_of_text {
            true => game.load(&json),
            false => kept.iter().for_each(|kept| game.rewind(kept)),
        }
        game.total()
    })
}

pub fn rollback<R: Rollback>(size: Size, churn: Churn) -> Round {
    let mut game = R::new(size.items);
    (0..UNDONE * 2).for_each(|_| _ = game.step_and_save(churn));
    Box::new(move |watch| {
        for _ in 0..size.operations {
            let before = game.step_and_save(churn);
            let again = watch.time(|| {
                game.undo(UNDONE);
                (0..UNDONE).fold(0, |_, _| black_box(game.step_and_save(churn)))
            });
            assert_eq!(before, again, "the same frames were played");
        }
        game.total()
    })
}

pub fn tape<G: Game>(size: Size) -> Round {
    let mut game = G::new(size.items);
    game.start_tape();
    Box::new(move |watch| {
        watch.time(|| (0..size.operations).for_each(|_| game.checked_step()));
        game.total()
    })
}

/// Forks a game, and drops the fork. For a first fork, it drops the game and goes on with the fork.
pub fn fork<G: 'static>(size: Size, call: Call, mut game: G, fork: fn(&G) -> G, total: fn(&G) -> u64) -> Round {
    Box::new(move |watch| {
        match call {
            Call::FirstFork => watch.time(|| (0..size.operations).for_each(|_| game = fork(black_box(&game)))),
            _ => watch.time(|| (0..size.operations).for_each(|_| drop(black_box(fork(black_box(&game)))))),
        }
        if let Call::FirstFork = call { total(&game) } else { total(&fork(&game)) }
    })
}
