//! Round things on a rectangular floor.

use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};

pub const FLOOR_MIN: Vec2 = vec2(24.0, 64.0);
pub const FLOOR_MAX: Vec2 = vec2(1000.0, 616.0);
pub const CENTRE: Vec2 = vec2(512.0, 340.0);

/// The share of a shove's speed that is lost in a second, were it lost evenly.
const FRICTION: f32 = 9.0;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Body {
    pub at: Vec2,
    pub radius: f32,
    shove: Vec2,
}

impl Body {
    pub fn new(at: Vec2, radius: f32) -> Self {
        Self { at, radius, shove: Vec2::ZERO }
    }

    /// Moves for `seconds`, and says whether a wall was in the way.
    pub fn travel(&mut self, velocity: Vec2, seconds: f32) -> bool {
        let wanted = self.at + (velocity + self.shove) * seconds;
        self.shove *= 1.0 - FRICTION * seconds;
        self.at = wanted.clamp(FLOOR_MIN + self.radius, FLOOR_MAX - self.radius);
        self.at != wanted
    }

    pub fn shove_away(&mut self, from: Vec2, speed: f32) {
        self.shove = -self.towards(from) * speed;
    }

    /// A unit vector, even for the place where it stands.
    pub fn towards(&self, place: Vec2) -> Vec2 {
        (place - self.at).normalize_or(Vec2::X)
    }

    pub fn touches(&self, other: &Self) -> bool {
        self.at.distance(other.at) < self.radius + other.radius
    }
}
