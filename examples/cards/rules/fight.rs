//! Whose turn it is, and who has won.

use messenger::prelude::*;
use messenger::{OnRemoved, Removed};

use super::fighter::Fighter;

#[derive(Message, Debug)]
pub struct Begin;

/// The player has no more to do this round.
#[derive(Message, Debug)]
#[cfg_attr(feature = "serde", message(save), derive(serde::Serialize, serde::Deserialize))]
pub struct EndTurn;

#[derive(Message, Debug)]
pub struct RoundBegan(pub u32);

/// Sent to the fighter whose turn it is.
#[derive(Message, Debug)]
pub struct TurnBegan;

/// Sent to the fighter whose turn it was.
#[derive(Message, Debug)]
pub struct TurnEnded;

#[derive(Message, Debug)]
pub struct FightEnded {
    pub round: u32,
    /// The hero, unless it has died.
    pub winner: Option<Id<Fighter>>,
}

#[cfg_attr(feature = "serde", listener(save), derive(serde::Serialize, serde::Deserialize))]
#[derive(Clone)]
pub struct Fight {
    pub hero: Id<Fighter>,
    /// Those who are still alive.
    pub enemies: Vec<Id<Fighter>>,
    round: u32,
    is_over: bool,
}

impl Fight {
    pub fn new(hero: Id<Fighter>, enemies: Vec<Id<Fighter>>) -> Self {
        Self { hero, enemies, round: 0, is_over: false }
    }

    pub fn is_over(&self) -> bool {
        self.is_over
    }

    fn begin_round(&mut self, cx: &mut Context) {
        self.round += 1;
        cx.broadcast(RoundBegan(self.round));
        cx.send_to(self.hero, TurnBegan);
    }
}

#[handler]
impl OnBegin for Fight {
    fn _on_begin(&mut self, _: &Begin, cx: &mut Context) {
        self.begin_round(cx);
    }
}

#[handler]
impl OnEndTurn for Fight {
    fn _on_end_turn(&mut self, _: &EndTurn, cx: &mut Context) {
        cx.resolve_to(self, self.hero, TurnEnded);
        for enemy in self.enemies.clone() {
            cx.resolve_to(self, enemy, TurnBegan);
            // The handler below has heard of any death by now.
            if self.is_over {
                return;
            }
            cx.resolve_to(self, enemy, TurnEnded);
        }
        self.begin_round(cx);
    }
}

#[handler]
impl OnRemoved<Fighter> for Fight {
    fn _on_removed(&mut self, removed: &Removed<Fighter>, cx: &mut Context) {
        self.enemies.retain(|&enemy| enemy != removed.id);
        if !self.is_over && (removed.id == self.hero || self.enemies.is_empty()) {
            self.is_over = true;
            cx.broadcast(FightEnded { round: self.round, winner: cx.contains(self.hero).then_some(self.hero) });
        }
    }
}
