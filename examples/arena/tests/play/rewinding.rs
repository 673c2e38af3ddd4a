//! Holding the rewind key.

use std::time::Duration;

use crate::bot::{FRAME, checksum, fight, now};
use crate::desk::Desk;

#[test]
fn time_runs_backwards_while_the_key_is_held_and_then_goes_the_same_way() {
    let mut desk = Desk::fighting("rewind");
    desk.wait(150);
    let earlier = checksum(desk.game());
    desk.wait(100);
    let later = checksum(desk.game());
    desk.press("R");
    desk.wait(100);
    assert_eq!(checksum(desk.game()), earlier);
    desk.release("R");
    desk.wait(100);
    assert_eq!(checksum(desk.game()), later);
}

#[test]
fn it_reaches_five_seconds_back_and_undoes_a_defeat() {
    let mut desk = Desk::fighting("rewind-defeat");
    while fight(desk.game()).won.is_none() {
        desk.wait(1);
    }
    desk.wait(200);
    desk.assert_shows("DEFEAT");
    let end = now(desk.game());
    desk.press("R");
    desk.wait(320);
    let undone = end - now(desk.game());
    assert!(undone.abs_diff(Duration::from_secs(5)) <= FRAME, "{undone:?}");
    assert_eq!(fight(desk.game()).won, None);
    assert!(!desk.screen().contains("DEFEAT"));
}

#[test]
fn it_undoes_a_quick_load() {
    let mut desk = Desk::fighting("rewind-load");
    desk.tap("F5");
    desk.wait(150);
    let before = checksum(desk.game());
    desk.tap("F9");
    assert!(now(desk.game()) < FRAME * 3);
    desk.tap("R");
    assert_eq!(checksum(desk.game()), before);
}
