//! Running the game backwards while a key is held, from a checkpoint of each frame.

use std::collections::VecDeque;
use std::error::Error;
use std::time::Duration;

use messenger::Checkpoint;
use messenger::prelude::*;

use crate::game::Game;
use crate::ui::{HoldRewind, Input, KeyReleased, OnHoldRewind, OnKeyReleased, UI_CLOCK};

const REACH: Duration = Duration::from_secs(5);

pub struct Rewind {
    key: Id<HeldKey>,
    /// The game as each frame began, with that frame's length. The oldest is first.
    past: VecDeque<(Checkpoint, Duration)>,
}

impl Rewind {
    pub fn new(messenger: &mut Messenger) -> Self {
        Self { key: messenger.register(HeldKey(None), Input), past: VecDeque::new() }
    }

    /// Plays a frame, or takes one back.
    pub fn update(&mut self, game: &mut Game, frame_time: Duration) -> Result<(), Box<dyn Error>> {
        let messenger = &mut game.messenger;
        if messenger[self.key].0.is_some() {
            let ui_clock = messenger.add_transient_clock(UI_CLOCK);
            messenger.advance_clock(ui_clock, frame_time);
            if let Some((checkpoint, _)) = self.past.pop_back() {
                messenger.rewind(&checkpoint)?;
            }
            messenger.process();
            return Ok(());
        }
        let before = (!messenger.clock(ClockId::MAIN).is_paused()).then(|| messenger.checkpoint());
        game.update(frame_time);
        if let Some(checkpoint) = before {
            self.keep(checkpoint?, frame_time);
        }
        Ok(())
    }

    fn keep(&mut self, checkpoint: Checkpoint, frame_time: Duration) {
        self.past.push_back((checkpoint, frame_time));
        while self.past.iter().skip(1).map(|(_, length)| length).sum::<Duration>() >= REACH {
            self.past.pop_front();
        }
    }
}

#[listener(transient)]
struct HeldKey(Option<String>);

#[handler]
impl OnHoldRewind for HeldKey {
    fn _on_hold_rewind(&mut self, hold: &HoldRewind, _: &mut Context) {
        self.0 = Some(hold.key.clone());
    }
}

#[handler]
impl OnKeyReleased for HeldKey {
    fn _on_key_released(&mut self, released: &KeyReleased, _: &mut Context) {
        self.0.take_if(|key| *key == released.key);
    }
}
