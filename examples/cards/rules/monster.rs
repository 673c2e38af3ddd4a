//! An enemy's moves.

use messenger::prelude::*;

use super::card::{Card, Perform};
use super::fight::{OnTurnBegan, TurnBegan};
use super::fighter::Fighter;

/// A part of an enemy, which plays its cards in turn.
#[derive(Clone)]
pub struct Monster {
    cards: Vec<Card>,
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
