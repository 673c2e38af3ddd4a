//! A unit message gains its first field, or loses its last.

use messenger::prelude::*;
use serde::{Deserialize, Serialize};

use crate::game::*;
use crate::peer::Peer;
use crate::server::Server;

#[derive(Category)]
struct Versions;

#[derive(Serialize, Deserialize, Debug, Default)]
#[serde(default)]
struct Place {
    x: u8,
}

fn seven() -> u8 {
    7
}

macro_rules! messages {
    ($($item:item)*) => {$(
        #[derive(Message, Serialize, Deserialize, Debug)]
        #[message(category = Versions, save)]
        $item
    )*};
}

messages! {
    struct Unit;
    struct Braces {}
    struct Grown { #[serde(default = "seven")] x: u8, note: Option<String> }
    struct Flat { #[serde(flatten)] at: Place }
    struct Pair(#[serde(default)] u8, #[serde(default = "seven")] u8);
    struct Needy { x: u8 }
    struct Maybe(Option<u8>);
}

/// What a bridge makes of each payload: the message, or `None` for a refusal.
#[track_caller]
fn assert_read_as(cases: &[(&str, &str, Option<&str>)]) {
    let server = Server::start();
    let (mut game, peer) = (Game::connected(arena(&server).import(Versions)), Peer::new(&server));
    for (count, (name, payload, expected)) in (1..).zip(cases) {
        let before = game.heard().len();
        peer.publish(&format!("arena.versions.{name}"), *payload);
        game.until(|game| game.stats().imported + game.stats().refused == count);
        assert_eq!(game.heard().get(before).map(String::as_str), *expected, "{name} from {payload}");
    }
}

#[test]
fn null_is_read_as_a_message_whose_fields_have_defaults() {
    assert_read_as(&[
        ("braces", "null", Some("Braces")),
        ("grown", " null\n", Some("Grown { x: 7, note: None }")),
        ("flat", "null", Some("Flat { at: Place { x: 0 } }")),
        ("pair", "null", Some("Pair(0, 7)")),
        ("maybe", "null", Some("Maybe(None)")),
        ("needy", "null", None),
    ]);
}

#[test]
fn an_object_is_read_as_a_unit_message() {
    assert_read_as(&[("unit", "{}", Some("Unit")), ("unit", r#" {"x":1}"#, Some("Unit"))]);
}

#[test]
fn a_malformed_payload_is_not_taken_for_another_version() {
    assert_read_as(&[
        ("unit", r#"{"x":"#, None),
        ("unit", "{} {}", None),
        ("unit", "", None),
        ("unit", "1", None),
        ("grown", r#"{"x":"one"}"#, None),
        ("flat", r#"{"x":"one"}"#, None),
        ("pair", "{}", None),
        ("maybe", r#"{"x":1}"#, None),
    ]);
}
