//! The pause menu, slow motion and the message log.

use std::time::Duration;

use arena::rules::news::Swung;

use crate::bot::{FRAME, fight, now, warrior};
use crate::desk::Desk;

/// How far the fight's clock moves in ten frames.
fn pace(desk: &mut Desk) -> Duration {
    let before = now(desk.game());
    desk.wait(10);
    now(desk.game()) - before
}

#[test]
fn the_menu_stops_the_fight_and_goes_on_by_its_own_clock() {
    let mut desk = Desk::fighting("pause");
    let swings = desk.session.game.messenger.probe::<Swung>();
    desk.tap("Escape");
    desk.tap("Space");
    assert_eq!((pace(&mut desk), swings.len()), (Duration::ZERO, 0));

    desk.tap("Down");
    desk.tap("Enter");
    desk.assert_shows("Saved");
    assert!(desk.save_file.exists());
    desk.wait(130);
    assert!(!desk.screen().contains("Saved"), "the notice's timer ran during the pause");

    desk.tap("Escape");
    desk.tap("Space");
    assert_eq!((pace(&mut desk), swings.len()), (FRAME * 10, 1));
}

#[test]
fn a_key_that_is_let_go_in_the_menu_does_not_stick() {
    let mut desk = Desk::fighting("let-go");
    desk.press("D");
    desk.tap("Escape");
    desk.release("D");
    let at = warrior(desk.game()).body.at;
    desk.tap("Escape");
    desk.wait(10);
    assert_eq!(warrior(desk.game()).body.at, at);
}

#[test]
fn slow_motion_wears_off() {
    let mut desk = Desk::fighting("slow-motion");
    desk.tap("E");
    assert_eq!(pace(&mut desk), FRAME * 10 * 35 / 100);
    desk.wait(170);
    assert_eq!(pace(&mut desk), FRAME * 10);
}

#[test]
fn after_a_defeat_the_menu_offers_a_new_fight() {
    let mut desk = Desk::fighting("defeat");
    desk.wait(1200);
    desk.assert_shows("DEFEAT");
    desk.tap("Enter");
    assert_eq!((fight(desk.game()).won, pace(&mut desk)), (None, FRAME * 10));
}

#[test]
fn the_log_shows_each_message_beneath_its_cause() {
    let mut desk = Desk::fighting("log");
    desk.tap("LeftShift");
    assert!(!desk.screen().contains("news.dashed"));
    desk.tap("Tab");
    let screen = desk.screen();
    let names: Vec<_> = screen.lines().filter(|line| line.contains('.')).collect();
    assert!(names.windows(3).any(|it| it == ["input.key_pressed", "  orders.dash", "    news.dashed"]), "{screen}");
    desk.tap("Tab");
    assert!(!desk.screen().contains("news.dashed"));
}
