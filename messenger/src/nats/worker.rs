//! The bridge's thread: it publishes the outbox and fills the intake until it is closed.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::future::pending;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;
use std::{io, thread};

use async_nats::{ServerInfo, Subject};
use bytes::Bytes;
use tokio::time::sleep;

use super::connection::{Connection, Trouble};
use super::dialling::Dialling;
use super::import::Importer;
use super::intake::{Intake, Received};
use super::order::{Order, Sequencer};
use super::outbox::Outbox;
use super::permissions::Permissions;
use super::silence::{BYTES_BETWEEN_PINGS, Silence};
use super::subjects::{Subjects, TopicId};
use super::subscription::Subscription;

/// How many bytes the client may be given before it must have written them. It bounds its own line only by count.
const MOST_UNWRITTEN: usize = 1024 * 1024;

const UNCOUNTED: &str =
    "the server denied exports faster than its errors could be kept, so it may have denied more than were counted";

pub(super) struct Worker {
    pub(super) dialling: Dialling,
    pub(super) subjects: Arc<Subjects>,
    pub(super) outbox: Arc<Outbox>,
    pub(super) importer: Arc<Importer>,
    pub(super) max_payload: usize,
}

/// What passes from a client that was given up to the next.
struct Lasting {
    /// Exports that have left the outbox, and that no client has taken.
    in_hand: VecDeque<(TopicId, Bytes)>,
    sequencer: Sequencer,
}

/// How one client ended.
enum Ending {
    /// With whether all was flushed.
    Closed(bool),
    /// With what its server had said of itself.
    GivenUp(Box<ServerInfo>),
}

impl Worker {
    pub(super) fn spawn(self) -> io::Result<()> {
        thread::Builder::new().name("messenger-bridge".to_owned()).spawn(move || self.run()).map(drop)
    }

    fn run(self) {
        let outcome = self.serve_with_each_client();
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
    fn serve_with_each_client(&self) -> Result<bool, String> {
        let mut lasting = Lasting { in_hand: VecDeque::new(), sequencer: Sequencer::new() };
        let (order, mut last) = (RefCell::default(), Box::default());
        loop {
            match Self::on_runtime(self.serve_until_closed(&mut lasting, &order, &last))? {
                Ending::Closed(has_flushed) => return Ok(has_flushed),
                Ending::GivenUp(server) => last = server,
            }
        }
    }

    /// Each client has a runtime of its own, since one whose socket is full takes no orders and can be ended only so.
    fn on_runtime(serve: impl Future<Output = Result<Ending, String>>) -> Result<Ending, String> {
        // It is made here because a runtime must not be dropped inside another, which the caller may be in.
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|error| format!("it cannot start: {error}"))?;
        let outcome = catch_unwind(AssertUnwindSafe(|| runtime.block_on(serve)));
        // Dropping it would wait for a name lookup that hangs.
        runtime.shutdown_background();
        outcome.unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<&str>().copied().or(panic.downcast_ref::<String>().map(String::as_str));
            Err(format!("its thread panicked: {}", text.unwrap_or("no text was given")))
        })
    }

    async fn serve_until_closed(
        &self,
        lasting: &mut Lasting,
        order: &RefCell<Order>,
        last: &ServerInfo,
    ) -> Result<Ending, String> {
        tokio::select! {
            biased;
            outcome = self.serve(lasting, order, last) => outcome,
            () = async { sleep(self.outbox.closed().await).await } => Ok(Ending::Closed(false)),
        }
    }

    async fn serve(&self, lasting: &mut Lasting, order: &RefCell<Order>, last: &ServerInfo) -> Result<Ending, String> {
        let (client, events) = tokio::select! {
            connected = self.dialling.connect(last, |text| self.complain(text)) => connected,
            () = self.closed_with_nothing_unsent() => return Ok(Ending::Closed(self.outbox.counts().exported == 0)),
        };
        let connection = Connection::new(client, self.subjects.stem());
        let (permissions, silence) = (Permissions::default(), Silence::default());
        let subscription =
            Subscription { connection: &connection, importer: &self.importer, order, max_payload: self.max_payload };
        tokio::select! {
            biased;
            () = subscription.keep() => {}
            () = connection.follow(events, |trouble| self.report(trouble, &permissions)) => {}
            has_flushed = self.export(&connection, &permissions, &silence, lasting) => {
                return Ok(Ending::Closed(has_flushed));
            }
            seconds = silence.until_too_long(&connection) => {
                self.complain(format!("the server has been silent for {seconds} seconds, so it is dialling again"));
                self.importer.receive(Intake::announce_loss);
                return Ok(Ending::GivenUp(Box::new(connection.client.server_info())));
            }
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
    async fn export(
        &self,
        connection: &Connection,
        permissions: &Permissions,
        silence: &Silence,
        lasting: &mut Lasting,
    ) -> bool {
        let (mut unwritten, mut unpinged, mut pinger) = (0, 0, None);
        while !lasting.in_hand.is_empty() || self.take_batch(&mut lasting.in_hand).await {
            // Payloads wait here, not in the client, so that they can be counted if the server never comes back.
            permissions.until_open(connection).await;
            while let Some((topic, payload)) = lasting.in_hand.front().cloned() {
                let (size, number) = (payload.len(), lasting.sequencer.next());
                (unwritten, unpinged) = (unwritten + size, unpinged + size + number.len());
                unpinged += self.subjects.topic(topic).subject.len();
                permissions.admit(connection, topic).await;
                if size <= connection.client.max_payload() {
                    silence.note_export(size);
                }
                self.publish(connection, topic, number, payload).await;
                lasting.in_hand.pop_front();
                if unpinged >= BYTES_BETWEEN_PINGS {
                    connection.ping(&mut pinger).await;
                    unpinged = 0;
                }
            }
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

    /// Says whether there was one.
    async fn take_batch(&self, in_hand: &mut VecDeque<(TopicId, Bytes)>) -> bool {
        let Some(batch) = self.outbox.next_batch().await else { return false };
        let bytes = Bytes::from(batch.bytes);
        in_hand.extend(batch.entries.into_iter().map(|(topic, payload)| (topic, bytes.slice(payload))));
        true
    }

    async fn publish(&self, connection: &Connection, topic: TopicId, number: Subject, payload: Bytes) {
        let (size, limit) = (payload.len(), connection.client.max_payload());
        let subject = self.subjects.topic(topic).subject.clone();
        let Err(error) = connection.client.publish_with_reply(subject, number, payload).await else {
            return self.outbox.count_published();
        };
        self.outbox.count_rejected();
        if size > limit {
            self.refuse(topic, &format!("its payload of {size} bytes is over the server's limit of {limit}"));
        } else {
            self.refuse(topic, &error.to_string());
        }
    }

    fn report(&self, trouble: Trouble, permissions: &Permissions) {
        let text = match trouble {
            Trouble::Complaint(text) => return self.complain(text),
            Trouble::DeniedExport(text) => text,
        };
        self.outbox.count_denied();
        let topic = self.subjects.quoted_in(&text);
        match topic {
            Some(topic) => self.refuse(topic, &text),
            None => self.complain(text),
        }
        if permissions.note_denial(topic) {
            self.complain(UNCOUNTED.to_owned());
        }
    }

    fn complain(&self, text: String) {
        self.importer.receive(|intake| intake.complain(text));
    }

    fn refuse(&self, topic: TopicId, reason: &str) {
        self.importer.receive(|intake| intake.push(Received::Refusal(topic), reason.as_bytes()));
    }
}
