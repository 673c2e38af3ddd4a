//! Users who may do only some things.

use std::time::Duration;

use messenger::Bridge;

use crate::game::*;
use crate::server::Server;

const PUBLISHERS: [&str; 3] = [
    r#"{subscribe: {deny: ">"}}"#,
    r#"{publish: "arena.combat.>", subscribe: {deny: ">"}}"#,
    r#"{publish: "arena.combat.>", subscribe: "elsewhere"}"#,
];

/// The user `limited` has these permissions, and `root` has all.
fn users(permissions: &str) -> String {
    let limited = format!("{{user: limited, password: secret, permissions: {permissions}}}");
    format!("authorization {{ timeout: 60, users: [{limited}, {{user: root, password: secret}}] }}")
}

fn limited(server: &Server) -> Bridge {
    arena(server).user_and_password("limited", "secret")
}

fn root(server: &Server) -> Bridge {
    arena(server).user_and_password("root", "secret")
}

#[test]
fn a_user_needs_permission_for_the_prefix_alone() {
    for permissions in [
        r#"{publish: "arena.combat.>", subscribe: "arena.>"}"#,
        r#"{subscribe: "arena.>"}"#,
        r#"{publish: "arena.>"}"#,
        r#"{publish: {deny: "_INBOX.>"}, subscribe: {deny: "_INBOX.>"}}"#,
    ] {
        assert_carries(&limited(&Server::with_config(&users(permissions))));
    }
}

#[test]
fn a_user_who_may_only_publish_sends_and_closes() {
    for permissions in PUBLISHERS {
        let server = Server::with_config(&users(permissions));
        let mut receiver = Game::connected(root(&server).import(Combat));
        let mut game = Game::new(limited(&server).export(Combat));
        // Enough to have pings among them.
        (0..2_000).for_each(|damage| _ = game.messenger.broadcast(Hit { damage }));
        game.messenger[game.bridge].close(PATIENCE).unwrap();
        assert_eq!(receiver.await_message(Hit { damage: 1_999 }).len(), 2_000);
        game.await_statuses(&["connected"]);
        game.assert_faults(&[]);
    }
}

#[test]
fn a_user_who_may_only_subscribe_hears_and_closes() {
    let server = Server::with_config(&users(r#"{publish: {deny: ">"}, subscribe: "arena.admin.>"}"#));
    let mut game = Game::connected(limited(&server).import(Admin));
    let _sender = Game::sending(root(&server).export(Admin), say("hello"));
    game.await_message(say("hello"));
    game.messenger[game.bridge].close(PATIENCE).unwrap();
    game.assert_faults(&[]);
}

#[test]
fn one_subscription_is_enough() {
    let server = Server::with_config("max_subscriptions: 1");
    let mut receiver = Game::connected(arena(&server).import(Combat));
    let mut game = Game::connected(arena(&server).import(Admin).export(Combat));
    game.messenger.broadcast(Parry);
    game.messenger[game.bridge].close(PATIENCE).unwrap();
    receiver.await_message(Parry);
    receiver.assert_faults(&[]);
}

#[test]
fn an_export_that_the_server_denies_is_refused_and_fails_close() {
    let server = Server::with_config(&users(r#"{publish: "arena.combat.>"}"#));
    let mut game = Game::new(limited(&server).export((Combat, Admin)));
    game.messenger.broadcast(say("forbidden"));
    game.messenger.broadcast(Parry);
    let error = game.messenger[game.bridge].close(PATIENCE).unwrap_err();
    assert_eq!((error.refused, error.unsent, error.is_confirmed), (1, 0, true));
    game.messenger.process();
    game.assert_faults(&[r#"refused "arena.admin.say": Permissions Violation for Publish"#]);
    assert_eq!((game.stats().exported, game.stats().refused), (1, 1));
}

/// The client keeps only 128 errors of a burst.
#[test]
fn each_of_a_flood_of_denials_is_counted() {
    let server = Server::with_config(&users(r#"{publish: "arena.combat.>"}"#));
    let mut receiver = Game::connected(root(&server).import(Combat));
    let mut game = Game::new(limited(&server).export((Combat, Admin)));
    (0..5_000).for_each(|_| _ = game.messenger.broadcast(say("forbidden")));
    game.messenger.broadcast(Parry);
    let error = game.messenger[game.bridge].close(PATIENCE).unwrap_err();
    assert_eq!((error.refused, error.unsent, error.is_confirmed), (5_000, 0, true));
    receiver.await_message(Parry);
    game.messenger.process();
    game.assert_faults(&[r#"refused "arena.admin.say""#; 5_000]);
    assert_eq!((game.stats().exported, game.stats().refused), (1, 5_000));
}

#[test]
#[cfg(unix)]
fn a_flood_on_a_subject_that_was_allowed_is_counted_or_said_not_to_be() {
    let server = Server::with_config(&users(r#"{publish: "arena.>"}"#));
    let mut receiver = Game::connected(root(&server).import(Admin));
    let mut game = Game::connected(limited(&server).export(Admin));
    (0..1_000).for_each(|_| _ = game.messenger.broadcast(say("allowed")));
    receiver.until(|game| game.stats().imported == 1_000);
    server.reload(&users(r#"{publish: "arena.combat.>"}"#));
    (0..5_000).for_each(|_| _ = game.messenger.broadcast(say("forbidden")));
    let error = game.messenger[game.bridge].close(PATIENCE).unwrap_err();
    game.messenger.process();
    assert!(error.is_confirmed, "{error}");
    assert!(error.refused == 5_000 || game.faults().iter().any(|it| it.contains("than were counted")), "{error}");
}

#[test]
fn a_denied_subscription_holds_up_no_export() {
    for permissions in PUBLISHERS {
        let server = Server::with_config(&users(permissions));
        let mut receiver = Game::connected(root(&server).import(Combat));
        let mut game = Game::new(limited(&server).export(Combat).import(Admin));
        game.messenger.broadcast(Parry);
        game.messenger[game.bridge].close(PATIENCE).unwrap();
        receiver.await_message(Parry);
        game.messenger.process();
        game.assert_faults(&[r#"Permissions Violation for Subscription to "arena.admin.>""#]);
        assert!(game.statuses().is_empty());
    }
}

#[test]
#[cfg(unix)]
fn a_bridge_is_connected_only_while_it_may_subscribe() {
    let (denied, allowed) = (users(r#"{subscribe: "arena.combat.>"}"#), users(r#"{subscribe: "arena.>"}"#));
    let server = Server::with_config(&denied);
    let mut sender = Game::connected(root(&server).export(Admin));
    let mut game = Game::new(limited(&server).import(Admin));
    game.await_fault("may not subscribe");
    // Long enough for another try, which is not another fault.
    std::thread::sleep(Duration::from_millis(1_200));
    game.messenger.process();
    assert!(game.statuses().is_empty());

    server.reload(&allowed);
    game.await_statuses(&["connected"]);
    sender.messenger.broadcast(say("granted"));
    game.await_message(say("granted"));

    server.reload(&denied);
    game.await_statuses(&["connected", "disconnected"]);
    server.reload(&allowed);
    game.await_statuses(&["connected", "disconnected", "reconnected"]);
    sender.messenger.broadcast(say("again"));
    assert_eq!(game.await_message(say("again")).len(), 2);
    game.assert_faults(&["may not subscribe"; 2]);
}
