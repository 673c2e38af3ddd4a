//! A game server and a scoreboard, in two processes that share nothing but `messages.rs`.
//!
//! Start `nats-server`, and then these two, in either order:
//!
//! ```text
//! cargo run --example scoreboard --features nats -- arena
//! cargo run --example scoreboard --features nats -- board
//! ```
//!
//! A second argument is the server's URL.

mod arena;
mod board;
mod messages;

use std::env;
use std::process::ExitCode;
use std::time::Duration;

fn main() -> ExitCode {
    let url = env::args().nth(2).unwrap_or_else(|| "nats://127.0.0.1:4222".to_owned());
    let outcome = match env::args().nth(1).as_deref() {
        Some("arena") => arena::run(&url, Duration::from_millis(16)).map(|kills| println!("{kills} kills")),
        Some("board") => board::run(&url).map(|scores| println!("final scores: {scores:?}")),
        _ => Err("usage: scoreboard arena|board [URL]".into()),
    };
    if let Err(error) = outcome {
        eprintln!("{error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
