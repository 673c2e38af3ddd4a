//! A key that is missing must not read as "none", which would turn two stabs at one orc into a broadcast for ever.

use messenger::Snapshot;
use serde_json::Value;

use crate::cast::*;

fn format_1() -> Value {
    serde_json::from_str::<Value>(include_str!("format-1.json")).unwrap()["whole"].take()
}

/// The place of every object, with each of its keys.
fn keys(value: &Value, place: &str) -> Vec<(String, String)> {
    match value {
        Value::Array(all) => all.iter().zip(0..).flat_map(|(it, at)| keys(it, &format!("{place}/{at}"))).collect(),
        Value::Object(all) => {
            let inner = all.iter().flat_map(|(key, it)| keys(it, &format!("{place}/{key}")));
            inner.chain(all.keys().map(|key| (place.to_owned(), key.clone()))).collect()
        }
        _ => Vec::new(),
    }
}

/// What a format such as TOML keeps.
fn without_nulls(mut value: Value) -> Value {
    for (place, key) in keys(&value, "") {
        let object = value.pointer_mut(&place).unwrap().as_object_mut().unwrap();
        if object[&key].is_null() {
            object.remove(&key);
        }
    }
    value
}

#[test]
fn a_snapshot_that_has_lost_any_key_is_refused() {
    for whole in [Arena::in_mid_fight().json(), format_1()] {
        let keys = keys(&whole["state"], "/state");
        assert!(keys.len() > 100);
        for (place, key) in keys {
            let mut json = whole.clone();
            let object = json.pointer_mut(&place).unwrap().as_object_mut().unwrap();
            object.remove(&key);
            let is_variant = object.is_empty();
            let error = from_json(json).expect_err(&format!("{place}/{key}"));
            if !is_variant {
                assert_mentions(error, &[&format!("missing field `{key}`")]);
            }
        }
    }
}

#[test]
fn both_formats_load_from_a_file_that_cannot_hold_nulls() {
    for whole in [Arena::in_mid_fight().json(), format_1()] {
        assert_eq!(from_json(without_nulls(whole.clone())).unwrap(), from_json(whole).unwrap());
    }
}

#[test]
fn a_snapshot_still_needs_no_nulls_after_a_binary_format() {
    let bytes = postcard::to_allocvec(&Arena::in_mid_fight().messenger.save().unwrap()).unwrap();
    let json = serde_json::to_value(postcard::from_bytes::<Snapshot>(&bytes).unwrap()).unwrap();
    assert_eq!(without_nulls(json), Arena::in_mid_fight().json());
}

#[test]
fn the_version_may_come_last() {
    for whole in [Arena::in_mid_fight().json(), format_1()] {
        let with_version = |version: &Value| {
            serde_json::from_str::<Snapshot>(&format!(r#"{{"state":{},"format_version":{version}}}"#, whole["state"]))
        };
        assert_eq!(with_version(&whole["format_version"]).unwrap(), from_json(whole.clone()).unwrap());
        let other = 3 - whole["format_version"].as_u64().unwrap();
        assert_mentions(with_version(&other.into()).unwrap_err(), &["not in format"]);
    }
}

#[test]
fn true_is_not_none() {
    let mut json = Arena::in_mid_fight().json();
    json["state"]["messenger"]["timers"][0]["target"] = true.into();
    assert_mentions(from_json(json).unwrap_err(), &["`true`", "`false` for none"]);
}
