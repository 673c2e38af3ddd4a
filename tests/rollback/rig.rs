//! The game on a timeline, and on a tape.

use std::mem;

use messenger::prelude::*;
use messenger::{Diverged, Tape, Timeline};

use crate::ear::*;
use crate::game::*;

pub const NOTHING: [&str; 0] = [];

pub struct Rig {
    pub messenger: Messenger,
    pub timeline: Timeline,
    pub bank: Id<Bank>,
    pub ear: Id<Ear>,
}

impl Rig {
    pub fn new() -> Self {
        let (mut messenger, bank) = start();
        Self { ear: add_ear(&mut messenger), messenger, timeline: Timeline::new(8), bank }
    }

    /// Saves and plays a frame that begins with the bank doing `act`, and gives what the ear has heard.
    pub fn frame(&mut self, act: impl FnOnce(&mut Context)) -> Vec<String> {
        self.timeline.save(&self.messenger).unwrap();
        self.timeline.step(&mut self.messenger, |messenger| {
            messenger.process();
            messenger.with(self.bank, |_, cx| act(cx));
            messenger.advance(FRAME);
        });
        mem::take(&mut self.messenger[self.ear].heard)
    }

    pub fn coins(&mut self, coins: &[u32]) -> Vec<String> {
        self.frame(|cx| coins.iter().for_each(|&coin| cx.broadcast(Coin(coin))))
    }

    pub fn idle(&mut self, frames: u32) -> Vec<String> {
        (0..frames).flat_map(|_| self.frame(|_| {})).collect()
    }

    pub fn load(&mut self, frame: u64) {
        self.timeline.load(frame, &mut self.messenger).unwrap();
    }
}

pub fn play_out(tape: &Tape, messenger: &mut Messenger) -> Result<u64, Diverged> {
    let mut playback = tape.play(messenger).unwrap();
    while playback.step(messenger)? {}
    Ok(playback.frame())
}

/// How many entries of this kind a tape has.
pub fn count(tape: &Tape, kind: &str) -> usize {
    serde_json::to_string(tape).unwrap().matches(&format!("\"{kind}\"")).count()
}

/// Checks that the tape plays to the present game, and gives how many fresh saved games that took.
#[track_caller]
pub fn assert_plays(messenger: &Messenger) -> usize {
    let (tape, mut elsewhere) = (messenger.tape().unwrap(), Messenger::new());
    play_out(&tape, &mut elsewhere).unwrap();
    assert_eq!(elsewhere.save_game().unwrap().diff(&messenger.save_game().unwrap()), []);
    assert_eq!(elsewhere.checksum().unwrap(), messenger.checksum().unwrap());
    count(&tape, "load")
}
