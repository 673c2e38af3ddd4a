//! The `battle` example, in processes of its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use crate::cast::assert_mentions;

/// Asks for the features that the tests were built with, so that nothing is built again.
fn battle(arguments: &[&Path]) -> Output {
    let features = [
        ("serde", true),
        ("nats", cfg!(feature = "nats")),
        ("tracing", cfg!(feature = "tracing")),
        ("web", cfg!(feature = "web")),
        ("wiring", cfg!(feature = "wiring")),
    ];
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(env!("CARGO_MANIFEST_DIR")).args(["run", "--quiet", "--example", "battle"]);
    cargo.args(features.into_iter().filter(|&(_, on)| on).flat_map(|(name, _)| ["--features", name]));
    cargo.arg("--").args(arguments).output().unwrap()
}

fn story(arguments: &[&Path]) -> String {
    let output = battle(arguments);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{}-{name}", std::process::id()))
}

#[test]
fn the_two_halves_print_what_the_unbroken_fight_does() {
    let file = scratch("fight.json");
    let (first, second) = (story(&["--save".as_ref(), &file]), story(&["--load".as_ref(), &file]));
    fs::remove_file(file).unwrap();
    assert_mentions(&first, &["sword breaks", "Grub dies", "stuns Morg", "ticks: 2", "menu opens", "blinks"]);
    assert_mentions(&second, &["blinks", "menu closes", "Morg recovers", "Morg kicks", "explodes", "Hilde wins"]);
    assert!(!second.contains("Morg stabs") && !second.contains("Grub"), "{second}");
    assert_eq!(format!("{first}{second}"), story(&[]));
}

#[test]
fn a_damaged_file_is_refused_in_words() {
    let file = scratch("damaged.json");
    story(&["--save".as_ref(), &file]);
    fs::write(&file, fs::read_to_string(&file).unwrap().replace("combat.kick", "combat.bite")).unwrap();
    let output = battle(&["--load".as_ref(), &file]);
    fs::remove_file(file).unwrap();
    assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0));
    assert_mentions(String::from_utf8_lossy(&output.stderr), &["damaged.json", "unknown message `combat.bite`"]);
}
