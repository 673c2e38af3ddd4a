//! For some turns, attacks on this fighter deal half as much again.

use messenger::prelude::*;

use crate::rules::*;

#[cfg_attr(feature = "serde", listener(save), derive(serde::Serialize, serde::Deserialize))]
#[derive(Clone, Default)]
pub struct Vulnerable {
    pub turns: u32,
}

#[handler]
impl OnGain for Vulnerable {
    fn _on_gain(&mut self, gain: &Gain, _: &mut Context) {
        if let Gain(Status::Vulnerability, turns) = gain {
            self.turns += turns;
        }
    }
}

#[handler]
impl OnTaking for Vulnerable {
    fn _on_taking(&mut self, Taking(amount): &mut Taking, _: &mut Context) {
        if self.turns > 0 {
            *amount += *amount / 2;
        }
    }
}

#[handler]
impl OnTurnEnded for Vulnerable {
    fn _on_turn_ended(&mut self, _: &TurnEnded, _: &mut Context) {
        self.turns = self.turns.saturating_sub(1);
    }
}
