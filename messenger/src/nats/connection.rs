//! The client, and what its events tell of the server.
//!
//! The client cannot wait for the server to catch up: its `flush` waits only for the socket, and a request needs
//! permissions that a user may lack. So the bridge *probes*: it subscribes to a malformed subject, which the server
//! refuses, whatever the permissions, after dealing with all that came before.
//!
//! Refusals do not say which probe they answer, so both are counted, over all connections. When the nth answer has come,
//! the nth probe has been read. A lost probe or answer is made up for by sending another.

use std::cell::Cell;
use std::time::Duration;

use async_nats::{Client, Event, ServerError, Subscriber};
use tokio::sync::{mpsc, watch};
use tokio::time::timeout;

use super::dialling::ConnectFailures;

/// A `>` that is not the last word makes a subject malformed.
const PROBE_ENDING: &str = ">.probe";
/// The wait doubles, or the probes behind a slow link's backlog would be answered in one burst.
const FIRST_PROBE_RETRY: Duration = Duration::from_secs(1);

pub(super) struct Connection {
    pub(super) client: Client,
    probe: String,
    probes: Cell<u64>,
    link: watch::Sender<Link>,
}

/// What is known of the server.
#[derive(Clone, Default)]
pub(super) struct Link {
    /// The present connection, if there is one.
    pub(super) epoch: Option<Epoch>,
    /// The last connection that was opened to exports.
    ready: Option<Epoch>,
    answers: u64,
    /// Whether the last answer was that the user may have no more subscriptions.
    pub(super) is_at_limit: bool,
    /// How often the subscription was refused or revoked, and the server's words the last time.
    pub(super) denials: u64,
    pub(super) denial: String,
    /// How many errors the server has sent, of any kind.
    pub(super) errors: u64,
}

/// Tells one connection of the client from the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Epoch(u64);

/// What the game has to be told.
pub(super) enum Trouble {
    Complaint(String),
    /// The server's words for an export that the user may not publish.
    DeniedExport(String),
}

impl Connection {
    /// Probes are sent under `stem`, which ends with a dot. If the user may subscribe there, the server logs nothing.
    pub(super) fn new(client: Client, stem: &str) -> Self {
        let link = watch::Sender::new(Link::default());
        Self { client, probe: format!("{stem}{PROBE_ENDING}"), probes: Cell::new(0), link }
    }

    /// Takes note of the client's events for as long as there are any.
    pub(super) async fn follow(&self, mut events: mpsc::Receiver<Event>, report: impl Fn(Trouble)) {
        let (mut connections, mut failures) = (0, ConnectFailures::default());
        while let Some(event) = events.recv().await {
            // The client drops events in a burst, so any sign that the connection was lost has to do.
            if matches!(event, Event::Disconnected | Event::ClientError(_)) {
                self.link.send_modify(|link| link.epoch = None);
            }
            let trouble = match &event {
                Event::Connected => {
                    (connections, failures) = (connections + 1, ConnectFailures::default());
                    self.link.send_modify(|link| link.epoch = Some(Epoch(connections)));
                    None
                }
                Event::ClientError(error) => failures.complaint(&error.to_string()).map(Trouble::Complaint),
                Event::ServerError(ServerError::Other(text)) => {
                    let mut trouble = None;
                    self.link.send_modify(|link| trouble = link.note_error(text));
                    trouble
                }
                Event::ServerError(_) | Event::SlowConsumer(_) => Some(Trouble::Complaint(event.to_string())),
                _ => None,
            };
            trouble.into_iter().for_each(&report);
        }
    }

    pub(super) fn link(&self) -> Link {
        self.link.borrow().clone()
    }

    pub(super) async fn until(&self, holds: impl FnMut(&Link) -> bool) -> Link {
        self.link.subscribe().wait_for(holds).await.expect("the sender is in `self`").clone()
    }

    /// Lets exports flow for as long as this connection lasts.
    pub(super) fn open_to_exports(&self, epoch: Epoch) {
        self.link.send_modify(|link| link.ready = Some(epoch));
    }

    pub(super) async fn until_open_to_exports(&self) -> Option<Epoch> {
        self.until(|link| link.epoch.is_some() && link.epoch == link.ready).await.epoch
    }

    /// Waits until the server has dealt with all that was sent before. Gives `None` if the connection is lost first.
    pub(super) async fn round_trip(&self, epoch: Epoch) -> Option<Link> {
        let (mut first, mut retry) = (None, FIRST_PROBE_RETRY);
        loop {
            let link = self.link();
            if link.epoch != Some(epoch) {
                return None;
            }
            if first.is_some_and(|first| link.answers >= first) {
                return Some(link);
            }
            self.send_probe().await?;
            first.get_or_insert(self.probes.get());
            let news = self.until(|now| now.epoch != link.epoch || now.answers > link.answers);
            if timeout(retry, news).await.is_err() {
                retry *= 2;
            }
        }
    }

    async fn send_probe(&self) -> Option<Subscriber> {
        let probe = self.client.subscribe(self.probe.clone()).await.ok()?;
        self.probes.set(self.probes.get() + 1);
        Some(probe)
    }

    /// Puts a ping among the exports. The client's only call that sends one is `drain`, which may be repeated, so a
    /// spent probe is kept in `pinger` for that.
    pub(super) async fn ping(&self, pinger: &mut Option<Subscriber>) {
        if pinger.is_none() {
            *pinger = self.send_probe().await;
        }
        if let Some(pinger) = pinger {
            pinger.drain().await.ok();
        }
    }
}

impl Link {
    fn note_error(&mut self, text: &str) -> Option<Trouble> {
        self.errors += 1;
        let lowercase = text.to_ascii_lowercase();
        let is_at_limit = lowercase.starts_with("maximum subscriptions exceeded");
        if is_at_limit || lowercase.starts_with("invalid subject") || text.contains(PROBE_ENDING) {
            (self.answers, self.is_at_limit) = (self.answers + 1, is_at_limit);
            None
        } else if lowercase.starts_with("permissions violation for subscription") {
            (self.denials, self.denial) = (self.denials + 1, text.to_owned());
            None
        } else if lowercase.starts_with("permissions violation for publish") {
            Some(Trouble::DeniedExport(text.to_owned()))
        } else {
            Some(Trouble::Complaint(format!("server error: {text}")))
        }
    }
}
