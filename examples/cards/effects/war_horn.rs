//! A relic that doubles the fighter's first attack.

use messenger::prelude::*;

use crate::rules::*;

#[cfg_attr(feature = "serde", listener(save), derive(serde::Serialize, serde::Deserialize))]
#[derive(Clone)]
pub struct WarHorn;

// The priority puts it ahead of the fighter.
#[handler(priority = 1)]
impl OnAttack for WarHorn {
    fn _on_attack(&mut self, attack: &mut Attack, cx: &mut Context) {
        attack.damage *= 2;
        // A follow-up would wait until the attack was over.
        cx.resolve(self, Triggered("war horn"));
        cx.remove(cx.id());
    }
}
