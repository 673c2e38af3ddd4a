//! The bridge's thread: it publishes the outbox and fills the intake until it is closed.

use std::future::pending;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;
use std::{io, thread};

use bytes::Bytes;
use tokio::time::sleep;

use super::connection::{Connection, Trouble};
use super::dialling::Dialling;
use super::import::Importer;
use super::intake::Arrival;
use super::outbox::Outbox;
use super::subjects::{Subjects, TopicId};
use super::subscription::Subscription;

/// How many bytes the client may be given before it must have written them. It bounds its own line only by count.
const MOST_UNWRITTEN: usize = 1024 * 1024;

/// The client takes silence for death, and on a slow link its own pings wait behind megabytes of exports. With a ping
/// after every so many bytes, a server that is reading keeps answering.
const BYTES_BETWEEN_PINGS: usize = 16 * 1024;

pub(super) struct Worker {
    pub(super) dialling: Dialling,
    pub(super) subjects: Arc<Subjects>,
    pub(super) outbox: Arc<Outbox>,
    pub(super) importer: Arc<Importer>,
    pub(super) max_payload: usize,
}

impl Worker {
    pub(super) fn spawn(self) -> io::Result<()> {
        thread::Builder::new().name("messenger-bridge".to_owned()).spawn(move || self.run()).map(drop)
    }

    fn run(self) {
        let outcome = self.serve_on_runtime();
        self.outbox.close(Duration::ZERO);
        let (has_flushed, unsent) = (outcome == Ok(true), self.outbox.counts().unsent);
        if outcome.is_err() || unsent > 0 {
            // This ends by calling the `on_wake` hook, which may be what panicked.
            _ = catch_unwind(AssertUnwindSafe(|| {
                self.importer.receive(|intake| {
                    if let Err(cause) = outcome {
                        intake.complain(format!("it has closed, because {cause}"));
                        intake.announce_loss();
                    }
                    intake.abandoned = unsent;
                });
            }));
        }
        self.outbox.end(has_flushed);
    }

    /// Says whether all was flushed, or why the bridge stopped before it was told to.
    fn serve_on_runtime(&self) -> Result<bool, String> {
        // It is made here because a runtime must not be dropped inside another, which the caller may be in.
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|error| format!("it cannot start: {error}"))?;
        let outcome = catch_unwind(AssertUnwindSafe(|| runtime.block_on(self.serve_until_closed())));
        // Dropping it would wait for a name lookup that hangs.
        runtime.shutdown_background();
        outcome.unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<&str>().copied().or(panic.downcast_ref::<String>().map(String::as_str));
            Err(format!("its thread panicked: {}", text.unwrap_or("no text was given")))
        })
    }

    async fn serve_until_closed(&self) -> Result<bool, String> {
        tokio::select! {
            biased;
            outcome = self.serve() => outcome,
            () = async { sleep(self.outbox.closed().await).await } => Ok(false),
        }
    }

    async fn serve(&self) -> Result<bool, String> {
        let (client, events) = tokio::select! {
            connected = self.dialling.connect(|text| self.report(Trouble::Complaint(text))) => connected,
            () = self.closed_with_nothing_unsent() => return Ok(true),
        };
        let connection = Connection::new(client, self.subjects.stem());
        let subscription =
            Subscription { connection: &connection, importer: &self.importer, max_payload: self.max_payload };
        tokio::select! {
            biased;
            () = subscription.keep() => {}
            () = connection.follow(events, |trouble| self.report(trouble)) => {}
            has_flushed = self.export(&connection) => return Ok(has_flushed),
        }
        // Tokio catches a panic in the client's own task, and all that shows is the end of its events.
        Err("its client panicked".to_owned())
    }

    async fn closed_with_nothing_unsent(&self) {
        self.outbox.closed().await;
        if self.outbox.counts().unsent > 0 {
            pending().await
        }
    }

    /// Ends once the outbox is closed and empty, and says whether the server confirmed the last of it.
    async fn export(&self, connection: &Connection) -> bool {
        let (mut unwritten, mut unpinged, mut pinger) = (0, 0, None);
        while let Some(batch) = self.outbox.next_batch().await {
            // Payloads wait here, not in the client, so that they can be counted if the server never comes back.
            connection.until_open_to_exports().await;
            let bytes = Bytes::from(batch.bytes);
            for (topic, payload) in batch.entries {
                unpinged += self.subjects.topic(topic).subject.len() + payload.len();
                self.publish(connection, topic, bytes.slice(payload)).await;
                if unpinged >= BYTES_BETWEEN_PINGS {
                    connection.ping(&mut pinger).await;
                    unpinged = 0;
                }
            }
            unwritten += bytes.len();
            if unwritten >= MOST_UNWRITTEN {
                connection.client.flush().await.ok();
                unwritten = 0;
            }
        }
        match connection.link().epoch {
            _ if self.outbox.counts().exported == 0 => true,
            Some(epoch) => connection.round_trip(epoch).await.is_some(),
            None => false,
        }
    }

    async fn publish(&self, connection: &Connection, topic: TopicId, payload: Bytes) {
        let (size, limit) = (payload.len(), connection.client.max_payload());
        let Err(error) = connection.client.publish(self.subjects.topic(topic).subject.clone(), payload).await else {
            return self.outbox.count_published();
        };
        self.outbox.count_rejected();
        if size > limit {
            self.refuse(topic, &format!("its payload of {size} bytes is over the server's limit of {limit}"));
        } else {
            self.refuse(topic, &error.to_string());
        }
    }

    fn report(&self, trouble: Trouble) {
        let text = match trouble {
            Trouble::Complaint(text) => text,
            Trouble::DeniedExport(text) => {
                self.outbox.count_denied();
                match self.subjects.quoted_in(&text) {
                    Some(topic) => return self.refuse(topic, &text),
                    None => text,
                }
            }
        };
        self.importer.receive(|intake| intake.complain(text));
    }

    fn refuse(&self, topic: TopicId, reason: &str) {
        self.importer.receive(|intake| intake.push(Arrival::Refusal(topic), reason.as_bytes()));
    }
}
