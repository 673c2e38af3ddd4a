//! The two ways to choose the hero's moves.

use std::io::{self, BufRead};

use messenger::prelude::*;

use crate::narrator::Prompt;
use crate::rules::{Deck, EndTurn, Fight, Play, Refused};
use crate::what_if::{self, History};

pub fn by_script(messenger: &mut Messenger, fight: Id<Fight>, is_cunning: bool) {
    while !messenger[fight].is_over() {
        scripted_move(messenger, fight, is_cunning);
    }
}

/// Plays the first card that the hero can afford, on the first enemy.
pub fn scripted_move(messenger: &mut Messenger, fight: Id<Fight>, is_cunning: bool) {
    match messenger.first().and_then(Deck::first_affordable) {
        Some(position) => _ = messenger.broadcast(Play { position, enemy: messenger[fight].enemies[0] }),
        None => end_turn(messenger, fight, is_cunning),
    }
}

/// Reads one move from each line, until the fight or the input ends.
pub fn by_hand(messenger: &mut Messenger, fight: Id<Fight>, is_cunning: bool, input: impl BufRead) -> io::Result<()> {
    let (mut lines, mut history) = (input.lines(), History::default());
    while !messenger[fight].is_over() {
        messenger.broadcast(Prompt);
        let Some(line) = lines.next().transpose()? else { break };
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["quit"] => break,
            ["undo"] => history.undo(messenger),
            ["end"] => history.make(messenger, |messenger| end_turn(messenger, fight, is_cunning)),
            [card] => history.make(messenger, |messenger| play(messenger, fight, card, "1")),
            [card, enemy] => history.make(messenger, |messenger| play(messenger, fight, card, enemy)),
            _ => _ = messenger.broadcast(Refused("That is no move.")),
        }
    }
    Ok(())
}

fn end_turn(messenger: &mut Messenger, fight: Id<Fight>, is_cunning: bool) {
    if is_cunning {
        what_if::look_ahead(messenger, fight);
    }
    messenger.send_to(fight, EndTurn);
}

fn play(messenger: &mut Messenger, fight: Id<Fight>, card: &str, enemy: &str) {
    let position = |number: &str| number.parse::<usize>().ok()?.checked_sub(1);
    match (position(card), position(enemy).and_then(|enemy| messenger[fight].enemies.get(enemy))) {
        (Some(position), Some(&enemy)) => messenger.broadcast(Play { position, enemy }),
        (Some(_), None) => messenger.broadcast(Refused("There is no such enemy.")),
        (None, _) => messenger.broadcast(Refused("That is no move.")),
    };
}
