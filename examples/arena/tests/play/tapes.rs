//! Writing the last minute to a file, and showing it again.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use arena::rules::news::WaveBegan;
use arena::rules::orders::Steer;
use glam::Vec2;
use messenger::prelude::*;

use crate::bot::{checksum, give_orders, is_over, now};
use crate::desk::Desk;

/// How often the game was changed by something that a tape cannot repeat.
fn fresh_games(file: &Path) -> usize {
    fs::read_to_string(file).unwrap().matches("load(").count()
}

/// Frames as the window plays them.
fn play(desk: &mut Desk, frames: u32) {
    for _ in 0..frames {
        desk.wait(1);
        desk.screen();
    }
}

/// Writes a tape from the menu, and expects another session to end there too.
fn assert_plays_again(desk: &mut Desk, test: &str) {
    desk.tap("F12");
    desk.assert_shows("The last minute is in tape.ron");
    let mut viewer = Desk::new(test);
    viewer.session.play(&desk.tape_file).unwrap();
    while viewer.session.is_playing() {
        // The viewer's keys do not reach the game.
        viewer.press("Space");
        viewer.press("Escape");
        play(&mut viewer, 1);
    }
    viewer.assert_shows("The tape has ended");
    assert_eq!(checksum(viewer.game()), checksum(desk.game()));
}

#[test]
fn keys_and_the_menu_reach_a_tape_as_messages() {
    let mut desk = Desk::fighting("tape");
    let new_fight = ["Escape", "Space", "Up", "Enter"];
    let fight = ["D", "Space", "Tab", "W", "K", "Escape", "Escape", "Space", "F5", "E", "A", "Space"];
    for key in [&fight[..], &new_fight, &fight, &["Escape"]].concat() {
        desk.press(key);
        play(&mut desk, 20);
        desk.release(key);
    }
    assert_plays_again(&mut desk, "tape-viewer");
    assert_eq!(fresh_games(&desk.tape_file), 0);
}

#[test]
fn a_whole_match_needs_no_fresh_saved_game() {
    let mut desk = Desk::fighting("match-tape");
    while !is_over(desk.game()) {
        give_orders(&mut desk.session.game);
        desk.wait(1);
    }
    desk.session.game.messenger.broadcast(Steer(Vec2::ZERO));
    play(&mut desk, 500);
    desk.assert_shows("New fight");
    assert_plays_again(&mut desk, "match-tape-viewer");
    assert_eq!(fresh_games(&desk.tape_file), 0);
}

#[test]
fn a_tape_holds_a_quick_load_and_a_rewind() {
    let mut desk = Desk::fighting("tape-with-loads");
    for key in ["D", "F5", "S", "A", "F9", "W", "R", "D", "Escape"] {
        desk.press(key);
        play(&mut desk, 20);
        desk.release(key);
    }
    assert_plays_again(&mut desk, "tape-with-loads-viewer");
    assert_eq!(fresh_games(&desk.tape_file), 1 + 20);
}

#[test]
fn a_panic_leaves_a_tape_that_panics_at_the_same_moment() {
    let mut desk = Desk::fighting("panic");
    let (tape_file, mut moment) = (desk.tape_file.clone(), None);
    desk.wait(30);
    desk.session.game.messenger.connect(fault());
    let played = catch_unwind(AssertUnwindSafe(|| {
        let mut desk = desk;
        for _ in 0..200 {
            moment = Some(now(desk.game()));
            desk.wait(1);
        }
    }));
    assert!(played.is_err());

    let (mut viewer, mut again) = (Desk::new("panic-viewer"), None);
    viewer.session.play(&tape_file).unwrap();
    let shown = catch_unwind(AssertUnwindSafe(|| {
        while viewer.session.is_playing() {
            again = Some(now(viewer.game()));
            viewer.wait(1);
        }
    }));
    assert_eq!(shown.unwrap_err().downcast_ref(), Some(&"a planted fault"));
    assert_eq!(again, moment);
}

#[wire(save)]
fn fault() -> SavedWire {
    SavedWire::on::<WaveBegan>().run(|_, _| panic!("a planted fault"))
}

#[test]
fn a_file_that_is_no_tape_is_refused() {
    let mut desk = Desk::fighting("no-tape");
    desk.tap("F5");
    let error = desk.session.play(&desk.save_file).unwrap_err();
    assert!(error.contains("quicksave.ron: ") && !desk.session.is_playing(), "{error}");
}
