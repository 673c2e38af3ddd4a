//! Getting messages to listeners, in the one documented order.

mod careful;
mod clear;
mod faults;
mod lane;
mod message;
mod process;
mod send;
mod settle;
pub(crate) mod spans;
mod sticky;
mod stranded;
