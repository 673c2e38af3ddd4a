//! Giving a new client a server, and saying why that fails.

use std::mem;
use std::time::Duration;

use async_nats::{Client, ConnectOptions, Event, ServerAddr, ServerInfo};
use tokio::sync::mpsc;
use tokio::time::sleep;

use super::address;
use super::tls::TlsFiles;

/// The client would give up on a silent server at the third ping. That is left to `silence`.
const PING_INTERVAL: Duration = Duration::from_secs(24 * 60 * 60);
const LONGEST_RETRY: Duration = Duration::from_secs(2);

/// The client drops what does not fit here. It reads at most 128 times before it yields and the worker empties this,
/// so the room is ample, and is not allocated until it is used.
const SUBSCRIPTION_CAPACITY: usize = 1 << 20;

/// How many events the client holds. It drops the rest of a burst.
pub(super) const EVENT_CAPACITY: usize = 128;

/// Where a bridge connects, and how.
pub(super) struct Dialling {
    pub(super) servers: Vec<ServerAddr>,
    pub(super) options: ConnectOptions,
    pub(super) requires_tls: bool,
    pub(super) tls_files: TlsFiles,
}

impl Dialling {
    /// Tries until it succeeds. From then on the client reconnects by itself, and the events end only if it dies.
    ///
    /// `last` is what the server of the client before this one said of itself and its cluster.
    pub(super) async fn connect(
        &self,
        last: &ServerInfo,
        complain: impl Fn(String),
    ) -> (Client, mpsc::Receiver<Event>) {
        let (sender, events) = mpsc::channel(EVENT_CAPACITY);
        // The client's own `retry_on_initial_connect` would hide the cause, and guess the server's size limit.
        let (mut attempts, mut failures) = (1, ConnectFailures::default());
        loop {
            match self.attempt(last, sender.clone()).await {
                Ok(client) => return (client, events),
                Err(reason) => failures.complaint(&reason).into_iter().for_each(&complain),
            }
            attempts += 1;
            sleep(retry_delay(attempts)).await;
        }
    }

    async fn attempt(&self, last: &ServerInfo, events: mpsc::Sender<Event>) -> Result<Client, String> {
        let options = (self.options.clone())
            .no_echo()
            .ping_interval(PING_INTERVAL)
            .reconnect_delay_callback(retry_delay)
            .subscription_capacity(SUBSCRIPTION_CAPACITY)
            .tls_client_config(self.tls_files.config().map_err(|error| error.to_string())?)
            .event_callback(move |event| {
                let events = events.clone();
                async move { _ = events.send(event).await }
            });
        // Having TLS settings would otherwise count as asking for TLS.
        let requires_tls = self.requires_tls || self.servers.iter().any(ServerAddr::tls_required);
        let mut others: Vec<_> = last.connect_urls.iter().flat_map(|url| address::parse_all(url)).flatten().collect();
        let options = match self.sole_host() {
            _ if !requires_tls && !last.tls_required => options.tls_optional(),
            // The list may have come before the handshake, so those on it must prove to be the host that was asked for.
            Some(host) if !others.is_empty() => options.require_tls(true).tls_server_name(host),
            _ => {
                others.clear();
                if requires_tls { options.require_tls(true) } else { options.tls_optional() }
            }
        };
        options.connect([self.servers.clone(), others].concat()).await.map_err(|error| error.to_string())
    }

    fn sole_host(&self) -> Option<&str> {
        let host = self.servers.first()?.host();
        self.servers.iter().all(|server| server.host() == host).then_some(host)
    }
}

/// The failures to connect since the last success.
#[derive(Default)]
pub(super) struct ConnectFailures {
    last: String,
}

impl ConnectFailures {
    /// What to say, unless that was the reason last time too.
    pub(super) fn complaint(&mut self, reason: &str) -> Option<String> {
        let is_new = mem::replace(&mut self.last, reason.to_owned()) != reason;
        is_new.then(|| format!("it cannot connect, and will keep trying: {}", without_advice(reason)))
    }
}

/// The client's TLS errors name its own methods, which a bridge's user cannot call.
fn without_advice(reason: &str) -> String {
    let cause = reason.split_once("; tls_").map_or(reason, |(cause, _)| cause);
    cause.replace("require_tls(true) asks", "the bridge asks")
}

/// Nothing before the first attempt, and then twice as long each time.
fn retry_delay(attempt: usize) -> Duration {
    match attempt {
        0 | 1 => Duration::ZERO,
        _ => LONGEST_RETRY.min(Duration::from_millis(2 << attempt.min(16))),
    }
}
