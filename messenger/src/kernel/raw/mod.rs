//! All of the crate's `unsafe` code, behind a safe interface.
//!
//! It buys these things, which the benchmark measures:
//!
//! - A handler is called through a typed pointer, with no downcast, while it can still reach its neighbours in place
//!   ([`Arena`]).
//! - Messages of all types wait in one buffer, unboxed ([`Fifo`]).
//! - Borrowed state reaches handlers and tasks with no allocation and no extra argument on each call ([`Loans`],
//!   [`Portal`]).
//! - A timer holds a small message with no allocation ([`Capsule`]).
//! - A checkpoint copies listeners as slices of their pool ([`Arena::slices`]).
//! - A fork takes over the tables and dispatch lists of one that has been dropped ([`Recycled`], [`Arena::refill`]).
//! - A task's step takes a tenth less time ([`DirectRc`]), and a twentieth fewer instructions ([`AnyRcCell`]).
//!
//! It relies on two things outside it. No two types share a route or a kind (`model/index`). And no code swaps a kernel,
//! or its arena, for another while a listener is lent out: Rust cannot forbid that to one who has a `&mut`. Users never
//! have one.

#![allow(unsafe_code)]

mod any_rc;
mod arena;
mod call;
mod capsule;
mod cursor;
mod direct_rc;
mod fifo;
mod letter;
mod list;
mod lists;
mod loan;
mod members;
mod pool;
mod recycled;
mod refill;
mod runs;
mod slices;
mod walk;

pub(crate) use any_rc::AnyRcCell;
pub(crate) use arena::{Arena, ArenaKey, Holder, KindOf, LoanLevel, NewValue, hand_back, holder, lend};
pub(crate) use call::{Caller, call, call_direct};
pub(crate) use capsule::{Capsule, Erase};
pub(crate) use cursor::Cursor;
pub(crate) use direct_rc::DirectRc;
pub(crate) use fifo::{Fifo, Item, is_large};
pub(crate) use letter::Letter;
pub(crate) use lists::Upkeep;
pub(crate) use loan::{Loans, Portal, with_loan, without_loan};
pub(crate) use recycled::{Recycled, Recycler};
pub(crate) use runs::TypedHandler;
pub(crate) use walk::{Caught, WalkOthers, walk_between, walk_catching, walk_plain};

#[cfg(test)]
mod tests;
