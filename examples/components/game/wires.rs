//! All of the player's behaviour, in one place. `wiring.toml` says the same.

use messenger::prelude::*;

use super::Game;
use super::armour::DamageTaken;
use super::door::Open;
use super::health::{Died, Hurt};
use super::input::KeyHit;
use super::movement::{Collapse, Walk};
use super::narrator::KeySeen;

pub fn wire_in_rust(game: &mut Game) {
    let Game { ref mut messenger, player, input, legs, armour, health, door, .. } = *game;

    // W walks, faster the longer it is held. The narrator learns of every key, used or not.
    messenger.connect(
        Wire::on::<KeyHit>()
            .from(input)
            .filter(|hit| hit.key == 'W')
            .map(|hit| Walk { speed: hit.held * 2.0 })
            .filter(|walk| walk.speed > 0.0)
            .post(|acted, cx| cx.broadcast(KeySeen { used: acted }))
            .to(legs),
    );

    // E opens the door.
    messenger.connect(Wire::on::<KeyHit>().from(input).filter(|hit| hit.key == 'E').map(|_| Open).to(door));

    // What gets through the armour hurts, and fire hurts twice as much.
    messenger.connect(
        Wire::on::<DamageTaken>()
            .from(armour)
            .map(|taken| Hurt { amount: if taken.burning { taken.damage * 2 } else { taken.damage } })
            .filter(|hurt| hurt.amount > 0)
            .to(health),
    );

    // The dead stop walking.
    messenger.connect(Wire::on::<Died>().from(player).map(|_| Collapse).once().to(legs));
}
