//! A saved game of format 1 must always load, and mean the same. Never edit the files or the checksums to make a test pass.

use std::time::Duration;

use messenger::SavedGame;
use messenger::prelude::*;

use crate::castle::{self, Keep};
use crate::fight::FRAME;

const JSON: &str = include_str!("format-1.json");
const POSTCARD: &[u8] = include_bytes!("format-1.postcard");

fn loaded(saved: &SavedGame) -> Messenger {
    let mut messenger = castle::empty();
    messenger.load_game(saved).unwrap();
    messenger
}

fn both() -> [SavedGame; 2] {
    [serde_json::from_str(JSON).unwrap(), postcard::from_bytes(POSTCARD).unwrap()]
}

/// Its checksum as loaded, and after six seconds.
fn checksums(mut messenger: Messenger) -> [u64; 2] {
    [0, 6].map(|seconds| {
        castle::play(&mut messenger, seconds);
        messenger.checksum().unwrap()
    })
}

/// `tests/web/check.mjs` expects the same of another platform.
#[test]
fn its_checksums_are_the_same_in_every_process() {
    for saved in both() {
        assert_eq!(checksums(loaded(&saved.without("charter"))), [7486637104199820614, 6122883534238416846]);
    }
}

#[test]
fn it_is_written_as_it_was_read() {
    let [json, postcard] = both();
    assert_eq!(json, postcard);
    assert_eq!(serde_json::to_string_pretty(&json).unwrap(), JSON.trim_end());
    assert_eq!(postcard::to_allocvec(&json).unwrap(), POSTCARD);
}

#[test]
fn it_survives_other_formats() {
    let [saved, _] = both();
    assert_eq!(toml::from_str::<SavedGame>(&toml::to_string(&saved).unwrap()).unwrap(), saved);
    assert_eq!(ron::from_str::<SavedGame>(&ron::to_string(&saved).unwrap()).unwrap(), saved);
    assert_eq!(serde_json::from_value::<SavedGame>(serde_json::to_value(&saved).unwrap()).unwrap(), saved);
}

#[test]
fn it_has_every_kind_of_entry() {
    let kinds = "function file yes no_longer poll ended at_once step main named own send wake in next_advance \
                 next_frame all parts only upward nobody message task waited sealed imported posthumous added removed";
    kinds.split(' ').for_each(|kind| assert!(JSON.contains(&format!("\"{kind}\"")), "{kind}"));
    assert!(JSON.contains(";(:") && JSON.contains(" -1,"), "a value leaves out names, and a timer is never due");
    let file: serde_json::Value = serde_json::from_str(JSON).unwrap();
    let empty =
        file["state"].as_object().unwrap().iter().filter(|(_, list)| list.as_array().is_some_and(Vec::is_empty));
    assert_eq!(Vec::from_iter(empty.map(|(name, _)| name)), ["without"]);
}

#[test]
fn it_goes_on_as_the_game_that_wrote_it() {
    let mut unbroken = castle::besieged(|game, charter| _ = game.remove(charter));
    let mut messenger = loaded(&both()[0].without("charter"));
    castle::play(&mut unbroken, 6);
    castle::play(&mut messenger, 6);
    let log = &messenger.first::<Keep>().unwrap().log;
    assert_eq!(*log, unbroken.first::<Keep>().unwrap().log);
    assert_eq!(log[..3], [r#"1.000000001s Flo: Banner("red \"lion\"")"#, "joined: false", r#"Some("Ed") went"#]);
}

#[cfg(feature = "wiring")]
#[test]
fn its_wiring_file_still_works() {
    let mut messenger = loaded(&both()[0]);
    assert_eq!(checksums(messenger.fork().unwrap()), [2571730655742493035, 1979687898275867626]);
    castle::play(&mut messenger, 1);
    assert!(messenger.first::<Keep>().unwrap().log.iter().any(|line| line.ends_with("Ann: Volley { arrows: 100 }")));
}

/// These files have a saved game and a snapshot, with the one kind of entry that the others lack.
#[test]
fn retimed_timers_keep_their_elapsed_time() {
    let files: [(SavedGame, Snapshot); 2] = [
        serde_json::from_str(include_str!("retimed.json")).unwrap(),
        postcard::from_bytes(include_bytes!("retimed.postcard")).unwrap(),
    ];
    for (game, snapshot) in files {
        let mut copies = [Messenger::new(), Messenger::new()];
        copies[0].load_game(&game).unwrap();
        copies[1].restore(&snapshot).unwrap();
        for mut copy in copies {
            let timers: Vec<_> = copy.timers(Timers::all()).collect();
            assert_eq!(Vec::from_iter(timers.iter().map(|it| it.remaining)), [Duration::ZERO, Duration::MAX]);
            for timer in timers {
                copy.retime(timer.id, FRAME * 10);
                assert_eq!(copy.timer(timer.id).unwrap().remaining, FRAME * 4);
            }
        }
    }
}
