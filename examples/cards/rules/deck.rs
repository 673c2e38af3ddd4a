//! The hero's cards and energy.

use std::mem;

use messenger::prelude::*;

use super::card::{Card, Perform};
use super::dice::Dice;
use super::fight::{OnTurnBegan, TurnBegan};
use super::fighter::Fighter;

const HAND: usize = 4;
const ENERGY: u32 = 3;

/// The player's move: the card at this position in the hand.
#[derive(Message, Debug)]
#[cfg_attr(feature = "serde", message(save), derive(serde::Serialize, serde::Deserialize))]
pub struct Play {
    pub position: usize,
    pub enemy: Id<Fighter>,
}

/// A move cannot be made, for this reason.
#[derive(Message, Debug)]
pub struct Refused(pub &'static str);

/// A part of the hero.
#[cfg_attr(feature = "serde", listener(save), derive(serde::Serialize, serde::Deserialize))]
#[derive(Clone)]
pub struct Deck {
    pub hand: Vec<Card>,
    pub energy: u32,
    undrawn: Vec<Card>,
    discarded: Vec<Card>,
    dice: Dice,
}

impl Deck {
    pub fn new(cards: Vec<Card>, seed: u64) -> Self {
        assert!(cards.len() >= HAND, "a deck must fill a hand");
        Self { hand: Vec::new(), energy: 0, undrawn: cards, discarded: Vec::new(), dice: Dice(seed) }
    }

    pub fn first_affordable(&self) -> Option<usize> {
        self.hand.iter().position(|card| card.cost() <= self.energy)
    }

    fn draw(&mut self) -> Card {
        if self.undrawn.is_empty() {
            self.undrawn = mem::take(&mut self.discarded);
        }
        self.undrawn.swap_remove(self.dice.below(self.undrawn.len()))
    }
}

#[handler]
impl OnTurnBegan for Deck {
    fn _on_turn_began(&mut self, _: &TurnBegan, _: &mut Context) {
        self.discarded.append(&mut self.hand);
        self.hand = (0..HAND).map(|_| self.draw()).collect();
        self.energy = ENERGY;
    }
}

#[handler]
impl OnPlay for Deck {
    fn _on_play(&mut self, &Play { position, enemy }: &Play, cx: &mut Context) {
        match self.hand.get(position) {
            None => cx.broadcast(Refused("There is no such card.")),
            Some(card) if card.cost() > self.energy => cx.broadcast(Refused("That card costs too much.")),
            Some(&card) => {
                self.energy -= card.cost();
                self.discarded.push(self.hand.remove(position));
                cx.send_to(Target::upward(cx.id()), Perform { card, foe: enemy });
            }
        }
    }
}
