//! What each command does to a game, and shows of it.

use std::cell::Cell;
use std::rc::Rc;

use messenger::prelude::*;
use serde_json::{Value, json};

use crate::common::rig::Rig;
use crate::farm::{Hen, Lay, Rename, Scarecrow, farm};

/// A farm that has been paused and then stepped three times, with its frame and its hen's eggs.
fn stepped() -> (Rig, Id<Hen>, u64, u32) {
    let (mut rig, hen) = farm();
    rig.order("pause");
    let eggs = rig.messenger[hen].eggs;
    (0..3).for_each(|_| rig.order("step"));
    assert_eq!(rig.messenger[hen].eggs, eggs + 3);
    let frame = rig.look("", "none")["frame"].as_u64().unwrap();
    (rig, hen, frame, eggs + 3)
}

fn rows(list: &Value) -> &[Value] {
    list["rows"].as_array().unwrap()
}

#[test]
fn messages_come_with_causes_and_a_filter_keeps_those() {
    let (mut rig, _, frame, eggs) = stepped();
    let state = rig.look("", "none");
    let [lay, laid] = rows(&state["log"][0]) else { panic!("{state}") };
    assert_eq!((&state["log"][0]["frame"], &laid["cause"]), (&json!(frame), &lay["number"]));
    assert_eq!((&lay["hearers"], &laid["payload"]), (&json!(["Hen \"henrietta\""]), &json!(format!("Laid({eggs})"))));
    assert!(laid["line"].as_str().unwrap().contains("farm.rs:"));
    for (filter, expected) in [
        ("LAID", json!([false, true])),
        ("in:farm by:henrietta -laid", json!([true])),
        ("in:far", json!([])),
        ("by:laid", json!([])),
    ] {
        let state = rig.look(filter, "none");
        let shown = state["log"].get(0).map_or(&[][..], rows);
        assert_eq!(Value::from_iter(shown.iter().map(|row| row["matches"].clone())), expected, "{filter}");
    }
}

#[test]
fn the_panels_show_listeners_timers_tasks_times_and_reasons() {
    let (mut rig, _, _, eggs) = stepped();
    let hen = &rig.look("", "listeners")["panel"]["rows"][1];
    assert_eq!((&hen["depth"], &hen["fields"]), (&json!(1), &json!(format!("(name:'',eggs:{eggs})"))));
    let waiting = &rig.look("", "waiting")["panel"];
    assert_eq!(waiting["timers"]["rows"][0]["owner"], "Hen \"henrietta\"");
    let task = &waiting["tasks"]["rows"][0];
    assert_eq!((&task["name"], &task["waits"][0]), (&json!("brood"), &json!("`general.rename`")));
    assert_eq!(rig.look("", "times")["panel"]["rows"][0]["calls"], 3);
    let why = rig.ask(json!({ "do": "explain", "message": "farm.lay" }));
    assert!(why["absences"]["rows"][0].as_str().unwrap().contains("not listening to `Farm`"), "{why}");
}

#[test]
fn the_game_goes_back_shows_what_changed_and_goes_on_from_there() {
    let (mut rig, hen, frame, eggs) = stepped();
    rig.ask(json!({ "do": "seek", "frame": frame - 2 }));
    assert_eq!(rig.messenger[hen].eggs, eggs - 2);
    let changes = rig.ask(json!({ "do": "changes" }));
    let change = rows(&changes).iter().find(|row| row["field"] == "eggs").unwrap();
    assert_eq!([&change["before"], &change["after"]], [&(eggs - 3).to_string(), &(eggs - 2).to_string()]);
    rig.order("step");
    assert_eq!(rig.messenger[hen].eggs, eggs - 1);
    assert!(rig.try_ask(json!({ "do": "seek", "frame": frame })).unwrap_err().contains("not among"));
    let log = &rig.look("in:farm", "none")["log"];
    assert_eq!((&log[0]["frame"], &log[1]["frame"]), (&json!(frame - 1), &json!(frame - 2)));
}

#[test]
fn a_page_that_falls_silent_leaves_the_game_running_from_its_newest_frame() {
    let (mut rig, hen, frame, eggs) = stepped();
    rig.messenger.enqueue(Rename { name: "Ada".to_owned() });
    rig.ask(json!({ "do": "seek", "frame": frame - 2 }));
    rig.fall_silent_until(|rig| rig.messenger[hen].eggs != eggs - 2);
    assert_eq!((rig.messenger[hen].eggs, &*rig.messenger[hen].name), (eggs + 1, "Ada"));
    assert!(!rig.inspector.is_watched());
}

#[test]
fn a_game_that_waits_keeps_its_moves() {
    let (mut rig, hen) = farm();
    rig.messenger.cancel(Timers::all());
    rig.look("", "none");
    rig.messenger.send_to(hen, Lay);
    (0..1000).for_each(|_| _ = rig.frame());
    let oldest = rig.look("", "none")["past"]["frames"][0].clone();
    rig.ask(json!({ "do": "seek", "frame": oldest }));
    assert_eq!(rig.messenger[hen].eggs, 0);
}

#[test]
fn a_message_is_sent_from_json_and_a_mistake_is_named() {
    let (mut rig, hen) = farm();
    let mut send = |message, json, target| {
        rig.try_ask(json!({ "do": "send", "message": message, "json": json, "target": target }))
    };
    send("general.rename", r#"{ "name": "Ada" }"#, "henrietta").unwrap();
    for (message, json, target, cause) in [
        ("general.rename", r#"{ "name": "Bea" } x"#, "", "not JSON"),
        ("general.rename", r#"{ "name": 3 }"#, "", "expected a string"),
        ("general.rename", r#"{ "name": "Bea" }"#, "#999", "No listener"),
        ("farm.laid", "1", "", "no `save` message"),
    ] {
        let error = send(message, json, target).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(rig.messenger[hen].name, "Ada");
}

#[test]
fn an_undeclared_listener_prevents_only_going_back() {
    let (mut rig, hen, frame, eggs) = stepped();
    rig.messenger.register(Scarecrow, ());
    rig.order("step");
    let state = rig.look("", "listeners");
    assert!(state["past"]["undeclared"][0].as_str().unwrap().contains("`Scarecrow`"), "{state}");
    assert_eq!((&state["panel"]["total"], rows(&state["log"][0]).len()), (&json!(3), 2));
    assert!(rig.try_ask(json!({ "do": "seek", "frame": frame })).unwrap_err().contains("#[listener(save)]"));
    assert_eq!(rig.messenger[hen].eggs, eggs + 1);
}

#[test]
fn the_games_own_fault_hook_and_history_go_on() {
    let ((mut rig, _), faults) = (farm(), Rc::new(Cell::new(0)));
    let count = Rc::clone(&faults);
    rig.messenger.on_fault(move |_| count.set(count.get() + 1));
    rig.messenger.record(5);
    rig.look("", "none");
    rig.messenger.broadcast(Rename { name: "fox".to_owned() });
    let state = rig.look("rename", "none");
    assert_eq!((&state["faults"]["total"], &state["log"][0]["rows"][0]["faulty"]), (&json!(1), &json!(true)));
    rig.fall_silent_until(|rig| !rig.inspector.is_watched());
    rig.messenger.broadcast(Rename { name: "fox".to_owned() });
    assert_eq!((faults.get(), rig.messenger.history().len()), (2, 5));
    assert!(rig.messenger.history().latest::<Rename>().is_some());
}

#[test]
fn answers_stay_small_with_ten_thousand_listeners_and_thousands_of_messages() {
    let mut messenger = Messenger::new();
    let hens: Vec<_> = (0..10_000).map(|_| messenger.register(Hen::default(), ())).collect();
    let mut rig = Rig::new(messenger, move |it| hens[..1500].iter().for_each(|&hen| _ = it.send_to(hen, Lay)));
    rig.order("step");
    let state = rig.ask(json!({ "do": "look", "panel": { "name": "listeners", "skip": 1_000_000 } }));
    assert_eq!((&state["panel"]["skip"], rows(&state["panel"]).len()), (&json!(9900), 100));
    let frame = &state["log"][0];
    assert_eq!((rows(frame).len(), &frame["more"], &frame["skipped"]), (200, &json!(1800), &json!(1000)));
    assert!(state.to_string().len() < 100_000);
}
