//! What the fighters say to each other. Through these, the warrior fights enemies whose types he does not know.

use std::f32::consts::PI;
use std::time::Duration;

use glam::Vec2;
use messenger::prelude::*;
use serde::{Deserialize, Serialize};

use super::body::Body;
use super::kinds::Breed;

#[derive(Category)]
pub struct Combat;

/// One fixed step of movement. A timer sends it, so pausing or slowing the main clock does the same to the fight.
///
/// Each type of fighter hears it at a priority of its own, so the warrior moves before those who chase him.
#[derive(Message, Clone, Debug, Serialize, Deserialize)]
#[message(category = Combat, save)]
pub struct Tick;

impl Tick {
    pub const PERIOD: Duration = Duration::from_millis(8);
    pub const SECONDS: f32 = Self::PERIOD.as_secs_f32();
}

/// The slice of a circle that an attack covers.
#[derive(Clone, Copy, Debug)]
pub struct Sweep {
    pub from: Vec2,
    pub facing: Vec2,
    pub reach: f32,
    /// In radians, to each side of `facing`.
    pub spread: f32,
}

impl Sweep {
    pub fn circle(from: Vec2, reach: f32) -> Self {
        Self { from, facing: Vec2::X, reach, spread: PI }
    }

    pub fn touches(&self, body: &Body) -> bool {
        let offset = body.at - self.from;
        let is_near = offset.length() <= self.reach + body.radius;
        is_near && (offset.length() <= body.radius || self.facing.angle_between(offset).abs() <= self.spread)
    }
}

/// An attack by the warrior's side. Each enemy sees for itself whether it is in the way.
#[derive(Message, Debug)]
#[message(category = Combat)]
pub struct Blow {
    pub damage: u32,
    pub sweep: Sweep,
}

/// Time stops for every orc, for this long.
#[derive(Message, Debug)]
#[message(category = Combat)]
pub struct Stun(pub Duration);

/// An attack on the warrior.
#[derive(Message, Debug)]
#[message(category = Combat)]
pub struct Strike(pub Sweep);

/// Asks the enemies which of them is nearest.
#[derive(Message, Debug)]
#[message(category = Combat, mutable)]
pub struct Aim {
    pub from: Vec2,
    pub nearest: Option<Vec2>,
}

impl Aim {
    pub fn offer(&mut self, at: Vec2) {
        if self.nearest.is_none_or(|nearest| at.distance(self.from) < nearest.distance(self.from)) {
            self.nearest = Some(at);
        }
    }
}

/// An enemy lets a bolt fly.
#[derive(Message, Debug)]
#[message(category = Combat)]
pub struct Shot {
    pub from: Vec2,
    pub velocity: Vec2,
}

/// The boss calls for help.
#[derive(Message, Debug)]
#[message(category = Combat)]
pub struct Summon(pub Breed);
