//! What the tests share. Each game has a test program of its own, since stable names are unique only within one game.

#![allow(dead_code, reason = "each program uses a part")]

pub mod browser;
pub mod client;
pub mod rig;
