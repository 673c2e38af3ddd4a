//! The controls file, and editing it while the game runs.

use std::fs;

use arena::Session;
use arena::rules::news::Dashed;

use crate::bot::warrior;
use crate::desk::{CONTROLS, Desk, empty_folder};

/// Just over the half second between two looks at the file.
const A_LOOK: u32 = 31;

fn edit(desk: &mut Desk, from: &str, to: &str) {
    assert!(CONTROLS.contains(from));
    fs::write(&desk.controls_file, CONTROLS.replace(from, to)).unwrap();
    desk.wait(A_LOOK);
}

fn walks_right(desk: &mut Desk, key: &str) -> bool {
    let before = warrior(desk.game()).body.at;
    desk.tap(key);
    warrior(desk.game()).body.at.x > before.x
}

#[test]
fn the_warrior_walks_while_keys_are_held() {
    let mut desk = Desk::fighting("walking");
    let start = warrior(desk.game()).body.at;
    desk.press("W");
    desk.press("Left");
    desk.wait(10);
    desk.release("W");
    desk.release("Left");
    let end = warrior(desk.game()).body.at;
    assert!(end.x < start.x && end.y < start.y);
    desk.wait(10);
    assert_eq!(warrior(desk.game()).body.at, end);
}

#[test]
fn an_edit_replaces_the_old_key_in_mid_fight() {
    let mut desk = Desk::fighting("edit");
    assert!(walks_right(&mut desk, "D") && !walks_right(&mut desk, "P"));
    edit(&mut desk, r#""D""#, r#""P""#);
    desk.assert_shows("Controls reloaded");
    assert!(walks_right(&mut desk, "P") && !walks_right(&mut desk, "D"));
}

#[test]
fn an_edit_doubles_no_wire_and_works_in_the_menu() {
    let mut desk = Desk::new("edit-in-menu");
    edit(&mut desk, r#""K""#, r#""Q""#);
    // Two wires for this key would open the menu again.
    desk.tap("Escape");
    let dashes = desk.session.game.messenger.probe::<Dashed>();
    desk.tap("Q");
    assert_eq!(dashes.len(), 1);
}

#[test]
fn a_mistake_is_shown_and_the_old_controls_stay() {
    let mut desk = Desk::fighting("mistake");
    edit(&mut desk, "orders.swing", "orders.swign");
    desk.assert_shows("orders.swign");
    assert!(walks_right(&mut desk, "D"));

    fs::remove_file(&desk.controls_file).unwrap();
    desk.wait(A_LOOK);
    desk.assert_shows("controls.toml: ");
    assert!(walks_right(&mut desk, "D"));

    edit(&mut desk, r#""D""#, r#""P""#);
    assert!(walks_right(&mut desk, "P"));
}

#[test]
fn an_expression_that_fails_as_it_runs_is_shown() {
    let mut desk = Desk::fighting("failing-expression");
    edit(&mut desk, r#"message.key == "F9""#, "1 / (message.key.len() - 1) == 7");
    assert!(walks_right(&mut desk, "D"));
    desk.assert_shows("by zero");
}

#[test]
fn the_game_does_not_start_with_broken_controls() {
    let folder = empty_folder("broken-controls");
    fs::write(folder.join("controls.toml"), CONTROLS.replace("orders.dash", "orders.dance")).unwrap();
    let error = Session::new(1, &folder).err().unwrap();
    assert!(error.contains("controls.toml") && error.contains("orders.dance"), "{error}");
}
