//! A total that a peer's closure keeps for itself, and that the checksum can still read.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Spares a handler the lookup of its own state, so that the peers are seen at their quickest.
///
/// It is atomic only because bevy_ecs and signals2 ask for `Sync`.
#[derive(Clone, Default, bevy_ecs::component::Component, ::evenio::component::Component)]
pub struct Tally(Arc<AtomicU64>);

impl Tally {
    /// With one thread, a load and a store do without a locked addition.
    pub fn add(&self, amount: u64) {
        self.0.store(self.total() + amount, Relaxed);
    }

    pub fn total(&self) -> u64 {
        self.0.load(Relaxed)
    }
}
