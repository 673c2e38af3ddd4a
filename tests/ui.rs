//! Each mistake gives a first error that points at the user's own tokens and says what to write.
//!
//! After changing an error, run `TRYBUILD=overwrite cargo test --test ui` and read the difference.

use std::process::Command;
use std::{env, fs};

/// The compiler that worded the snapshots in `rustc/` and `with_serde/`. The others hold only our own words.
const SNAPSHOT_COMPILER: &str = "rustc 1.95.";

/// For these the compiler goes on, to compare a handler with its trait or the other arguments with their parameters.
const WITH_FURTHER_ERRORS: &[&str] = &[
    "handler_for_category",
    "handler_takes_other_message",
    "handler_written_twice",
    "method_misspelt",
    "method_named_freely",
    "method_option_ignored",
    "method_option_misspelt",
    "method_without_underscore",
    "mut_without_mutable",
    "mutable_without_mut",
    "resolve_to_without_self",
];

fn is_snapshot_compiler() -> bool {
    let rustc = env::var_os("RUSTC").unwrap_or("rustc".into());
    let version = Command::new(rustc).arg("--version").output().expect("rustc runs");
    version.stdout.starts_with(SNAPSHOT_COMPILER.as_bytes())
}

#[test]
fn mistakes_give_the_errors_in_their_snapshots() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("tests/ui/ours/*.rs");
    if !cfg!(feature = "serde") {
        cases.compile_fail("tests/ui/without_serde/*.rs");
    }
    if is_snapshot_compiler() {
        // The compiler lists other types with the missing trait, and `nats` adds some.
        if !cfg!(feature = "nats") {
            cases.compile_fail("tests/ui/rustc/*.rs");
        }
        if cfg!(feature = "serde") {
            cases.compile_fail("tests/ui/with_serde/*.rs");
        }
    } else {
        eprintln!("skipped the cases that the compiler words: they need {SNAPSHOT_COMPILER}x");
    }
}

#[test]
fn every_snapshot_begins_with_one_error_in_the_users_own_file() {
    let groups = fs::read_dir("tests/ui").unwrap().map(|group| group.unwrap().path());
    let files = groups.flat_map(|group| fs::read_dir(group).unwrap()).map(|file| file.unwrap().path());
    for case in files.filter(|file| file.extension().is_some_and(|extension| extension == "rs")) {
        let snapshot = fs::read_to_string(case.with_extension("stderr")).unwrap();
        let diagnostics = snapshot.lines().filter(|line| line.starts_with("error") || line.starts_with("warning"));
        let has_further = WITH_FURTHER_ERRORS.iter().any(|name| case.file_stem().unwrap() == *name);
        assert_eq!(diagnostics.count() == 1, !has_further, "{}", case.display());
        let place = snapshot.lines().find(|line| line.contains("-->")).unwrap();
        assert!(place.contains(case.file_name().unwrap().to_str().unwrap()), "{}: {place}", case.display());
    }
}
