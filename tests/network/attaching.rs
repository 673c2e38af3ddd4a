//! Mistakes that `attach` finds before it connects to anything.

use messenger::prelude::*;
use messenger::{AttachedBridge, Bridge, BridgeError};
use serde::{Deserialize, Serialize};

use crate::game::*;
use crate::peer::Peer;
use crate::server::Server;

#[track_caller]
fn refusal(bridge: Bridge) -> BridgeError {
    let mut messenger = Messenger::new();
    let error = bridge.attach(&mut messenger).unwrap_err();
    assert!(messenger.ids::<AttachedBridge>().is_empty());
    error
}

#[test]
fn a_prefix_must_be_a_literal_subject() {
    let (server, long) = (Server::unstarted(), "x".repeat(1025));
    for prefix in ["", ".", "a.", ".a", "a..b", "a b", "a\tb", "a\r\nPUB b", "*", "a.>", "a*", "a\0", &long] {
        let error = refusal(arena(&server).prefix(prefix).export(Combat));
        assert!(matches!(&error, BridgeError::Prefix { prefix: named, .. } if named == prefix), "{error}");
    }
}

#[test]
fn a_prefix_may_have_several_words_and_has_a_default() {
    let server = Server::start();
    let mut peer = Peer::subscribed(&server, ">");
    let _sender = Game::sending(arena(&server).prefix("eu-west.zoné_7").export(Combat), Parry);
    assert_eq!(peer.next().0, "eu-west.zoné_7.combat.melee.parry");
    let _sender = Game::sending(Bridge::new(server.url()).export(Combat), Parry);
    assert_eq!(peer.next().0, "messenger.combat.melee.parry");
}

#[test]
fn a_bad_url_is_refused_without_showing_its_secrets() {
    let server = Server::unstarted();
    let address = format!("127.0.0.1:{}", server.port);
    for (url, cause) in [
        (String::new(), "no host"),
        (format!("http://{address}"), "invalid scheme"),
        (format!("ws://{address}"), "WebSockets"),
        (format!("nats://{address}x"), "invalid port"),
        (format!("nats://ann:hunter2@{address}"), "`user_and_password`"),
        (format!("tls://{address}/hunter2@{address}"), "`user_and_password`"),
        (format!("tls://{address}?hunter2@{address}"), "`user_and_password`"),
        (format!("tls://{address}#hunter2@{address}"), "`user_and_password`"),
        (format!("tls://{address},hunter2://x@{address}"), "`user_and_password`"),
        (format!("hunter2://{address}"), "invalid scheme"),
    ] {
        let bridge = Bridge::new(url).token("hunter2");
        let shown = format!("{bridge:?} {}", refusal(bridge.clone()));
        assert!(shown.contains(cause) && !shown.contains("hunter2"), "{shown}");
    }
}

#[test]
fn a_category_with_nothing_to_carry_is_a_mistake() {
    #[derive(Category)]
    struct Sound;

    let server = Server::unstarted();
    for bridge in [arena(&server).export((Combat, Sound)), arena(&server).import(Sound)] {
        let error = refusal(bridge).to_string();
        assert!(error.contains("`Sound`") && error.contains("#[message(save)]"), "{error}");
    }
}

#[test]
fn two_messages_cannot_share_a_subject() {
    #[derive(Category)]
    struct Twins;

    #[derive(Message, Serialize, Deserialize)]
    #[message(category = Twins, save, name = "twin")]
    struct Castor;

    #[derive(Message, Serialize, Deserialize)]
    #[message(category = Twins, save, name = "twin")]
    struct Pollux;

    let error = refusal(arena(&Server::unstarted()).export(Twins));
    assert!(matches!(error, BridgeError::AmbiguousName { name: "twins.twin", .. }), "{error}");
}

#[test]
fn a_file_that_cannot_be_used_is_named() {
    let server = Server::start();
    let (missing, wrong) = (server.folder.join("missing"), server.folder.join("server.conf"));
    for (bridge, file) in [
        (arena(&server).root_certificates(&missing), &missing),
        (arena(&server).client_certificate(&wrong, &missing), &missing),
        (arena(&server).root_certificates(&wrong), &wrong),
        (arena(&server).client_certificate(&wrong, &wrong), &wrong),
        (arena(&server).credentials_file(&missing), &missing),
        (arena(&server).credentials_file(&wrong), &wrong),
    ] {
        assert!(matches!(refusal(bridge), BridgeError::File { path, .. } if path == *file));
    }
}
