//! A saved game, as JSON or as postcard, is loaded whole or changes nothing.

#![no_main]

#[path = "../../tests/games/castle.rs"]
mod castle;

use libfuzzer_sys::fuzz_target;

fuzz_target!(|bytes: &[u8]| {
    let Some(saved) = serde_json::from_slice(bytes).ok().or_else(|| postcard::from_bytes(bytes).ok()) else { return };
    let mut messenger = castle::besieged(|_, _| {});
    messenger.on_fault(|_| {});
    messenger.set_limits(messenger.limits().with_cascade(1000));
    let before = messenger.checksum();
    if let Err(error) = messenger.load_game(&saved) {
        assert!(!error.problems().is_empty());
        return assert_eq!(messenger.checksum(), before);
    }
    let (checkpoint, loaded) = (messenger.checkpoint().expect("what has loaded is declared"), messenger.checksum());
    castle::play(&mut messenger, 4);
    if let Ok(later) = messenger.save_game() {
        castle::empty().load_game(&later).expect("whatever is saved can be loaded");
    }
    messenger.rewind(&checkpoint).expect("nothing undeclared has been made");
    assert_eq!(messenger.checksum(), loaded);
});
