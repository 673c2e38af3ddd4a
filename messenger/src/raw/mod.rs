//! All of the crate's `unsafe` code, behind a safe interface.
//!
//! It buys four things that the benchmark measures. A handler is called through a typed pointer, with no downcast,
//! while it can still reach its neighbours in place ([`Arena`]). A message finds its typed queue with no virtual call
//! ([`AnyBox`]). Borrowed state reaches handlers and tasks with no allocation and no extra argument on each call
//! ([`Loans`], [`Portal`]). A timer holds a small message with no allocation ([`Capsule`]).

#![allow(unsafe_code)]

mod any_box;
mod arena;
mod call;
mod capsule;
mod loan;
mod pool;
mod roster;

pub(crate) use any_box::AnyBox;
pub(crate) use arena::{Arena, Flags, Host, lend};
#[cfg(feature = "wiring")]
pub(crate) use call::call_within;
pub(crate) use call::{Call, Caller, Letter, call, walk, walk_express};
pub(crate) use capsule::{Capsule, Erase};
pub(crate) use loan::{Loans, Portal, with_loan, without_loan};
