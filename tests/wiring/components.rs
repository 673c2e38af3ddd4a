//! The `components` example.

#[path = "../../examples/components/game/mod.rs"]
mod game;

use game::Game;

const FILE: &str = include_str!("../../examples/components/wiring.toml");

fn story_from(file: &str) -> Vec<String> {
    let mut game = Game::new();
    game.messenger.load_wiring(file).unwrap();
    game.play()
}

#[test]
fn it_tells_the_same_story_wired_in_rust_and_from_the_file() {
    let mut in_rust = Game::new();
    game::wire_in_rust(&mut in_rust);
    let story = [
        " 0.50 s  the player walks to 1.0",
        " 0.50 s  the key went to the legs",
        " 0.75 s  the key was not for the legs",
        " 1.00 s  the key was not for the legs",
        " 1.00 s  the player is down to 15 hit points",
        " 1.50 s  the key was not for the legs",
        " 2.00 s  the door is 50% open",
        " 2.25 s  the player walks to 2.5",
        " 2.25 s  the key went to the legs",
        " 2.25 s  the player is down to 7 hit points",
        " 3.00 s  the door is 100% open",
        " 3.25 s  the player dies",
        " 3.50 s  the key went to the legs",
    ];
    assert_eq!(in_rust.play(), story);
    assert_eq!(story_from(FILE), story);
}

#[test]
fn without_the_doors_wire_only_the_door_is_missing() {
    let without: Vec<_> = FILE.split("[[wire]]").filter(|wire| !wire.contains("door.open")).collect();
    let mut story = story_from(FILE);
    story.retain(|line| !line.contains("door"));
    assert_eq!(story_from(&without.join("[[wire]]")), story);
}
