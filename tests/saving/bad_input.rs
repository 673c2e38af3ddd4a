//! A snapshot is untrusted: a bad one gets an error that names each cause, and changes nothing.

use messenger::prelude::*;
use messenger::{RestoreError, RestoreProblem, Snapshot};
use serde_json::{Value, json};

use crate::cast::*;
use crate::formats::{FORMATS, GameSave, JSON, POSTCARD, RON};

/// A messenger that has something of every kind to lose.
fn busy() -> Arena {
    let mut arena = Arena::new();
    arena.messenger.broadcast(Weather(99));
    arena.messenger.schedule(Stab(99), Timer::after(secs(9)).owner(arena.orc).key("swing"));
    arena.messenger.schedule(Spark(99), Timer::after(secs(9)));
    arena.play(secs(5));
    arena.messenger.enqueue(Moved(99));
    arena
}

/// Restores, and checks that a failure leaves the messenger as it was and that a success leaves one that works.
#[track_caller]
fn restore(snapshot: &Snapshot) -> Result<(), RestoreError> {
    let mut arena = busy();
    let state = |arena: &Arena| (arena.messenger.save(), arena.messenger.timers(Timers::all()).collect::<Vec<_>>());
    let before = state(&arena);
    let result = arena.messenger.restore(snapshot);
    if result.is_err() {
        assert_eq!(state(&arena), before);
        assert_eq!(arena.play(secs(9)), busy().play(secs(9)));
    } else {
        arena.messenger.set_limits(Limits::default().with_backlog(100));
        arena.messenger.on_fault(|fault| assert!(matches!(fault, Fault::Overloaded { .. })));
        arena.play(secs(9));
        Arena::restored(&arena.messenger.save().unwrap());
    }
    result
}

/// The fight, with the values at these places under `/state/messenger/` replaced.
fn edited(edits: &[(&str, Value)]) -> serde_json::Result<Snapshot> {
    let mut json = Arena::in_mid_fight().json();
    for (place, value) in edits {
        *json.pointer_mut(&format!("/state/messenger/{place}")).unwrap() = value.clone();
    }
    from_json(json)
}

#[track_caller]
fn assert_refused(place: &str, value: Value, words: &[&str]) {
    assert_mentions(restore(&edited(&[(place, value)]).unwrap()).unwrap_err(), words);
}

#[test]
fn one_error_lists_every_unknown_message_missing_path_and_unreadable_payload_once() {
    let snapshot = edited(&[
        ("timers/0/message", json!("combat.bite")),
        ("timers/0/target", json!("wizard")),
        ("timers/1/message", json!("combat.bite")),
        ("timers/1/owner", json!("orc/axe")),
        ("timers/2/payload", json!("'three'")),
        ("timers/6/payload", json!("(whom:'ghost',backer:?'troll')")),
        ("queue/0/message", json!("general.spark")),
        ("queue/1/target", json!("wizard")),
        ("sticky/0/sender", json!("")),
        ("sticky/1/payload", json!("(1")),
    ]);
    let error = restore(&snapshot.unwrap()).unwrap_err();
    let summary = error.problems().iter().map(|problem| match problem {
        RestoreProblem::UnknownMessage { name, .. } => format!("message {name}"),
        RestoreProblem::MissingPath { path, .. } => format!("path {path}"),
        RestoreProblem::Payload { entry, message, .. } => format!("{entry} {message}"),
        other => panic!("{other}"),
    });
    assert_eq!(
        summary.collect::<Vec<_>>().join(", "),
        "message combat.bite, path wizard, path orc/axe, timers[2] combat.stab, path ghost, path troll, \
         message general.spark, path , sticky[1] general.level"
    );
    assert_mentions(error, &["combat.bite", "alias", "wizard", "orc/axe", "ghost", "timers[2]", "expected u32"]);
}

#[test]
fn an_id_must_name_a_listener_of_its_type() {
    let mut arena = Arena::new();
    arena.messenger.remove(arena.sword);
    let impostor = arena.messenger.group();
    arena.messenger.set_owner(impostor, arena.orc).unwrap();
    arena.messenger.set_key(impostor, "sword").unwrap();
    let error = arena.messenger.restore(&edited(&[]).unwrap()).unwrap_err();
    assert_mentions(error, &["combat.taunt", "`orc/sword` is not a `Fighter`"]);
}

#[test]
fn a_zero_period_or_zero_repeats() {
    assert_refused("timers/1/fires/every/period/ns", json!(0), &["timers[1]", "zero period"]);
    assert_refused("timers/1/fires/every/times_left", json!(0), &["timers[1]", "zero times"]);
}

#[test]
fn a_clock_that_it_does_not_define_or_defines_twice() {
    assert_refused("timers/0/clock", json!("moon"), &["clock `moon`", "not defined"]);
    assert_refused("clocks/0/name", json!("sun"), &["clock `main`", "not defined"]);
    assert_refused("clocks/2/name", json!("slow"), &["clocks[2]", "`slow` is defined twice"]);
}

#[test]
fn clocks_that_cannot_be_nested_so() {
    assert_refused("clocks/0/parent", json!("slow"), &["clocks[0]", "main clock cannot be nested"]);
    assert_refused("clocks/1/parent", json!("slow"), &["`slow` is nested in itself"]);
    assert_refused("clocks/1/parent", json!("moon"), &["clock `moon`", "not defined"]);
    assert_refused("clocks/2/name", json!("own:wizard"), &["path `wizard`"]);
    assert_refused("clocks/2/name", json!("transient:slow"), &["clocks[2]", "defined twice"]);
    let cycle = edited(&[("clocks/1/parent", json!("menu")), ("clocks/2/parent", json!("slow"))]);
    assert_mentions(restore(&cycle.unwrap()).unwrap_err(), &["nested in itself"]);
}

#[test]
fn absurd_numbers() {
    assert_refused("clocks/1/speed_billionths", json!(u64::MAX), &["`slow`", "speed"]);
    assert_refused("clocks/1/remainder", json!(1_000_000_000), &["`slow`", "remainder"]);
    assert_refused("clocks/0/now_ns", json!(u64::MAX), &["timers[0]", "end of time"]);
    assert_refused("timers/0/remaining/ns", json!(u64::MAX), &["timers[0]", "end of time"]);
    assert_refused("timers/0/remaining/ns", json!(4_000_000_001_u64), &["timers[0]", "longer than its delay"]);
    assert_refused("timers/1/fires/every/period/ns", json!(u64::MAX), &["timers[1]", "period", "end of time"]);
    assert_refused("queue/0/age_ns", json!(u64::MAX), &["queue[0]", "age"]);
    assert_refused("sticky/0/age_ns", json!(1_000_000_002), &["sticky[0]", "age"]);
}

#[test]
fn the_highest_speed_loads() {
    let mut messenger = Messenger::new();
    messenger.clock_mut(ClockId::MAIN).set_speed(18e9).unwrap();
    restore(&messenger.save().unwrap()).unwrap();
}

#[test]
fn one_problem_takes_one_line_and_what_is_no_snapshot_is_called_so() {
    let error = restore(&from_json(json!({ "format_version": 0 })).unwrap()).unwrap_err();
    assert_eq!(error.to_string().lines().count(), 1);
    assert_mentions(from_json(json!("text")).unwrap_err(), &["a messenger's snapshot"]);
}

#[test]
fn a_negative_or_nan_speed() {
    assert_mentions(edited(&[("clocks/0/speed_billionths", json!(-1))]).unwrap_err(), &["-1"]);
    let text = String::from_utf8((RON.write)(&GameSave::of(&Messenger::new()))).unwrap();
    assert_mentions((RON.read)(text.replace("1000000000", "NaN").as_bytes()).unwrap_err(), &["integer"]);
}

#[test]
fn entries_that_contradict_each_other_or_their_type() {
    assert_refused("timers/2/key", json!("doom"), &["timers[4]", "key `doom`"]);
    assert_refused("sticky/1/message", json!("general.weather"), &["sticky[1]", "second sticky value"]);
    assert_refused("sticky/1/message", json!("combat.stab"), &["sticky[1]", "not a `sticky` message"]);
}

#[test]
fn a_misspelt_or_missing_field() {
    let text = Arena::in_mid_fight().json().to_string();
    for field in ["owner", "times_left", "sticky", "waited", "remainder", "left_out"] {
        let misspelt = text.replacen(&format!("\"{field}\":"), "\"oops\":", 1);
        assert_mentions(serde_json::from_str::<Snapshot>(&misspelt).unwrap_err(), &["unknown field `oops`"]);
    }
    assert_mentions(from_json(json!({})).unwrap_err(), &["missing field `format_version`"]);
    assert_mentions(from_json(json!({ "format_version": 1 })).unwrap_err(), &["missing field `state`"]);
}

#[test]
fn a_payload_too_deep_for_the_stack() {
    let payload = format!("(whom:'orc',backer:null,extra:{})", "[".repeat(1_000_000));
    assert_refused("timers/6/payload", json!(payload), &["timers[6]", "nests too deeply"]);
}

#[test]
fn text_from_the_file_cannot_forge_a_line_of_the_error() {
    assert_refused("timers/0/target", json!("a\n\u{1b}[2J"), &["`a\\n\\u{1b}[2J`"]);
}

#[test]
fn a_newer_format_is_refused_by_name_whatever_its_shape() {
    let newer = json!({ "format_version": 99, "extras": [1], "left_out": 7, "state": { "worlds": [] } });
    let json = json!({ "player": "Ada", "messenger": newer, "gold": 40 }).to_string();
    let ron = r#"(player: "Ada", messenger: (format_version: 99, state: worlds(all: [Big(1)]), more: 1), gold: 40)"#;
    for save in [(JSON.read)(json.as_bytes()), (RON.read)(ron.as_bytes())] {
        let snapshot = save.unwrap().messenger;
        assert_mentions(restore(&snapshot).unwrap_err(), &["format version 99", "newer"]);
        assert_mentions(serde_json::to_string(&snapshot).unwrap_err(), &["format version 99"]);
    }
    assert_mentions(
        restore(&from_json(json!({ "format_version": 0 })).unwrap()).unwrap_err(),
        &["version 0", "never existed"],
    );
}

#[test]
fn without_field_names_a_newer_format_is_refused_as_it_is_read() {
    assert_mentions(from_json(json!([99, "anything"])).unwrap_err(), &["format version 99", "newer"]);
    let mut bytes = postcard::to_allocvec(&edited(&[]).unwrap()).unwrap();
    bytes[0] = 99;
    assert_eq!(postcard::from_bytes::<Snapshot>(&bytes), Err(postcard::Error::SerdeDeCustom));
}

#[test]
fn a_length_in_the_file_reserves_no_memory() {
    // The version, no notes, the first kind of snapshot, and the number of its clocks.
    let bytes = postcard::to_allocvec(&(1_u32, 0_usize, 0_u32, usize::MAX / 2)).unwrap();
    assert_eq!(postcard::from_bytes::<Snapshot>(&bytes), Err(postcard::Error::DeserializeUnexpectedEnd));
}

#[test]
fn a_queue_past_the_backlog() {
    let (snapshot, mut arena) = (edited(&[]).unwrap(), busy());
    arena.messenger.enqueue(Spark(1));
    arena.messenger.set_limits(Limits::default().with_backlog(3));
    let before = arena.json();
    assert_mentions(arena.messenger.restore(&snapshot).unwrap_err(), &["4 messages", "`backlog` limit is 3"]);
    assert_eq!(arena.json(), before);
    arena.messenger.set_limits(Limits::default().with_backlog(4));
    arena.messenger.restore(&snapshot).unwrap();
    assert_eq!(arena.messenger.queued(), 4);
}

#[test]
fn a_file_cut_short_anywhere() {
    for format in FORMATS {
        let bytes = (format.write)(&GameSave::of(&Arena::in_mid_fight().messenger));
        assert!((0..bytes.len()).all(|len| (format.read)(&bytes[..len]).is_err()));
    }
}

#[test]
fn no_damaged_byte_causes_a_panic_or_half_a_restore() {
    let bytes = (POSTCARD.write)(&GameSave::of(&crate::fixture_2::fight().messenger));
    let mut outcomes = [0, 0];
    for (at, flipped) in (0..bytes.len()).flat_map(|at| [0x01, 0x40, 0x80].map(|bit| (at, bit))) {
        let mut damaged = bytes.clone();
        damaged[at] ^= flipped;
        if let Ok(save) = (POSTCARD.read)(&damaged) {
            outcomes[usize::from(restore(&save.messenger).is_ok())] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}

#[test]
fn no_extreme_number_causes_a_panic_or_half_a_restore() {
    fn numbers(value: &Value, place: String) -> Vec<String> {
        match value {
            Value::Number(_) => vec![place],
            Value::Array(all) => {
                all.iter().zip(0..).flat_map(|(it, at)| numbers(it, format!("{place}/{at}"))).collect()
            }
            Value::Object(all) => all.iter().flat_map(|(key, it)| numbers(it, format!("{place}/{key}"))).collect(),
            _ => Vec::new(),
        }
    }

    let (fight, mut outcomes) = (crate::fixture_2::fight().json(), [0, 0]);
    for place in numbers(&fight, String::new()) {
        for extreme in [0, 1, u32::MAX.into(), u64::MAX / 2, u64::MAX - 1, u64::MAX] {
            let mut json = fight.clone();
            *json.pointer_mut(&place).unwrap() = json!(extreme);
            if let Ok(snapshot) = from_json(json) {
                outcomes[usize::from(restore(&snapshot).is_ok())] += 1;
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 20), "{outcomes:?}");
}
