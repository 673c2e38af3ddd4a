//! The numbers of the snapshot's formats, which also decide how payloads and names are read.

/// The format that is written.
pub(super) const VERSION: u32 = 2;
/// The format whose payloads are RON.
pub(super) const FIRST_VERSION: u32 = 1;
