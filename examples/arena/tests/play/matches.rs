//! Whole matches, from a seed and a script.

use std::time::Duration;

use arena::Game;
use arena::rules::news::{BossDied, OrcDied, WaveBegan};
use arena::rules::orders::NewFight;
use arena::rules::{Bolt, Boss, Orc, Warrior};

use crate::bot::{FRAME, fight, give_orders, is_over, now, play_until, the, warrior};

pub const SEED: u64 = 7;

fn after_ten_seconds(seed: u64) -> u64 {
    let mut game = Game::new(seed);
    play_until(&mut game, |game| now(game).as_secs() >= 10);
    game.messenger.checksum().unwrap()
}

#[test]
fn the_scripted_player_beats_three_waves_and_the_boss_in_about_a_minute() {
    let mut game = Game::new(SEED);
    let waves = game.messenger.probe::<WaveBegan>();
    let (orcs, bosses) = (game.messenger.probe::<OrcDied>(), game.messenger.probe::<BossDied>());

    play_until(&mut game, |game| the::<Boss>(game).is_some());
    assert_eq!(orcs.len(), 8 + 14 + 22);
    play_until(&mut game, is_over);

    assert_eq!(fight(&game).won, Some(true));
    let waves: Vec<_> = waves.take().into_iter().map(|began| (began.wave, began.has_boss)).collect();
    assert_eq!(waves, [(1, false), (2, false), (3, false), (4, true)]);
    assert_eq!(bosses.len(), 1);
    assert!((45..90).contains(&now(&game).as_secs()), "it took {:?}", now(&game));
    assert!(the::<Orc>(&game).is_none(), "the boss takes its helpers with it");
}

#[test]
fn a_warrior_who_does_nothing_falls_in_the_first_wave() {
    let mut game = Game::new(SEED);
    game.update(Duration::from_secs(20));
    assert_eq!((fight(&game).won, fight(&game).wave, warrior(&game).health), (Some(false), 1, 0));
}

#[test]
fn the_seed_decides_the_match() {
    assert_eq!(after_ten_seconds(SEED), after_ten_seconds(SEED));
    assert_ne!(after_ten_seconds(SEED), after_ten_seconds(SEED + 1));
}

#[test]
fn the_frame_rate_does_not() {
    let mut game = Game::new(SEED);
    while now(&game).as_secs() < 10 {
        give_orders(&mut game);
        game.update(FRAME / 3);
        game.update(FRAME - FRAME / 3);
    }
    assert_eq!(game.messenger.checksum().unwrap(), after_ten_seconds(SEED));
}

#[test]
fn a_new_fight_leaves_nothing_of_the_last() {
    let mut game = Game::new(SEED);
    play_until(&mut game, |game| the::<Boss>(game).is_some() && the::<Bolt>(game).is_some());
    game.messenger.broadcast(NewFight);
    game.update(Duration::from_secs(1));

    assert!(the::<Boss>(&game).is_none() && the::<Bolt>(&game).is_none() && the::<Orc>(&game).is_none());
    assert_eq!(game.messenger.iter::<Warrior>().count(), 1);
    assert_eq!(fight(&game).wave, 0);
}
