//! The parts of a messenger's state. None knows another, or the state that holds them.

pub(crate) mod cascade;
pub(crate) mod inbox;
pub(crate) mod queue;
pub(crate) mod routes;
pub(crate) mod signals;
pub(crate) mod timers;
