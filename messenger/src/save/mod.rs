//! Saving and loading. The files here are shared by every kind of save.

pub(crate) mod calls;
pub(crate) mod checked;
mod column;
mod copy;
pub(crate) mod declared;
pub(crate) mod erased;
mod error;
mod game;
pub(crate) mod ids;
pub(crate) mod inventory;
mod names;
mod optional;
mod problems;
mod records;
mod ron_payloads;
pub(crate) mod shown;
mod snapshot;
mod strays;
mod tape;
mod task;
mod timeline;
pub(crate) mod types;
mod undeclared;
mod value;
mod version;
mod versioned;
mod wire;

pub use error::{RestoreError, RestoreProblem, SaveError};
pub use game::{Checkpoint, Difference, SavedGame};
pub use snapshot::Snapshot;
pub use tape::{Diverged, Playback, Stage, Tape};
pub use task::{SavedTask, TaskCall};
pub use timeline::Timeline;
pub use undeclared::Undeclared;
pub use wire::{SavedWire, SavedWireBuilder};
