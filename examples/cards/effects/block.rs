//! Soaks up hits until the fighter's next turn.

use messenger::prelude::*;

use crate::rules::*;

#[cfg_attr(feature = "serde", listener(save), derive(serde::Serialize, serde::Deserialize))]
#[derive(Clone, Default)]
pub struct Block(pub u32);

#[handler]
impl OnGain for Block {
    fn _on_gain(&mut self, gain: &Gain, _: &mut Context) {
        if let Gain(Status::Block, amount) = gain {
            self.0 += amount;
        }
    }
}

// The priority puts it ahead of the fighter.
#[handler(priority = 1)]
impl OnHit for Block {
    fn _on_hit(&mut self, hit: &mut Hit, _: &mut Context) {
        let blocked = self.0.min(hit.amount);
        self.0 -= blocked;
        hit.amount -= blocked;
        hit.blocked += blocked;
    }
}

#[handler]
impl OnTurnBegan for Block {
    fn _on_turn_began(&mut self, _: &TurnBegan, _: &mut Context) {
        self.0 = 0;
    }
}
