//! What the two processes say to each other.

use messenger::prelude::*;
use serde::{Deserialize, Serialize};

/// From the arena to whoever watches.
#[derive(Category)]
pub struct Bout;

/// From the scoreboard to the arena.
#[derive(Category)]
pub struct Referee;

#[derive(Message, Serialize, Deserialize)]
#[message(category = Bout, save)]
pub struct Kill {
    pub by: String,
    pub of: String,
}

#[derive(Message, Serialize, Deserialize)]
#[message(category = Bout, save)]
pub struct Finished;

#[derive(Message, Serialize, Deserialize)]
#[message(category = Referee, save)]
pub struct Start;
