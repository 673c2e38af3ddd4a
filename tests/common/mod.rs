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
