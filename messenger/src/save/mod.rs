//! Messages declared with `#[message(save)]`, and ids inside them.

pub(crate) mod calls;
pub(crate) mod ids;
pub(crate) mod types;
