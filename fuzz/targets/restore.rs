//! A snapshot, as JSON or as postcard, is restored whole or changes nothing.

#![no_main]

use libfuzzer_sys::fuzz_target;
use messenger::{RestoreError, Snapshot};
use messenger_fuzz::Game;

fuzz_target!(|bytes: &[u8]| {
    let Some(snapshot) = serde_json::from_slice(bytes).ok().or_else(|| postcard::from_bytes(bytes).ok()) else {
        return;
    };
    check(&snapshot, |game, snapshot| game.messenger.restore(snapshot));
    check(&snapshot, |game, snapshot| game.messenger.restore_owned(game.orc, snapshot));
});

fn check(snapshot: &Snapshot, restore: fn(&mut Game, &Snapshot) -> Result<(), RestoreError>) {
    let mut game = Game::default();
    if let Err(error) = restore(&mut game, snapshot) {
        assert!(!error.to_string().is_empty());
        return game.assert_untouched();
    }
    let once = game.messenger.save();
    restore(&mut game, snapshot).expect("what has loaded once loads again");
    assert_eq!(once.ok(), game.messenger.save().ok(), "loading twice doubles nothing");
    game.play();
    if let Ok(later) = game.messenger.save() {
        Game::default().messenger.restore(&later).expect("whatever is saved can be restored");
    }
}
