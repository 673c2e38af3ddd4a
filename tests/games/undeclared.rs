//! What is neither saved nor transient is refused, with both cures.

use std::time::Duration;

use messenger::prelude::*;
use messenger::{RestoreProblem, SaveError};

use crate::fight::*;
use crate::panics::{assert_mentions, panic_text};

struct DustCloud;

#[derive(Message, Clone)]
struct Whisper;

#[derive(Message)]
#[message(sticky)]
struct Mood;

fn orc() -> Orc {
    Orc { health: 5, poison: None }
}

/// Every call refuses for the same things, and changes nothing. Gives the line for each.
#[track_caller]
fn refusals(add: impl FnOnce(&mut Messenger)) -> Vec<String> {
    let mut messenger = Messenger::new();
    let (saved, checkpoint) = (messenger.save_game().unwrap(), messenger.checkpoint().unwrap());
    let orc = messenger.register(orc(), ());
    add(&mut messenger);
    let Err(SaveError::Undeclared(things)) = messenger.save_game() else { panic!("it is not refused") };
    for error in [messenger.checkpoint().err(), messenger.fork().err(), messenger.checksum().err()] {
        assert_eq!(error, Some(SaveError::Undeclared(things.clone())));
    }
    for error in [messenger.load_game(&saved).unwrap_err(), messenger.rewind(&checkpoint).unwrap_err()] {
        assert_eq!(error.problems(), Vec::from_iter(things.iter().cloned().map(RestoreProblem::Undeclared)));
    }
    assert!(messenger.contains(orc));
    things.iter().map(ToString::to_string).collect()
}

#[test]
fn a_listener_type_is_listed_once() {
    let lines = refusals(|messenger| (0..3).for_each(|_| _ = messenger.register(DustCloud, ())));
    assert_eq!(lines.len(), 1);
    assert_mentions(&lines[0], ["`DustCloud`", "`dust_cloud`", file!(), "#[listener(save)]", "#[listener(transient)]"]);
}

#[test]
fn a_message_needs_declaring_only_if_it_waits() {
    let mut messenger = Messenger::new();
    messenger.broadcast(Whisper);
    messenger.save_game().unwrap();
    let waiting = [
        refusals(|messenger| messenger.enqueue(Whisper)),
        refusals(|messenger| _ = messenger.schedule(Whisper, Timer::after(FRAME))),
        refusals(|messenger| _ = messenger.broadcast(Mood)),
    ];
    for (lines, name) in waiting.iter().zip(["`general.whisper`", "`general.whisper`", "`general.mood`"]) {
        assert_mentions(&lines[0], [name, file!(), "#[message(save)]", "#[message(transient)]"]);
    }
}

#[test]
fn a_task_and_a_wire_made_of_closures() {
    let lines = refusals(|messenger| {
        messenger.run(|cx| cx.spawn(async |task| task.sleep(Duration::MAX).await));
        messenger.connect(Wire::on::<Hit>().run(|_, _| {}));
    });
    assert_mentions(&lines[0], [file!(), "#[task(save)]", "spawn_transient"]);
    assert_mentions(&lines[1], [file!(), "#[wire(save)]", ".transient()"]);
}

#[test]
fn a_group_that_has_only_had_transient_parts() {
    let lines = refusals(|messenger| {
        let hud = messenger.group();
        messenger.register_in(hud, Minimap::default(), ());
    });
    assert_mentions(&lines[0], ["transient_group()"]);
}

#[cfg(feature = "wiring")]
#[test]
fn a_wiring_file_until_its_group_has_an_owner() {
    const FILE: &str = "format = 1\n[[wire]]\non = 'siege.volley'\nsend = 'siege.volley'\nonce = true";
    assert_mentions(&refusals(|messenger| _ = messenger.load_wiring(FILE).unwrap())[0], ["wiring file", "set_owner"]);
    for is_saved in [true, false] {
        let mut messenger = Messenger::new();
        let file = messenger.load_wiring(FILE).unwrap();
        messenger.checkpoint().unwrap_err();
        let owner = if is_saved { messenger.group() } else { messenger.transient_group() };
        messenger.set_owner(file, owner).unwrap();
        assert_eq!(serde_json::to_string(&messenger.save_game().unwrap()).unwrap().contains("[[wire]]"), is_saved);
    }
}

#[test]
fn what_a_transient_listener_owns_or_is_sent_needs_no_declaring() {
    let mut messenger = Messenger::new();
    let (empty, hud) = (messenger.checksum().unwrap(), messenger.transient_group());
    let dust = messenger.register_in(hud, DustCloud, ());
    messenger.with(dust, |_, cx| {
        cx.schedule(Whisper, Timer::every(FRAME));
        cx.spawn(async |task| task.sleep(Duration::MAX).await);
        cx.connect(Wire::on::<Hit>().run(|_, _| {}));
    });
    messenger.enqueue_to(dust, Whisper);
    messenger.schedule(Hit(1), Timer::after(FRAME).to(dust));
    let _hits = messenger.probe::<Hit>();
    assert_eq!(messenger.checksum().unwrap(), empty);
}

#[test]
fn a_saved_listener_cannot_have_a_transient_owner() {
    let mut messenger = Messenger::new();
    let (hud, loose) = (messenger.transient_group(), messenger.register(orc(), ()));
    assert_mentions(&messenger.set_owner(loose, hud).unwrap_err().to_string(), ["transient"]);
    assert_mentions(&panic_text(|| messenger.register_in(hud, orc(), ())), ["Orc", "transient"]);
}

#[test]
fn a_saved_message_for_a_saved_listener_is_saved_whoever_scheduled_it() {
    let mut messenger = Messenger::new();
    let (keys, orc) = (messenger.register(Minimap::default(), ()), messenger.register(orc(), ()));
    messenger.with(keys, |_, cx| cx.schedule(Hit(2), Timer::after(FRAME).to(orc)));
    let mut loaded = Messenger::new();
    loaded.load_game(&messenger.save_game().unwrap()).unwrap();
    for mut game in [messenger.fork().unwrap(), loaded, messenger] {
        game.advance(FRAME);
        assert_eq!(game.first::<Orc>().unwrap().health, 3);
    }
}

#[test]
fn one_whose_guard_has_been_dropped_counts_as_removed() {
    let mut messenger = Messenger::new();
    let (empty, dust, orc) =
        (messenger.checksum().unwrap(), messenger.register(DustCloud, ()), messenger.register(orc(), ()));
    drop((messenger.guard(dust), messenger.guard(orc)));
    assert_eq!(messenger.checksum().unwrap(), empty);
    assert!(!messenger.fork().unwrap().contains(orc));
}
