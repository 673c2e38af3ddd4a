//! A bad network in memory, which delays, reorders and loses packets.

use std::cell::RefCell;
use std::rc::Rc;

use ggrs::{Message, NonBlockingSocket};

use crate::dice::roll;

const LOST_PERCENT: u64 = 15;
const LONGEST_DELAY: u64 = 6;

struct Packet {
    to: usize,
    /// In polls by its receiver, who polls once a frame.
    delay: u64,
    message: Message,
}

/// One player's end. A player's number is its address.
pub struct Link {
    player: usize,
    seed: u64,
    sent: u64,
    under_way: Rc<RefCell<Vec<Packet>>>,
}

impl Link {
    pub fn pair(seed: u64) -> [Self; 2] {
        let under_way = Rc::default();
        [0, 1].map(|player| Self { player, seed, sent: 0, under_way: Rc::clone(&under_way) })
    }
}

impl NonBlockingSocket<usize> for Link {
    fn send_to(&mut self, message: &Message, &to: &usize) {
        self.sent += 1;
        let luck = roll((self.seed, "packet", to, self.sent));
        if luck % 100 >= LOST_PERCENT {
            let delay = 1 + luck / 100 % LONGEST_DELAY;
            self.under_way.borrow_mut().push(Packet { to, delay, message: message.clone() });
        }
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, Message)> {
        let has_arrived = |packet: &mut Packet| {
            packet.delay -= u64::from(packet.to == self.player);
            packet.delay == 0
        };
        self.under_way.borrow_mut().extract_if(.., has_arrived).map(|it| (1 - self.player, it.message)).collect()
    }
}
