//! The small game that every target feeds.

mod game;
mod messages;

pub use game::Game;
pub use messages::Combat;
