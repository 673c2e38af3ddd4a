//! Getting messages to listeners, in the one documented order. This is the only code that runs handlers.

mod acting;
mod advance;
mod audience;
mod enqueue;
mod faults;
mod follow_up;
mod nest;
mod process;
mod send;
mod settle;
pub(crate) mod spans;
mod sticky;
mod supervise;
mod turn;
mod unlisted;
mod walk;

pub(crate) use turn::Turn;
