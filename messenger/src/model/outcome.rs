//! What delivering calls report.

/// What became of one message.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Delivery {
    /// How many handlers ran, wires acted and tasks took it. Follow-ups are not counted.
    pub heard: usize,
    /// Whether a listener called [`stop`](crate::Context::stop).
    pub stopped: bool,
    /// How many of those handlers returned an error. Each is also a [`Fault::Failed`](crate::Fault::Failed).
    pub failed: usize,
}

/// What one `process` did. It counts queued messages, not their follow-ups.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Report {
    /// Messages that had their turn, heard or not.
    pub delivered: usize,
    /// Messages dropped at their turn for being older than their `max_age_ms`.
    pub expired: usize,
    /// Messages replaced by a newer one between the beginning of the last `process` and that of this one.
    pub coalesced: usize,
    /// Messages still queued, those that this `process` caused included.
    pub remaining: usize,
}
