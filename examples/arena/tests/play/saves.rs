//! Saving in mid-fight.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use arena::Game;
use arena::rules::{Bolt, Boss, Orc, Phase};

use crate::bot::{is_over, now, play_frame, play_until, the, warrior};
use crate::desk::{Desk, empty_folder};
use crate::matches::SEED;

/// Tells the second process where the save is.
const FOLDER: &str = "ARENA_TEST_FOLDER";

/// Its own seed is another, so all that it knows of the match comes from the save.
fn loaded(text: &str) -> Game {
    let mut game = Game::new(SEED + 1);
    game.load(text).unwrap();
    game.messenger.process();
    game
}

fn ending(mut game: Game) -> String {
    play_until(&mut game, is_over);
    state(&game)
}

fn state(game: &Game) -> String {
    game.save().unwrap()
}

fn phase(game: &Game) -> Option<Phase> {
    the::<Boss>(game).map(|boss| boss.phase)
}

#[test]
fn a_match_saved_mid_pattern_ends_in_a_new_process_as_the_unbroken_one_does() {
    if let Some(folder) = env::var_os(FOLDER) {
        let folder = Path::new(&folder);
        let game = loaded(&fs::read_to_string(folder.join("saved.ron")).unwrap());
        return fs::write(folder.join("ending.ron"), ending(game)).unwrap();
    }

    let mut game = Game::new(SEED);
    play_until(&mut game, |game| phase(game) == Some(Phase::Firing(3)));
    (0..7).for_each(|_| play_frame(&mut game));
    assert!(phase(&game) == Some(Phase::Firing(3)) && the::<Bolt>(&game).is_some());
    let folder = empty_folder("new-process");
    fs::write(folder.join("saved.ron"), game.save().unwrap()).unwrap();

    // This same test, which now takes the branch above.
    let output =
        Command::new(env::current_exe().unwrap()).arg("in_a_new_process").env(FOLDER, &folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    assert_eq!(fs::read_to_string(folder.join("ending.ron")).unwrap(), ending(game));
}

#[test]
fn a_match_that_is_loaded_again_and_again_keeps_step_through_every_phase() {
    let (mut unbroken, mut broken, mut phases) = (Game::new(SEED), Game::new(SEED), Vec::new());
    while !is_over(&unbroken) {
        phases.extend(phase(&unbroken));
        broken = loaded(&broken.save().unwrap());
        for _ in 0..if phases.is_empty() { 97 } else { 11 } {
            play_frame(&mut unbroken);
            play_frame(&mut broken);
        }
        assert_eq!(state(&broken), state(&unbroken), "at {:?}", now(&unbroken));
    }
    for phase in [Phase::Stalking, Phase::Firing(1), Phase::Aiming, Phase::Charging, Phase::Dazed] {
        assert!(phases.contains(&phase), "it was never saved while {phase:?}");
    }
}

#[test]
fn quick_load_goes_back_to_the_quick_save() {
    let mut desk = Desk::fighting("quick-load");
    desk.wait(200);
    desk.tap("F5");
    desk.assert_shows("Saved");
    let saved = state(&desk.session.game);

    desk.press("D");
    desk.wait(200);
    desk.release("D");
    assert_ne!(state(&desk.session.game), saved);
    desk.tap("F9");
    desk.assert_shows("Loaded");
    assert_eq!(state(&desk.session.game), saved);
}

#[test]
fn the_score_comes_back_with_the_fight() {
    let texts = |game: &mut Game| game.paint().into_iter().map(|shape| format!("{:?}", shape.form));
    let score = |game: &mut Game| texts(game).find(|text| text.contains("text: \"0"));
    let mut game = Game::new(SEED);
    let nothing = score(&mut game);
    play_until(&mut game, |game| now(game).as_secs() >= 8);
    assert_ne!(score(&mut game), nothing);
    assert_eq!(score(&mut loaded(&game.save().unwrap())), score(&mut game));
}

#[test]
fn the_keys_the_menu_and_the_log_work_on_through_a_quick_load() {
    let mut desk = Desk::fighting("through-a-load");
    desk.press("A");
    desk.tap("F5");
    desk.release("A");
    desk.tap("Tab");
    desk.press("D");
    desk.tap("F9");
    let at = warrior(desk.game()).body.at;
    desk.wait(5);
    assert!(warrior(desk.game()).body.at.x > at.x, "he follows the key that is held now");
    desk.assert_shows("LATEST MESSAGES");
    desk.tap("Escape");
    desk.assert_shows("New fight");
}

#[test]
fn a_missing_save_is_reported() {
    let mut desk = Desk::fighting("missing-save");
    desk.tap("F9");
    desk.assert_shows("quicksave.ron: ");
}

#[test]
fn a_damaged_save_is_refused_and_the_fight_goes_on() {
    let mut game = Game::new(SEED);
    play_until(&mut game, |game| the::<Orc>(game).is_some());
    let good = game.save().unwrap();
    play_until(&mut game, |game| now(game).as_secs() >= 6);
    let before = state(&game);

    let damages = [
        (good[..good.len() / 2].to_owned(), ":"),
        (good.replace("combat.tick", "combat.tock"), "combat.tock"),
        (good.replace("\"orc\"", "\"ork\""), "ork"),
        (good.replace("Grunt", "Runt"), "Runt"),
    ];
    for (text, cause) in damages {
        let error = game.load(&text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(state(&game), before);
    }
    assert_eq!(ending(game), ending(Game::new(SEED)));
}
