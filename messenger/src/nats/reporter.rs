//! Counting what crosses a bridge, and reporting what does not.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::kernel::Kernel;
use crate::model::fault::Fault;
use crate::model::id::ListenerId;

#[derive(Default)]
pub(super) struct BridgeCounts {
    pub(super) imported: AtomicU64,
    pub(super) refused: AtomicU64,
}

#[derive(Clone)]
pub(super) struct Reporter {
    pub(super) bridge: ListenerId,
    pub(super) counts: Arc<BridgeCounts>,
}

impl Reporter {
    /// Each refused message is a fault of its own, so that the faults and the messages that crossed add up.
    #[cold]
    pub(super) fn refuse(&self, kernel: &mut Kernel, subject: Option<&str>, text: String) {
        self.counts.refused.fetch_add(1, Relaxed);
        kernel.report(Fault::Network { bridge: self.bridge, subject: subject.map(str::to_owned), text });
    }

    /// Reports trouble with the connection, rather than with a message.
    #[cold]
    pub(super) fn complain(&self, kernel: &mut Kernel, text: String) {
        kernel.report(Fault::Network { bridge: self.bridge, subject: None, text });
    }
}
