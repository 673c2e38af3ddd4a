//! Turns, cards and hits. None of these knows of any effect.

mod card;
mod deck;
mod dice;
mod fight;
mod fighter;
mod monster;

pub use card::*;
pub use deck::*;
pub use fight::*;
pub use fighter::*;
pub use monster::*;

use messenger::prelude::*;

/// An effect has gone off. It is the sender, and this is its name.
#[derive(Message, Debug)]
pub struct Triggered(pub &'static str);
