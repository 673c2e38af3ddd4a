//! The server comes late, or is killed and restarted.

use crate::game::*;
use crate::peer::Peer;
use crate::server::Server;

#[test]
fn a_bridge_says_why_it_cannot_connect_and_keeps_trying() {
    let mut server = Server::unstarted();
    let mut game = Game::new(arena(&server).import(Admin));
    game.await_fault("cannot connect");
    server.launch("");
    game.await_statuses(&["connected"]);
    game.assert_faults(&["refused"]);
    let peer = Peer::new(&server);
    peer.publish("arena.admin.say", r#""at last""#);
    game.await_message(say("at last"));
}

#[test]
fn a_restart_in_mid_stream_repeats_and_reorders_nothing() {
    let mut server = Server::start();
    let mut receiver = Game::connected(arena(&server).import(Combat));
    let mut sender = Game::connected(arena(&server).export(Combat));
    let send = |sender: &mut Game, damages: std::ops::Range<u32>| {
        damages.for_each(|damage| _ = sender.messenger.broadcast(Hit { damage }));
    };
    send(&mut sender, 0..100);
    receiver.await_message(Hit { damage: 99 });
    send(&mut sender, 100..10_000);
    server.kill();
    send(&mut sender, 10_000..20_000);
    for game in [&mut sender, &mut receiver] {
        game.await_statuses(&["connected", "disconnected"]);
    }
    server.launch("");
    for game in [&mut sender, &mut receiver] {
        game.await_statuses(&["connected", "disconnected", "reconnected"]);
    }
    send(&mut sender, 20_000..20_100);

    let damage = |hit: &String| hit.trim_matches(|it: char| !it.is_ascii_digit()).parse().unwrap();
    let damages: Vec<u32> = receiver.await_message(Hit { damage: 20_099 }).iter().map(damage).collect();
    assert!(damages.is_sorted_by(|earlier, later| earlier < later));
    assert_eq!((damages[99], damages[damages.len() - 100]), (99, 20_000));
}

#[test]
#[cfg(unix)]
fn exports_wait_out_an_outage() {
    let users = |names: &[&str]| {
        let users: Vec<_> = names.iter().map(|name| format!("{{user: {name}, password: secret}}")).collect();
        format!("authorization {{ timeout: 60, users: [{}] }}", users.join(", "))
    };
    let mut server = Server::with_config(&users(&["sender"]));
    let mut sender = Game::connected(arena(&server).export(Combat).user_and_password("sender", "secret"));
    server.kill();
    sender.await_statuses(&["connected", "disconnected"]);
    (0..3).for_each(|damage| _ = sender.messenger.broadcast(Hit { damage }));

    // The sender is kept out until the receiver is listening.
    server.launch(&users(&["receiver"]));
    let mut receiver = Game::connected(arena(&server).import(Combat).user_and_password("receiver", "secret"));
    assert_eq!(sender.stats().unsent, 3);
    server.reload(&users(&["receiver", "sender"]));
    assert_eq!(receiver.await_message(Hit { damage: 2 }), sender.heard());
}

/// The client bounds its own line by count, so left alone it would hold two thousand of these.
#[test]
#[cfg(unix)]
fn a_frozen_server_holds_up_no_frame_and_fills_no_memory() {
    const SIZE: usize = 100_000;
    /// The sockets at both ends hold some megabytes.
    const MOST: usize = 50_000_000;
    let server = Server::start();
    let mut game = Game::connected(arena(&server).export(Admin).buffer(10 * SIZE));
    server.freeze();
    while game.stats().refused < 3 {
        game.messenger.broadcast(Say("x".repeat(SIZE)));
        assert!(game.stats().exported as usize * SIZE < MOST);
    }
    game.assert_faults(&["the export buffer"; 3]);
    assert!(game.messenger.remove(game.bridge));
}

#[test]
#[cfg(unix)]
fn a_bridge_whose_socket_is_full_leaves_a_frozen_server_for_one_that_it_was_told_of() {
    let (first, second) = Server::pair(|_| String::new());
    assert_fails_over(&first, &second, arena);
}

/// The sender knows only the address of `first`.
#[cfg(unix)]
pub fn assert_fails_over(first: &Server, second: &Server, bridge: impl Fn(&Server) -> messenger::Bridge) {
    let mut receiver = Game::connected(bridge(second).import(Combat));
    let mut sender = Game::connected(bridge(first).export((Combat, Admin)));
    // Once this has crossed, the servers know each other.
    while receiver.heard().is_empty() {
        sender.messenger.broadcast(say("anyone?"));
        sender.messenger.broadcast(Hit { damage: 0 });
        std::thread::sleep(std::time::Duration::from_millis(5));
        receiver.messenger.process();
    }
    (0..200).for_each(|_| _ = sender.messenger.broadcast(say("warm")));
    sender.messenger.broadcast(Hit { damage: 1 });
    receiver.await_message(Hit { damage: 1 });

    first.freeze();
    (0..30_000).for_each(|_| _ = sender.messenger.broadcast(Say("x".repeat(1_000))));
    sender.messenger.broadcast(Parry);
    sender.await_statuses(&["connected", "disconnected", "reconnected"]);
    receiver.await_message(Parry);
    sender.messenger[sender.bridge].close(PATIENCE).unwrap();
}
