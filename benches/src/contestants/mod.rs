//! Everyone who takes part, each doing the workloads in its own way.

mod hand_written;
pub mod ours;
#[cfg(feature = "peers")]
mod peers;

use crate::workload::{Round, Size, Workload};

#[derive(Clone, Copy)]
pub struct Contestant {
    pub name: &'static str,
    /// Sets up for a workload, or gives `None` for one that it has no way to do.
    pub enter: fn(Workload, Size) -> Option<Round>,
}

pub const OURS: Contestant = Contestant { name: "messenger", enter: ours::enter };

/// Those that rows name as baselines, even in a build without the peers.
pub mod names {
    pub const HAND_WRITTEN: &str = "hand-written";
    pub const BEVY: &str = "bevy_ecs";
    pub const BEVY_QUERY: &str = "bevy_ecs query";
    pub const DELAY_QUEUE: &str = "DelayQueue";
    pub const EVENIO: &str = "evenio";
    pub const EVENIO_QUERY: &str = "evenio query";
    pub const SIGNALS: &str = "signals2";
    pub const STAKKER: &str = "stakker";
}

/// Ours comes first.
pub fn all() -> impl Iterator<Item = Contestant> {
    let contestants = [OURS, Contestant { name: names::HAND_WRITTEN, enter: hand_written::enter }].into_iter();
    #[cfg(feature = "peers")]
    let contestants = contestants.chain(peers::ALL.iter().copied());
    contestants
}
