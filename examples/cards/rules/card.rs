//! What each card does, in the hero's hand or a monster's.

use messenger::prelude::*;

use super::fighter::{Attack, Fighter, Gain, Status};

#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[derive(Clone, Copy, Debug)]
pub enum Card {
    Strike,
    Bite,
    Flurry,
    Bash,
    Defend,
    Flex,
}

impl Card {
    pub fn cost(self) -> u32 {
        if matches!(self, Self::Bash) { 2 } else { 1 }
    }

    pub fn is_attack(self) -> bool {
        !matches!(self, Self::Defend | Self::Flex)
    }
}

/// Has a fighter play a card.
#[derive(Message, Debug)]
pub struct Perform {
    pub card: Card,
    pub foe: Id<Fighter>,
}

#[derive(Message, Debug)]
pub struct CardPlayed {
    pub fighter: Id<Fighter>,
    pub card: Card,
    pub foe: Id<Fighter>,
}

#[handler]
impl OnPerform for Fighter {
    fn _on_perform(&mut self, &Perform { card, foe }: &Perform, cx: &mut Context) {
        let me = cx.me::<Self>();
        let attack = |damage, hits| Attack { foe, damage, hits };
        // These are follow-ups, so they go in this order. An attack lands all its hits before the next one begins.
        cx.broadcast(CardPlayed { fighter: me, card, foe });
        match card {
            Card::Strike => cx.send_to(me, attack(6, 1)),
            Card::Bite => cx.send_to(me, attack(4, 1)),
            Card::Flurry => cx.send_to(me, attack(3, 3)),
            Card::Bash => {
                cx.send_to(me, attack(8, 1));
                cx.send_to(foe, Gain(Status::Vulnerability, 2));
            }
            Card::Defend => cx.send_to(me, Gain(Status::Block, 5)),
            Card::Flex => cx.send_to(me, Gain(Status::Strength, 2)),
        }
    }
}
