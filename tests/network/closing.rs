//! Removing a bridge flushes in the background, and `close` waits.

use std::time::Duration;

use crate::game::*;
use crate::peer::Peer;
use crate::server::Server;

#[test]
fn once_close_returns_the_server_has_everything() {
    let server = Server::start();
    let mut receiver = Game::connected(arena(&server).import(Combat));
    let mut sender = Game::new(arena(&server).export(Combat));
    (0..20_000).for_each(|damage| _ = sender.messenger.broadcast(Hit { damage }));
    sender.messenger[sender.bridge].close(Duration::MAX).unwrap();
    // This reaches the server later, by another connection.
    let peer = Peer::new(&server);
    peer.publish("arena.combat.melee.parry", "null");
    assert_eq!(receiver.await_message(Parry).len(), 20_001);

    sender.messenger.broadcast(Parry);
    sender.assert_faults(&["the bridge has been closed"]);
    sender.messenger[sender.bridge].close(Duration::ZERO).expect("closing again says the same");
}

#[test]
fn a_removed_bridge_flushes_what_it_had_and_takes_no_more() {
    let server = Server::start();
    let mut peer = Peer::subscribed(&server, "arena.>");
    let mut game = Game::connected(arena(&server).export(Combat).import(Admin));
    (0..1_000).for_each(|damage| _ = game.messenger.broadcast(Hit { damage }));
    assert!(game.messenger.remove(game.bridge));
    game.messenger.broadcast(Parry);
    (0..1_000).for_each(|damage| assert_eq!(peer.next().1, format!(r#"{{"damage":{damage}}}"#)));
    peer.publish("arena.admin.say", r#""too late""#);
    assert_eq!(peer.next().0, "arena.admin.say");
    assert_eq!(game.messenger.process().delivered, 0);
}

#[test]
fn close_says_how_many_were_never_sent() {
    let server = Server::unstarted();
    let mut game = Game::new(arena(&server).export(Combat));
    (0..3).for_each(|damage| _ = game.messenger.broadcast(Hit { damage }));
    let bridge = game.messenger.take(game.bridge).unwrap();
    assert_eq!(bridge.close(Duration::from_millis(20)).unwrap_err().unsent, 3);
    game.await_fault("closed before an exported message could be sent");
    assert_eq!(bridge.stats().refused, 3);
}

#[test]
fn with_nothing_to_send_close_does_not_wait_for_a_server() {
    let server = Server::unstarted();
    let game = Game::new(arena(&server).export(Combat));
    game.messenger[game.bridge].close(PATIENCE).unwrap();
}

#[test]
#[cfg(unix)]
fn a_frozen_server_confirms_nothing() {
    let server = Server::start();
    let mut game = Game::connected(arena(&server).export(Admin));
    server.freeze();
    // The socket takes this one, but the server never reads it.
    game.messenger.broadcast(say("anyone?"));
    game.until(|game| game.stats().exported == 1);
    assert_eq!(game.messenger[game.bridge].close(Duration::from_millis(100)).unwrap_err().unsent, 0);
}
