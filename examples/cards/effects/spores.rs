//! When its fighter dies, makes the hero vulnerable for some turns.

use messenger::prelude::*;

use crate::rules::*;

#[cfg_attr(feature = "serde", listener(save), derive(serde::Serialize, serde::Deserialize))]
#[derive(Clone)]
pub struct Spores(pub u32);

// It has ended with its fighter by now, but still hears that one's last words. The priority lets
// everyone else hear of the death first.
#[handler(priority = -1)]
impl OnDied for Spores {
    fn _on_died(&mut self, &Died(fighter): &Died, cx: &mut Context) {
        if cx.owner_as(cx.id()) == Some(fighter)
            && let Some(&Fight { hero, .. }) = cx.first()
        {
            // Follow-ups could come after the end of the fight.
            cx.resolve(self, Triggered("spores"));
            cx.resolve_to(self, hero, Gain(Status::Vulnerability, self.0));
        }
    }
}
