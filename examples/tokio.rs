//! A messenger inside a Tokio program: workers send to it, and it sleeps whenever it has nothing to do.

use std::sync::Arc;
use std::time::Duration;

use messenger::prelude::*;
use tokio::sync::Notify;
use tokio::time::{Instant, sleep, timeout};

#[derive(Message)]
struct Bid(u32);

#[derive(Message)]
struct Hammer;

#[derive(Default)]
struct Auction {
    best: u32,
    is_over: bool,
}

#[handler]
impl OnBid for Auction {
    fn _on_bid(&mut self, bid: &Bid, cx: &mut Context) {
        self.best = self.best.max(bid.0);
        // The key makes each bid start the wait afresh.
        cx.schedule(Hammer, Timer::after(Duration::from_millis(500)).key("hammer"));
    }
}

#[handler]
impl OnHammer for Auction {
    fn _on_hammer(&mut self, _: &Hammer, _: &mut Context) {
        self.is_over = true;
    }
}

async fn bidder(remote: Remote, delay: Duration, amount: u32) {
    sleep(delay).await;
    if remote.enqueue(Bid(amount)).is_err() {
        println!("{amount} came too late");
    }
}

/// A messenger is not `Send`, so this is awaited from `main` or in a `LocalSet`, and not given to `tokio::spawn`.
async fn auction() -> u32 {
    let mut messenger = Messenger::new();
    let auction = messenger.register(Auction::default(), All);
    for (delay, amount) in [(10, 5), (20, 12), (30, 8)] {
        tokio::spawn(bidder(messenger.remote(), Duration::from_millis(delay), amount));
    }

    // `notify_one` is remembered if it comes before the wait, so no wake is lost.
    let woken = Arc::new(Notify::new());
    let waker = Arc::clone(&woken);
    messenger.on_wake(move || waker.notify_one());

    let mut last = Instant::now();
    while !messenger[auction].is_over {
        match messenger.next_due() {
            Some(wait) => _ = timeout(wait, woken.notified()).await,
            None => woken.notified().await,
        }
        let now = Instant::now();
        messenger.advance(now - last);
        messenger.process();
        last = now;
    }
    messenger[auction].best
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    println!("sold for {}", auction().await);
}

#[tokio::test(start_paused = true)]
async fn the_hammer_falls_half_a_second_after_the_last_bid() {
    let start = Instant::now();
    assert_eq!(auction().await, 12);
    assert_eq!(start.elapsed(), Duration::from_millis(530));
}
