//! The boss, whose attack pattern is a task.
//!
//! Tasks are not saved. So this one keeps nothing of its own from one phase to the next: the phase and its end are
//! fields of the boss, and a task that is started after loading goes on from there.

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

/// Starts the pattern of a boss that is new, or has been loaded.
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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Boss {
    pub body: Body,
    pub facing: Vec2,
    pub health: u32,
    pub phase: Phase,
    pub countdown: Countdown,
}

/// Stalk, fire, aim, charge, and again. It is dropped with the boss, wherever it waits.
async fn pattern(task: Task, boss: Id<Boss>) {
    loop {
        let (phase, left) = task.run(|cx| (cx[boss].phase, cx[boss].countdown.remaining(cx.now()))).await;
        // A game may be saved between a phase's end and the next tick. A sleep of zero would then cost a frame.
        let crash = if left.is_zero() { None } else { task.timeout(left, task.next::<BossCrashed>()).await };
        if crash.is_none() {
            // A sleep that is begun again after loading is the newest timer, so it may change places with one that is
            // due at the same moment. The tick is saved, and keeps its place.
            task.next::<Tick>().await;
        }
        let next = match phase {
            Phase::Arriving | Phase::Dazed => Phase::Stalking,
            Phase::Stalking => Phase::Firing(1),
            Phase::Firing(VOLLEYS..) => Phase::Aiming,
            Phase::Firing(fired) => Phase::Firing(fired + 1),
            Phase::Aiming => Phase::Charging,
            Phase::Charging if crash.is_some() => Phase::Dazed,
            Phase::Charging => Phase::Stalking,
        };
        task.with(boss, |boss, cx| boss.begin(next, cx)).await;
    }
}

impl Boss {
    pub const FULL_HEALTH: u32 = 120;

    pub(super) fn new(now: Duration) -> Self {
        Self {
            body: Body::new(CENTRE - vec2(0.0, 150.0), 40.0),
            facing: Vec2::Y,
            health: Self::FULL_HEALTH,
            phase: Phase::Arriving,
            countdown: Countdown::new(now, Phase::Arriving.length()),
        }
    }

    pub(super) fn join(self, fight: ListenerId, cx: &mut Context) {
        let id = cx.register_in(fight, self, Combat);
        cx.set_key(id, "boss").expect("a fight has one boss");
        // Not until the next frame, by when a loaded game has its clock back.
        cx.schedule(Awaken, Timer::after(Duration::ZERO).to(id));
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
        let me = cx.me();
        cx.spawn(move |task| pattern(task, me));
    }
}

#[handler(priority = 3)]
impl OnTick for Boss {
    fn _on_tick(&mut self, _: &Tick, cx: &mut Context) {
        let Some(warrior) = Warrior::find(cx) else { return };
        match self.phase {
            Phase::Stalking | Phase::Firing(_) => {
                self.facing = self.body.towards(warrior.at);
                self.body.travel(self.facing * if self.phase == Phase::Stalking { 90.0 } else { 0.0 }, Tick::SECONDS);
            }
            Phase::Charging => {
                if self.body.touches(&warrior) {
                    cx.broadcast(Strike(Sweep::circle(self.body.at, self.body.radius)));
                }
                if self.body.travel(self.facing * 720.0, Tick::SECONDS) {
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
        }
    }
}
