//! Loot that lies on the floor for a while.

use std::time::Duration;

use glam::Vec2;
use messenger::prelude::*;
use serde::{Deserialize, Serialize};

use super::body::Body;
use super::combat::{Combat, OnTick, Tick};
use super::kinds::Loot;
use super::news::Collected;
use super::warrior::Warrior;

const SHELF_LIFE: Duration = Duration::from_secs(9);

/// Nobody came for it.
#[derive(Message, Debug, Serialize, Deserialize)]
#[message(category = Combat, save)]
struct Vanish;

#[listener(save)]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pickup {
    pub loot: Loot,
    pub body: Body,
}

impl Pickup {
    pub(super) fn spawn(loot: Loot, at: Vec2, fight: ListenerId, cx: &mut Context) {
        let id = cx.register_in(fight, Self { loot, body: Body::new(at, 18.0) }, Combat);
        cx.schedule(Vanish, Timer::after(SHELF_LIFE).to(id).owner(id));
    }
}

#[handler]
impl OnTick for Pickup {
    fn _on_tick(&mut self, _: &Tick, cx: &mut Context) {
        if Warrior::find(cx).is_some_and(|warrior| warrior.touches(&self.body)) {
            cx.broadcast(Collected { loot: self.loot, at: self.body.at });
            cx.remove(cx.id());
        }
    }
}

#[handler]
impl OnVanish for Pickup {
    fn _on_vanish(&mut self, _: &Vanish, cx: &mut Context) {
        cx.remove(cx.id());
    }
}
