//! The listener that stands for a bridge.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::error::CloseError;
use super::outbox::{ExportCounts, Outbox};
use super::reporter::BridgeCounts;
use crate::kernel::handler::DeclaredListener;

/// How long the thread of a bridge that was removed without `close` goes on trying to flush.
const GRACE: Duration = Duration::from_secs(5);

/// A [`Bridge`](crate::Bridge) at work: the listener whose id [`attach`](crate::Bridge::attach) gives.
///
/// It is the sender of all that it imports. Removing it, or dropping its messenger, returns at once and leaves its
/// thread five seconds to flush. A program that is about to exit calls [`close`](Self::close) instead.
pub struct AttachedBridge {
    pub(super) outbox: Arc<Outbox>,
    pub(super) counts: Arc<BridgeCounts>,
}

inventory::submit!(DeclaredListener::transient::<AttachedBridge>());

/// How many messages have crossed a bridge, and how many have not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct BridgeStats {
    /// Handed to the connection, and not refused by the server. Delivery is at most once, so some may not have arrived.
    pub exported: u64,
    /// Taken for export, and not handed to the connection.
    pub unsent: u64,
    /// Put in the queue.
    pub imported: u64,
    /// Refused on the way in or out, each with a [`Fault::Network`](crate::Fault::Network).
    pub refused: u64,
}

impl AttachedBridge {
    /// Sends what waits, and blocks until the server has confirmed it or `timeout` has passed. Either way the
    /// connection ends, and later exports are refused.
    ///
    /// ```no_run
    /// # use messenger::{Bridge, Messenger};
    /// # use std::time::Duration;
    /// # let mut messenger = Messenger::new();
    /// # let bridge = Bridge::new("nats://127.0.0.1:4222").attach(&mut messenger)?;
    /// messenger[bridge].close(Duration::from_secs(2))?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the time ran out first, the server is away and cannot confirm what has already left, or any export since
    /// the bridge was attached has been refused.
    pub fn close(&self, timeout: Duration) -> Result<(), CloseError> {
        self.outbox.close(timeout);
        let is_confirmed = self.outbox.wait_for_end(timeout);
        let ExportCounts { unsent, refused, .. } = self.outbox.counts();
        if is_confirmed && refused == 0 { Ok(()) } else { Err(CloseError { unsent, refused, is_confirmed }) }
    }

    /// The counts so far.
    #[must_use]
    pub fn stats(&self) -> BridgeStats {
        let ExportCounts { exported, unsent, .. } = self.outbox.counts();
        BridgeStats {
            exported,
            unsent,
            imported: self.counts.imported.load(Relaxed),
            refused: self.counts.refused.load(Relaxed),
        }
    }
}

impl Drop for AttachedBridge {
    fn drop(&mut self) {
        self.outbox.close(GRACE);
    }
}

impl fmt::Debug for AttachedBridge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AttachedBridge").field("stats", &self.stats()).finish_non_exhaustive()
    }
}
