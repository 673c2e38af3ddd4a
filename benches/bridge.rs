//! Messages a second from one messenger to another, beside the bare client, through one `nats-server`.
//!
//! ```text
//! cargo bench --no-default-features --features nats --bench bridge
//! ```
//!
//! A round is timed from the first send until the receiver, on another thread, has the last message. The contestants
//! take turns, so that a busy machine slows them alike, and each keeps its best round.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/network/server.rs"]
mod server;

use std::sync::Barrier;
use std::thread;
use std::time::{Duration, Instant};

use async_nats::{ConnectOptions, Subject};
use futures::StreamExt;
use messenger::prelude::*;
use messenger::{Bridge, BridgeConnected, Network, OnBridgeConnected};
use serde::{Deserialize, Serialize};

use crate::server::Server;

/// Few enough for the default buffers of the bridge and the server, so that nothing is refused.
const MESSAGES: u32 = 400_000;
const ROUNDS: usize = 9;
const SUBJECT: Subject = Subject::from_static("arena.combat.hit");
/// A receiver that waits this long has lost a message.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Category)]
struct Combat;

#[derive(Message, Serialize, Deserialize)]
#[message(category = Combat, save)]
struct Hit {
    number: u32,
    damage: u32,
    critical: bool,
}

fn hit(number: u32) -> Hit {
    Hit { number, damage: number % 100, critical: number % 7 == 1 }
}

/// Both ends connect and meet at the barrier. The sender gives the moment it began, and the receiver when it ended.
type End = fn(&str, &Barrier) -> Instant;

fn main() {
    let server = Server::start();
    let (mut bare, mut bridged) = (0.0, 0.0);
    for round in 1..=ROUNDS {
        let rates = (rate(&server, bare::send, bare::receive), rate(&server, bridged::send, bridged::receive));
        println!("round {round}: bare client {:>9.0}/s, bridge {:>9.0}/s", rates.0, rates.1);
        (bare, bridged) = (rates.0.max(bare), rates.1.max(bridged));
    }
    println!("best:    bare client {bare:>9.0}/s, bridge {bridged:>9.0}/s: {:.0}%", 100.0 * bridged / bare);
}

fn rate(server: &Server, send: End, receive: End) -> f64 {
    let (url, ready) = (server.url(), Barrier::new(2));
    thread::scope(|scope| {
        let receiver = scope.spawn(|| receive(&url, &ready));
        let began = send(&url, &ready);
        f64::from(MESSAGES) / (receiver.join().unwrap() - began).as_secs_f64()
    })
}

/// What a program would write with `async-nats` and `serde_json` alone.
mod bare {
    use super::*;

    fn block_on<T>(future: impl Future<Output = T>) -> T {
        tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(future)
    }

    pub fn send(url: &str, ready: &Barrier) -> Instant {
        block_on(async {
            let client = async_nats::connect(url).await.unwrap();
            ready.wait();
            let began = Instant::now();
            for number in 0..MESSAGES {
                client.publish(SUBJECT, serde_json::to_vec(&hit(number)).unwrap().into()).await.unwrap();
            }
            // Nobody answers this, and the server says so once it has read all the rest.
            client.request("nobody", "".into()).await.unwrap_err();
            began
        })
    }

    pub fn receive(url: &str, ready: &Barrier) -> Instant {
        block_on(async {
            // With the default capacity the client drops part of a burst.
            let client = ConnectOptions::new().subscription_capacity(MESSAGES as usize).connect(url).await.unwrap();
            let mut hits = client.subscribe(SUBJECT).await.unwrap();
            client.request("nobody", "".into()).await.unwrap_err();
            ready.wait();
            let receive_all = async {
                for number in 0..MESSAGES {
                    let hit: Hit = serde_json::from_slice(&hits.next().await.unwrap().payload).unwrap();
                    assert_eq!(hit.number, number);
                }
            };
            tokio::time::timeout(PATIENCE, receive_all).await.expect("a message was lost");
            Instant::now()
        })
    }
}

mod bridged {
    use super::*;

    #[derive(Default)]
    struct Tally {
        is_connected: bool,
        hits: u32,
    }

    #[handler]
    impl OnBridgeConnected for Tally {
        fn _on_bridge_connected(&mut self, _: &BridgeConnected, _: &mut Context) {
            self.is_connected = true;
        }
    }

    #[handler]
    impl OnHit for Tally {
        fn _on_hit(&mut self, hit: &Hit, _: &mut Context) {
            assert_eq!(hit.number, self.hits);
            self.hits += 1;
        }
    }

    /// An idle loop, which sleeps until the bridge wakes it.
    fn process_until(messenger: &mut Messenger, tally: Id<Tally>, is_done: impl Fn(&Tally) -> bool) {
        let (this_thread, began) = (thread::current(), Instant::now());
        messenger.on_wake(move || this_thread.unpark());
        while !is_done(&messenger[tally]) {
            assert!(began.elapsed() < PATIENCE, "a message was lost");
            thread::park_timeout(messenger.next_due().unwrap_or(PATIENCE));
            messenger.process();
        }
    }

    pub fn send(url: &str, ready: &Barrier) -> Instant {
        let mut messenger = Messenger::new();
        let tally = messenger.register(Tally::default(), Network);
        let bridge = Bridge::new(url).prefix("arena").export(Combat).attach(&mut messenger).unwrap();
        process_until(&mut messenger, tally, |tally| tally.is_connected);
        ready.wait();
        let began = Instant::now();
        for number in 0..MESSAGES {
            messenger.broadcast(hit(number));
        }
        messenger[bridge].close(PATIENCE).unwrap();
        began
    }

    pub fn receive(url: &str, ready: &Barrier) -> Instant {
        let mut messenger = Messenger::new();
        let tally = messenger.register(Tally::default(), (Network, Combat));
        Bridge::new(url).prefix("arena").import(Combat).attach(&mut messenger).unwrap();
        process_until(&mut messenger, tally, |tally| tally.is_connected);
        ready.wait();
        process_until(&mut messenger, tally, |tally| tally.hits == MESSAGES);
        Instant::now()
    }
}
