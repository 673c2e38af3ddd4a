//! TLS. The workspace builds rustls so that it picks no provider by itself, as when a program turns on two.

use std::panic;
use std::path::Path;
use std::process::Command;

use messenger::Bridge;
use rustls::crypto::CryptoProvider;

use crate::game::*;
use crate::server::Server;

const SERVER: &str = r#"cert_file: "server.pem", key_file: "server.key", timeout: 60"#;

fn certify(folder: &Path, name: &str, more: &str) {
    let arguments = format!(
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={name} -keyout {name}.key \
         -out {name}.pem {more}"
    );
    let made = Command::new("openssl").args(arguments.split_whitespace()).current_dir(folder).output();
    let made = made.expect("this test needs the program `openssl`");
    assert!(made.status.success(), "{}", String::from_utf8_lossy(&made.stderr));
}

/// Makes an authority, and from it a certificate for each side that is valid for `name`.
fn issue(folder: &Path, name: &str) {
    let leaf = format!("-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE -addext subjectAltName={name}");
    for (name, more) in [("ca", ""), ("server", &leaf), ("client", &leaf)] {
        certify(folder, name, more);
    }
}

fn start(name: &str, more: &str) -> Server {
    let mut server = Server::unstarted();
    issue(&server.folder, name);
    server.launch(&format!("tls {{ {SERVER}, {more} }}"));
    server
}

/// The fault gives `cause`, and no secret or method of the client.
#[track_caller]
fn assert_fails(bridge: Bridge, cause: &str) {
    let mut game = Game::new(bridge);
    game.await_fault(cause);
    for fault in game.faults() {
        assert!(["hunter2", "tls_", "()", "(true)"].iter().all(|word| !fault.contains(word)), "{fault}");
    }
}

#[test]
#[allow(deprecated, reason = "it is the call that the client would make")]
fn tls_works_when_rustls_cannot_pick_a_provider_and_leaves_the_choice_open() {
    assert!(panic::catch_unwind(rustls::ClientConfig::builder).is_err());
    let server = start("IP:127.0.0.1", "");
    assert_carries(&arena(&server).root_certificates(server.folder.join("ca.pem")));
    assert!(CryptoProvider::get_default().is_none());
}

#[test]
fn a_bridge_that_requires_tls_refuses_a_plain_server() {
    let server = Server::start();
    assert_fails(arena(&server).require_tls(), "does not offer it");
    for rest in ["", "/hunter2", "?token=hunter2", "#hunter2"] {
        assert_fails(Bridge::new(format!("tls://127.0.0.1:{}{rest}", server.port)), "does not offer it");
    }
}

#[test]
fn a_server_that_asks_for_tls_is_checked_against_the_systems_authorities() {
    let server = start("IP:127.0.0.1", "");
    let mut game = Game::new(arena(&server));
    game.await_fault("cannot connect");
    let fault = &game.faults()[0];
    assert!(fault.contains("UnknownIssuer") || fault.contains("trusts no authority"), "{fault}");
}

#[test]
fn a_certificate_for_another_name_is_refused() {
    let server = start("DNS:elsewhere.invalid", "");
    let bridge = Bridge::new(format!("{}/hunter2", server.url())).root_certificates(server.folder.join("ca.pem"));
    assert_fails(bridge, r#"it is issued for "elsewhere.invalid""#);
}

#[test]
fn both_sides_check_certificates() {
    let server = start("IP:127.0.0.1", r#"ca_file: "ca.pem", verify: true"#);
    certify(&server.folder, "stranger", "");
    let file = |name| server.folder.join(name);
    let known = arena(&server).client_certificate(file("client.pem"), file("client.key"));
    assert_carries(&known.clone().root_certificates(file("ca.pem")));
    assert_fails(known.root_certificates(file("stranger.pem")), "UnknownIssuer");
    assert_fails(arena(&server).root_certificates(file("ca.pem")), "cannot connect");
}

#[test]
fn renewed_certificates_are_used_at_the_next_connection() {
    let mutual = r#"ca_file: "ca.pem", verify: true"#;
    let mut server = start("IP:127.0.0.1", mutual);
    let folder = server.folder.clone();
    let bridge = arena(&server).client_certificate(folder.join("client.pem"), folder.join("client.key"));
    let mut game = Game::connected(bridge.root_certificates(folder.join("ca.pem")));
    server.kill();
    issue(&folder, "IP:127.0.0.1");
    server.launch(&format!("tls {{ {SERVER}, {mutual} }}"));
    game.await_statuses(&["connected", "disconnected", "reconnected"]);
}

/// The cluster gives its members' addresses, and their certificates hold only the name.
#[test]
#[cfg(unix)]
fn a_server_that_the_bridge_was_told_of_is_checked_against_the_name_in_its_url() {
    let authority = Server::unstarted();
    issue(&authority.folder, "DNS:localhost");
    let (first, second) = Server::pair(|folder| {
        for file in ["server.pem", "server.key"] {
            std::fs::copy(authority.folder.join(file), folder.join(file)).unwrap();
        }
        format!("tls {{ {SERVER} }}")
    });
    crate::outages::assert_fails_over(&first, &second, |server| {
        let bridge = Bridge::new(format!("tls://localhost:{}", server.port));
        bridge.prefix("arena").root_certificates(authority.folder.join("ca.pem"))
    });
}
