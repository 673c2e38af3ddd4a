//! Allocations and bytes are exact, so unlike times they are held by tests.

#[path = "../support/counting.rs"]
mod counting;
mod memory;
mod spikes;
mod warmed_up;

use messenger::prelude::*;

#[derive(Message, Clone)]
struct Hit {
    damage: u64,
    /// How many follow-ups it leads to.
    bounces: u64,
}

const HIT: Hit = Hit { damage: 1, bounces: 0 };

#[derive(Default)]
struct Target {
    damage: u64,
}

#[handler]
impl OnHit for Target {
    fn _on_hit(&mut self, hit: &Hit, cx: &mut Context) {
        self.damage += hit.damage;
        if let Some(bounces) = hit.bounces.checked_sub(1) {
            cx.send_to(cx.id(), Hit { bounces, ..*hit });
        }
    }
}
