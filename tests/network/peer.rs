//! A plain NATS client, which knows nothing of messenger.

use async_nats::{Client, ConnectOptions, Subscriber};
use futures::StreamExt;
use tokio::runtime::{Builder, Runtime};
use tokio::time::timeout;

use crate::game::PATIENCE;
use crate::server::Server;

pub struct Peer {
    subscription: Option<Subscriber>,
    client: Client,
    runtime: Runtime,
}

impl Peer {
    pub fn new(server: &Server) -> Self {
        let runtime = Builder::new_current_thread().enable_all().build().unwrap();
        let connect = ConnectOptions::new().connection_timeout(PATIENCE).connect(server.url());
        Self { subscription: None, client: runtime.block_on(connect).unwrap(), runtime }
    }

    pub fn subscribed(server: &Server, subject: &'static str) -> Self {
        let mut peer = Self::new(server);
        peer.subscription = Some(peer.runtime.block_on(peer.client.subscribe(subject)).unwrap());
        // Its own message comes back only once the server has the subscription.
        let greeting = subject.replace('>', "hello");
        peer.publish(&greeting, "");
        assert_eq!(peer.next().0, greeting);
        peer
    }

    pub fn publish(&self, subject: &str, payload: impl Into<Vec<u8>>) {
        self.publish_all([(subject.to_owned(), payload.into())]);
    }

    pub fn publish_all(&self, messages: impl IntoIterator<Item = (String, Vec<u8>)>) {
        self.runtime.block_on(async {
            for (subject, payload) in messages {
                self.client.publish(subject, payload.into()).await.unwrap();
            }
            self.client.flush().await.unwrap();
        });
    }

    /// The subject and payload of the next message.
    pub fn next(&mut self) -> (String, String) {
        let next = self.subscription.as_mut().unwrap().next();
        let message = self.runtime.block_on(async { timeout(PATIENCE, next).await }).expect("nothing came").unwrap();
        (message.subject.to_string(), String::from_utf8(message.payload.to_vec()).unwrap())
    }
}
