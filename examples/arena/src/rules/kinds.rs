//! The kinds of orc and of loot, and the order in which the orcs come.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Breed {
    Grunt,
    Runner,
    Archer,
    Brute,
}

pub struct Stats {
    pub health: u32,
    pub radius: f32,
    pub speed: f32,
    /// How far its attack goes.
    pub reach: f32,
    pub wind_up_ms: u64,
}

impl Breed {
    pub fn stats(self) -> Stats {
        match self {
            Self::Grunt => Stats { health: 2, radius: 15.0, speed: 105.0, reach: 58.0, wind_up_ms: 420 },
            Self::Runner => Stats { health: 1, radius: 11.0, speed: 200.0, reach: 46.0, wind_up_ms: 300 },
            Self::Archer => Stats { health: 1, radius: 13.0, speed: 80.0, reach: 420.0, wind_up_ms: 800 },
            Self::Brute => Stats { health: 6, radius: 25.0, speed: 70.0, reach: 115.0, wind_up_ms: 750 },
        }
    }
}

/// The boss comes after the last of these.
pub const WAVES: [&[Breed]; 3] = {
    use Breed::{Archer as A, Brute as B, Grunt as G, Runner as R};
    [
        &[G, G, G, R, G, G, R, R],
        &[G, A, G, R, R, A, G, B, R, R, G, A, G, R],
        &[B, G, G, A, R, R, R, G, A, B, G, G, R, R, A, G, B, R, R, G, A, R],
    ]
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Loot {
    /// Heals.
    Heart,
    /// Makes the sword go all the way round, twice as hard.
    Fury,
    /// Goes off where it lies, spares the warrior, and stuns every orc that is left.
    Bomb,
}

impl Loot {
    pub const ALL: [Self; 3] = [Self::Heart, Self::Fury, Self::Bomb];
    pub const BOMB_REACH: f32 = 240.0;
}
