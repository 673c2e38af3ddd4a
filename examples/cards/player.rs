//! The two ways to choose the hero's moves.

use std::io::{self, BufRead};

use messenger::prelude::*;

use crate::narrator::Prompt;
use crate::rules::{Deck, EndTurn, Fight, Play, Refused};

/// Plays the first card that the hero can afford, on the first enemy.
pub fn by_script(messenger: &mut Messenger, fight: Id<Fight>) {
    while !messenger[fight].is_over() {
        match messenger.first().and_then(Deck::first_affordable) {
            Some(position) => messenger.broadcast(Play { position, enemy: messenger[fight].enemies[0] }),
            None => messenger.send_to(fight, EndTurn),
        };
    }
}

/// Reads one move from each line, until the fight or the input ends.
pub fn by_hand(messenger: &mut Messenger, fight: Id<Fight>, input: impl BufRead) -> io::Result<()> {
    let mut lines = input.lines();
    while !messenger[fight].is_over() {
        messenger.broadcast(Prompt);
        let Some(line) = lines.next().transpose()? else { break };
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["quit"] => break,
            ["end"] => messenger.send_to(fight, EndTurn),
            [card] => play(messenger, fight, card, "1"),
            [card, enemy] => play(messenger, fight, card, enemy),
            _ => messenger.broadcast(Refused("That is no move.")),
        };
    }
    Ok(())
}

fn play(messenger: &mut Messenger, fight: Id<Fight>, card: &str, enemy: &str) -> Delivery {
    let position = |number: &str| number.parse::<usize>().ok()?.checked_sub(1);
    match (position(card), position(enemy).and_then(|enemy| messenger[fight].enemies.get(enemy))) {
        (Some(position), Some(&enemy)) => messenger.broadcast(Play { position, enemy }),
        (Some(_), None) => messenger.broadcast(Refused("There is no such enemy.")),
        (None, _) => messenger.broadcast(Refused("That is no move.")),
    }
}
