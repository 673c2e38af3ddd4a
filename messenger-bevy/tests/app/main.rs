//! Each test runs a real `App`. They are one program, since linking Bevy is slow.

mod common;
mod example;
mod forwarding;
mod panics;
mod prelude;
mod saving;
mod sending;
mod ties;
mod time;
