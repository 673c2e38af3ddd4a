//! A page in the browser that shows a running [`messenger`] game, whatever its engine.
//!
//! ```
//! # use std::time::Duration;
//! # let mut messenger = messenger::Messenger::new();
//! let mut inspector = messenger_inspector::Inspector::start()?; // Prints the page's URL.
//! # for _ in 0..2 {
//! // Once a frame:
//! if inspector.frame(&mut messenger) {
//!     messenger.advance(Duration::from_millis(16));
//!     messenger.process();
//! }
//! # }
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! The page shows messages beneath their causes, listeners, timers, tasks, faults and handlers' times. It can pause the
//! game, step it, take it back through recent frames and send it messages. `docs/inspector.md` is the manual.

// The server's threads turn requests into commands. The game's thread answers a few of those in each frame, and never
// waits for the server.

mod command;
mod inspector;
mod log;
mod mailbox;
mod past;
mod send;
mod server;
mod session;
mod times;
mod views;

pub use inspector::Inspector;

#[cfg(doctest)]
#[doc = include_str!("../../docs/inspector.md")]
struct Manual;
