//! Wiring files.

pub(crate) mod calls;
