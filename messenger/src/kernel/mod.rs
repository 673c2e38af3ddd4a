//! What a messenger is made of. The kernel knows nothing of saving, wiring files or the network.
//!
//! Its fields are private to this module, and so is every method that changes a store. The layers above read through
//! [`port`], and act through the `pub(crate)` methods of [`Kernel`].
//!
//! `#[inline(always)]` marks the way of a plain broadcast, direct message, queued message or follow-up, and the few other
//! steps that `docs/architecture.md` lists. A debug build would make a call of each such function. In a release build, it
//! lets a message's options and address fold into constants. Use `#[inline]` anywhere else.

mod dispatch;
mod events;
pub(crate) mod handler;
mod host;
pub(crate) mod image;
mod inbox;
mod ops;
mod pending;
mod plans;
mod port;
mod raw;
mod registry;
mod state;
mod value;
mod world;

pub(crate) use dispatch::Turn;
pub(crate) use events::{Activity, Event, Outcome, OuterCall};
pub(crate) use inbox::{Backlog, Wakeups, lock};
pub(crate) use ops::{ClockSetting, Countdown, NewWire, Until};
pub(crate) use pending::{Signals, Trail};
pub(crate) use raw::{AnyRcCell, KindOf, Letter, Portal};
pub(crate) use registry::Persistence;
pub use state::Context;
pub(crate) use state::{Inbox, Kernel, Monitor, Receiver, Supervisor, TapBody, TaskBody, WireBody};
pub(crate) use value::TimerValue;
pub use world::Clock;
pub(crate) use world::{
    Awaited, ClockKind, ClockState, FASTEST, Flags, Interest, NORMAL_SPEED, Outcomes, Phase, Role, Round, Terms,
};
