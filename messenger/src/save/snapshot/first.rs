//! The records of format 1, which must load for ever, and what they mean in the present format.
//!
//! Some formats store neither names nor lengths of fields, so nothing here may be renamed, reordered, skipped or added.

use serde::{Deserialize, Serialize};

use super::clock_name::ClockName;
use super::format::{self, Fires, FirstDelay, Remaining, SavedReach, Span};
use crate::kernel::NORMAL_SPEED;
use crate::save::optional::{Optional, Spelling};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Saved {
    Messenger { clocks: Vec<SavedClock>, timers: Vec<SavedTimer>, queue: Vec<SavedQueued>, sticky: Vec<SavedSticky> },
    Object { clocks: Vec<String>, timers: Vec<SavedTimer> },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedClock {
    name: String,
    now_ns: u64,
    remainder: u64,
    speed_billionths: u64,
    paused: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedTimer {
    message: String,
    payload: String,
    #[serde(default)]
    sender: Optional<String>,
    #[serde(default)]
    target: Optional<String>,
    #[serde(default)]
    owner: Optional<String>,
    #[serde(default)]
    key: Optional<String>,
    clock: String,
    remaining: Remaining,
    fires: Fires,
    paused: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedQueued {
    message: String,
    payload: String,
    #[serde(default)]
    sender: Optional<String>,
    #[serde(default)]
    target: Optional<String>,
    age_ns: u64,
    waited: bool,
    imported: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedSticky {
    message: String,
    payload: String,
    #[serde(default)]
    sender: Optional<String>,
    age_ns: u64,
}

impl Saved {
    /// Visits each optional field that has no value, with its list, its place there and its name.
    pub(super) fn each_unset(&mut self, mut visit: impl FnMut(&'static str, usize, &'static str, &mut Spelling)) {
        let (timers, queue, sticky): (_, &mut [_], &mut [_]) = match self {
            Self::Messenger { timers, queue, sticky, .. } => (timers, queue, sticky),
            Self::Object { timers, .. } => (timers, &mut [], &mut []),
        };
        let mut field = |list, at, name, unset: Option<&mut Spelling>| unset.map(|it| visit(list, at, name, it));
        for (at, timer) in timers.iter_mut().enumerate() {
            field("timers", at, "sender", timer.sender.spelling());
            field("timers", at, "target", timer.target.spelling());
            field("timers", at, "owner", timer.owner.spelling());
            field("timers", at, "key", timer.key.spelling());
            if let Fires::Every { times_left, .. } = &mut timer.fires {
                field("timers", at, "times_left", times_left.spelling());
            }
        }
        for (at, queued) in queue.iter_mut().enumerate() {
            field("queue", at, "sender", queued.sender.spelling());
            field("queue", at, "target", queued.target.spelling());
        }
        for (at, kept) in sticky.iter_mut().enumerate() {
            field("sticky", at, "sender", kept.sender.spelling());
        }
    }

    pub(super) fn upgraded(&self) -> format::Saved {
        match self.clone() {
            Self::Messenger { clocks, timers, queue, sticky } => format::Saved::Messenger {
                clocks: clocks.into_iter().map(clock).collect(),
                timers: timers.into_iter().map(timer).collect(),
                queue: queue.into_iter().map(queued).collect(),
                sticky: sticky.into_iter().map(kept).collect(),
                tasks: format::SavedTasks::default(),
            },
            Self::Object { clocks, timers } => {
                let new =
                    |name| SavedClock { name, now_ns: 0, remainder: 0, speed_billionths: NORMAL_SPEED, paused: false };
                format::Saved::Object {
                    clocks: clocks.into_iter().map(new).map(clock).collect(),
                    timers: timers.into_iter().map(timer).collect(),
                    queue: Vec::new(),
                    tasks: format::SavedTasks::default(),
                }
            }
        }
    }
}

fn clock(SavedClock { name, now_ns, remainder, speed_billionths, paused }: SavedClock) -> format::SavedClock {
    let (name, parent, paused_for) = (ClockName::Saved(&name).to_string(), None.into(), Span::Ns(0));
    format::SavedClock { name, parent, now_ns, remainder, speed_billionths, paused, paused_for, owed_ns: 0 }
}

fn timer(timer: SavedTimer) -> format::SavedTimer {
    let SavedTimer { message, payload, sender, target, owner, key, clock, remaining, fires, paused } = timer;
    format::SavedTimer {
        message,
        payload,
        sender,
        target,
        reach: SavedReach::Parts,
        owner,
        key,
        clock: ClockName::Saved(&clock).to_string(),
        default_clock: false,
        remaining,
        first_delay: FirstDelay::None,
        fires,
        paused,
    }
}

fn queued(queued: SavedQueued) -> format::SavedQueued {
    let SavedQueued { message, payload, sender, target, age_ns, waited, imported } = queued;
    let reach = SavedReach::Parts;
    format::SavedQueued { message, payload, sender, target, reach, age_ns, waited, imported, sealed: false }
}

fn kept(SavedSticky { message, payload, sender, age_ns }: SavedSticky) -> format::SavedSticky {
    format::SavedSticky { message, payload, sender, age_ns, owed_to: Vec::new(), heard_by: Vec::new() }
}
