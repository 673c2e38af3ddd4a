//! Typed messages for games and interactive programs.
//!
//! Add sound, scoring or achievements months after the rules were written, without touching the old code: the rules
//! broadcast what happened, and new listeners hear it.
//!
//! ```
//! use messenger::prelude::*;
//!
//! #[derive(Category)]
//! struct Shop;
//!
//! #[derive(Message)]
//! #[message(category = Shop)]
//! struct ItemDelivered { price: u32 }
//!
//! #[derive(Default)]
//! struct Score { total: u32 }
//!
//! #[handler]
//! impl OnItemDelivered for Score {
//!     fn _on_item_delivered(&mut self, message: &ItemDelivered, _: &mut Context) {
//!         self.total += message.price;
//!     }
//! }
//!
//! let mut messenger = Messenger::new();
//! let score = messenger.register(Score::default(), Shop);
//! messenger.broadcast(ItemDelivered { price: 5 });
//! assert_eq!(messenger[score].total, 5);
//! ```
//!
//! # Goals, ranked
//!
//! 1. Mistakes fail at compile time.
//! 2. One documented order.
//! 3. Nothing vanishes in silence.
//! 4. The cost of a hand-written loop.
//! 5. Few concepts. There are five: [message](macro@Message), [category](macro@Category),
//!    [listener](Messenger::register), [timer](Timer) and [task](Task). A [wire](Wire) connects two listeners, and a game
//!    object or a scene is a listener that [owns](Messenger::group) others.
//!
//! The [guide](manual::guide) goes from one message to a saved game, and the [manual] has the rest.
//! Saving, wiring files, the network, `tracing` and the web are behind features, which the README lists. None is on by default.

#![cfg_attr(docsrs, feature(doc_cfg))]

// Lets the derives, which name `::messenger`, be used in this crate.
extern crate self as messenger;

// The layers, each of which imports only earlier ones.

// 1. Plain values and containers.
#[cfg(feature = "serde")]
mod codec;
mod collections;
mod defer;
mod linking;
mod model;

// 2. The kernel. It has no `cfg` of its own, so what it offers the layers of a feature is unused without that.
#[cfg_attr(not(all(feature = "wiring", feature = "nats")), allow(dead_code, unused_imports))]
mod kernel;

// 3. Its public faces.
mod api;
mod guard;
mod hints;
mod remote;
mod signature;
mod task;
mod wire;

// 4. What is built on top.
pub mod inspect;
#[cfg(feature = "nats")]
mod nats;
#[cfg(feature = "serde")]
mod save;
#[cfg(feature = "wiring")]
mod wiring;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;
mod macros;

pub use api::{Group, IntoTarget, Lend, Lent, Messenger};
pub use guard::{Guard, Remover};
#[doc(no_inline)]
pub use inspect::{
    Absence, AbsenceReason, Catalog, CatalogEntry, CatalogProblem, ClockName, EndedTimer, Explanation, Graph,
    GraphEdge, GraphEdgeKind, GraphNode, GraphNodeKind, HandlerTime, Hearer, History, HistoryEntry, ListenerInfo,
    ListenerName, PendingTimer, Probe, Refusal, SentVia, TaskInfo, TaskWait, TimerEnd, Trace, Tracer, catalog,
};
pub use kernel::handler::DeliverTo;
pub use kernel::{Clock, Context};
pub use macros::{Category, Message, handler, listener, task, wire};
pub use model::budget::{Budget, IntoBudget};
pub use model::category::{All, Categories, Category, General};
pub use model::error::{ClaimError, KeyError, ListenError, OwnerError, SendError, SpeedError};
pub use model::fault::Fault;
pub use model::id::{ClockId, Id, ListenerId, TaskId, TimerId};
pub use model::lifecycle::{
    Added, Lifecycle, OnAdded, OnRemoved, OnRestored, OnRetracted, Removed, Restored, Retracted,
};
pub use model::limits::Limits;
pub use model::message::{AnyMessage, Message, MutableMessage};
pub use model::outcome::{Delivery, Report};
pub use model::target::Target;
pub use model::timer::{Missed, Timer, TimerInfo, Timers};
#[cfg(all(feature = "nats", fuzzing))]
pub use nats::__receive;
#[cfg(feature = "nats")]
pub use nats::{
    AttachedBridge, Bridge, BridgeConnected, BridgeDisconnected, BridgeError, BridgeStats, CloseError, Network,
    OnBridgeConnected, OnBridgeDisconnected,
};
pub use remote::{Remote, global};
#[cfg(feature = "serde")]
pub use save::{
    Checkpoint, Difference, Diverged, Playback, RestoreError, RestoreProblem, SaveError, SavedGame, SavedTask,
    SavedWire, SavedWireBuilder, Snapshot, Stage, Tape, TaskCall, Timeline, Undeclared,
};
pub use task::{Overlap, Task, Wait};
pub use wire::{IntoWire, Wire, WireBuilder};
#[cfg(feature = "wiring")]
pub use wiring::{WiringError, WiringMistake};

/// The manual, from the first steps to the formats of its files.
#[cfg(all(doc, not(doctest)))]
#[allow(rustdoc::broken_intra_doc_links, rustdoc::invalid_html_tags, reason = "it is written as plain Markdown")]
pub mod manual {
    messenger_derive::manual!(
        guide,
        glossary,
        delivery,
        rules,
        clocks,
        tasks,
        wires,
        saving,
        rollback,
        snapshots,
        formats,
        debugging,
        inspector,
        threads,
        network,
        engines,
        performance,
        guarantees,
        comparison,
    );
}

/// The names that most programs need: `use messenger::prelude::*`.
pub mod prelude {
    pub use crate::macros::{handler, listener, task, wire};
    pub use crate::{
        All, AnyMessage, Budget, Category, ClockId, Context, Delivery, Fault, General, Group, Guard, Id, Limits,
        ListenerId, Message, Messenger, Missed, Overlap, Remote, Report, Target, Task, TaskId, Timer, TimerId, Timers,
        Wire,
    };
    #[cfg(feature = "serde")]
    pub use crate::{SavedTask, SavedWire, Snapshot};
}
