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

/// The baseline of the rows that ask how our costs grow.
pub const OURS_WITH_FEWER: Contestant = Contestant { name: "with fewer", ..OURS };

pub const HAND_WRITTEN: Contestant = Contestant { name: "hand-written", enter: hand_written::enter };

/// Named here because it is one row's baseline, even in a build without the peers.
pub const BEVY_NAME: &str = "bevy_ecs";

pub fn all() -> impl Iterator<Item = Contestant> {
    let contestants = [OURS, HAND_WRITTEN].into_iter();
    #[cfg(feature = "peers")]
    let contestants = contestants.chain(peers::ALL.iter().copied());
    contestants
}
