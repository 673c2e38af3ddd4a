//! Saving and loading. The files here are shared by every kind of save.

pub(crate) mod calls;
pub(crate) mod checked;
pub(crate) mod declared;
pub(crate) mod erased;
mod error;
pub(crate) mod ids;
pub(crate) mod inventory;
mod optional;
mod ron_payloads;
mod snapshot;
mod task;
pub(crate) mod types;
mod undeclared;
mod version;
mod wire;

pub use error::{RestoreError, RestoreProblem, SaveError};
pub use snapshot::Snapshot;
pub use task::{SavedTask, TaskCall};
pub use undeclared::Undeclared;
pub use wire::{SavedWire, SavedWireBuilder};
