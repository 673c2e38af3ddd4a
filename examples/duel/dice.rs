//! Seeded luck, for the players and the network.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

/// The same occasion always gives the same number.
pub fn roll(occasion: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(occasion)
}
