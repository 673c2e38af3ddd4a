//! Showing a tape at the speed at which it was recorded.

use std::error::Error;
use std::time::Duration;

use messenger::prelude::*;
use messenger::{Diverged, Playback, Tape};

use crate::ui::UI_CLOCK;

pub struct Replay {
    playback: Playback,
    /// The clock of the UI, which moves by the whole of each recorded frame, even in a pause.
    clock: ClockId,
    /// What that clock should read by now.
    due: Duration,
}

impl Replay {
    /// Replaces the game with the first state of a tape.
    pub fn begin(text: &str, messenger: &mut Messenger) -> Result<Self, Box<dyn Error>> {
        let playback = ron::from_str::<Tape>(text)?.play(messenger)?;
        let clock = messenger.add_transient_clock(UI_CLOCK);
        Ok(Self { playback, clock, due: messenger.clock(clock).now() })
    }

    /// Plays the recorded frames that fall in this one, and says whether there are more.
    pub fn update(&mut self, messenger: &mut Messenger, frame_time: Duration) -> Result<bool, Diverged> {
        self.due += frame_time;
        while messenger.clock(self.clock).now() < self.due {
            if !self.playback.step(messenger)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
