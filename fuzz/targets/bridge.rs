//! What a peer publishes is queued, or refused and changes nothing. The input is a subject, a line end and a payload.

#![no_main]

use libfuzzer_sys::fuzz_target;
use messenger_fuzz::{Combat, Game};

/// The messages in `Combat`, by present and earlier names.
const STEMS: [&str; 3] = ["game.combat.", "game.fight.", "game.old.hit"];

fuzz_target!(|bytes: &[u8]| {
    let mut parts = bytes.splitn(2, |&byte| byte == b'\n');
    let subject = String::from_utf8_lossy(parts.next().unwrap_or_default());
    let mut game = Game::default();
    let before = game.messenger.queued();
    match messenger::__receive(&mut game.messenger, "game", Combat, &subject, parts.next().unwrap_or_default()) {
        Ok(()) => {
            assert!(STEMS.iter().any(|stem| subject.starts_with(stem)), "{subject:?} is not imported");
            assert_eq!(game.messenger.queued(), before + 1);
            game.play();
        }
        Err(reason) => {
            assert!(!reason.contains(char::is_control), "{reason:?}");
            game.assert_untouched();
        }
    }
});
