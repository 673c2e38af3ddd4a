//! A link to a server that is slow, or stalls.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use messenger::Bridge;

use crate::server::Server;

/// As a speed.
pub const FAST: usize = usize::MAX;

pub struct Relay {
    url: String,
    is_stalled: Arc<AtomicBool>,
}

impl Relay {
    /// The speeds are in bytes a second, towards the server and from it.
    pub fn new(server: &Server, up: usize, down: usize) -> Self {
        let (listener, port) = (TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap(), server.port);
        let relay = Self { url: format!("nats://{}", listener.local_addr().unwrap()), is_stalled: Arc::default() };
        let mut first = Some(relay.is_stalled.clone());
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let Ok(server) = TcpStream::connect((Ipv4Addr::LOCALHOST, port)) else { continue };
                let is_stalled = first.take().unwrap_or_default();
                carry(&client, &server, up, is_stalled.clone());
                carry(&server, &client, down, is_stalled);
            }
        });
        relay
    }

    pub fn bridge(&self) -> Bridge {
        Bridge::new(&self.url).prefix("arena")
    }

    /// Holds up the first connection, and loses nothing of it. Later ones get through.
    pub fn set_stalled(&self, is_stalled: bool) {
        self.is_stalled.store(is_stalled, Relaxed);
    }
}

fn carry(from: &TcpStream, into: &TcpStream, speed: usize, is_stalled: Arc<AtomicBool>) {
    let (mut from, mut into) = (from.try_clone().unwrap(), into.try_clone().unwrap());
    thread::spawn(move || {
        let mut bytes = [0; 4096];
        while let Ok(count @ 1..) = from.read(&mut bytes) {
            while is_stalled.load(Relaxed) {
                thread::sleep(Duration::from_millis(10));
            }
            if into.write_all(&bytes[..count]).is_err() {
                break;
            }
            thread::sleep(Duration::from_secs_f64(count as f64 / speed as f64));
        }
        into.shutdown(Shutdown::Write).ok();
    });
}
