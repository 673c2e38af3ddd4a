//! A short deck-building fight: `cargo run --example cards`. Add `-- --hand` to play it yourself, or a number as the seed.
//! With `--features serde` you can type `undo`, and `--cunning` has the monsters look ahead.
//! With `--features inspect`, `--inspect` shows the scripted fight in the browser.
//!
//! The `rules` play cards and land hits, and ask along the way how much each hit is worth. The `effects` only listen:
//! delete one, or add your own, and no rule changes. All the state is in listeners, and only the `narrator` prints.

mod cast;
mod effects;
#[cfg(feature = "inspect")]
mod inspect;
mod narrator;
mod player;
mod rules;
#[cfg_attr(not(feature = "serde"), path = "without_serde.rs")]
mod what_if;

use std::process::ExitCode;
use std::{env, io};

use messenger::prelude::*;

use narrator::Narrator;
use rules::Begin;

fn main() -> ExitCode {
    let (mut seed, mut is_by_hand, mut is_cunning, mut is_inspected) = (7, false, false, false);
    for argument in env::args().skip(1) {
        match argument.parse() {
            Ok(number) => seed = number,
            Err(_) if argument == "--hand" => is_by_hand = true,
            Err(_) if argument == "--cunning" => is_cunning = true,
            Err(_) if argument == "--inspect" => is_inspected = true,
            Err(_) => {
                eprintln!("`{argument}` is neither `--hand`, `--cunning`, `--inspect` nor a whole number as the seed");
                return ExitCode::FAILURE;
            }
        }
    }

    if is_inspected && (is_by_hand || !cfg!(feature = "inspect")) {
        eprintln!("`--inspect` needs `--features inspect`, and plays by script, so leave out `--hand`");
        return ExitCode::FAILURE;
    }

    let mut messenger = Messenger::new();
    let fight = cast::set_up(&mut messenger, seed);
    messenger.register(Narrator, All);
    messenger.send_to(fight, Begin);
    #[cfg(feature = "inspect")]
    if is_inspected {
        let Err(error) = inspect::play(&mut messenger, fight, is_cunning);
        eprintln!("{error}");
        return ExitCode::FAILURE;
    }
    if !is_by_hand {
        player::by_script(&mut messenger, fight, is_cunning);
    } else if let Err(error) = player::by_hand(&mut messenger, fight, is_cunning, io::stdin().lock()) {
        eprintln!("cannot read your move: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
