//! Rollback on a timeline, and tapes.

#![cfg(feature = "serde")]

#[path = "../support/counting.rs"]
mod counting;
mod damaged;
mod ear;
mod effects;
mod game;
mod hearers;
mod memory;
mod outside;
mod playing;
mod random;
mod recording;
mod rig;
mod ring;
mod transient_things;
