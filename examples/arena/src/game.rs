//! One messenger, with everything registered in it.

use std::error::Error;
use std::time::Duration;

use messenger::prelude::*;

use crate::paint::{Paint, Shape};
use crate::{extras, rules, scene, ui};

pub struct Game {
    pub messenger: Messenger,
}

impl Game {
    /// A fight that has just begun. The same seed and the same orders give the same fight.
    pub fn new(seed: u64) -> Self {
        let mut messenger = Messenger::new();
        scene::register(&mut messenger);
        ui::register(&mut messenger);
        extras::register(&mut messenger);
        rules::register(&mut messenger, seed);
        Self { messenger }
    }

    pub fn update(&mut self, frame_time: Duration) {
        self.messenger.advance(frame_time);
        self.messenger.process();
    }

    pub fn paint(&mut self) -> Vec<Shape> {
        self.messenger.ask(Paint::default()).shapes
    }

    pub fn save(&self) -> Result<String, Box<dyn Error>> {
        Ok(ron::ser::to_string_pretty(&self.messenger.save_game()?, ron::ser::PrettyConfig::default())?)
    }

    /// Replaces the fight with a saved one. After an error, the present fight goes on.
    pub fn load(&mut self, text: &str) -> Result<(), Box<dyn Error>> {
        Ok(self.messenger.load_game(&ron::from_str(text)?)?)
    }
}
