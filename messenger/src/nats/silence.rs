//! Telling a dead server from a slow link.
//!
//! The client would give up after a fixed time with no whole message from the server. But one import may take longer
//! than that, and the server can answer nothing that waits behind a long export. So any byte is a sign of life here, and
//! a long export is given time.

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use futures_util::FutureExt;
use tokio::time::sleep;

use super::connection::Connection;

const SECONDS_OF_PATIENCE: usize = 15;
const SECONDS_BETWEEN_PINGS: usize = 5;

/// With a ping after every so many bytes of exports, a server that is reading keeps answering.
pub(super) const BYTES_BETWEEN_PINGS: usize = 16 * 1024;

/// At this speed 1 MiB takes about as long as a server waits, by default, for the answer to a ping of its own.
const FEWEST_BYTES_A_SECOND: usize = 4 * 1024;

#[derive(Default)]
pub(super) struct Silence {
    /// The longest export that may be on its way, of those before the round trip that is under way, and of those since.
    earlier: Cell<usize>,
    recent: Cell<usize>,
}

impl Silence {
    pub(super) fn note_export(&self, size: usize) {
        if size > BYTES_BETWEEN_PINGS {
            self.recent.set(self.recent.get().max(size));
        }
    }

    fn longest(&self) -> usize {
        self.earlier.get().max(self.recent.get())
    }

    /// Ends when the server has been silent for too long, and says for how many seconds.
    pub(super) async fn until_too_long(&self, connection: &Connection) -> usize {
        tokio::select! {
            seconds = self.count_seconds(connection) => seconds,
            never = self.forget_what_has_crossed(connection) => never,
        }
    }

    /// It counts its own sleeps, so a process that was suspended does not blame the server.
    async fn count_seconds(&self, connection: &Connection) -> usize {
        let (statistics, mut pinger) = (connection.client.statistics(), None);
        let (mut heard, mut seconds) = (0, 0);
        while seconds < SECONDS_OF_PATIENCE + self.longest() / FEWEST_BYTES_A_SECOND {
            sleep(Duration::from_secs(1)).await;
            let before = std::mem::replace(&mut heard, statistics.in_bytes.load(Relaxed));
            seconds = if heard == before && connection.link().epoch.is_some() { seconds + 1 } else { 0 };
            if seconds > 0 && seconds.is_multiple_of(SECONDS_BETWEEN_PINGS) {
                // If the client has no room for it, it has pings among its exports.
                connection.ping(&mut pinger).now_or_never();
            }
        }
        seconds
    }

    /// Never ends.
    async fn forget_what_has_crossed(&self, connection: &Connection) -> usize {
        loop {
            sleep(Duration::from_secs(1)).await;
            if let Some(epoch) = connection.link().epoch.filter(|_| self.longest() > 0) {
                self.earlier.set(self.longest());
                self.recent.set(0);
                if connection.round_trip(epoch).await.is_some() {
                    self.earlier.set(0);
                }
            }
        }
    }
}
