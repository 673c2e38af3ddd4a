//! An orc walks up to the warrior, winds up where he can see it, and attacks.

use std::time::Duration;

use glam::Vec2;
use messenger::prelude::*;
use serde::{Deserialize, Serialize};

use super::body::Body;
use super::combat::{Aim, Blow, Combat, OnAim, OnBlow, OnStun, OnTick, Shot, Strike, Stun, Sweep, Tick};
use super::kinds::Breed;
use super::news::{EnemyHurt, OrcDied};
use super::warrior::Warrior;

const ARRIVAL: Duration = Duration::from_millis(700);
const REST: Duration = Duration::from_millis(600);
const STAGGER: Duration = Duration::from_millis(260);

/// An orc has one timer at most, under this key. So being staggered replaces the attack that it was winding up.
const ACTION: &str = "action";

/// The wind-up is over.
#[derive(Message, Debug, Serialize, Deserialize)]
#[message(category = Combat, save)]
struct Attack;

/// The orc can walk again.
#[derive(Message, Debug, Serialize, Deserialize)]
#[message(category = Combat, save)]
struct Recover;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Action {
    Arriving,
    Chasing,
    WindingUp,
    Resting,
    Staggered,
}

#[listener(save)]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Orc {
    pub breed: Breed,
    pub body: Body,
    pub facing: Vec2,
    pub health: u32,
    pub action: Action,
    /// Its own, once it has been stunned.
    clock: Option<ClockId>,
}

impl Orc {
    pub(super) fn spawn(breed: Breed, at: Vec2, fight: ListenerId, cx: &mut Context) {
        let (body, health) = (Body::new(at, breed.stats().radius), breed.stats().health);
        let orc = Self { breed, body, facing: Vec2::Y, health, action: Action::Arriving, clock: None };
        let id = cx.register_in(fight, orc, Combat);
        cx.schedule(Recover, Timer::after(ARRIVAL).to(id).owner(id).key(ACTION));
    }

    /// What its attack would cover.
    pub fn sweep(&self) -> Sweep {
        let reach = self.breed.stats().reach;
        match self.breed {
            Breed::Brute => Sweep::circle(self.body.at, reach),
            _ => Sweep { from: self.body.at, facing: self.facing, reach, spread: 0.7 },
        }
    }

    pub fn has_arrived(&self) -> bool {
        self.action != Action::Arriving
    }

    fn begin(&mut self, action: Action, length: Duration, then: impl Message, cx: &mut Context) {
        self.action = action;
        cx.schedule(then, Timer::after(length).to(cx.id()).key(ACTION));
    }

    /// Away from the orcs that crowd it. `iter` gives every orc but the running one.
    fn elbow_room(&self, cx: &Context) -> Vec2 {
        let crowd = cx.iter::<Self>().filter(|(_, other)| other.body.touches(&self.body));
        crowd.map(|(_, other)| -self.body.towards(other.body.at) * 120.0).sum()
    }
}

#[handler(priority = 2)]
impl OnTick for Orc {
    fn _on_tick(&mut self, _: &Tick, cx: &mut Context) {
        if self.clock.is_some_and(|clock| cx.clock(clock).is_paused()) {
            return;
        }
        let (stats, mut velocity) = (self.breed.stats(), self.elbow_room(cx));
        if let (Action::Chasing, Some(warrior)) = (self.action, Warrior::find(cx)) {
            self.facing = self.body.towards(warrior.at);
            if self.body.at.distance(warrior.at) < stats.reach * 0.85 {
                self.begin(Action::WindingUp, Duration::from_millis(stats.wind_up_ms), Attack, cx);
            } else {
                velocity += self.facing * stats.speed;
            }
        }
        self.body.travel(velocity, Tick::SECONDS);
    }
}

#[handler]
impl OnAttack for Orc {
    fn _on_attack(&mut self, _: &Attack, cx: &mut Context) {
        match self.breed {
            Breed::Archer => cx.broadcast(Shot { from: self.body.at, velocity: self.facing * 300.0 }),
            _ => cx.broadcast(Strike(self.sweep())),
        }
        self.begin(Action::Resting, REST, Recover, cx);
    }
}

#[handler]
impl OnRecover for Orc {
    fn _on_recover(&mut self, _: &Recover, _: &mut Context) {
        self.action = Action::Chasing;
    }
}

#[handler]
impl OnStun for Orc {
    /// Its timer moves to its own clock, so a wind-up goes on afterwards from where it was.
    fn _on_stun(&mut self, &Stun(length): &Stun, cx: &mut Context) {
        let clock = *self.clock.insert(cx.own_clock(cx.id()));
        cx.clock_mut(clock).pause_for(length);
    }
}

#[handler]
impl OnAim for Orc {
    fn _on_aim(&mut self, aim: &mut Aim, _: &mut Context) {
        if self.has_arrived() {
            aim.offer(self.body.at);
        }
    }
}

#[handler]
impl OnBlow for Orc {
    fn _on_blow(&mut self, &Blow { damage, sweep }: &Blow, cx: &mut Context) {
        if !self.has_arrived() || !sweep.touches(&self.body) {
            return;
        }
        self.health = self.health.saturating_sub(damage);
        cx.broadcast(EnemyHurt { damage, at: self.body.at });
        if self.health == 0 {
            cx.broadcast(OrcDied { breed: self.breed, at: self.body.at });
            cx.remove(cx.id());
        } else if self.breed != Breed::Brute {
            self.body.shove_away(sweep.from, 480.0);
            self.begin(Action::Staggered, STAGGER, Recover, cx);
        }
    }
}
