//! What the tests of the runtime share: a log, a few messages, and a listener that notes what it hears.

#![allow(dead_code, unused_imports, reason = "each test binary uses a part")]

mod log;
mod messages;
mod panics;
mod probe;

use std::time::Duration;

pub use log::*;
pub use messages::*;
pub use messenger::prelude::*;
pub use panics::*;
pub use probe::*;

pub const fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

pub const fn ns(count: u64) -> Duration {
    Duration::from_nanos(count)
}

/// The time on the main clock.
pub fn now(messenger: &Messenger) -> Duration {
    messenger.clock(ClockId::MAIN).now()
}

/// The same numbers on every run.
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) % bound
    }
}
