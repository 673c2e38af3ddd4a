//! Sending, and the rules of delivery.

#[path = "../common/mod.rs"]
mod common;

mod asking;
mod budgets;
mod catching;
mod changes;
mod churn;
mod coalescing;
mod combinations;
mod context;
mod direct;
mod faults;
mod follow_ups;
mod last_words;
mod lending;
mod order;
mod panics;
mod queue;
mod sticky;
