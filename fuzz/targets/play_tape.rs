//! A tape, as JSON or as postcard, plays or gives an error. One that is refused changes nothing.

#![no_main]

// The game that the seeds were recorded with.
#[allow(dead_code)]
#[path = "../../tests/rollback/game.rs"]
mod game;

use libfuzzer_sys::fuzz_target;
use messenger::{Limits, Tape};

/// A timer may repeat every nanosecond. That is a fault, which low limits make quick.
const LIMIT: usize = 40;

fuzz_target!(|bytes: &[u8]| {
    let Some(tape) = serde_json::from_slice::<Tape>(bytes).ok().or_else(|| postcard::from_bytes(bytes).ok()) else {
        return;
    };
    let (mut messenger, _) = game::start();
    messenger.set_limits(Limits::default().with_cascade(LIMIT).with_backlog(LIMIT));
    messenger.on_fault(|_| {});
    let before = messenger.checksum().ok();
    let Ok(mut playback) = tape.play(&mut messenger) else {
        return assert_eq!(messenger.checksum().ok(), before);
    };
    while playback.step(&mut messenger).inspect_err(|error| assert!(!error.to_string().is_empty())) == Ok(true) {}
    messenger.process();
    messenger.advance(game::FRAME);
});
