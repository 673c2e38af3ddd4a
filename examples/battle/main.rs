//! A warrior fights two orcs while a bomb ticks. The fight can be saved halfway, and finished by another process.
//!
//! ```text
//! cargo run --example battle --features serde
//! cargo run --example battle --features serde -- --save fight.json
//! cargo run --example battle --features serde -- --load fight.json
//! ```

mod bomb;
mod fighter;
mod game;
mod menu;
mod narrator;

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;
use std::{env, fs};

use game::Game;

/// The menu is open, an orc is stunned, and the bomb has yet to go off.
const HALFWAY: Duration = Duration::from_millis(4500);

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let (file, result) = match arguments.as_slice() {
        [] => {
            Game::start().play_until(Duration::MAX);
            return ExitCode::SUCCESS;
        }
        [option, file] if option == "--save" => (file, first_half(file.as_ref())),
        [option, file] if option == "--load" => (file, second_half(file.as_ref())),
        _ => {
            eprintln!("usage: battle [--save FILE | --load FILE]");
            return ExitCode::from(2);
        }
    };
    result
        .inspect_err(|error| eprintln!("{}: {error}", file.display()))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn first_half(file: &Path) -> Result<(), Box<dyn Error>> {
    let mut game = Game::start();
    game.play_until(HALFWAY);
    fs::write(file, serde_json::to_string_pretty(&game.save()?)?)?;
    eprintln!("Saved. Go on with --load {}", file.display());
    Ok(())
}

fn second_half(file: &Path) -> Result<(), Box<dyn Error>> {
    Game::load(serde_json::from_slice(&fs::read(file)?)?)?.play_until(Duration::MAX);
    Ok(())
}
