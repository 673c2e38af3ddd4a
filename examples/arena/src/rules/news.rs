//! What the rules say has happened. A new feature starts by listening to some of these.

use glam::Vec2;
use messenger::prelude::*;
use serde::{Deserialize, Serialize};

use super::combat::Sweep;
use super::kinds::{Breed, Loot};

#[derive(Category)]
pub struct News;

/// A new fight has replaced the last.
#[derive(Message, Clone, Debug)]
#[message(category = News)]
pub struct FightBegan;

/// The boss or the warrior has fallen.
#[derive(Message, Clone, Debug)]
#[message(category = News)]
pub struct FightEnded {
    pub won: bool,
}

/// Enemies are on their way. Waves count from 1.
#[derive(Message, Clone, Debug)]
#[message(category = News)]
pub struct WaveBegan {
    pub wave: usize,
    pub has_boss: bool,
}

/// The warrior swung his sword.
#[derive(Message, Clone, Debug)]
#[message(category = News)]
pub struct Swung(pub Sweep);

/// The warrior began a dash.
#[derive(Message, Clone, Debug)]
#[message(category = News)]
pub struct Dashed {
    pub from: Vec2,
    pub towards: Vec2,
}

/// The warrior lost a heart.
#[derive(Message, Clone, Debug)]
#[message(category = News)]
pub struct WarriorHurt {
    pub health: u32,
    pub at: Vec2,
}

/// An orc or the boss was hit, perhaps for the last time.
#[derive(Message, Clone, Debug)]
#[message(category = News)]
pub struct EnemyHurt {
    pub damage: u32,
    pub at: Vec2,
}

/// An orc was killed.
#[derive(Message, Clone, Debug)]
#[message(category = News)]
pub struct OrcDied {
    pub breed: Breed,
    pub at: Vec2,
}

/// The boss charged into a wall. Its task records this, and so needs serde's traits.
#[derive(Message, Clone, Debug, Serialize, Deserialize)]
#[message(category = News)]
pub struct BossCrashed {
    pub at: Vec2,
}

/// The boss was killed.
#[derive(Message, Clone, Debug)]
#[message(category = News)]
pub struct BossDied {
    pub at: Vec2,
}

/// The warrior batted a bolt back.
#[derive(Message, Clone, Debug)]
#[message(category = News)]
pub struct BoltReturned {
    pub at: Vec2,
}

/// The warrior walked over a pickup.
#[derive(Message, Clone, Debug)]
#[message(category = News)]
pub struct Collected {
    pub loot: Loot,
    pub at: Vec2,
}
