//! The bridge's thread: it publishes the outbox and fills the intake until it is closed.

use std::future::pending;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use std::{io, thread};

use async_nats::Subscriber;
use bytes::Bytes;
use futures_util::StreamExt;
use tokio::task::unconstrained;
use tokio::time::sleep;

use super::connection::{Connection, Dialling};
use super::import::Importer;
use super::intake::Arrival;
use super::outbox::Outbox;
use super::subjects::{Incoming, Subjects, TopicId};

/// How many bytes the client may be given before it must have written them. It bounds its own line only by count.
const MOST_UNWRITTEN: usize = 1024 * 1024;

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
        // It is made here because a runtime must not be dropped inside another, which the caller may be in.
        let has_flushed = match tokio::runtime::Builder::new_current_thread().enable_all().build() {
            Ok(runtime) => {
                let has_flushed = runtime.block_on(self.serve_until_closed());
                // Dropping it would wait for a name lookup that hangs.
                runtime.shutdown_background();
                has_flushed
            }
            Err(error) => {
                self.complain(format!("it cannot start: {error}"));
                false
            }
        };
        self.outbox.close(Duration::ZERO);
        match self.outbox.unsent() {
            0 => {}
            unsent => self.importer.receive(|intake| intake.abandoned = unsent),
        }
        self.outbox.end(has_flushed);
    }

    /// Says whether all was flushed.
    async fn serve_until_closed(&self) -> bool {
        tokio::select! {
            biased;
            has_flushed = self.serve() => has_flushed,
            () = async { sleep(self.outbox.closed().await).await } => false,
        }
    }

    async fn serve(&self) -> bool {
        let (connection, events) = tokio::select! {
            opened = Connection::open(&self.dialling, &self.importer) => opened,
            () = self.closed_with_nothing_unsent() => return true,
        };
        let subscription = match self.subjects.wildcard() {
            Some(wildcard) => match connection.client.subscribe(wildcard).await {
                Ok(subscription) => Some(subscription),
                Err(error) => {
                    self.complain(format!("it cannot subscribe: {error}"));
                    return false;
                }
            },
            None => None,
        };
        tokio::select! {
            biased;
            // Tokio would stop it every 128 messages, while the client reads thousands in a turn and drops the excess.
            () = unconstrained(self.import(subscription)) => {}
            () = connection.follow(events, &self.importer) => {}
            has_flushed = self.export(&connection) => return has_flushed,
        }
        self.complain("its client has stopped, so it has closed".to_owned());
        false
    }

    async fn closed_with_nothing_unsent(&self) {
        self.outbox.closed().await;
        if self.outbox.unsent() > 0 {
            pending().await
        }
    }

    async fn import(&self, subscription: Option<Subscriber>) {
        let Some(mut subscription) = subscription else { return pending().await };
        while let Some(message) = subscription.next().await {
            let (size, limit) = (message.payload.len(), self.max_payload);
            match self.subjects.incoming(&message.subject) {
                Incoming::Imported(topic) if size > limit => {
                    self.refuse(topic, &format!("its payload of {size} bytes is over the bridge's limit of {limit}"));
                }
                Incoming::Imported(topic) => self.hand_over(Arrival::Payload(topic), &message.payload),
                Incoming::Unknown => self.hand_over(Arrival::Unknown, message.subject.as_bytes()),
                Incoming::Foreign => {}
            }
        }
    }

    /// Ends once the outbox is closed and empty, and says whether the server confirmed the last of it.
    async fn export(&self, connection: &Connection) -> bool {
        let mut unwritten = 0;
        while let Some(batch) = self.outbox.next_batch().await {
            // Payloads wait here, not in the client, so that they can be counted if the server never comes back.
            connection.until_online().await;
            let bytes = Bytes::from(batch.bytes);
            for (topic, payload) in batch.entries {
                self.publish(connection, topic, bytes.slice(payload)).await;
            }
            unwritten += bytes.len();
            if unwritten >= MOST_UNWRITTEN {
                connection.client.flush().await.ok();
                unwritten = 0;
            }
        }
        self.outbox.published.load(Relaxed) == 0 || (connection.is_online() && connection.round_trip().await)
    }

    async fn publish(&self, connection: &Connection, topic: TopicId, payload: Bytes) {
        let (size, limit) = (payload.len(), connection.client.max_payload());
        let Err(error) = connection.client.publish(self.subjects.topic(topic).subject.clone(), payload).await else {
            self.outbox.published.fetch_add(1, Relaxed);
            return;
        };
        self.outbox.rejected.fetch_add(1, Relaxed);
        if size > limit {
            self.refuse(topic, &format!("its payload of {size} bytes is over the server's limit of {limit}"));
        } else {
            self.refuse(topic, &error.to_string());
        }
    }

    fn hand_over(&self, arrival: Arrival, bytes: &[u8]) {
        self.importer.receive(|intake| intake.push(arrival, bytes));
    }

    fn refuse(&self, topic: TopicId, reason: &str) {
        self.hand_over(Arrival::Refusal(topic), reason.as_bytes());
    }

    fn complain(&self, text: String) {
        self.importer.receive(|intake| intake.complain(text));
    }
}
