//! An uplink of 1 Mbit/s with 8 MB waiting. The client gives up after 15 silent seconds, so no shorter test would do.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::thread;
use std::time::Duration;

use messenger::Bridge;

use crate::game::*;
use crate::server::Server;

const BYTES_A_SECOND: usize = 125_000;
const WAITING: usize = 8_000_000;

/// Starts a relay to `server` that is slow towards it, and gives its URL.
fn relay(server: &Server) -> String {
    let (listener, port) = (TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap(), server.port);
    let url = format!("nats://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let Ok(mut server) = TcpStream::connect((Ipv4Addr::LOCALHOST, port)) else { continue };
            let (mut from, mut into) = (server.try_clone().unwrap(), client.try_clone().unwrap());
            thread::spawn(move || io::copy(&mut from, &mut into));
            thread::spawn(move || {
                let mut bytes = [0; 4096];
                while let Ok(count @ 1..) = client.read(&mut bytes) {
                    if server.write_all(&bytes[..count]).is_err() {
                        break;
                    }
                    thread::sleep(Duration::from_secs_f64(count as f64 / BYTES_A_SECOND as f64));
                }
            });
        }
    });
    url
}

/// Sends messages of `size` bytes, and checks the first `watched` bytes as they arrive.
fn send_slowly(size: usize, watched: usize) -> (Game, Server) {
    let server = Server::start();
    let mut receiver = Game::connected(arena(&server).import(Admin));
    let mut sender = Game::connected(Bridge::new(relay(&server)).prefix("arena").export(Admin));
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
