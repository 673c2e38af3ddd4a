//! Questions that span several stores. None changes the game.

mod blame;
mod clocks;
mod parts;
mod timers;
mod watchers;
