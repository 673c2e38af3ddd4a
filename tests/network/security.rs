//! Credentials, permissions and TLS.

use std::process::Command;

use messenger::Bridge;

use crate::game::*;
use crate::server::Server;

#[track_caller]
fn assert_carries(bridge: &Bridge) {
    let mut receiver = Game::connected(bridge.clone().import(Combat));
    let mut sender = Game::connected(bridge.clone().export(Combat));
    sender.messenger.broadcast(Parry);
    sender.messenger[sender.bridge].close(PATIENCE).unwrap();
    receiver.await_message(Parry);
    sender.messenger.process();
    sender.assert_faults(&[]);
    receiver.assert_faults(&[]);
}

#[test]
fn a_token_lets_a_bridge_in_and_a_wrong_one_is_reported() {
    let server = Server::with_config("authorization { timeout: 60, token: sesame }");
    assert_carries(&arena(&server).token("sesame").name("test"));
    Game::new(arena(&server).token("barley")).await_fault("authorization violation");
}

#[test]
fn an_nkey_lets_a_bridge_in() {
    // A pair that was made for this test alone.
    const PUBLIC: &str = "UCRE2CKAXHVYYJTGRFT3RVFCTUAFOQXHJL57XVLYB3KEXGZOWTVAIVVK";
    const SEED: &str = "SUAF43ITIL2HMMXI5C2YB2D3ATBPW67HV5WGPB4VCCFU4AFCW424USZK3Q";
    let server = Server::with_config(&format!("authorization {{ timeout: 60, users: [{{nkey: {PUBLIC}}}] }}"));
    assert_carries(&arena(&server).nkey(SEED));
}

#[test]
fn a_user_needs_permission_for_the_prefix_alone() {
    let permissions = r#"{publish: "arena.combat.>", subscribe: "arena.>"}"#;
    let user = format!("{{user: a, password: b, permissions: {permissions}}}");
    let server = Server::with_config(&format!("authorization {{ timeout: 60, users: [{user}] }}"));
    let bridge = arena(&server).user_and_password("a", "b");
    assert_carries(&bridge);

    let mut game = Game::connected(bridge.export(Admin));
    game.messenger.broadcast(say("forbidden"));
    game.await_fault(r#"Permissions Violation for Publish to "arena.admin.say""#);
}

#[test]
fn a_bridge_that_requires_tls_refuses_a_plain_server() {
    let server = Server::start();
    Game::new(arena(&server).require_tls()).await_fault("does not offer it");
}

#[test]
fn both_sides_check_certificates() {
    let mut server = Server::unstarted();
    let certify = |name: &str, more: &str| {
        let arguments = format!(
            "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={name} -keyout {name}.key \
             -out {name}.pem {more}"
        );
        let made = Command::new("openssl").args(arguments.split_whitespace()).current_dir(&server.folder).output();
        let made = made.expect("this test needs the program `openssl`");
        assert!(made.status.success(), "{}", String::from_utf8_lossy(&made.stderr));
    };
    let leaf = "-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1";
    for (name, more) in [("ca", ""), ("stranger", ""), ("server", leaf), ("client", leaf)] {
        certify(name, more);
    }
    server.launch(
        r#"tls { cert_file: "server.pem", key_file: "server.key", ca_file: "ca.pem", verify: true, timeout: 60 }"#,
    );

    let file = |name| server.folder.join(name);
    let known = arena(&server).client_certificate(file("client.pem"), file("client.key"));
    assert_carries(&known.clone().root_certificates(file("ca.pem")));
    Game::new(known.root_certificates(file("stranger.pem"))).await_fault("UnknownIssuer");
    Game::new(arena(&server).root_certificates(file("ca.pem"))).await_fault("cannot connect");
}
