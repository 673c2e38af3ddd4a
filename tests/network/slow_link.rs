//! Links that are slow, or stall. A bridge gives up after 15 silent seconds, so no shorter tests would do.

use std::thread;

use crate::game::*;
use crate::relay::{FAST, Relay};
use crate::server::Server;

/// An uplink of 1 Mbit/s with 8 MB waiting.
const BYTES_A_SECOND: usize = 125_000;
const WAITING: usize = 8_000_000;

/// Sends messages of `size` bytes, and checks the first `watched` bytes as they arrive.
fn send_slowly(size: usize, watched: usize) -> (Game, Server) {
    let server = Server::start();
    let mut receiver = Game::connected(arena(&server).import(Admin));
    let mut sender = Game::connected(Relay::new(&server, BYTES_A_SECOND, FAST).bridge().export(Admin));
    let padding = "x".repeat(size - 5);
    (0..WAITING / size).for_each(|number| _ = sender.messenger.broadcast(Say(format!("{number:05}{padding}"))));
    let count = watched.div_ceil(size);
    (1..=count as u64).for_each(|number| receiver.until(|game| game.stats().imported >= number));
    sender.messenger.process();
    assert_eq!(sender.statuses(), ["connected"]);
    assert!(receiver.heard()[..count] == sender.heard()[..count], "messages were lost or out of order");
    (sender, server)
}

#[test]
fn a_slow_uplink_is_not_taken_for_a_dead_server() {
    send_slowly(1_000, 17 * BYTES_A_SECOND);
}

#[test]
#[ignore = "takes over a minute"]
fn all_of_a_backlog_crosses_a_slow_uplink() {
    thread::scope(|scope| {
        for size in [1_000, 1_000_000] {
            scope.spawn(move || {
                let (sender, _server) = send_slowly(size, WAITING);
                sender.messenger[sender.bridge].close(PATIENCE).unwrap();
            });
        }
    });
}

#[test]
fn one_message_may_take_longer_to_cross_than_a_server_may_be_silent() {
    const SPEED: usize = 10_000;
    let server = Server::start();
    let mut game = Game::connected(Relay::new(&server, SPEED, FAST).bridge().export(Combat).export(Admin));
    let mut slow_receiver = Game::connected(Relay::new(&server, FAST, SPEED).bridge().prefix("down").import(Admin));
    let mut receiver = Game::connected(arena(&server).import((Combat, Admin)));
    let long = || Say("x".repeat(22 * SPEED));
    let _sender = Game::sending(arena(&server).prefix("down").export(Admin), long());
    game.messenger.broadcast(long());
    game.messenger.broadcast(Parry);
    receiver.until(|game| game.stats().imported == 2);
    slow_receiver.until(|game| game.stats().imported == 1);
    game.messenger.process();
    assert!(receiver.heard() == game.heard(), "messages were out of order");
    assert_eq!([game.statuses(), slow_receiver.statuses()], [["connected"]; 2]);
}

#[test]
fn what_a_stalled_link_held_is_refused_once_newer_exports_have_arrived() {
    let server = Server::start();
    let relay = Relay::new(&server, FAST, FAST);
    let mut receiver = Game::connected(arena(&server).import(Combat));
    let mut sender = Game::connected(relay.bridge().export(Combat));
    let mut idle = Game::connected(arena(&server).export(Combat));
    // The bridge waits for the server's word on a new subject, so that is had first.
    (0..100).for_each(|damage| _ = sender.messenger.broadcast(Hit { damage }));
    receiver.await_message(Hit { damage: 99 });

    relay.set_stalled(true);
    (100..103).for_each(|damage| _ = sender.messenger.broadcast(Hit { damage }));
    sender.await_statuses(&["connected", "disconnected", "reconnected"]);
    sender.messenger.broadcast(Hit { damage: 103 });
    receiver.await_message(Hit { damage: 103 });
    relay.set_stalled(false);
    receiver.until(|game| game.stats().imported + game.stats().refused == 104);
    assert_eq!(receiver.heard()[99..], [99, 103].map(|damage| format!("{:?}", Hit { damage })));
    receiver.assert_faults(&["later exports of its sender have overtaken it"; 3]);
    sender.assert_faults(&["silent for 15 seconds"]);

    // Another sender has an order of its own, and has not been given up for having nothing to say.
    idle.messenger.broadcast(Parry);
    receiver.await_message(Parry);
    idle.messenger.process();
    assert_eq!(idle.statuses(), ["connected"]);
}
