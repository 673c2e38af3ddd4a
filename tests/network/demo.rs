//! The two halves of `examples/scoreboard`, run against each other.

#[path = "../../examples/scoreboard/arena.rs"]
mod arena;
#[path = "../../examples/scoreboard/board.rs"]
mod board;
#[path = "../../examples/scoreboard/messages.rs"]
mod messages;

use std::thread;
use std::time::Duration;

use crate::server::Server;

#[test]
fn the_board_counts_what_the_arena_played() {
    let server = Server::start();
    let url = server.url();
    let board = thread::spawn(move || board::run(&url).unwrap());
    let played = arena::run(&server.url(), Duration::ZERO).unwrap();
    let scores = board.join().unwrap();
    assert!(played > 0 && scores.len() > 1);
    assert_eq!(scores.values().sum::<u32>(), played);
}
