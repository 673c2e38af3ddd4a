//! Two `save` types with one stable name. That stops every save in the program, so it needs a program of its own.

#![cfg(feature = "serde")]

use messenger::prelude::*;
use messenger::{SaveError, Snapshot};
use serde::{Deserialize, Serialize};
use serde_json::json;

#[derive(Message, Serialize, Deserialize)]
#[message(save)]
struct Attack;

#[derive(Message, Serialize, Deserialize)]
#[message(save, name = "attack")]
struct Charge;

fn assert_names_both(error: &str) {
    assert!(["`general.attack`", "`Attack`", "`Charge`", file!()].iter().all(|it| error.contains(it)), "{error}");
}

#[test]
fn saving_fails_even_while_neither_is_pending() {
    let mut messenger = Messenger::new();
    let object = messenger.group();
    for error in [messenger.save().unwrap_err(), messenger.save_owned(object).unwrap_err()] {
        assert!(matches!(error, SaveError::SameName { .. }));
        assert_names_both(&error.to_string());
    }
}

#[test]
fn restoring_does_not_guess() {
    let snapshot: Snapshot = serde_json::from_value(json!({
        "format_version": 1,
        "state": { "messenger": {
            "clocks": [{ "name": "main", "now_ns": 0, "remainder": 0, "speed_billionths": 1, "paused": false }],
            "timers": [],
            "queue": [{ "message": "general.attack", "payload": "()", "age_ns": 0, "waited": false, "imported": false }],
            "sticky": [],
        } },
    }))
    .unwrap();
    assert_names_both(&Messenger::new().restore(&snapshot).unwrap_err().to_string());
}
