//! Format 1, which must load for ever. `docs/saving.md` describes it.
//!
//! Some formats store neither names nor lengths of fields, so nothing here may be renamed, reordered, skipped or added:
//! any change is a new format. For the same reason no type of the runtime appears here. Nothing is recursive, so a file
//! cannot choose how deep it is read.

use serde::{Deserialize, Serialize};

pub(super) const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Saved {
    Messenger {
        clocks: Vec<SavedClock>,
        timers: Vec<SavedTimer>,
        queue: Vec<SavedQueued>,
        sticky: Vec<SavedSticky>,
    },
    /// It only names its clocks, which are not the object's to set.
    Object {
        clocks: Vec<String>,
        timers: Vec<SavedTimer>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedClock {
    pub(super) name: String,
    pub(super) now_ns: u64,
    /// Billionths of a nanosecond that scaling has left over.
    pub(super) remainder: u64,
    pub(super) speed_billionths: u64,
    pub(super) paused: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedTimer {
    pub(super) message: String,
    pub(super) payload: String,
    pub(super) sender: Option<String>,
    pub(super) target: Option<String>,
    pub(super) owner: Option<String>,
    pub(super) key: Option<String>,
    pub(super) clock: String,
    pub(super) remaining: Remaining,
    pub(super) fires: Fires,
    pub(super) paused: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Remaining {
    Ns(u64),
    Never,
    NextAdvance,
}

/// Never has a name of its own, because not every format can hold `u64::MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Span {
    Ns(u64),
    Never,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Fires {
    Once { delay: Span },
    Every { period: Span, times_left: Option<u32>, missed: SavedMissed },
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
    pub(super) sender: Option<String>,
    pub(super) target: Option<String>,
    pub(super) age_ns: u64,
    /// Whether a `process` has left it waiting, so that it can expire.
    pub(super) waited: bool,
    /// Whether a bridge brought it in, so that none sends it out again.
    pub(super) imported: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedSticky {
    pub(super) message: String,
    pub(super) payload: String,
    pub(super) sender: Option<String>,
    pub(super) age_ns: u64,
}
