//! Hooks that panic.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread;
use std::time::Duration;

use crate::game::*;
use crate::peer::Peer;
use crate::server::Server;

#[test]
fn a_panic_on_the_bridges_thread_is_a_fault_and_closes_it() {
    let server = Server::start();
    let mut game = Game::connected(arena(&server).import(Admin).export(Combat));
    // The wake for the connection may lag behind the news of it. It is over once that thread has sent an export.
    let mut peer = Peer::subscribed(&server, "arena.combat.>");
    game.messenger.broadcast(Parry);
    assert_eq!(peer.next().0, "arena.combat.melee.parry");
    game.messenger.on_wake(|| panic!("a careless hook"));
    peer.publish("arena.admin.say", r#""wake up""#);
    game.await_fault("it has closed, because its thread panicked: a careless hook");
    game.await_statuses(&["connected", "disconnected"]);
    game.await_message(say("wake up"));
    game.messenger.broadcast(Parry);
    game.assert_faults(&["panicked", "the bridge has been closed"]);
    // It would block for ever if the thread had died without a word.
    assert!(!game.messenger[game.bridge].close(Duration::MAX).unwrap_err().is_confirmed);
}

#[test]
fn a_fault_hook_that_panics_over_an_import_loses_no_other() {
    let server = Server::start();
    let mut game = Game::connected(arena(&server).import(Combat).export(Admin));
    game.messenger.on_fault(|fault| panic!("{fault}"));
    let mut peer = Peer::subscribed(&server, "arena.>");
    let payloads = [r#"{"damage":1}"#, "bad", r#"{"damage":2}"#, "worse", r#"{"damage":3}"#];
    peer.publish_all(payloads.map(|payload| ("arena.combat.hit".to_owned(), payload.into())));
    payloads.iter().for_each(|payload| assert_eq!(peer.next().1, *payload));
    // The server confirms this export after it has passed those on, so one `process` finds them all.
    game.messenger.broadcast(say("done"));
    game.messenger[game.bridge].close(PATIENCE).unwrap();

    assert!(catch_unwind(AssertUnwindSafe(|| game.messenger.process())).is_err());
    game.messenger.process();
    assert_eq!(game.heard()[1..], [1, 2, 3].map(|damage| format!("{:?}", Hit { damage })));
    assert_eq!((game.stats().imported, game.stats().refused), (3, 2));
}

#[test]
fn a_fault_hook_that_panics_is_still_told_of_each_unsent_export() {
    let server = Server::unstarted();
    let mut game = Game::new(arena(&server).export(Combat));
    game.messenger.on_fault(|fault| panic!("{fault}"));
    (0..3).for_each(|damage| _ = game.messenger.broadcast(Hit { damage }));
    game.messenger[game.bridge].close(Duration::ZERO).unwrap_err();
    while game.stats().refused == 0 {
        _ = catch_unwind(AssertUnwindSafe(|| game.messenger.process()));
        thread::yield_now();
    }
    assert_eq!(game.stats().refused, 3);
}
