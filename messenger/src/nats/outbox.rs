//! What the messenger's thread hands to the bridge's: payloads to publish, and the word to close.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use tokio::sync::{Notify, watch};

use super::buffer::{Batch, Buffer};
use super::subjects::TopicId;
use crate::kernel::lock;

pub(super) struct Outbox {
    waiting: Mutex<Waiting>,
    has_news: Notify,
    /// When the worker was told to close, and how long it had to flush.
    grace: watch::Sender<Option<(Instant, Duration)>>,
    /// Once the worker has ended, whether it flushed.
    outcome: Mutex<Option<bool>>,
    has_ended: Condvar,
    /// Payloads that the client took, and those that it would not.
    published: AtomicU64,
    rejected: AtomicU64,
}

struct Waiting {
    buffer: Buffer<TopicId>,
    accepted: u64,
    /// Exports that were refused before they got here.
    unaccepted: u64,
    /// Published payloads that the server refused.
    denied: u64,
    is_closed: bool,
}

/// What has become of the exports. Each is counted once.
pub(super) struct ExportCounts {
    pub(super) exported: u64,
    pub(super) unsent: u64,
    pub(super) refused: u64,
}

impl Outbox {
    pub(super) fn new(limit: usize) -> Self {
        Self {
            waiting: Mutex::new(Waiting {
                buffer: Buffer::new(limit),
                accepted: 0,
                unaccepted: 0,
                denied: 0,
                is_closed: false,
            }),
            has_news: Notify::new(),
            grace: watch::Sender::new(None),
            outcome: Mutex::new(None),
            has_ended: Condvar::new(),
            published: AtomicU64::new(0),
            rejected: AtomicU64::new(0),
        }
    }

    /// Gives the reason for a refusal as text.
    pub(super) fn push(&self, topic: TopicId, payload: &[u8]) -> Result<(), String> {
        let mut waiting = lock(&self.waiting);
        let was_empty = waiting.buffer.is_empty();
        if waiting.is_closed {
            return Err("the bridge has been closed".to_owned());
        }
        if !waiting.buffer.push(topic, payload) {
            let limit = waiting.buffer.limit();
            return Err(format!("the export buffer of {limit} bytes is full: the server is away, or cannot keep up"));
        }
        waiting.accepted += 1;
        drop(waiting);
        if was_empty {
            self.has_news.notify_one();
        }
        Ok(())
    }

    /// Waits for payloads. Gives `None` when it is closed and empty.
    pub(super) async fn next_batch(&self) -> Option<Batch<TopicId>> {
        loop {
            {
                let mut waiting = lock(&self.waiting);
                if waiting.is_closed || !waiting.buffer.is_empty() {
                    return waiting.buffer.pop();
                }
            }
            self.has_news.notified().await;
        }
    }

    /// What is sent after closing does not change the outcome of closing.
    pub(super) fn count_unaccepted(&self) {
        let mut waiting = lock(&self.waiting);
        waiting.unaccepted += u64::from(!waiting.is_closed);
    }

    pub(super) fn count_published(&self) {
        self.published.fetch_add(1, Relaxed);
    }

    pub(super) fn count_rejected(&self) {
        self.rejected.fetch_add(1, Relaxed);
    }

    pub(super) fn count_denied(&self) {
        lock(&self.waiting).denied += 1;
    }

    pub(super) fn counts(&self) -> ExportCounts {
        let waiting = lock(&self.waiting);
        let (published, rejected) = (self.published.load(Relaxed), self.rejected.load(Relaxed));
        ExportCounts {
            exported: published.saturating_sub(waiting.denied),
            unsent: waiting.accepted - published - rejected,
            refused: waiting.unaccepted + rejected + waiting.denied,
        }
    }

    /// Only the first call counts.
    pub(super) fn close(&self, grace: Duration) {
        if !std::mem::replace(&mut lock(&self.waiting).is_closed, true) {
            self.grace.send_replace(Some((Instant::now(), grace)));
            self.has_news.notify_one();
        }
    }

    /// Waits to be closed, and gives the time that is left for flushing.
    pub(super) async fn closed(&self) -> Duration {
        let grace = self.grace.subscribe().wait_for(Option::is_some).await.ok().and_then(|grace| *grace);
        grace.map_or(Duration::ZERO, |(since, grace)| grace.saturating_sub(since.elapsed()))
    }

    pub(super) fn end(&self, has_flushed: bool) {
        *lock(&self.outcome) = Some(has_flushed);
        self.has_ended.notify_all();
    }

    /// Blocks until the worker has ended, and says whether it flushed in time.
    pub(super) fn wait_for_end(&self, timeout: Duration) -> bool {
        let waited = self.has_ended.wait_timeout_while(lock(&self.outcome), timeout, |outcome| outcome.is_none());
        *waited.unwrap_or_else(PoisonError::into_inner).0 == Some(true)
    }
}
