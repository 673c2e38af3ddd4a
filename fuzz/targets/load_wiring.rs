//! A wiring file loads and runs without a panic, or is refused and changes nothing.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use messenger::{ListenerId, WiringError};
use messenger_fuzz::Game;

const EARLIER: &str = "[[wire]]\non = 'combat.hit'\nto = 'orc'";

fuzz_target!(|text: &str| {
    // The length picks the call, so that a seed is a plain wiring file.
    match text.len() % 3 {
        0 => load(text, |game| game.messenger.load_wiring(text)),
        1 => load(text, |game| game.messenger.load_wiring_in(game.orc, text)),
        _ => reload(text),
    }
});

fn load(text: &str, call: impl FnOnce(&mut Game) -> Result<ListenerId, WiringError>) {
    let mut game = Game::default();
    match call(&mut game) {
        Ok(_) => drop(game.play()),
        Err(error) => {
            assert_located(&error, text);
            game.assert_untouched();
        }
    }
}

fn reload(text: &str) {
    static UNTOUCHED: LazyLock<String> = LazyLock::new(|| wired().0.portrait());
    let (mut game, group) = wired();
    match game.messenger.reload_wiring(group, text) {
        Ok(()) => drop(game.play()),
        Err(error) => {
            assert_located(&error, text);
            assert_eq!(game.portrait(), *UNTOUCHED);
        }
    }
}

fn wired() -> (Game, ListenerId) {
    let mut game = Game::default();
    let group = game.messenger.load_wiring(EARLIER).expect("it has no mistakes");
    (game, group)
}

/// Each mistake is one line of text, and points into the file.
fn assert_located(error: &WiringError, text: &str) {
    let lines: Vec<_> = text.split('\n').collect();
    assert!(!error.mistakes().is_empty(), "{error}");
    for mistake in error.mistakes() {
        assert!((1..=lines[mistake.line - 1].chars().count() + 1).contains(&mistake.column), "{mistake}");
        assert!(!mistake.text.contains(char::is_control), "{mistake:?}");
    }
}
