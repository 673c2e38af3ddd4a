//! Undo, and monsters that look ahead. Both copy the whole game, and neither knows of any effect.

use messenger::Checkpoint;
use messenger::prelude::*;

use crate::rules::{EndTurn, Fight, Monster, Refused, Skip};

const DECLARED: &str = "every listener is saved or transient";

/// The game as it was before each move.
#[derive(Default)]
pub struct History(Vec<Checkpoint>);

impl History {
    /// Makes a move that can be undone. One that is refused changes nothing, and so does not count.
    pub fn make(&mut self, messenger: &mut Messenger, a_move: impl FnOnce(&mut Messenger)) {
        let (before, checksum) = (messenger.checkpoint().expect(DECLARED), messenger.checksum().expect(DECLARED));
        a_move(messenger);
        if messenger.checksum().expect(DECLARED) != checksum {
            self.0.push(before);
        }
    }

    pub fn undo(&mut self, messenger: &mut Messenger) {
        match self.0.pop() {
            Some(before) => messenger.rewind(&before).expect(DECLARED),
            None => _ = messenger.broadcast(Refused("There is nothing to undo.")),
        }
    }
}

/// Each monster tries its cards on copies of the game, and skips to the one that leaves the hero the least health.
pub fn look_ahead(messenger: &mut Messenger, fight: Id<Fight>) {
    let hero = messenger[fight].hero;
    for monster in messenger.ids::<Monster>() {
        let health_after = |&skipped: &usize| {
            // A fork has the same ids, and no narrator.
            let mut future = messenger.fork().expect(DECLARED);
            future.send_to(monster, Skip(skipped));
            future.send_to(fight, EndTurn);
            future.get(hero).map_or(0, |hero| hero.health)
        };
        if let Some(best) = (0..messenger[monster].cards.len()).min_by_key(health_after) {
            messenger.send_to(monster, Skip(best));
        }
    }
}
