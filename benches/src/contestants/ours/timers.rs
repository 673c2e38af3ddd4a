//! Timers on the main clock, which broadcast to one listener.

use std::time::Duration;

use messenger::prelude::*;

use super::listeners::{Counter, Ping, listening};
use crate::workload::Payload;
use crate::workload::timing::{Cancel, Schedule};

pub struct MessengerTimers {
    messenger: Messenger,
    listener: Id<Counter>,
}

impl Default for MessengerTimers {
    fn default() -> Self {
        let mut messenger = Messenger::new();
        let listener = listening(&mut messenger);
        Self { messenger, listener }
    }
}

impl Schedule for MessengerTimers {
    type Handle = TimerId;

    fn schedule(&mut self, delay: Duration, payload: Payload) -> TimerId {
        self.messenger.schedule(Ping(payload), Timer::after(delay))
    }

    fn advance(&mut self, step: Duration) {
        self.messenger.advance(step);
    }

    fn total(&self) -> u64 {
        self.messenger[self.listener].total
    }
}

impl Cancel for MessengerTimers {
    fn cancel(&mut self, timer: TimerId) {
        self.messenger.cancel(timer);
    }
}

#[cfg(feature = "serde")]
impl crate::workload::timing::Save for MessengerTimers {
    type Snapshot = messenger::Snapshot;

    fn save(&mut self) -> Self::Snapshot {
        self.messenger.save().expect("the timers name no listener")
    }

    fn restore(&mut self, snapshot: &Self::Snapshot) {
        self.messenger.restore(snapshot).expect("`save` wrote it");
    }
}
