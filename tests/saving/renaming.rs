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
#[message(category = Fire, save, sticky, alias = "general.burn", alias = "general.disputed", alias = "general.level")]
struct Scorch {
    heat: u32,
    #[serde(default)]
    radius: u32,
}

#[derive(Message, Serialize, Deserialize)]
#[message(save, alias = "general.disputed")]
struct Rival;

fn load(name: &str, payload: &str) -> Result<Messenger, RestoreError> {
    let mut json = Arena::new().json();
    json["state"]["messenger"]["sticky"] = json!([{ "message": name, "payload": payload, "age_ns": 0 }]);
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
fn a_present_name_wins_over_an_alias() {
    assert_eq!(load("general.level", "(4)").unwrap().latest(), Some(&Level(4)));
}

#[test]
fn an_alias_that_two_messages_claim_is_an_error() {
    assert_mentions(load("general.disputed", "()").unwrap_err(), &["general.disputed", "`Rival`", "`Scorch`"]);
}

#[test]
fn a_field_may_be_added_with_a_default_or_removed() {
    let messenger = load("magic.fire.scorch", "(heat:3,smoke:Some((1,2)))").unwrap();
    assert_eq!(messenger.latest(), Some(&Scorch { heat: 3, radius: 0 }));
    assert_mentions(load("magic.fire.scorch", "(radius:3)").unwrap_err(), &["magic.fire.scorch", "`heat`"]);
}
