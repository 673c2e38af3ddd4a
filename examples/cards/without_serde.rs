//! Takes the place of `what_if.rs` when the game cannot be copied.

use messenger::prelude::*;

use crate::rules::{Fight, Refused};

const HELP: Refused = Refused("For `undo` and `--cunning`, run with `--features serde`.");

#[derive(Default)]
pub struct History {}

impl History {
    pub fn make(&mut self, messenger: &mut Messenger, a_move: impl FnOnce(&mut Messenger)) {
        a_move(messenger);
    }

    pub fn undo(&mut self, messenger: &mut Messenger) {
        messenger.broadcast(HELP);
    }
}

pub fn look_ahead(messenger: &mut Messenger, _: Id<Fight>) {
    messenger.broadcast(HELP);
}
