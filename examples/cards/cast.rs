//! Who fights, and with what.

use messenger::prelude::*;

use crate::effects::{Block, CurlUp, Spores, Strength, Thorns, Vulnerable, WarHorn};
use crate::rules::{Card, Deck, Fight, Fighter, Monster};

/// An effect is a part of its fighter, so it hears whatever is sent to that fighter, and ends with it.
pub fn set_up(messenger: &mut Messenger, seed: u64) -> Id<Fight> {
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
