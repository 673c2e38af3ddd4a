//! A stretch of game time at whose end nothing has to happen, such as a cooldown. Where something has to, use a timer.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// Two moments on one clock. Clocks are saved, so they still hold after loading.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Countdown {
    begins: Duration,
    ends: Duration,
}

impl Countdown {
    pub fn new(now: Duration, length: Duration) -> Self {
        Self { begins: now, ends: now + length }
    }

    pub fn is_running(self, now: Duration) -> bool {
        now < self.ends
    }

    pub fn remaining(self, now: Duration) -> Duration {
        self.ends.saturating_sub(now)
    }

    /// From 0 to 1.
    pub fn progress(self, now: Duration) -> f32 {
        let length = self.ends.saturating_sub(self.begins);
        if self.is_running(now) { 1.0 - self.remaining(now).div_duration_f32(length).min(1.0) } else { 1.0 }
    }
}
