//! The client, with its events turned into the news that a bridge gives.

use std::sync::Arc;
use std::time::Duration;

use async_nats::connection::State;
use async_nats::{Client, ConnectOptions, Event, RequestErrorKind, ServerAddr, ServerError};
use bytes::Bytes;
use tokio::sync::{Notify, mpsc, watch};
use tokio::time::{sleep, timeout};

use super::import::Importer;
use super::intake::Status;

/// The client gives up on a silent server at the third ping.
const PING_INTERVAL: Duration = Duration::from_secs(5);
const LONGEST_RETRY: Duration = Duration::from_secs(2);
const ROUND_TRIP: Duration = Duration::from_secs(5);

/// The client drops what does not fit here. It reads at most 128 times before it yields and the worker empties this,
/// so the room is ample, and is not allocated until it is used.
const SUBSCRIPTION_CAPACITY: usize = 1 << 20;

/// Where the answers to probes come.
const INBOX: &str = "_INBOX.messenger";
/// A subject with an empty word matches no subscription, not even `>`, so the server answers it itself.
const PROBE: &str = "_INBOX.messenger..probe";

/// Where a bridge connects, and how.
pub(super) struct Dialling {
    pub(super) servers: Vec<ServerAddr>,
    pub(super) options: ConnectOptions,
}

pub(super) struct Connection {
    pub(super) client: Client,
    probe_denied: Arc<Notify>,
    is_online: watch::Sender<bool>,
}

impl Connection {
    /// Tries until it succeeds. From then on the client reconnects by itself.
    pub(super) async fn open(dialling: &Dialling, importer: &Arc<Importer>) -> (Self, mpsc::Receiver<Event>) {
        let ((sender, events), probe_denied) = (mpsc::channel(128), Arc::new(Notify::new()));
        let denied = Arc::clone(&probe_denied);
        let options = (dialling.options.clone())
            .no_echo()
            .ping_interval(PING_INTERVAL)
            .reconnect_delay_callback(retry_delay)
            .subscription_capacity(SUBSCRIPTION_CAPACITY)
            .custom_inbox_prefix(INBOX)
            .request_timeout(None)
            .event_callback(move |event| pass_on(event, sender.clone(), Arc::clone(&denied)));
        // The client's own `retry_on_initial_connect` would hide the cause, and guess the server's size limit.
        let (mut attempts, mut last_failure) = (1, String::new());
        let client = loop {
            match options.clone().connect(dialling.servers.as_slice()).await {
                Ok(client) => break client,
                Err(error) => report_failure(importer, &mut last_failure, error.to_string()),
            }
            attempts += 1;
            sleep(retry_delay(attempts)).await;
        };
        (Self { client, probe_denied, is_online: watch::Sender::new(false) }, events)
    }

    /// Reports the client's events for as long as there are any.
    pub(super) async fn follow(&self, mut events: mpsc::Receiver<Event>, importer: &Arc<Importer>) {
        let (mut greeting, mut last_failure) = (Status::Connected, String::new());
        while let Some(event) = events.recv().await {
            // The client drops events in a burst, so any sign that the connection was lost has to do.
            let was_lost = matches!(event, Event::Connected | Event::Disconnected | Event::ClientError(_));
            if was_lost && self.is_online.send_replace(false) {
                importer.receive(|intake| intake.announce(Status::Disconnected));
            }
            match event {
                Event::Connected if self.is_ready().await => {
                    self.is_online.send_replace(true);
                    importer.receive(|intake| intake.announce(greeting));
                    (greeting, last_failure) = (Status::Reconnected, String::new());
                }
                Event::ClientError(error) => report_failure(importer, &mut last_failure, error.to_string()),
                Event::ServerError(_) | Event::SlowConsumer(_) => {
                    importer.receive(|intake| intake.complain(event.to_string()));
                }
                _ => {}
            }
        }
    }

    /// Waits until the server has the subscription, so that a program may act on `BridgeConnected`.
    async fn is_ready(&self) -> bool {
        timeout(ROUND_TRIP, self.round_trip()).await.ok();
        self.client.connection_state() == State::Connected
    }

    /// Waits until the server has dealt with all that was sent before, and says whether it has. The client's `flush`
    /// waits only for the socket.
    pub(super) async fn round_trip(&self) -> bool {
        let denied = self.probe_denied.notified();
        tokio::select! {
            () = denied => true,
            answer = self.client.request(PROBE, Bytes::new()) => {
                answer.err().is_none_or(|error| error.kind() == RequestErrorKind::NoResponders)
            }
        }
    }

    pub(super) fn is_online(&self) -> bool {
        *self.is_online.borrow()
    }

    pub(super) async fn until_online(&self) {
        self.is_online.subscribe().wait_for(|&is_online| is_online).await.ok();
    }
}

/// A user with narrow permissions may not probe. The server's refusal is as good an answer, and is no fault.
async fn pass_on(event: Event, events: mpsc::Sender<Event>, probe_denied: Arc<Notify>) {
    match &event {
        Event::ServerError(ServerError::Other(text)) if text.contains(PROBE) => probe_denied.notify_waiters(),
        Event::ServerError(ServerError::Other(text)) if text.contains(INBOX) => {}
        _ => _ = events.send(event).await,
    }
}

/// Says why connecting failed, unless that was the reason last time too.
fn report_failure(importer: &Arc<Importer>, last: &mut String, reason: String) {
    if *last != reason {
        importer.receive(|intake| intake.complain(format!("it cannot connect, and will keep trying: {reason}")));
        *last = reason;
    }
}

/// Nothing before the first attempt, and then twice as long each time.
fn retry_delay(attempt: usize) -> Duration {
    match attempt {
        0 | 1 => Duration::ZERO,
        _ => LONGEST_RETRY.min(Duration::from_millis(2 << attempt.min(16))),
    }
}
