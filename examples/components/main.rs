//! A player made of components that know nothing of each other, wired once in Rust and once from a file.
//!
//! `cargo run --example components --features wiring` plays both. Give it a path after `--` to play your own copy of
//! `wiring.toml`, with no compiling.

mod game;

use std::error::Error;
use std::process::ExitCode;
use std::{env, fs};

use game::Game;

fn main() -> ExitCode {
    match play_both() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn play_both() -> Result<(), Box<dyn Error>> {
    let file = match env::args().nth(1) {
        Some(path) => fs::read_to_string(&path).map_err(|error| format!("cannot read {path}: {error}"))?,
        None => include_str!("wiring.toml").to_owned(),
    };

    let mut in_rust = Game::new();
    game::wire_in_rust(&mut in_rust);
    let mut from_file = Game::new();
    from_file.messenger.load_wiring(&file)?;

    println!("Wired in Rust:\n{}\n", in_rust.play().join("\n"));
    println!("Wired from the file:\n{}", from_file.play().join("\n"));
    Ok(())
}
