//! A warrior against waves of orcs. All of it runs without a window: keys go in, and a list of shapes comes out.
//!
//! Each module imports only those above it:
//!
//! | module | job |
//! |---|---|
//! | [`rules`] | the fight, which hears orders and tells news |
//! | [`paint`] | the message by which any listener draws itself |
//! | `scene` | draws the fight |
//! | [`ui`] | keys, the pause menu, notices and the message log |
//! | `extras` | score, particles, achievements and the HUD, each of which can be deleted |
//! | [`Game`] | puts them together |
//! | `rewind`, `replay` | run a game backwards, and from a tape |
//! | [`Session`] | adds the files: the controls, the quick save and the tape |

pub mod paint;
pub mod rules;
pub mod ui;

mod extras;
mod files;
mod game;
mod replay;
mod rewind;
mod scene;
mod session;

pub use game::Game;
pub use session::Session;
