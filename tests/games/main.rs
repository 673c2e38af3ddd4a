//! Whole games: saved, loaded, rewound and forked.

#![cfg(feature = "serde")]

mod fight;
mod going_on;
mod replaying;
