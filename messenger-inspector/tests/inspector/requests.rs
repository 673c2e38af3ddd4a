//! What the server refuses, and that no client holds up the game.

use std::io::{Read, Write};
use std::net::TcpListener;

use messenger_inspector::Inspector;
use serde_json::json;

use crate::common::client::{connect, exchange, request};
use crate::farm::farm;

#[test]
fn every_address_needs_the_token() {
    let ((rig, _), (other, _)) = (farm(), farm());
    let status = |method, path: &str| exchange(rig.port, &request(method, rig.port, path, "")).0;
    for name in ["", "main.js", "style.css"] {
        assert_eq!(status("GET", &format!("{}{name}", rig.path)), 200);
    }
    for start in ["/", "//", &other.path, &format!("{}/", &rig.path[..32]), &format!("{}0/", &rig.path[..33])] {
        for (method, name) in [("GET", ""), ("GET", "main.js"), ("POST", "command")] {
            assert_eq!(status(method, &format!("{start}{name}")), 403, "{start}{name}");
        }
    }
    assert_eq!(status("GET", &format!("{}command", rig.path)), 404);
    assert_eq!(status("GET", &format!("{}../Cargo.toml", rig.path)), 404);
}

#[test]
fn a_wrong_host_or_origin_is_refused() {
    let (rig, _) = farm();
    for (headers, expected) in [
        ("Host: localhost:PORT\r\nOrigin: http://localhost:PORT\r\n", 200),
        ("host: 127.0.0.1:PORT\r\norigin: http://127.0.0.1:PORT\r\n", 200),
        ("", 403),
        ("Host: 127.0.0.1\r\n", 403),
        ("Host: example.test:PORT\r\nOrigin: http://example.test:PORT\r\n", 403),
        ("Host: 127.0.0.1:PORT\r\nOrigin: http://example.test\r\n", 403),
        ("Host: 127.0.0.1:PORT\r\nOrigin: http://127.0.0.1:PORT0\r\n", 403),
        ("Host: 127.0.0.1:PORT\r\nOrigin: null\r\n", 403),
        ("Host: 127.0.0.1:PORT\r\nHost: example.test\r\n", 400),
    ] {
        let headers = headers.replace("PORT", &rig.port.to_string());
        assert_eq!(exchange(rig.port, &format!("GET {} HTTP/1.1\r\n{headers}\r\n", rig.path)).0, expected, "{headers}");
    }
}

#[test]
fn a_request_that_is_too_large_or_malformed_is_refused_before_it_ends() {
    let (rig, _) = farm();
    let start = format!("POST {}command HTTP/1.1\r\nHost: 127.0.0.1:{}\r\n", rig.path, rig.port);
    for (rest, expected) in [
        (format!("Cookie: {}", "a".repeat(40_000)), 431),
        ("A: b\r\n".repeat(100), 431),
        ("Content-Length: 65537\r\n\r\n".to_owned(), 413),
        ("Content-Length: -1\r\n\r\n".to_owned(), 400),
        ("Transfer-Encoding: chunked\r\n\r\n".to_owned(), 411),
        ("no header\r\n\r\n".to_owned(), 400),
        ("Content-Length: 2\r\n\r\n{}".to_owned(), 400),
        (format!("Content-Length: 60000\r\n\r\n{}", "[".repeat(60_000)), 400),
    ] {
        assert_eq!(exchange(rig.port, &format!("{start}{rest}")).0, expected, "{rest:.40}");
    }
}

#[test]
fn stalled_clients_hold_up_nobody_and_are_cut_off() {
    let (mut rig, _) = farm();
    let (mut stalled, mut deaf) = (connect(rig.port), connect(rig.port));
    stalled.write_all(b"GET / HT").unwrap();
    deaf.write_all(rig.command(&json!({ "do": "look" })).as_bytes()).unwrap();
    assert_eq!(rig.look("", "none")["paused"], false);
    assert_eq!(rig.during(|| stalled.read(&mut [0]).unwrap()), 0);
}

#[test]
fn connections_past_the_limit_are_closed() {
    let (rig, _) = farm();
    let held: Vec<_> = (0..32).map(|_| connect(rig.port)).collect();
    let mut extra = connect(rig.port);
    extra.write_all(request("GET", rig.port, &rig.path, "").as_bytes()).ok();
    assert_eq!(extra.read(&mut [0]).unwrap_or(0), 0);
    drop(held);
}

#[test]
fn a_command_that_the_game_did_not_take_in_time_never_runs() {
    let (mut rig, _) = farm();
    assert_eq!(exchange(rig.port, &rig.command(&json!({ "do": "pause" }))).0, 503);
    assert!(rig.frame());
}

#[test]
fn a_port_in_use_is_named_and_a_dropped_inspector_frees_its_own() {
    let (rig, _) = farm();
    let port = rig.port;
    assert!(Inspector::start_on(port).unwrap_err().to_string().contains(&format!("127.0.0.1:{port}")));
    drop(rig);
    TcpListener::bind(("127.0.0.1", port)).unwrap();
}
