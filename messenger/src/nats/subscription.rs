//! Keeping the subscription on each connection, and announcing the bridge as connected only while it holds.

use std::cell::RefCell;
use std::time::Duration;

use async_nats::Subscriber;
use futures_util::StreamExt;
use tokio::task::unconstrained;
use tokio::time::timeout;

use super::connection::{Connection, Epoch};
use super::dialling::EVENT_CAPACITY;
use super::import::Importer;
use super::intake::{Intake, Received};
use super::order::Order;
use super::subjects::Incoming;

const RETRY: Duration = Duration::from_secs(1);
const OVERTAKEN: &str =
    "it was held up on a connection that was given up, and later exports of its sender have overtaken it";

pub(super) struct Subscription<'a> {
    pub(super) connection: &'a Connection,
    pub(super) importer: &'a Importer,
    pub(super) order: &'a RefCell<Order>,
    pub(super) max_payload: usize,
}

impl Subscription<'_> {
    /// Never ends.
    pub(super) async fn keep(&self) {
        loop {
            let Some(epoch) = self.connection.until(|link| link.epoch.is_some()).await.epoch else { continue };
            match self.importer.subjects.wildcard() {
                Some(wildcard) => self.keep_trying(epoch, &wildcard).await,
                None => {
                    self.announce(epoch);
                    self.until_lost(epoch).await;
                    self.importer.receive(Intake::announce_loss);
                }
            }
        }
    }

    /// Ends with the connection.
    async fn keep_trying(&self, epoch: Epoch, wildcard: &str) {
        let mut has_complained = false;
        loop {
            let mut has_held = false;
            let denial = self.subscribe(epoch, wildcard, &mut has_held).await;
            if has_held {
                self.importer.receive(Intake::announce_loss);
            }
            if let Some(denial) = denial.filter(|_| has_held || !has_complained) {
                let text = format!("it may not subscribe, and will keep trying: {denial}");
                self.importer.receive(|intake| intake.complain(text));
                has_complained = true;
            }
            self.connection.open_to_exports(epoch);
            if timeout(RETRY, self.until_lost(epoch)).await.is_ok() {
                return;
            }
        }
    }

    /// Imports for as long as one subscription lasts. If the server refused it, gives the reason.
    async fn subscribe(&self, epoch: Epoch, wildcard: &str, has_held: &mut bool) -> Option<String> {
        // This refusal looks the same for a subscription as for a probe, so it is ruled out while none is held.
        let before = self.connection.round_trip(epoch).await?;
        if before.is_at_limit {
            return Some("the server allows this user no subscriptions".to_owned());
        }
        let subscriber = self.connection.client.subscribe(wildcard.to_owned()).await.ok()?;
        let watch = async {
            let mut link = self.connection.round_trip(epoch).await?;
            // A burst of other errors may have pushed out a denial.
            let is_certain = link.errors - before.errors < EVENT_CAPACITY as u64;
            if is_certain && link.denials == before.denials {
                *has_held = true;
                self.announce(epoch);
                link = self.connection.until(|now| now.epoch != Some(epoch) || now.denials > before.denials).await;
            }
            (link.denials > before.denials).then_some(link.denial)
        };
        tokio::select! {
            biased;
            // Tokio would stop it every 128 messages, while the client reads thousands in a turn and drops the excess.
            () = unconstrained(self.import(subscriber)) => None,
            denial = watch => denial,
        }
    }

    /// Exports wait until now, so that no answer to one is missed.
    fn announce(&self, epoch: Epoch) {
        self.connection.open_to_exports(epoch);
        self.importer.receive(Intake::announce_connection);
    }

    async fn until_lost(&self, epoch: Epoch) {
        self.connection.until(|link| link.epoch != Some(epoch)).await;
    }

    async fn import(&self, mut subscriber: Subscriber) {
        let hand_over = |arrival, bytes: &[u8]| self.importer.receive(|intake| intake.push(arrival, bytes));
        while let Some(message) = subscriber.next().await {
            let (size, limit) = (message.payload.len(), self.max_payload);
            match self.importer.subjects.incoming(&message.subject) {
                Incoming::Imported(topic) if size > limit => {
                    let reason = format!("its payload of {size} bytes is over the bridge's limit of {limit}");
                    hand_over(Received::Refusal(topic), reason.as_bytes());
                }
                Incoming::Imported(topic) if self.order.borrow_mut().is_overtaken(message.reply.as_deref()) => {
                    hand_over(Received::Refusal(topic), OVERTAKEN.as_bytes());
                }
                Incoming::Imported(topic) => hand_over(Received::Payload(topic), &message.payload),
                Incoming::Unknown => hand_over(Received::Unknown, message.subject.as_bytes()),
                Incoming::Foreign => {}
            }
        }
    }
}
