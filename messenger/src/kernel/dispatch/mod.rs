//! Getting messages to listeners, in the one documented order. This is the only code that runs handlers.
//!
//! A handler is given the kernel, so these are methods of that. They change the frame, the pending work and the host,
//! deliver the queue and move time. To change a node, a key or a dispatch list, they go through `editor()` or `listening()`.

mod acting;
mod advance;
mod audience;
mod broadcast;
mod enqueue;
mod faults;
mod follow_up;
mod nest;
mod process;
mod restoring;
mod send;
mod settle;
pub(crate) mod spans;
mod sticky;
mod supervise;
mod tasks;
mod turn;
mod unlisted;
mod walk;

pub(crate) use turn::Turn;
