//! Timers as a `BTreeMap`, ordered by deadline and then by when they were scheduled.

use std::collections::BTreeMap;
use std::time::Duration;

use super::listeners::{Listener, counter};
use crate::workload::Payload;
use crate::workload::timing::{Cancel, Schedule};

/// The deadline in nanoseconds, and a serial number.
type Key = (u64, u64);

pub struct TreeTimers {
    now: u64,
    scheduled: u64,
    pending: BTreeMap<Key, Payload>,
    listener: Box<dyn Listener>,
}

impl Default for TreeTimers {
    fn default() -> Self {
        Self { now: 0, scheduled: 0, pending: BTreeMap::new(), listener: counter(0) }
    }
}

impl Schedule for TreeTimers {
    type Handle = Key;

    fn schedule(&mut self, delay: Duration, payload: Payload) -> Key {
        self.scheduled += 1;
        let key = (self.now + delay.as_nanos() as u64, self.scheduled);
        self.pending.insert(key, payload);
        key
    }

    fn advance(&mut self, step: Duration) {
        self.now += step.as_nanos() as u64;
        while let Some(first) = self.pending.first_entry()
            && first.key().0 <= self.now
        {
            self.listener.hear(&first.remove());
        }
    }

    fn total(&self) -> u64 {
        self.listener.total()
    }
}

impl Cancel for TreeTimers {
    fn cancel(&mut self, timer: Key) {
        self.pending.remove(&timer);
    }
}

#[cfg(feature = "serde")]
impl crate::workload::timing::Save for TreeTimers {
    /// Each timer's remaining time, and its payload as the same text that our snapshots hold.
    type Snapshot = Vec<(Duration, String)>;

    fn save(&mut self) -> Self::Snapshot {
        let saved = self.pending.iter().map(|(&(deadline, _), payload)| {
            let text = ron::to_string(payload).expect("a payload is two numbers");
            (Duration::from_nanos(deadline - self.now), text)
        });
        saved.collect()
    }

    fn restore(&mut self, snapshot: &Self::Snapshot) {
        for (remaining, text) in snapshot {
            self.schedule(*remaining, ron::from_str(text).expect("`save` wrote it"));
        }
    }
}
