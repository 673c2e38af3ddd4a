//! What a messenger is made of. The kernel knows nothing of serde, files or the network.
//!
//! A file may change what its type holds or borrows, and nothing else. `docs/architecture.md` has the table.
//!
//! `#[inline(always)]` marks the way of a plain broadcast, direct message, queued message or follow-up, and the few other
//! steps that `docs/architecture.md` lists. A debug build would make a call of each such function. In a release build, it
//! lets a message's options and address fold into constants. Use `#[inline]` anywhere else.

mod deferring;
mod dispatch;
mod entries;
mod events;
pub(crate) mod handler;
mod host;
mod inbox;
mod membership;
mod pending;
mod port;
mod raw;
mod reporting;
mod state;
mod value;
mod world;

pub(crate) use dispatch::Turn;
pub(crate) use events::{Activity, Event, Outcome, OuterCall};
pub(crate) use inbox::{Backlog, Wakeups, lock};
pub(crate) use pending::{Frame, Signals, Trail};
pub(crate) use raw::{AnyRcCell, Letter, Portal, Recycled, Recycler};
pub use state::Context;
pub(crate) use state::{Inbox, Kernel, Monitor, Receiver, Supervisor, TapBody, TaskBody, WireBody, World};
pub(crate) use value::TimerValue;
pub use world::Clock;
pub(crate) use world::ops::editor::Editor;
pub(crate) use world::ops::{ClockSetting, Countdown, NewWire, Until};
pub(crate) use world::{
    Awaited, ClockKind, ClockState, FASTEST, Flags, Interest, NORMAL_SPEED, Nodes, Outcomes, Paths, Persistence, Phase,
    Role, Round, Terms, image,
};
