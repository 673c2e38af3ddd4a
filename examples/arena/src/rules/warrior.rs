//! The player's fighter.

use std::f32::consts::PI;
use std::time::Duration;

use glam::Vec2;
use messenger::prelude::*;
use serde::{Deserialize, Serialize};

use super::body::{Body, CENTRE};
use super::combat::{Aim, Blow, OnStrike, OnTick, Strike, Stun, Sweep, Tick};
use super::countdown::Countdown;
use super::kinds::Loot;
use super::news::{Collected, Dashed, OnCollected, Swung, WarriorHurt};
use super::orders::{Dash, OnDash, OnSteer, OnSwing, Steer, Swing};

const WALKING_SPEED: f32 = 240.0;
const DASHING_SPEED: f32 = 900.0;
/// He turns to an enemy this near, so that the keyboard is enough to aim.
const AIMING_RANGE: f32 = 190.0;

const SWING: Duration = Duration::from_millis(280);
const DASH: Duration = Duration::from_millis(170);
const BREATH: Duration = Duration::from_millis(800);
const MERCY: Duration = Duration::from_millis(1000);
const FURY: Duration = Duration::from_secs(6);
const STUN: Duration = Duration::from_millis(1500);

#[listener(save)]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Warrior {
    pub body: Body,
    pub facing: Vec2,
    pub health: u32,
    pub swing: Countdown,
    pub dash: Countdown,
    /// Until he can dash again.
    pub breath: Countdown,
    /// Until he can be hurt again.
    pub mercy: Countdown,
    pub fury: Countdown,
    steering: Vec2,
}

impl Warrior {
    pub const FULL_HEALTH: u32 = 5;

    pub(super) fn new() -> Self {
        let over = Countdown::default();
        Self {
            body: Body::new(CENTRE, 15.0),
            facing: Vec2::X,
            health: Self::FULL_HEALTH,
            swing: over,
            dash: over,
            breath: over,
            mercy: over,
            fury: over,
            steering: Vec2::ZERO,
        }
    }

    /// Where he is, while he lives.
    pub(super) fn find(cx: &Context) -> Option<Body> {
        cx.iter::<Self>().find(|(_, warrior)| warrior.is_alive()).map(|(_, warrior)| warrior.body)
    }

    pub fn is_alive(&self) -> bool {
        self.health > 0
    }

    fn cut(&mut self, target: Option<Vec2>, now: Duration) -> Blow {
        let near = target.filter(|target| target.distance(self.body.at) < AIMING_RANGE);
        if let Some(target) = near.filter(|_| !self.dash.is_running(now)) {
            self.facing = self.body.towards(target);
        }
        let (damage, reach, spread) = if self.fury.is_running(now) { (2, 115.0, PI) } else { (1, 82.0, 1.25) };
        Blow { damage, sweep: Sweep { from: self.body.at, facing: self.facing, reach, spread } }
    }
}

#[handler]
impl OnSteer for Warrior {
    fn _on_steer(&mut self, Steer(direction): &Steer, _: &mut Context) {
        self.steering = direction.normalize_or_zero();
    }
}

#[handler(priority = 4)]
impl OnTick for Warrior {
    fn _on_tick(&mut self, _: &Tick, cx: &mut Context) {
        if self.dash.is_running(cx.now()) {
            self.body.travel(self.facing * DASHING_SPEED, Tick::SECONDS);
        } else if self.is_alive() {
            self.body.travel(self.steering * WALKING_SPEED, Tick::SECONDS);
            if !self.swing.is_running(cx.now()) {
                self.facing = self.steering.normalize_or(self.facing);
            }
        }
    }
}

#[handler]
impl OnSwing for Warrior {
    fn _on_swing(&mut self, _: &Swing, cx: &mut Context) {
        let me = cx.me::<Self>();
        if self.swing.is_running(cx.now()) {
            // An early press is kept for later. The key makes many presses one.
            cx.schedule(Swing, Timer::after(self.swing.remaining(cx.now())).to(me).key("swing"));
        } else if self.is_alive() {
            self.swing = Countdown::new(cx.now(), SWING);
            cx.ask_then(Aim { from: self.body.at, nearest: None }, move |aim, cx| {
                let now = cx.now();
                let blow = cx[me].cut(aim.nearest, now);
                cx.broadcast(Swung(blow.sweep));
                cx.broadcast(blow);
            });
        }
    }
}

#[handler]
impl OnDash for Warrior {
    fn _on_dash(&mut self, _: &Dash, cx: &mut Context) {
        if self.is_alive() && !self.breath.is_running(cx.now()) {
            self.facing = self.steering.normalize_or(self.facing);
            self.dash = Countdown::new(cx.now(), DASH);
            self.breath = Countdown::new(cx.now(), BREATH);
            cx.broadcast(Dashed { from: self.body.at, towards: self.facing });
        }
    }
}

#[handler]
impl OnStrike for Warrior {
    fn _on_strike(&mut self, Strike(sweep): &Strike, cx: &mut Context) {
        let is_safe = self.dash.is_running(cx.now()) || self.mercy.is_running(cx.now());
        if self.is_alive() && !is_safe && sweep.touches(&self.body) {
            self.health -= 1;
            self.mercy = Countdown::new(cx.now(), MERCY);
            self.body.shove_away(sweep.from, 520.0);
            cx.broadcast(WarriorHurt { health: self.health, at: self.body.at });
        }
    }
}

#[handler]
impl OnCollected for Warrior {
    fn _on_collected(&mut self, &Collected { loot, at }: &Collected, cx: &mut Context) {
        match loot {
            Loot::Heart => self.health = Self::FULL_HEALTH.min(self.health + 1),
            Loot::Fury => self.fury = Countdown::new(cx.now(), FURY),
            Loot::Bomb => {
                cx.broadcast(Blow { damage: 4, sweep: Sweep::circle(at, Loot::BOMB_REACH) });
                cx.broadcast(Stun(STUN));
            }
        }
    }
}
