//! A day in a china shop: `cargo run --example shop`.
//!
//! The `rules` were written first. They broadcast what happens, and know of nobody. The `extras` came later and only
//! listen: delete one, or add your own, and no rule changes.

mod china;
mod extras;
mod rules;
mod time;

use std::time::Duration;

use messenger::prelude::*;

use china::{Shelf, Shop};
use extras::{Achievements, Score, Sound, Story};
use rules::{breakages, customers, deliveries};
use time::{MINUTE, at, tell};

/// A real game would more often give `process_within` a `Duration`. A count tells the same story on every machine.
const MESSAGES_PER_FRAME: usize = 250;

fn main() {
    let mut messenger = Messenger::new();
    let mut shelf = Shelf::default();

    // The scene owns the rules, and through them every timer and task of the day.
    let scene = messenger.group();
    deliveries::begin(&mut messenger, scene);
    customers::begin(&mut messenger, scene);
    breakages::begin(&mut messenger, scene);

    // Listeners hear in the order of these lines. The score is no part of the scene, so it outlives the day.
    messenger.register_in(scene, Story, Shop);
    messenger.register_in(scene, Sound::default(), Shop);
    messenger.register_in(scene, Achievements::default(), Shop);
    let score = messenger.register(Score::default(), Shop);

    play_until(at(9, 0), &mut messenger, &mut shelf);
    tell(now(&messenger), "The china shop opens, with nothing on its shelf.");

    play_until(at(17, 0), &mut messenger, &mut shelf);
    let planned = messenger.timers(Timers::all()).count();
    messenger.remove(scene);
    tell(now(&messenger), format!("The shop closes, and the {planned} timers that were still set end with it."));

    play_until(at(21, 0), &mut messenger, &mut shelf);
    tell(now(&messenger), "All is quiet. Time to do the books.");
    println!("\n{}", messenger[score]);
    println!("Left       {:>5} pieces", shelf.count());
}

/// The game loop. Each frame is a minute in the shop.
fn play_until(end: Duration, messenger: &mut Messenger, shelf: &mut Shelf) {
    while now(messenger) < end {
        messenger.lend(shelf).advance(MINUTE);
        if messenger.queued() > 0 {
            tell(now(messenger), format!("{} pieces are in the air.", messenger.queued()));
        }
        messenger.lend(shelf).process_within(Budget::messages(MESSAGES_PER_FRAME));
    }
}

fn now(messenger: &Messenger) -> Duration {
    messenger.clock(ClockId::MAIN).now()
}
