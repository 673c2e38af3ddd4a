//! The same numbers on every run.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, bound: u32) -> u32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as u32 % bound
    }

    pub fn one_in(&mut self, count: u32) -> bool {
        self.below(count) == 0
    }

    /// Other dice, which the next throws of these do not foretell.
    pub fn split(&mut self) -> Self {
        Self(u64::from(self.below(u32::MAX)).wrapping_mul(0x9E37_79B9_7F4A_7C15))
    }

    /// One of the newest few keys.
    pub fn pick<K: Copy>(&mut self, map: &BTreeMap<K, u32>) -> Option<K> {
        map.keys().rev().nth(self.below(map.len().clamp(1, 8) as u32) as usize).copied()
    }
}
