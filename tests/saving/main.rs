//! Saving and restoring, as a game does it.

#![cfg(feature = "serde")]

mod any_frame;
mod bad_input;
mod battle;
mod cast;
mod clocks;
mod contents;
mod fixture;
mod fixture_2;
mod formats;
mod left_out;
mod listeners;
mod lost_keys;
mod objects;
mod payloads;
mod renaming;
mod replacing;
mod scale;
mod senders;
mod sticky;
mod tasks;
mod undeclared;
