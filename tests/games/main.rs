//! Whole games: saved, loaded, rewound and forked.

#![cfg(feature = "serde")]

#[allow(dead_code, reason = "each test binary uses a part")]
#[path = "../common/log.rs"]
mod log;
#[allow(dead_code, reason = "each test binary uses a part")]
#[path = "../common/panics.rs"]
mod panics;

mod any_frame;
mod bad_input;
mod castle;
mod code;
mod crowd;
mod fight;
mod fixture;
mod going_on;
mod pending_removals;
mod replaying;
mod reuse;
mod rules;
mod town;
mod unbroken;
mod undeclared;
mod unwinding;
mod upgrades;
mod wire_ends;
