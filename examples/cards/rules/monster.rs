//! An enemy's moves.

use messenger::prelude::*;

use super::card::{Card, Perform};
use super::fight::{OnTurnBegan, TurnBegan};
use super::fighter::Fighter;

/// Has a monster skip so many of its cards.
#[derive(Message, Debug)]
pub struct Skip(pub usize);

/// A part of an enemy, which plays its cards in turn.
#[cfg_attr(feature = "serde", listener(save), derive(serde::Serialize, serde::Deserialize))]
#[derive(Clone)]
pub struct Monster {
    pub cards: Vec<Card>,
    prey: Id<Fighter>,
}

impl Monster {
    pub fn new(cards: Vec<Card>, prey: Id<Fighter>) -> Self {
        Self { cards, prey }
    }
}

#[handler]
impl OnTurnBegan for Monster {
    fn _on_turn_began(&mut self, _: &TurnBegan, cx: &mut Context) {
        cx.send_to(Target::upward(cx.id()), Perform { card: self.cards[0], foe: self.prey });
        self.cards.rotate_left(1);
    }
}

#[handler]
impl OnSkip for Monster {
    fn _on_skip(&mut self, &Skip(cards): &Skip, _: &mut Context) {
        self.cards.rotate_left(cards);
    }
}
