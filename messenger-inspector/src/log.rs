//! Recent deliveries and faults, and the search through them, which runs on the server's threads.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use messenger::{HistoryEntry, ListenerName, Trace};
use serde_json::{Value, json};

use crate::views::{MOST_ROWS, clipped};

const MOST_DELIVERIES: usize = 20_000;
const MOST_FAULTS: usize = 50;

struct Frame {
    number: u64,
    /// Never empty, and in the order of their numbers.
    deliveries: Vec<HistoryEntry>,
    skipped: u64,
    /// The deliveries during which there was a fault.
    faulty: Vec<u64>,
}

#[derive(Default)]
pub(crate) struct Log {
    frames: VecDeque<Arc<Frame>>,
    deliveries: usize,
    /// Each with its frame, newest first.
    faults: VecDeque<(u64, String)>,
    fault_count: u64,
}

impl Log {
    pub(crate) fn add_frame(&mut self, number: u64, Trace { mut deliveries, skipped, faults, .. }: Trace) {
        if !deliveries.is_empty() {
            deliveries.shrink_to_fit();
            self.deliveries += deliveries.len();
            let faulty = faults.into_iter().filter_map(|(_, during)| during).collect();
            self.frames.push_back(Arc::new(Frame { number, deliveries, skipped, faulty }));
        }
        while self.deliveries > MOST_DELIVERIES
            && let Some(oldest) = self.frames.pop_front()
        {
            self.deliveries -= oldest.deliveries.len();
        }
    }

    pub(crate) fn forget_after(&mut self, frame: u64) {
        let kept = self.frames.partition_point(|it| it.number <= frame);
        self.deliveries -= self.frames.drain(kept..).map(|it| it.deliveries.len()).sum::<usize>();
    }

    pub(crate) fn until(&self, frame: u64) -> Frames {
        Frames(self.frames.iter().take_while(|it| it.number <= frame).cloned().collect())
    }

    pub(crate) fn add_faults(&mut self, frame: u64, trace: &Trace) {
        self.fault_count += trace.faults.len() as u64 + trace.skipped_faults;
        for (fault, _) in trace.faults.iter().take(MOST_FAULTS) {
            self.faults.push_front((frame, clipped(&fault.to_string())));
        }
        self.faults.truncate(MOST_FAULTS);
    }

    pub(crate) fn clear_faults(&mut self) {
        (self.faults, self.fault_count) = Default::default();
    }

    pub(crate) fn faults(&self) -> Value {
        let rows = self.faults.iter().map(|(frame, text)| json!({ "frame": frame, "text": text }));
        json!({ "total": self.fault_count, "rows": Value::from_iter(rows) })
    }
}

/// A share of the log, oldest first.
pub(crate) struct Frames(Vec<Arc<Frame>>);

impl Frames {
    /// The latest deliveries that pass the filter, with their causes in the same frame. The newest frame is first.
    pub(crate) fn view(&self, filter: &str) -> Value {
        let (filter, mut room, mut frames) = (Filter::new(filter), MOST_ROWS, Vec::new());
        for frame in self.0.iter().rev() {
            let matches: Vec<_> = frame.deliveries.iter().filter(|entry| filter.passes(entry)).collect();
            let (mut rows, mut shown) = (BTreeMap::new(), 0);
            for &entry in &matches {
                if rows.len() >= room {
                    break;
                }
                rows.insert(entry.number, self.row(frame, entry, true));
                shown += 1;
                let mut cause = entry.cause;
                while let Some(entry) = cause.and_then(|number| frame.find(number))
                    && rows.len() < room
                    && !rows.contains_key(&entry.number)
                {
                    rows.insert(entry.number, self.row(frame, entry, false));
                    cause = entry.cause;
                }
            }
            if shown > 0 {
                room -= rows.len();
                frames.push(json!({
                    "frame": frame.number,
                    "time": frame.deliveries[0].time.as_secs_f64(),
                    "more": matches.len() - shown,
                    "skipped": frame.skipped,
                    "rows": Value::from_iter(rows.into_values()),
                }));
            }
            if room == 0 {
                break;
            }
        }
        frames.into()
    }

    fn row(&self, frame: &Frame, entry: &HistoryEntry, is_match: bool) -> Value {
        let earlier_cause = entry.cause.filter(|&number| frame.find(number).is_none()).and_then(|number| {
            let frame = &self.0[self.0.partition_point(|it| it.deliveries[0].number <= number).checked_sub(1)?];
            Some(json!({ "message": frame.find(number)?.message, "frame": frame.number }))
        });
        let name = |name: &Option<ListenerName>| name.as_ref().map(ToString::to_string);
        json!({
            "number": entry.number,
            "cause": entry.cause,
            "earlierCause": earlier_cause,
            "message": entry.message,
            "payload": entry.payload,
            "via": format!("{:?}", entry.via),
            "line": entry.sent_from.map(|call| format!("{}:{}", call.file(), call.line())),
            "sender": name(&entry.sender),
            "target": name(&entry.target),
            "heard": entry.heard,
            "hearers": Value::from_iter(entry.heard_by.iter().map(ToString::to_string)),
            "refusals": Value::from_iter(entry.refusals.iter().map(ToString::to_string)),
            "stoppedBy": name(&entry.stopped_by),
            "faulty": frame.faulty.contains(&entry.number),
            "matches": is_match,
        })
    }
}

impl Frame {
    fn find(&self, number: u64) -> Option<&HistoryEntry> {
        self.deliveries.binary_search_by_key(&number, |entry| entry.number).ok().map(|at| &self.deliveries[at])
    }
}

/// Words that a delivery must have, or with a `-` must not. `in:` looks only at its category, and `by:` only at its
/// sender, target and hearers.
struct Filter(Vec<String>);

impl Filter {
    const MOST_WORDS: usize = 32;

    fn new(text: &str) -> Self {
        Self(text.split_whitespace().filter(|&it| it != "-").take(Self::MOST_WORDS).map(str::to_lowercase).collect())
    }

    fn passes(&self, entry: &HistoryEntry) -> bool {
        self.0.iter().all(|word| word.strip_prefix('-').map_or_else(|| has(entry, word), |word| !has(entry, word)))
    }
}

fn has(entry: &HistoryEntry, word: &str) -> bool {
    let is_in = |text: &str, word| text.to_lowercase().contains(word);
    let mut names = entry.sender.iter().chain(&entry.target).chain(&entry.heard_by).map(ToString::to_string);
    if let Some(category) = word.strip_prefix("in:") {
        entry.message.strip_prefix(category).is_some_and(|rest| rest.starts_with('.'))
    } else if let Some(listener) = word.strip_prefix("by:") {
        names.any(|name| is_in(&name, listener))
    } else {
        is_in(entry.message, word)
            || entry.payload.as_ref().is_some_and(|payload| is_in(payload, word))
            || names.any(|name| is_in(&name, word))
    }
}
