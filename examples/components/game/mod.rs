//! Puts the components together, and plays a short scene. No component imports another.

pub mod armour;
pub mod door;
pub mod health;
pub mod input;
pub mod movement;
pub mod narrator;
mod wires;

use std::time::Duration;

use armour::{Blow, Plate};
use door::Door;
use health::HitPoints;
use input::Keyboard;
use messenger::prelude::*;
use movement::Legs;
use narrator::Narrator;
pub use wires::wire_in_rust;

const FRAME: Duration = Duration::from_millis(50);

pub struct Game {
    pub messenger: Messenger,
    player: Id<Group>,
    input: Id<Keyboard>,
    legs: Id<Legs>,
    armour: Id<Plate>,
    health: Id<HitPoints>,
    door: Id<Door>,
    narrator: Id<Narrator>,
}

impl Game {
    /// A player and a door, with nothing connected yet.
    pub fn new() -> Self {
        let mut messenger = Messenger::new();
        let player = messenger.group();
        let input = messenger.register_in(player, Keyboard::default(), ());
        let legs = messenger.register_in(player, Legs::default(), ());
        let armour = messenger.register_in(player, Plate { thickness: 3 }, ());
        let health = messenger.register_in(player, HitPoints { left: 20 }, ());
        let door = messenger.register(Door::default(), ());
        let narrator = messenger.register(Narrator::default(), All);

        // Only the file needs these names.
        let keys: [(ListenerId, _); 6] = [
            (player.into(), "player"),
            (input.into(), "input"),
            (legs.into(), "legs"),
            (armour.into(), "armour"),
            (health.into(), "health"),
            (door.into(), "door"),
        ];
        for (listener, key) in keys {
            messenger.set_key(listener, key).expect("each key is valid, and used once");
        }
        Self { messenger, player, input, legs, armour, health, door, narrator }
    }

    /// Plays the scene, and gives the narrator's story.
    pub fn play(&mut self) -> Vec<String> {
        self.hold('W', 10);
        self.hold('Q', 5);
        self.hold('E', 5);
        self.strike(Blow { force: 2, burning: false });
        self.strike(Blow { force: 8, burning: false });
        // The door is already opening, and does not start again.
        self.hold('E', 10);
        self.hold('W', 15);
        self.strike(Blow { force: 7, burning: true });
        self.wait(20);
        self.strike(Blow { force: 30, burning: false });
        self.hold('W', 5);
        self.messenger[self.narrator].story.clone()
    }

    fn hold(&mut self, key: char, frames: u32) {
        self.messenger.with(self.input, |keyboard, cx| keyboard.press(key, cx));
        self.wait(frames);
        self.messenger.with(self.input, |keyboard, cx| keyboard.release(key, cx));
    }

    /// The blow goes to the player as a whole, and whichever part has a handler takes it.
    fn strike(&mut self, blow: Blow) {
        self.messenger.send_to(self.player, blow);
    }

    fn wait(&mut self, frames: u32) {
        for _ in 0..frames {
            self.messenger.advance(FRAME);
        }
    }
}
