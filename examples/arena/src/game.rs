//! One messenger, with everything registered in it.

use std::error::Error;
use std::time::Duration;

use messenger::Snapshot;
use messenger::prelude::*;
use serde::{Deserialize, Serialize};

use crate::paint::{Paint, Shape};
use crate::rules::{Fight, SavedFight};
use crate::saving::{Loaded, Notes, Saving};
use crate::{extras, scene, ui};

pub struct Game {
    pub messenger: Messenger,
}

#[derive(Serialize, Deserialize)]
struct SavedGame {
    fight: SavedFight,
    notes: Notes,
    messenger: Snapshot,
}

impl Game {
    /// A fight that has just begun. The same seed and the same orders give the same fight.
    pub fn new(seed: u64) -> Self {
        let mut messenger = Messenger::new();
        scene::register(&mut messenger);
        ui::register(&mut messenger);
        extras::register(&mut messenger);
        messenger.run(|cx| Fight::begin(seed, cx));
        Self { messenger }
    }

    pub fn update(&mut self, frame_time: Duration) {
        self.messenger.advance(frame_time);
        self.messenger.process();
    }

    pub fn paint(&mut self) -> Vec<Shape> {
        self.messenger.ask(Paint::default()).shapes
    }

    pub fn save(&mut self) -> Result<String, Box<dyn Error>> {
        Ok(ron::ser::to_string_pretty(&self.capture()?, ron::ser::PrettyConfig::default())?)
    }

    /// Replaces the fight with a saved one. After an error, the present fight goes on.
    pub fn load(&mut self, text: &str) -> Result<(), Box<dyn Error>> {
        let (wanted, present) = (ron::from_str(text)?, self.capture()?);
        self.resume(wanted).or_else(|error| self.resume(present).and(Err(error)))
    }

    fn capture(&mut self) -> Result<SavedGame, Box<dyn Error>> {
        Ok(SavedGame {
            fight: SavedFight::of(&self.messenger).ok_or("there is no fight to save")?,
            notes: self.messenger.ask(Saving::default()).0,
            messenger: self.messenger.save()?,
        })
    }

    fn resume(&mut self, saved: SavedGame) -> Result<(), Box<dyn Error>> {
        saved.fight.check()?;
        // Listeners come first, because the snapshot names them by their keys.
        self.messenger.run(|cx| saved.fight.resume(cx));
        self.messenger.restore(&saved.messenger)?;
        self.messenger.broadcast(Loaded(saved.notes));
        Ok(())
    }
}
