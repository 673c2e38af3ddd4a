//! A short deck-building fight: `cargo run --example cards`. Add `-- --hand` to play it yourself, or a number as the seed.
//! With `--features serde` you can type `undo`, and `--cunning` has the monsters look ahead.
//!
//! The `rules` play cards and land hits, and ask along the way how much each hit is worth. The `effects` only listen:
//! delete one, or add your own, and no rule changes. All the state is in listeners, and only the `narrator` prints.

mod effects;
mod narrator;
mod player;
mod rules;
#[cfg_attr(not(feature = "serde"), path = "without_serde.rs")]
mod what_if;

use std::process::ExitCode;
use std::{env, io};

use messenger::prelude::*;

use effects::{Block, CurlUp, Spores, Strength, Thorns, Vulnerable, WarHorn};
use narrator::Narrator;
use rules::{Begin, Card, Deck, Fight, Fighter, Monster};

fn main() -> ExitCode {
    let (mut seed, mut is_by_hand, mut is_cunning) = (7, false, false);
    for argument in env::args().skip(1) {
        match argument.parse() {
            Ok(number) => seed = number,
            Err(_) if argument == "--hand" => is_by_hand = true,
            Err(_) if argument == "--cunning" => is_cunning = true,
            Err(_) => {
                eprintln!("`{argument}` is neither `--hand`, `--cunning` nor a seed, which is a whole number");
                return ExitCode::FAILURE;
            }
        }
    }

    let mut messenger = Messenger::new();
    let fight = set_up(&mut messenger, seed);
    messenger.register(Narrator, All);
    messenger.send_to(fight, Begin);
    if !is_by_hand {
        player::by_script(&mut messenger, fight, is_cunning);
    } else if let Err(error) = player::by_hand(&mut messenger, fight, is_cunning, io::stdin().lock()) {
        eprintln!("cannot read your move: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

/// An effect is a part of its fighter, so it hears whatever is sent to that fighter, and ends with it.
fn set_up(messenger: &mut Messenger, seed: u64) -> Id<Fight> {
    use Card::{Bash, Bite, Defend, Flex, Flurry, Strike};

    let hero = add_fighter(messenger, "Hero", 40);
    let cards = vec![Strike, Strike, Strike, Defend, Defend, Bash, Flex, Flurry, Flurry];
    messenger.register_in(hero, Deck::new(cards, seed), All);
    messenger.register_in(hero, WarHorn, ());

    let louse = add_fighter(messenger, "Louse", 24);
    messenger.register_in(louse, Monster::new(vec![Bite, Flurry], hero), ());
    messenger.register_in(louse, CurlUp(7), All);

    let fungus = add_fighter(messenger, "Fungus", 14);
    messenger.register_in(fungus, Monster::new(vec![Flex, Bite, Bite], hero), ());
    messenger.register_in(fungus, Spores(2), All);

    let cactus = add_fighter(messenger, "Cactus", 20);
    messenger.register_in(cactus, Monster::new(vec![Defend, Bite], hero), ());
    messenger.register_in(cactus, Thorns(2), ());

    messenger.register(Fight::new(hero, vec![louse, fungus, cactus]), All)
}

fn add_fighter(messenger: &mut Messenger, name: &str, health: u32) -> Id<Fighter> {
    let fighter = messenger.register(Fighter { name: name.to_owned(), health }, ());
    messenger.register_in(fighter, Strength::default(), ());
    messenger.register_in(fighter, Vulnerable::default(), ());
    messenger.register_in(fighter, Block::default(), ());
    fighter
}
