//! A warrior against waves of orcs. All of it runs without a window: keys go in, and a list of shapes comes out.
//!
//! Each module imports only those above it:
//!
//! | module | job |
//! |---|---|
//! | [`rules`] | the fight, which hears orders and tells news |
//! | [`paint`], [`saving`] | the messages by which any listener draws itself, and gets into a saved game |
//! | `scene` | draws the fight |
//! | [`ui`] | keys, the pause menu, notices and the message log |
//! | `extras` | score, particles, achievements and the HUD, each of which can be deleted |
//! | [`Game`] | puts them together |
//! | [`Session`] | adds the files: the controls and the quick save |

pub mod paint;
pub mod rules;
pub mod saving;
pub mod ui;

mod extras;
mod game;
mod scene;
mod session;

pub use game::Game;
pub use session::Session;
