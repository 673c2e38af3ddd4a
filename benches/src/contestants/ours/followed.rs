//! A crowd of saved listeners that shares a message with a transient one, while a timeline or a tape follows the game.

use std::time::Duration;

use messenger::Timeline;
use messenger::prelude::*;
use serde::{Deserialize, Serialize};

use super::listeners::{OnPing, Ping, ping};
use crate::workload::{Follower, Round, Size, sending};

#[listener(save)]
#[derive(Clone, Serialize, Deserialize)]
struct Villager(u64);

#[handler]
impl OnPing for Villager {
    fn _on_ping(&mut self, message: &Ping, _: &mut Context) {
        self.0 += message.0.score::<0, 0>();
    }
}

#[listener(transient)]
struct Sound(u64);

#[handler]
impl OnPing for Sound {
    fn _on_ping(&mut self, message: &Ping, _: &mut Context) {
        self.0 += message.0.value;
    }
}

pub fn followed(size: Size, follower: Follower) -> Round {
    let mut messenger = Messenger::new();
    for index in 0..size.items {
        // In the middle of the order, so that it cuts the crowd in two.
        if index == size.items / 2 {
            messenger.register(Sound(0), All);
        }
        messenger.register(Villager(0), All);
    }
    if let Follower::Tape = follower {
        messenger.start_tape(Duration::from_secs(60)).expect("everything is declared");
    }
    let send = move |(messenger, timeline): &mut (Messenger, Timeline), payload| match follower {
        Follower::Timeline => timeline.step(messenger, |messenger| ping(messenger, payload)),
        Follower::Tape => ping(messenger, payload),
    };
    sending::repeat(size.operations, (messenger, Timeline::new(8)), send, |(messenger, _)| {
        assert!(messenger.first::<Sound>().is_some_and(|sound| sound.0 > 0));
        messenger.iter::<Villager>().map(|(_, villager)| villager.0).sum()
    })
}
