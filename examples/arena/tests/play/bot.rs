//! A scripted player. It decides from what it sees and remembers nothing, so it plays a loaded game as it would have
//! played the unbroken one.

use std::time::Duration;

use arena::Game;
use arena::rules::orders::{Dash, SlowTime, Steer, Swing};
use arena::rules::{Action, Body, Bolt, Boss, Breed, Fight, Orc, Phase, Pickup, Warrior};
use glam::Vec2;
use messenger::prelude::*;
use serde::{Deserialize, Serialize};

/// No multiple of the rules' tick, so that frames end anywhere within one.
pub const FRAME: Duration = Duration::from_millis(17);
const LONGEST_MATCH: Duration = Duration::from_secs(180);

pub fn the<L: 'static>(game: &Game) -> Option<&L> {
    game.messenger.first()
}

pub fn warrior(game: &Game) -> &Warrior {
    the(game).expect("every fight has a warrior")
}

pub fn fight(game: &Game) -> &Fight {
    the(game).expect("every game has a fight")
}

pub fn now(game: &Game) -> Duration {
    game.messenger.clock(ClockId::MAIN).now()
}

pub fn checksum(game: &Game) -> u64 {
    game.messenger.checksum().unwrap()
}

pub fn is_over(game: &Game) -> bool {
    fight(game).won.is_some()
}

pub fn play_until(game: &mut Game, is_done: impl Fn(&Game) -> bool) {
    while !is_done(game) {
        assert!(now(game) < LONGEST_MATCH, "the awaited moment never came: {:?}", fight(game));
        play_frame(game);
    }
}

pub fn play_frame(game: &mut Game) {
    give_orders(game);
    game.update(FRAME);
}

/// What the player does in one frame.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    steer: Vec2,
    dodges: bool,
    swings: bool,
}

impl Decision {
    pub fn give(self, messenger: &mut Messenger) {
        messenger.broadcast(Steer(self.steer));
        if self.dodges {
            messenger.broadcast(Dash);
            messenger.broadcast(SlowTime);
        }
        if self.swings {
            messenger.broadcast(Swing);
        }
    }
}

pub fn give_orders(game: &mut Game) {
    decide(game).give(&mut game.messenger);
}

pub fn decide(game: &Game) -> Decision {
    let me = warrior(game).body;
    let messenger = &game.messenger;
    let gap = |other: &Body| other.at.distance(me.at) - other.radius;

    let orcs = messenger.iter::<Orc>().filter(|(_, orc)| orc.has_arrived()).map(|(_, orc)| orc.body);
    let enemies = orcs.chain(messenger.iter::<Boss>().map(|(_, boss)| boss.body));
    let enemy = enemies.min_by(|a, b| gap(a).total_cmp(&gap(b)));
    let is_in_reach = enemy.is_some_and(|enemy| gap(&enemy) < 80.0);
    let sees_bolt = messenger.iter::<Bolt>().any(|(_, bolt)| !bolt.is_returned && gap(&bolt.body) < 60.0);
    let loot = messenger.iter::<Pickup>().next().map(|(_, pickup)| pickup.body);
    let escape = escape(messenger, &me);

    let goal = loot.or(enemy.filter(|enemy| gap(enemy) > 70.0));
    let steer = escape.or(goal.map(|goal| me.towards(goal.at))).unwrap_or_default();
    Decision { steer, dodges: escape.is_some(), swings: is_in_reach || sees_bolt }
}

/// The way out from under an attack that the sword cannot interrupt.
fn escape(messenger: &Messenger, me: &Body) -> Option<Vec2> {
    let is_slamming = |orc: &Orc| orc.breed == Breed::Brute && orc.action == Action::WindingUp;
    let brute = messenger.iter::<Orc>().find(|(_, orc)| is_slamming(orc) && orc.sweep().touches(me));
    let boss = messenger.iter::<Boss>().find(|(_, boss)| boss.phase == Phase::Aiming);
    brute.map(|(_, orc)| -me.towards(orc.body.at)).or(boss.map(|(_, boss)| boss.facing.perp()))
}
