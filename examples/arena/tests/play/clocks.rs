//! Fighters with a clock of their own.

use std::time::Duration;

use arena::Game;
use arena::rules::news::Collected;
use arena::rules::{Action, Boss, Loot, Orc, Phase, Warrior};
use glam::Vec2;

use crate::bot::{FRAME, now, play_until, the, warrior};
use crate::matches::SEED;

/// How long an idle warrior lasts unhurt from the first wind-up, with so many bombs going off far away.
fn first_wound(bombs: u32) -> Duration {
    let mut game = Game::new(SEED);
    while !game.messenger.iter::<Orc>().any(|(_, orc)| orc.action == Action::WindingUp) {
        game.update(FRAME);
    }
    let start = now(&game);
    for _ in 0..bombs {
        game.messenger.broadcast(Collected { loot: Loot::Bomb, at: Vec2::splat(-1000.0) });
    }
    while warrior(&game).health == Warrior::FULL_HEALTH {
        game.update(Duration::from_millis(1));
    }
    now(&game) - start
}

#[test]
fn a_bomb_holds_up_an_attack() {
    assert_eq!(first_wound(1), first_wound(0) + Duration::from_millis(1500));
}

#[test]
fn a_badly_hurt_boss_runs_through_its_pattern_faster() {
    let volley_at = |health| {
        let mut game = Game::new(SEED);
        play_until(&mut game, |game| the::<Boss>(game).is_some_and(|boss| boss.phase == Phase::Stalking));
        let boss = game.messenger.ids::<Boss>()[0];
        game.messenger[boss].health = health;
        let at = game.messenger[boss].body.at;
        game.messenger.broadcast(Collected { loot: Loot::Bomb, at });
        let start = now(&game);
        while game.messenger[boss].phase == Phase::Stalking {
            game.update(FRAME);
        }
        (now(&game) - start).as_secs_f32()
    };
    let haste = volley_at(Boss::FULL_HEALTH) / volley_at(20);
    assert!((1.27..1.33).contains(&haste), "{haste}");
}
