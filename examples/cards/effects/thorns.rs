//! Pricks the attacker for each hit that the fighter survives.

use messenger::prelude::*;

use crate::rules::*;

#[cfg_attr(feature = "serde", listener(save), derive(serde::Serialize, serde::Deserialize))]
#[derive(Clone)]
pub struct Thorns(pub u32);

#[handler]
impl OnHit for Thorns {
    fn _on_hit(&mut self, hit: &mut Hit, cx: &mut Context) {
        if let Some(attacker) = hit.attacker {
            cx.broadcast(Triggered("thorns"));
            cx.send_to(attacker, Hit { attacker: None, amount: self.0, blocked: 0 });
        }
    }
}
