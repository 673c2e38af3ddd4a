//! A tape of format 1 plays for ever, and one that is damaged is an error.

use std::time::Duration;

use messenger::Tape;
use messenger::prelude::*;
use serde_json::{Value, json};

use crate::game::*;
use crate::outside::*;
use crate::rig::*;

/// Never edit it.
const FIXTURE: &str = include_str!("format-1.json");

/// What the fixture is a recording of.
fn every_kind_of_entry() -> Messenger {
    let (mut messenger, bank) = start();
    let slow = messenger.add_clock("slow");
    messenger.register(Input, All);
    messenger.start_tape(Duration::from_secs(2)).unwrap();
    messenger.broadcast(Key::FollowUp(20));
    let imp = messenger.ids::<Imp>()[0];
    messenger.send_to(Target::only(imp), Blow(2));
    _ = messenger.ask_to(Target::upward(bank), Price(3));
    messenger.enqueue(Born(imp));
    messenger.process_within(Budget::messages(1));
    messenger.advance(FRAME * 10);
    messenger[bank].coins += 100;
    messenger.advance_clock(slow, FRAME);
    messenger.process();
    messenger.remove(imp);
    messenger.enqueue_to(imp, Blow(1));
    messenger
}

#[test]
fn the_fixture_plays() {
    let (tape, mut messenger) = (serde_json::from_str(FIXTURE).unwrap(), Messenger::new());
    for kind in "call enqueue load renumber check send ask process advance advance_clock settle".split(' ') {
        assert!(count(&tape, kind) > 0, "no {kind}");
    }
    assert_eq!(play_out(&tape, &mut messenger), Ok(2));
    assert_eq!(messenger.checksum().unwrap(), every_kind_of_entry().checksum().unwrap());
}

/// Gives the first error, from reading, starting or playing.
fn error_of(text: &str) -> Option<String> {
    let (mut messenger, _) = start();
    messenger.set_limits(Limits::default().with_backlog(50));
    messenger.on_fault(|_| {});
    let before = messenger.checksum().unwrap();
    let mut play = || -> Result<(), Box<dyn std::error::Error>> {
        let started = serde_json::from_str::<Tape>(text)?.play(&mut messenger);
        let mut playback = started.inspect_err(|_| assert_eq!(messenger.checksum().unwrap(), before))?;
        while playback.step(&mut messenger)? {}
        Ok(())
    };
    play().err().map(|error| error.to_string())
}

#[test]
fn errors_name_their_causes() {
    for (old, new, cause) in [
        ("\"format_version\":1", "\"format_version\":2", "version 2, which is newer"),
        ("general.price\",\"3", "general.prize\",\"3", "general.prize"),
        ("\"renumber\"", "\"rewind\"", "rewind"),
        ("general.price\",\"3", "general.price\",\"three", "general.price"),
    ] {
        let error = error_of(&FIXTURE.replacen(old, new, 1)).unwrap_or_default();
        assert!(error.contains(cause), "{new}: {error}");
    }
    assert!(error_of(&FIXTURE[..FIXTURE.len() / 2]).is_some());
}

fn pointers(value: &Value, here: String, all: &mut Vec<String>) {
    match value {
        Value::Array(items) => items.iter().enumerate().for_each(|(at, it)| pointers(it, format!("{here}/{at}"), all)),
        Value::Object(fields) => fields.iter().for_each(|(name, it)| pointers(it, format!("{here}/{name}"), all)),
        _ => {}
    }
    all.push(here);
}

#[test]
fn no_damage_to_an_entry_panics() {
    let (whole, mut places, mut errors) = (serde_json::from_str::<Value>(FIXTURE).unwrap(), Vec::new(), 0);
    pointers(&whole["state"]["entries"], "/state/entries".to_owned(), &mut places);
    // Saved games have their own tests.
    for place in places.iter().filter(|place| !place.contains("/load/")) {
        let others = match whole.pointer(place).unwrap() {
            Value::Number(_) => json!([0, u32::MAX, u64::MAX]),
            Value::String(_) => json!(["", "main", "#0", "#99", "bank", "general.coin", "general.score"]),
            Value::Bool(it) => json!([!it]),
            Value::Array(items) => json!([[], items.iter().rev().collect::<Vec<_>>()]),
            _ => json!(["renumber"]),
        };
        for other in others.as_array().unwrap() {
            let mut damaged = whole.clone();
            *damaged.pointer_mut(place).unwrap() = other.clone();
            errors += usize::from(error_of(&damaged.to_string()).is_some());
        }
    }
    assert!(errors > places.len() / 4, "only {errors} errors");
}
