//! The records of format 2, which must load for ever. `docs/formats.md` describes them. Format 1 shares the enums
//! `Remaining`, `Span`, `Fires` and `SavedMissed`.
//!
//! Some formats store neither names nor lengths of fields, so nothing here may be renamed, reordered, skipped or added:
//! any change is a new format. For the same reason no type of the runtime appears here. Nothing is recursive, so a file
//! cannot choose how deep it is read.

use serde::{Deserialize, Serialize};

use crate::save::optional::{Optional, Spelling};
use crate::save::records::{self, Awaits, Due, records};
use crate::save::task::stored::Task;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Saved {
    Messenger {
        clocks: Vec<SavedClock>,
        timers: Vec<SavedTimer>,
        queue: Vec<SavedQueued>,
        sticky: Vec<SavedSticky>,
        tasks: SavedTasks,
    },
    Object {
        clocks: Vec<SavedClock>,
        timers: Vec<SavedTimer>,
        queue: Vec<SavedQueued>,
        tasks: SavedTasks,
    },
}

impl Saved {
    /// Visits each optional field that has no value, with its list, its place there and its name.
    pub(super) fn each_unset(&mut self, mut visit: impl FnMut(&'static str, usize, &'static str, &mut Spelling)) {
        let (clocks, timers, queue, sticky): (_, _, _, &mut [_]) = match self {
            Self::Messenger { clocks, timers, queue, sticky, .. } => (clocks, timers, queue, sticky),
            Self::Object { clocks, timers, queue, .. } => (clocks, timers, queue, &mut []),
        };
        let mut field = |list, at, name, unset: Option<&mut Spelling>| unset.map(|it| visit(list, at, name, it));
        for (at, clock) in clocks.iter_mut().enumerate() {
            field("clocks", at, "parent", clock.parent.spelling());
        }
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
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedClock {
    pub(super) name: String,
    #[serde(default)]
    pub(super) parent: Optional<String>,
    pub(super) now_ns: u64,
    /// Billionths of a nanosecond that scaling has left over.
    pub(super) remainder: u64,
    pub(super) speed_billionths: u64,
    pub(super) paused: bool,
    /// What is left of a `pause_for`.
    pub(super) paused_for: Span,
    /// Time that an `advance` has given it, and that it has yet to move through.
    pub(super) owed_ns: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedTimer {
    pub(super) message: String,
    pub(super) payload: String,
    #[serde(default)]
    pub(super) sender: Optional<String>,
    #[serde(default)]
    pub(super) target: Optional<String>,
    pub(super) reach: SavedReach,
    #[serde(default)]
    pub(super) owner: Optional<String>,
    #[serde(default)]
    pub(super) key: Optional<String>,
    pub(super) clock: String,
    /// Whether it took its clock by default, and so follows its listeners to another.
    pub(super) default_clock: bool,
    pub(super) remaining: Remaining,
    pub(super) first_delay: FirstDelay,
    pub(super) fires: Fires,
    pub(super) paused: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Remaining {
    Ns(u64),
    Never,
    NextAdvance,
    /// None, and so many nanoseconds more than its span have elapsed.
    OverdueNs(u64),
}

/// Never has a name of its own, because not every format can hold `u64::MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Span {
    Ns(u64),
    Never,
}

impl Span {
    pub(super) fn of(nanos: u64) -> Self {
        if nanos == u64::MAX { Self::Never } else { Self::Ns(nanos) }
    }

    pub(super) fn nanos(self) -> u64 {
        if let Self::Ns(nanos) = self { nanos } else { u64::MAX }
    }
}

/// That of `first_after`, until it has passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum FirstDelay {
    None,
    Ns(u64),
    Never,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum SavedReach {
    Parts,
    Only,
    Upward,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Fires {
    Once {
        delay: Span,
    },
    Every {
        period: Span,
        #[serde(default)]
        times_left: Optional<u32>,
        missed: SavedMissed,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum SavedMissed {
    CatchUp,
    Once,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedQueued {
    pub(super) message: String,
    pub(super) payload: String,
    #[serde(default)]
    pub(super) sender: Optional<String>,
    #[serde(default)]
    pub(super) target: Optional<String>,
    pub(super) reach: SavedReach,
    pub(super) age_ns: u64,
    /// Whether a `process` has left it waiting, so that it can expire.
    pub(super) waited: bool,
    /// Whether a bridge brought it in, so that none sends it out again.
    pub(super) imported: bool,
    /// Whether it coalesces, but no newer message may take its place any more.
    pub(super) sealed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedSticky {
    pub(super) message: String,
    pub(super) payload: String,
    #[serde(default)]
    pub(super) sender: Optional<String>,
    pub(super) age_ns: u64,
    /// Those who listen to it, and have yet to hear it.
    pub(super) owed_to: Vec<String>,
    /// Those who have heard it, and no longer listen.
    pub(super) heard_by: Vec<String>,
}

records! {
    /// Tasks are numbered from 0. Each list but the last is oldest first.
    #[derive(Default)]
    pub(super) struct SavedTasks {
        pub(super) running: Vec<SavedTask>,
        pub(super) sleeps: Vec<SavedSleep>,
        pub(super) waits: Vec<SavedWait>,
        /// Those that run in the next delivering call.
        pub(super) ready: Vec<u32>,
    }

    pub(super) struct SavedTask {
        pub(super) owner: TaskOwner,
        pub(super) task: Task,
    }

    pub(super) enum TaskOwner {
        Nobody,
        Listener(String),
        Task(u32),
    }

    /// It runs on its listener's clock.
    pub(super) struct SavedSleep {
        pub(super) task: u32,
        pub(super) wait: u32,
        /// How many of the snapshot's timers were scheduled before it.
        pub(super) older_timers: u32,
        pub(super) span: records::Span,
        pub(super) due: Due,
        pub(super) paused: bool,
    }

    pub(super) struct SavedWait {
        pub(super) task: u32,
        pub(super) wait: u32,
        pub(super) awaits: Awaits,
    }
}
