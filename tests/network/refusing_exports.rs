//! A message that cannot be sent is refused, counted and reported, and is still heard at home.

use std::collections::BTreeMap;

use messenger::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::game::*;
use crate::peer::Peer;
use crate::server::Server;

#[derive(Serialize, Deserialize, Debug)]
struct Metres(f32);

#[derive(Message, Serialize, Deserialize, Debug)]
#[message(category = Combat, save)]
enum Awkward {
    Plain(f64),
    Optional { speed: Option<f32> },
    Deep(u8, Vec<BTreeMap<String, (u8, Option<Metres>)>>),
    Twice(Option<Option<u8>>),
    Id(ListenerId),
    Keys(BTreeMap<(u8, u8), u8>),
    Any(Value),
}

#[test]
fn what_json_cannot_carry_is_refused() {
    let server = Server::start();
    let mut peer = Peer::subscribed(&server, "arena.>");
    let mut game = Game::connected(arena(&server).export(Combat));
    let deep = vec![BTreeMap::from([("far".to_owned(), (1, Some(Metres(f32::NEG_INFINITY))))])];
    let (messages, causes): (Vec<_>, Vec<_>) = [
        (Awkward::Plain(f64::NAN), r#""arena.combat.awkward": it cannot be written as JSON: it holds the number NaN"#),
        (Awkward::Plain(f64::INFINITY), "the number inf"),
        (Awkward::Optional { speed: Some(f32::NAN) }, "the number NaN"),
        (Awkward::Deep(1, deep), "the number -inf"),
        (Awkward::Twice(Some(None)), "reads as `None`"),
        (Awkward::Id(game.bridge.into()), "a listener id means nothing outside its messenger"),
        (Awkward::Keys([((1, 2), 3)].into()), "key must be a string"),
        (Awkward::Any((0..127).fold(json!(1), |inner, _| json!([inner]))), "nested more than 127 deep"),
    ]
    .into_iter()
    .unzip();
    messages.into_iter().for_each(|message| _ = game.messenger.broadcast(message));
    game.assert_faults(&causes);
    assert_eq!((game.heard().len(), game.stats().refused), (8, 8));

    game.messenger.broadcast(Awkward::Optional { speed: None });
    game.messenger.broadcast(Awkward::Twice(None));
    assert_eq!([peer.next().1, peer.next().1], [r#"{"Optional":{"speed":null}}"#, r#"{"Twice":null}"#]);
}

#[test]
fn a_refusal_does_not_panic_without_a_fault_hook() {
    let server = Server::start();
    let mut game = Game::unguarded(arena(&server).export(Combat));
    game.messenger.broadcast(Awkward::Plain(f64::NAN));
    assert_eq!(game.messenger.data_faults(), 1);
    assert_eq!(game.messenger[game.bridge].close(PATIENCE).unwrap_err().refused, 1);
}

#[test]
fn the_limit_on_size_is_the_servers_own_even_before_connecting() {
    let mut server = Server::unstarted();
    let mut game = Game::new(arena(&server).export(Admin));
    // The quotes are two bytes more.
    game.messenger.broadcast(Say("x".repeat(999)));
    game.messenger.broadcast(Say("x".repeat(998)));
    server.launch("max_payload: 1000");
    game.await_fault(r#""arena.admin.say": its payload of 1001 bytes is over the server's limit of 1000"#);
    let error = game.messenger[game.bridge].close(PATIENCE).unwrap_err();
    assert_eq!((error.refused, error.unsent, error.is_confirmed), (1, 0, true));
    game.await_statuses(&["connected"]);
    assert_eq!((game.stats().exported, game.stats().refused, game.stats().unsent), (1, 1, 0));
}

#[test]
fn a_full_buffer_refuses_the_newest() {
    let mut server = Server::unstarted();
    // Each takes 12 bytes and 32 more.
    let mut game = Game::new(arena(&server).export(Combat).buffer(3 * 44));
    (0..5).for_each(|damage| _ = game.messenger.broadcast(Hit { damage }));
    game.assert_faults(&["the export buffer of 132 bytes is full"; 2]);
    assert_eq!((game.stats().unsent, game.stats().refused), (3, 2));

    server.launch("");
    game.until(|game| game.stats().exported == 3);
    game.messenger.broadcast(Hit { damage: 5 });
    game.until(|game| game.stats().exported == 4);
}
