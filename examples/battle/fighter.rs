//! The rules of the fight. No fighter keeps the id of a timer: selections find them.

use std::time::Duration;

use messenger::prelude::*;
use serde::{Deserialize, Serialize};

use crate::bomb::{Exploded, OnExploded};

const STUN: Duration = Duration::from_secs(2);

#[derive(Category)]
pub struct Combat;

// What waits on a timer is `save`.

#[derive(Message, Serialize, Deserialize)]
#[message(category = Combat, save)]
pub struct Stab;

#[derive(Message, Serialize, Deserialize)]
#[message(category = Combat, save)]
pub struct Kick;

#[derive(Message, Serialize, Deserialize)]
#[message(category = Combat, save)]
pub struct ShieldBash {
    pub foe: Id<Fighter>,
}

#[derive(Message, Serialize, Deserialize)]
#[message(category = Combat, save)]
pub struct StunEnded;

// What is delivered at once need not be.

#[derive(Message)]
#[message(category = Combat)]
pub struct Hit {
    verb: &'static str,
    damage: u32,
}

/// What has happened to the fighter who broadcasts it.
#[derive(Message)]
#[message(category = Combat)]
pub enum News {
    Wounded { by: Option<ListenerId>, verb: &'static str, health: u32 },
    SwordBroke,
    Stunned { foe: Id<Fighter> },
    Recovered,
    Died,
    Won,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Side {
    Warrior,
    Orc,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Fighter {
    pub name: String,
    side: Side,
    health: u32,
    /// How many more stabs the sword will last.
    sword: u32,
}

impl Fighter {
    pub fn new(name: &str, side: Side, health: u32, sword: u32) -> Self {
        Self { name: name.to_owned(), side, health, sword }
    }

    fn foe(&self, cx: &Context) -> Option<Id<Self>> {
        cx.iter::<Self>().find(|(_, other)| other.side != self.side).map(|(id, _)| id)
    }

    fn strike(&self, hit: Hit, cx: &mut Context) {
        if let Some(foe) = self.foe(cx) {
            cx.send_to(foe, hit);
        }
    }

    fn suffer(&mut self, &Hit { verb, damage }: &Hit, cx: &mut Context) {
        self.health = self.health.saturating_sub(damage);
        cx.broadcast(News::Wounded { by: cx.sender(), verb, health: self.health });
        if self.health == 0 {
            cx.broadcast(News::Died);
            // All that it had planned ends with it.
            cx.remove(cx.id());
        }
    }
}

#[handler]
impl OnStab for Fighter {
    fn _on_stab(&mut self, _: &Stab, cx: &mut Context) {
        self.strike(Hit { verb: "stabs", damage: 5 }, cx);
        self.sword = self.sword.saturating_sub(1);
        if self.sword == 0 {
            cx.cancel(Timers::of(cx.id()).kind::<Stab>());
            // Queued, so that it is told after the wound.
            cx.enqueue(News::SwordBroke);
        }
    }
}

#[handler]
impl OnKick for Fighter {
    fn _on_kick(&mut self, _: &Kick, cx: &mut Context) {
        self.strike(Hit { verb: "kicks", damage: 2 }, cx);
    }
}

#[handler]
impl OnShieldBash for Fighter {
    fn _on_shield_bash(&mut self, &ShieldBash { foe }: &ShieldBash, cx: &mut Context) {
        let clock = cx.own_clock(foe);
        cx.clock_mut(clock).pause_for(STUN);
        // The stun ends by itself. This only tells of it, on a clock that goes on.
        cx.schedule(StunEnded, Timer::after(STUN).to(foe).owner(foe).key("stun").on(ClockId::MAIN));
        cx.broadcast(News::Stunned { foe });
    }
}

#[handler]
impl OnStunEnded for Fighter {
    fn _on_stun_ended(&mut self, _: &StunEnded, cx: &mut Context) {
        cx.broadcast(News::Recovered);
    }
}

#[handler]
impl OnHit for Fighter {
    fn _on_hit(&mut self, hit: &Hit, cx: &mut Context) {
        self.suffer(hit, cx);
    }
}

#[handler]
impl OnExploded for Fighter {
    fn _on_exploded(&mut self, blast: &Exploded, cx: &mut Context) {
        self.suffer(&Hit { verb: "blasts", damage: blast.damage }, cx);
    }
}

#[handler]
impl OnNews for Fighter {
    fn _on_news(&mut self, news: &News, cx: &mut Context) {
        if matches!(news, News::Died) && self.foe(cx).is_none() {
            cx.cancel(Timers::of(cx.id()));
            cx.broadcast(News::Won);
        }
    }
}
