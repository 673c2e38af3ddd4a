//! Saving and loading. The files here are shared by every kind of save.

pub(crate) mod calls;
mod error;
pub(crate) mod ids;
mod optional;
mod ron_payloads;
mod snapshot;
pub(crate) mod types;
mod undeclared;
mod version;

pub use error::{RestoreError, RestoreProblem, SaveError};
pub use snapshot::Snapshot;
pub use undeclared::Undeclared;
