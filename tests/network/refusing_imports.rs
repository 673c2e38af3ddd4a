//! Bad input from the network is refused, counted and reported, and the game goes on.

use std::io::Write;
use std::iter;
use std::net::{Ipv4Addr, TcpStream};
use std::sync::mpsc;
use std::time::Instant;

use messenger::prelude::*;
use serde::{Deserialize, Deserializer, Serialize};

use crate::game::*;
use crate::peer::Peer;
use crate::server::Server;

#[derive(Message, Serialize, Debug)]
#[message(category = Admin, save)]
struct Touchy;

impl<'de> Deserialize<'de> for Touchy {
    fn deserialize<D: Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
        panic!("a careless `Deserialize`")
    }
}

#[derive(Message, Serialize, Deserialize, Debug)]
#[message(category = Admin, save)]
struct Kick(ListenerId);

/// A `Hit` with an unknown field that holds `depth` arrays.
fn nested(depth: usize) -> Vec<u8> {
    format!(r#"{{"damage":1,"x":{}{}}}"#, "[".repeat(depth), "]".repeat(depth)).into_bytes()
}

/// A subject, a payload, and words from the fault.
fn bad_input() -> Vec<(&'static str, Vec<u8>, &'static str)> {
    vec![
        ("arena.combat.nonsense", b"null".into(), r#""arena.combat.nonsense": the subject is unknown"#),
        ("arena.combat.hit.more", b"null".into(), "the subject is unknown"),
        ("arena.combat.hit", b"".into(), r#""arena.combat.hit": its payload is malformed: EOF"#),
        ("arena.combat.hit", b"{}".into(), "missing field `damage`"),
        ("arena.combat.hit", br#"{"damage":-1}"#.into(), "expected u32"),
        ("arena.combat.hit", br#"{"damage":1} and more"#.into(), "trailing characters"),
        ("arena.admin.say", b"\"\xff\"".into(), "malformed"),
        ("arena.combat.hit", nested(127), "nested more than 127 deep"),
        ("arena.combat.hit", nested(100_000), "nested more than 127 deep"),
        ("arena.admin.say", vec![b' '; 300_001], "300001 bytes is over the bridge's limit of 300000"),
        ("arena.admin.kick", br#""orc""#.into(), "a listener id means nothing outside its messenger"),
        ("arena.admin.touchy", b"null".into(), "`Deserialize` panic"),
    ]
}

fn suffer_bad_input(new_game: fn(messenger::Bridge) -> Game) -> Game {
    let server = Server::start();
    let (mut game, peer) = (new_game(arena(&server).import((Combat, Admin)).max_payload(300_000)), Peer::new(&server));
    game.await_statuses(&["connected"]);
    bad_input().into_iter().for_each(|(subject, payload, _)| peer.publish(subject, payload));
    peer.publish("arena.admin.say", r#""end""#);
    assert_eq!(game.await_message(say("end")).len(), 1);
    let count = bad_input().len() as u64;
    assert_eq!((game.stats().refused, game.messenger.data_faults()), (count, count));
    game
}

#[test]
fn each_refusal_names_its_cause() {
    let causes: Vec<_> = bad_input().into_iter().map(|(_, _, cause)| cause).collect();
    suffer_bad_input(Game::new).assert_faults(&causes);
}

#[test]
fn nothing_panics_without_a_fault_hook() {
    suffer_bad_input(Game::unguarded);
}

#[test]
fn the_deepest_payload_that_is_allowed_gets_in() {
    let server = Server::start();
    let (mut game, peer) = (Game::connected(arena(&server).import(Combat)), Peer::new(&server));
    peer.publish("arena.combat.hit", nested(126));
    game.await_message(Hit { damage: 1 });
}

#[test]
fn a_peer_cannot_write_lines_or_pages_into_the_log() {
    #[derive(Message, Serialize, Deserialize)]
    #[message(category = Admin, save)]
    enum Switch {
        On,
    }

    let server = Server::start();
    let (mut game, peer) = (Game::connected(arena(&server).import(Admin)), Peer::new(&server));
    peer.publish("arena.admin.switch", format!(r#""a\nforged line{}""#, "!".repeat(100_000)));
    game.await_fault(r"a\nforged line");
    let fault = &game.faults()[0];
    assert!(!fault.contains('\n') && fault.len() < 400, "{fault}");
}

/// The server passes these on, and the client gives up the connection over them.
#[test]
fn a_subject_or_header_that_the_client_cannot_parse_costs_a_reconnection() {
    let server = Server::start();
    for garbled in [&b"PUB arena.admin.\xff 0\r\n\r\n"[..], b"HPUB arena.admin.say 4 4\r\njunk\r\n"] {
        let mut game = Game::connected(arena(&server).import(Admin));
        let mut socket = TcpStream::connect((Ipv4Addr::LOCALHOST, server.port)).unwrap();
        socket.write_all(&[b"CONNECT {\"headers\":true}\r\n", garbled].concat()).unwrap();
        game.await_statuses(&["connected", "disconnected", "reconnected"]);
        let peer = Peer::new(&server);
        peer.publish("arena.admin.say", r#""still here""#);
        assert_eq!(game.await_message(say("still here")).len(), 1);
    }
}

fn flood(peer: &Peer, count: u32) {
    let hit = |damage| ("arena.combat.hit".to_owned(), format!(r#"{{"damage":{damage}}}"#).into_bytes());
    peer.publish_all((0..count).map(hit));
}

#[test]
fn a_flood_past_the_backlog_leaves_the_game_its_own_room() {
    let server = Server::start();
    let (mut game, peer) = (Game::connected(arena(&server).import(Combat)), Peer::new(&server));
    game.messenger.set_limits(Limits::default().with_backlog(100));
    flood(&peer, 5_000);
    // So slow a game leaves the queue full.
    let began = Instant::now();
    while game.stats().imported + game.stats().refused < 5_000 {
        assert!(game.messenger.process_within(Budget::messages(1)).remaining < 100);
        assert!(began.elapsed() < PATIENCE, "gave up, with {:?}", game.stats());
    }
    assert!(game.stats().refused > 0 && game.faults().len() as u64 == game.stats().refused);
    assert!(game.faults().iter().all(|fault| fault.contains("the queue is full")));

    let accepted = iter::repeat_with(|| game.messenger.try_enqueue(Parry)).take_while(Result::is_ok).count();
    assert_eq!(accepted, 100);
    game.messenger.process();
    assert_eq!(game.heard().len() as u64, game.stats().imported + 100);
}

#[test]
fn what_has_yet_to_join_the_queue_takes_none_of_the_backlog() {
    let server = Server::start();
    let (mut game, peer) = (Game::connected(arena(&server).import(Admin)), Peer::new(&server));
    game.messenger.set_limits(Limits::default().with_backlog(2));
    let (wake, woken) = mpsc::channel();
    game.messenger.on_wake(move || _ = wake.send(()));
    peer.publish("arena.admin.say", r#""make room""#);
    while game.messenger.next_due().is_none() {
        woken.recv_timeout(PATIENCE).expect("a wake was lost");
    }
    game.messenger.remote().enqueue(Parry).unwrap();
    game.messenger.try_enqueue(Parry).unwrap();
    game.messenger.process();
    assert_eq!(game.heard(), ["Parry"; 2]);
    game.assert_faults(&["the queue is full"]);
}

#[test]
fn a_flood_past_the_buffer_is_counted_exactly() {
    let server = Server::start();
    let (mut game, peer) = (Game::connected(arena(&server).import(Combat).buffer(1_000)), Peer::new(&server));
    flood(&peer, 5_000);
    game.until(|game| game.stats().imported + game.stats().refused == 5_000);
    assert!(game.stats().refused > 0 && game.faults().len() as u64 == game.stats().refused);
    assert!(game.faults().iter().all(|fault| fault.contains("the import buffer of 1000 bytes was full")));

    peer.publish("arena.combat.melee.parry", "null");
    assert_eq!(game.await_message(Parry).len() as u64, game.stats().imported);
}

/// It is more than the client holds by default, which would drop some in silence.
#[test]
fn a_burst_within_the_limits_loses_nothing() {
    let server = Server::start();
    let (mut game, peer) = (Game::connected(arena(&server).import(Combat)), Peer::new(&server));
    flood(&peer, 150_000);
    assert_eq!(game.await_message(Hit { damage: 149_999 }).len(), 150_000);
    game.assert_faults(&[]);
}
