//! What a bridge says about its connection.

use crate::macros::{Category, Message};
use crate::model::id::ListenerId;

/// The category of [`BridgeConnected`] and [`BridgeDisconnected`].
#[derive(Category, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Network;

/// A bridge has reached its server. What peers publish from now on is imported.
#[derive(Message, Clone, Debug, PartialEq, Eq)]
#[message(category = Network, transient)]
#[non_exhaustive]
pub struct BridgeConnected {
    /// The bridge.
    pub bridge: ListenerId,
    /// Whether it had been connected before, so that messages may have been missed in between.
    pub reconnected: bool,
}

/// A bridge has lost its server or its subscription, and is trying to get it back. While the server is away, exports
/// wait in the bridge's buffer. This is also the last news from a bridge whose thread has panicked.
#[derive(Message, Clone, Debug, PartialEq, Eq)]
#[message(category = Network, transient)]
#[non_exhaustive]
pub struct BridgeDisconnected {
    /// The bridge.
    pub bridge: ListenerId,
}
