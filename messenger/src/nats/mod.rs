//! A bridge to other processes, over NATS.

pub(crate) mod calls;
