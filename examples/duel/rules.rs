//! Two wizards throw bolts at each other, and dodge. Nothing here knows of the network, or that a frame may be played twice.

use std::time::Duration;

use messenger::prelude::*;
use serde::{Deserialize, Serialize};

const FRAME: Duration = Duration::from_micros(16_667);
const FLIGHT: Duration = Duration::from_millis(200);
const HEALTH: u32 = 3;

/// What a player does in one frame.
#[derive(Message, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[message(save)]
pub enum Move {
    #[default]
    Wait,
    Dodge,
    Throw,
}

/// A bolt comes down this lane.
#[derive(Message, Clone, Serialize, Deserialize)]
#[message(save)]
struct Bolt(u8);

#[derive(Message, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[message(save)]
pub enum Sound {
    Whoosh { player: usize },
    Ouch { player: usize },
    Thud { player: usize },
}

#[listener(save)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Wizard {
    player: usize,
    lane: u8,
    health: u32,
    pub falls: u32,
}

#[handler]
impl OnMove for Wizard {
    fn _on_move(&mut self, a_move: &Move, cx: &mut Context) {
        match a_move {
            Move::Wait => {}
            Move::Dodge => self.lane ^= 1,
            Move::Throw => {
                let foe = cx.ids::<Self>()[1 - self.player];
                cx.schedule(Bolt(cx[foe].lane), Timer::after(FLIGHT).to(foe));
                cx.broadcast(Sound::Whoosh { player: self.player });
            }
        }
    }
}

#[handler]
impl OnBolt for Wizard {
    fn _on_bolt(&mut self, &Bolt(lane): &Bolt, cx: &mut Context) {
        if lane == self.lane {
            self.health -= 1;
            cx.broadcast(Sound::Ouch { player: self.player });
        }
        if self.health == 0 {
            (self.health, self.falls) = (HEALTH, self.falls + 1);
            cx.broadcast(Sound::Thud { player: self.player });
        }
    }
}

pub fn new_game() -> Messenger {
    let mut messenger = Messenger::new();
    for player in 0..2 {
        messenger.register(Wizard { player, lane: 0, health: HEALTH, falls: 0 }, ());
    }
    messenger
}

pub fn play_frame(messenger: &mut Messenger, moves: impl IntoIterator<Item = Move>) {
    for (wizard, a_move) in messenger.ids::<Wizard>().into_iter().zip(moves) {
        messenger.send_to(wizard, a_move);
    }
    messenger.advance(FRAME);
}
