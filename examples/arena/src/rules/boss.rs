//! The boss, whose attack pattern is a task. A saved game holds that task, wherever it waits.

use std::f32::consts::TAU;
use std::time::Duration;

use glam::{Vec2, vec2};
use messenger::prelude::*;
use serde::{Deserialize, Serialize};

use super::body::{Body, CENTRE};
use super::combat::{Aim, Blow, Combat, OnAim, OnBlow, OnTick, Shot, Strike, Summon, Sweep, Tick};
use super::countdown::Countdown;
use super::kinds::Breed;
use super::news::{BossCrashed, BossDied, EnemyHurt};
use super::warrior::Warrior;

const VOLLEYS: u8 = 5;
const BOLTS_IN_A_VOLLEY: u8 = 12;
/// How much faster its time runs once it is badly hurt.
const RAGE: f64 = 1.3;

/// Starts a new boss's pattern.
#[derive(Message, Debug)]
#[message(category = Combat)]
struct Awaken;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    Arriving,
    Stalking,
    /// It has fired this many rings of bolts.
    Firing(u8),
    Aiming,
    Charging,
    /// It takes double damage.
    Dazed,
}

impl Phase {
    fn length(self) -> Duration {
        Duration::from_millis(match self {
            Self::Arriving | Self::Stalking => 1500,
            Self::Firing(_) => 450,
            Self::Aiming => 800,
            Self::Charging => 900,
            Self::Dazed => 1800,
        })
    }
}

#[listener(save)]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Boss {
    pub body: Body,
    pub facing: Vec2,
    pub health: u32,
    pub phase: Phase,
    /// Its own, by which its pattern and its countdown run.
    clock: ClockId,
    countdown: Countdown,
}

/// Stalk, fire, aim, charge, and again. It is dropped with the boss, wherever it waits.
#[task(save)]
async fn pattern(task: SavedTask, boss: Id<Boss>) {
    spend(&task, boss, Phase::Arriving).await;
    loop {
        spend(&task, boss, Phase::Stalking).await;
        for volley in 1..=VOLLEYS {
            spend(&task, boss, Phase::Firing(volley)).await;
        }
        spend(&task, boss, Phase::Aiming).await;
        task.with(boss, |boss, cx| boss.begin(Phase::Charging, cx)).await;
        if task.timeout(Phase::Charging.length(), task.next::<BossCrashed>()).await.is_some() {
            spend(&task, boss, Phase::Dazed).await;
        }
    }
}

async fn spend(task: &SavedTask, boss: Id<Boss>, phase: Phase) {
    task.with(boss, move |boss, cx| boss.begin(phase, cx)).await;
    task.sleep(phase.length()).await;
}

impl Boss {
    pub const FULL_HEALTH: u32 = 120;

    pub(super) fn spawn(fight: ListenerId, cx: &mut Context) {
        let boss = Self {
            body: Body::new(CENTRE - vec2(0.0, 150.0), 40.0),
            facing: Vec2::Y,
            health: Self::FULL_HEALTH,
            phase: Phase::Arriving,
            clock: ClockId::MAIN,
            countdown: Countdown::default(),
        };
        let id = cx.register_in(fight, boss, Combat);
        cx[id].clock = cx.own_clock(id);
        cx.send_to(id, Awaken);
    }

    /// How far its present phase has run, from 0 to 1.
    pub fn progress(&self, cx: &Context) -> f32 {
        self.countdown.progress(cx.clock(self.clock).now())
    }

    fn begin(&mut self, phase: Phase, cx: &mut Context) {
        (self.phase, self.countdown) = (phase, Countdown::new(cx.now(), phase.length()));
        match phase {
            Phase::Firing(fired) => self.fire_ring(f32::from(fired) * 0.4, cx),
            Phase::Stalking => {
                for breed in [Breed::Grunt, Breed::Runner, Breed::Runner] {
                    cx.broadcast(Summon(breed));
                }
            }
            _ => {}
        }
    }

    fn fire_ring(&self, twist: f32, cx: &mut Context) {
        for bolt in 0..BOLTS_IN_A_VOLLEY {
            let direction = Vec2::from_angle((f32::from(bolt) + twist) * TAU / f32::from(BOLTS_IN_A_VOLLEY));
            cx.broadcast(Shot { from: self.body.at + direction * self.body.radius, velocity: direction * 190.0 });
        }
    }
}

#[handler]
impl OnAwaken for Boss {
    fn _on_awaken(&mut self, _: &Awaken, cx: &mut Context) {
        cx.start(pattern(cx.me()));
    }
}

#[handler(priority = 3)]
impl OnTick for Boss {
    fn _on_tick(&mut self, _: &Tick, cx: &mut Context) {
        let Some(warrior) = Warrior::find(cx) else { return };
        let seconds = Tick::SECONDS * cx.clock(self.clock).speed() as f32;
        match self.phase {
            Phase::Stalking | Phase::Firing(_) => {
                self.facing = self.body.towards(warrior.at);
                self.body.travel(self.facing * if self.phase == Phase::Stalking { 90.0 } else { 0.0 }, seconds);
            }
            Phase::Charging => {
                if self.body.touches(&warrior) {
                    cx.broadcast(Strike(Sweep::circle(self.body.at, self.body.radius)));
                }
                if self.body.travel(self.facing * 720.0, seconds) {
                    cx.broadcast(BossCrashed { at: self.body.at });
                }
            }
            Phase::Arriving | Phase::Aiming | Phase::Dazed => {}
        }
    }
}

#[handler]
impl OnAim for Boss {
    fn _on_aim(&mut self, aim: &mut Aim, _: &mut Context) {
        aim.offer(self.body.at + self.body.towards(aim.from) * self.body.radius / 2.0);
    }
}

#[handler(priority = 1)]
impl OnBlow for Boss {
    fn _on_blow(&mut self, blow: &Blow, cx: &mut Context) {
        if self.phase == Phase::Arriving || !blow.sweep.touches(&self.body) {
            return;
        }
        let damage = if self.phase == Phase::Dazed { blow.damage * 2 } else { blow.damage };
        self.health = self.health.saturating_sub(damage);
        cx.broadcast(EnemyHurt { damage, at: self.body.at });
        if self.health == 0 {
            cx.broadcast(BossDied { at: self.body.at });
            cx.remove(cx.id());
        } else if self.health <= Self::FULL_HEALTH / 3 {
            cx.clock_mut(self.clock).set_speed(RAGE).expect("it is a valid speed");
        }
    }
}
