//! The time spent in each handler, over the latest frames.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use messenger::HandlerTime;
use serde_json::{Value, json};

use crate::views::MOST_ROWS;

const FRAMES: usize = 120;

/// Only frames in which a handler ran are counted.
#[derive(Default)]
pub(crate) struct Times(VecDeque<Vec<HandlerTime>>);

impl Times {
    pub(crate) fn add_frame(&mut self, times: Vec<HandlerTime>) {
        if !times.is_empty() {
            self.0.push_front(times);
            self.0.truncate(FRAMES);
        }
    }

    pub(crate) fn view(&self) -> Value {
        let mut sums = BTreeMap::<_, (Duration, Duration, u64)>::new();
        for time in self.0.iter().flatten() {
            let sum = sums.entry((&time.listener_type, time.message)).or_default();
            *sum = (sum.0 + time.total, sum.1.max(time.longest), sum.2 + time.calls);
        }
        let mut sums = Vec::from_iter(sums);
        sums.sort_by_key(|(_, sum)| Reverse(sum.0));
        let rows = sums.iter().take(MOST_ROWS).map(|((listener, message), (total, longest, calls))| {
            let (total, longest) = (total.as_secs_f64(), longest.as_secs_f64());
            json!({ "listener": listener, "message": message, "total": total, "longest": longest, "calls": calls })
        });
        json!({ "frames": self.0.len(), "total": sums.len(), "rows": Value::from_iter(rows) })
    }
}
