//! The scoreboard. It has no frames, and sleeps until there is something to do.

use std::collections::BTreeMap;
use std::error::Error;
use std::thread;
use std::time::{Duration, Instant};

use messenger::prelude::*;
use messenger::{Bridge, BridgeConnected, BridgeDisconnected, Network, OnBridgeConnected, OnBridgeDisconnected};

use super::messages::{Bout, Finished, Kill, OnFinished, OnKill, Referee, Start};

#[derive(Default)]
struct Board {
    scores: BTreeMap<String, u32>,
    is_final: bool,
}

#[handler]
impl OnBridgeConnected for Board {
    fn _on_bridge_connected(&mut self, _: &BridgeConnected, cx: &mut Context) {
        println!("connected");
        // Delivery is at most once, and the arena may not be there yet, so ask until it answers.
        cx.schedule(Start, Timer::every(Duration::from_millis(200)).key("start"));
    }
}

#[handler]
impl OnBridgeDisconnected for Board {
    fn _on_bridge_disconnected(&mut self, _: &BridgeDisconnected, _: &mut Context) {
        println!("lost the server: some kills may be missed");
    }
}

#[handler]
impl OnKill for Board {
    fn _on_kill(&mut self, kill: &Kill, cx: &mut Context) {
        cx.cancel(Timers::of(cx.id()).key("start"));
        *self.scores.entry(kill.by.clone()).or_default() += 1;
        println!("{:?} beat {:?}: {:?}", kill.by, kill.of, self.scores);
    }
}

#[handler]
impl OnFinished for Board {
    fn _on_finished(&mut self, _: &Finished, _: &mut Context) {
        self.is_final = true;
    }
}

/// Follows one bout, and gives each fighter's kills.
pub fn run(url: &str) -> Result<BTreeMap<String, u32>, Box<dyn Error>> {
    let mut messenger = Messenger::new();
    let board = messenger.register(Board::default(), (Bout, Network));
    let this_thread = thread::current();
    messenger.on_wake(move || this_thread.unpark());
    Bridge::new(url).prefix("arena").import(Bout).export(Referee).attach(&mut messenger)?;

    let mut last = Instant::now();
    while !messenger[board].is_final {
        match messenger.next_due() {
            Some(wait) => thread::park_timeout(wait),
            None => thread::park(),
        }
        let now = Instant::now();
        messenger.advance(now - std::mem::replace(&mut last, now));
        messenger.process();
    }
    Ok(std::mem::take(&mut messenger[board].scores))
}
