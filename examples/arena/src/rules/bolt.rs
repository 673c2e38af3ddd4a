//! A bolt in flight. The sword sends it back.

use glam::Vec2;
use messenger::prelude::*;
use serde::{Deserialize, Serialize};

use super::body::Body;
use super::boss::Boss;
use super::combat::{Blow, OnBlow, OnTick, Strike, Sweep, Tick};
use super::news::BoltReturned;
use super::orc::Orc;
use super::warrior::Warrior;

#[listener(save)]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bolt {
    pub body: Body,
    pub velocity: Vec2,
    pub is_returned: bool,
}

impl Bolt {
    pub(super) fn new(at: Vec2, velocity: Vec2) -> Self {
        Self { body: Body::new(at, 6.0), velocity, is_returned: false }
    }

    fn touches_enemy(&self, cx: &Context) -> bool {
        let orcs = cx.iter::<Orc>().map(|(_, orc)| orc.body);
        orcs.chain(cx.iter::<Boss>().map(|(_, boss)| boss.body)).any(|enemy| enemy.touches(&self.body))
    }
}

#[handler(priority = 1)]
impl OnTick for Bolt {
    fn _on_tick(&mut self, _: &Tick, cx: &mut Context) {
        let hit_wall = self.body.travel(self.velocity, Tick::SECONDS);
        let sweep = Sweep::circle(self.body.at, self.body.radius);
        if self.is_returned && self.touches_enemy(cx) {
            cx.broadcast(Blow { damage: 1, sweep });
        } else if !self.is_returned && Warrior::find(cx).is_some_and(|warrior| warrior.touches(&self.body)) {
            cx.broadcast(Strike(sweep));
        } else if !hit_wall {
            return;
        }
        cx.remove(cx.id());
    }
}

#[handler(priority = -1)]
impl OnBlow for Bolt {
    fn _on_blow(&mut self, blow: &Blow, cx: &mut Context) {
        if !self.is_returned && blow.sweep.touches(&self.body) {
            self.is_returned = true;
            self.velocity *= -2.2;
            cx.broadcast(BoltReturned { at: self.body.at });
        }
    }
}
