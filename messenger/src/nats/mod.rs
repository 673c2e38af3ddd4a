//! A bridge to other processes, over NATS.
//!
//! Messages need not be `Send`, so they become JSON, and JSON becomes messages, on the messenger's thread. Only bytes
//! cross to the bridge's thread, through one bounded buffer each way:
//!
//! ```text
//! broadcast -> export -> outbox -> worker -> server
//!     queue <- import <- intake <- worker <- server
//! ```

mod address;
mod attached;
mod bridge;
mod buffer;
pub(crate) mod calls;
mod connection;
mod dialling;
mod error;
mod export;
#[cfg(fuzzing)]
mod fuzzing;
mod import;
mod intake;
mod json;
mod lossless;
mod order;
mod outbox;
mod permissions;
mod reporter;
mod silence;
mod status;
mod subjects;
mod subscription;
mod tls;
mod unit;
mod worker;

pub use attached::{AttachedBridge, BridgeStats};
pub use bridge::Bridge;
pub use error::{BridgeError, CloseError};
#[cfg(fuzzing)]
pub use fuzzing::__receive;
pub use status::{BridgeConnected, BridgeDisconnected, Network, OnBridgeConnected, OnBridgeDisconnected};
