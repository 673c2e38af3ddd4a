//! Old saves load after their messages have changed.

use messenger::RestoreError;
use messenger::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::cast::*;

#[derive(Category)]
#[category(alias = "sorcery")]
struct Magic;

#[derive(Category)]
#[category(parent = Magic, alias = "elements.flame")]
struct Fire;

#[derive(Debug, PartialEq, Message, Serialize, Deserialize)]
#[message(category = Fire, save, sticky, alias = "general.burn", alias = "general.disputed", alias = "general.ember")]
struct Scorch {
    heat: u32,
    #[serde(default)]
    radius: u32,
}

#[derive(Message, Serialize, Deserialize)]
#[message(save, alias = "general.disputed")]
struct Rival;

/// Has a name that `Scorch` once had.
#[derive(Debug, PartialEq, Message, Serialize, Deserialize)]
#[message(save, sticky)]
struct Ember(u32);

#[derive(Debug, PartialEq, Message, Serialize, Deserialize)]
#[message(save, sticky)]
struct Bare;

#[derive(Debug, PartialEq, Message, Serialize, Deserialize)]
#[message(save, sticky)]
struct Grown {
    #[serde(default)]
    size: u32,
}

#[derive(Debug, PartialEq, Message, Serialize, Deserialize)]
#[message(save, sticky)]
struct Counted(#[serde(default)] u32);

fn load(name: &str, payload: &str) -> Result<Messenger, RestoreError> {
    load_format(2, name, payload)
}

fn load_format(version: u32, name: &str, payload: &str) -> Result<Messenger, RestoreError> {
    let mut clock = json!({ "name": "main", "now_ns": 0, "remainder": 0, "speed_billionths": 0, "paused": false });
    let mut kept = json!({ "message": name, "payload": payload, "sender": null, "age_ns": 0 });
    if version == 2 {
        clock = Arena::new().json()["state"]["messenger"]["clocks"][0].take();
        (kept["owed_to"], kept["heard_by"]) = (json!([]), json!([]));
    }
    let mut state = json!({ "messenger": { "clocks": [clock], "timers": [], "queue": [], "sticky": [kept] } });
    if version == 2 {
        state["messenger"]["tasks"] = Arena::new().json()["state"]["messenger"]["tasks"].take();
    }
    let json = json!({ "format_version": version, "state": state });
    let mut messenger = Messenger::new();
    messenger.restore(&from_json(json).unwrap()).map(|()| messenger)
}

#[test]
fn aliases_of_a_message_and_of_each_category_above_it_load_and_save_under_the_present_name() {
    for name in ["magic.fire.scorch", "general.burn", "elements.flame.scorch", "sorcery.fire.scorch"] {
        let messenger = load(name, "(heat:3,radius:1)").unwrap();
        assert_eq!(messenger.latest(), Some(&Scorch { heat: 3, radius: 1 }));
        let json = serde_json::to_value(messenger.save().unwrap()).unwrap();
        assert_eq!(json["state"]["messenger"]["sticky"][0]["message"], "magic.fire.scorch");
    }
    assert_mentions(load("sorcery.scorch", "(heat:3)").unwrap_err(), &["unknown message `sorcery.scorch`"]);
}

#[test]
fn in_format_1_a_present_name_wins_over_an_alias() {
    assert_eq!(load_format(1, "general.ember", "(4)").unwrap().latest(), Some(&Ember(4)));
}

#[test]
fn a_name_that_is_also_an_alias_is_neither_saved_nor_guessed() {
    let both = ["`general.ember`", "`Ember`", "`Scorch`", file!()];
    let mut messenger = Messenger::new();
    messenger.enqueue(Ember(4));
    assert_mentions(messenger.save().unwrap_err(), &both);
    let object = messenger.group();
    messenger.schedule(Ember(4), Timer::after(secs(1)).owner(object));
    assert_mentions(messenger.save_owned(object).unwrap_err(), &both);
    assert_mentions(load("general.ember", "4").unwrap_err(), &both);
}

#[test]
fn a_unit_message_may_gain_a_defaulted_field_or_lose_its_last() {
    for version in [1, 2] {
        assert_eq!(load_format(version, "general.grown", "()").unwrap().latest(), Some(&Grown { size: 0 }));
        assert_eq!(load_format(version, "general.counted", "()").unwrap().latest(), Some(&Counted(0)));
        assert_eq!(load_format(version, "general.bare", "(x:1)").unwrap().latest(), Some(&Bare));
        assert_mentions(load_format(version, "general.bare", "(x:").unwrap_err(), &["general.bare"]);
        assert_mentions(load_format(version, "general.grown", "(size:true)").unwrap_err(), &["general.grown"]);
        assert_mentions(load_format(version, "general.level", "()").unwrap_err(), &["general.level"]);
    }
}

#[test]
fn an_alias_that_two_messages_claim_is_an_error() {
    assert_mentions(load("general.disputed", "()").unwrap_err(), &["general.disputed", "`Rival`", "`Scorch`"]);
}

#[test]
fn a_field_may_be_added_with_a_default_or_removed() {
    for (version, payload) in [(1, "(heat:3,smoke:Some((1,2)))"), (2, "(heat:3,smoke:?[1,2])")] {
        let messenger = load_format(version, "magic.fire.scorch", payload).unwrap();
        assert_eq!(messenger.latest(), Some(&Scorch { heat: 3, radius: 0 }));
    }
    assert_mentions(load("magic.fire.scorch", "(radius:3)").unwrap_err(), &["magic.fire.scorch", "`heat`"]);
}
