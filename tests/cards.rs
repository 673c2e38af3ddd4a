//! The card game, run by the commands that a newcomer types.

use std::io::Write;
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;

static SCRIPTED: LazyLock<String> = LazyLock::new(|| play(&[], ""));

fn run(arguments: &[&str], input: &str) -> Output {
    let features = if cfg!(feature = "wiring") {
        "wiring"
    } else if cfg!(feature = "serde") {
        "serde"
    } else {
        ""
    };
    let mut game = Command::new(env!("CARGO"))
        .args(["run", "--quiet", "--features", features, "--example", "cards", "--"])
        .args(arguments)
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .expect("cargo starts");
    game.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    game.wait_with_output().unwrap()
}

fn play(arguments: &[&str], input: &str) -> String {
    let output = run(arguments, input);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).expect("the output is UTF-8")
}

#[track_caller]
fn assert_tells(story: &str, expected: &[&str]) {
    let lines: Vec<_> = story.lines().map(str::trim).collect();
    assert!(lines.windows(expected.len()).any(|passage| passage == expected), "{expected:#?} is not in:\n{story}");
}

#[test]
fn the_script_wins_in_five_rounds() {
    assert_eq!(SCRIPTED.lines().last(), Some("Won in round 5, with 27 health."));
    assert_eq!(SCRIPTED.matches("war horn").count(), 1);
}

#[test]
fn block_from_the_first_hit_stops_the_second() {
    let expected = [
        "Hero plays Flurry on Louse.",
        "Hero's war horn!",
        "Louse takes 6, and has 18 left.",
        "Louse's curl-up!",
        "Louse gains 7 Block.",
        "Louse blocks 6, takes 0, and has 18 left.",
        "Louse blocks 1, takes 5, and has 13 left.",
    ];
    assert_tells(&SCRIPTED, &expected);
}

#[test]
fn thorns_prick_the_hero_between_its_own_hits() {
    let expected = [
        "Hero plays Flurry on Cactus.",
        "Cactus takes 5, and has 12 left.",
        "Cactus's thorns!",
        "Hero takes 2, and has 31 left.",
        "Cactus takes 5, and has 7 left.",
    ];
    assert_tells(&SCRIPTED, &expected);
}

#[test]
fn a_death_sets_off_its_effect_and_ends_the_attack() {
    assert_tells(&SCRIPTED, &["Fungus dies.", "Fungus's spores!", "Hero gains 2 Vulnerability."]);
    assert_tells(&SCRIPTED, &["Hero plays Flurry on Cactus.", "Cactus takes 5, and has 0 left.", "Cactus dies.", ""]);
}

#[test]
fn another_seed_is_another_fight() {
    let story = play(&["1"], "");
    // A strike of 6 on a vulnerable enemy is 9.
    assert_tells(&story, &["Hero plays Strike on Louse.", "Louse blocks 7, takes 2, and has 6 left."]);
    assert_eq!(story.lines().last(), Some("Won in round 5, with 28 health."));
}

#[test]
fn by_hand_a_bad_move_is_refused_and_a_good_one_is_played() {
    let story = play(&["--hand"], "dance\n0\n9\n1 4\n\n1 2\nquit\n1\n");
    let refusals: Vec<_> = story.lines().filter(|line| line.starts_with("Th")).collect();
    let (no_move, no_card, no_enemy) = ("That is no move.", "There is no such card.", "There is no such enemy.");
    assert_eq!(refusals, [no_move, no_move, no_card, no_enemy, no_move]);
    assert_tells(&story, &["Fungus dies.", "Fungus's spores!"]);
    assert_tells(&story, &["Hero, health 40, Vulnerability 2, energy 2"]);
    assert_eq!(story.matches("Hero plays").count(), 1);
}

#[test]
fn a_hero_who_only_waits_loses() {
    let story = play(&["--hand"], &"end\n".repeat(20));
    assert_tells(&story, &["Hero dies.", "", "Lost in round 4."]);
}

#[test]
fn an_unknown_argument_is_named() {
    let output = run(&["--foot"], "");
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("`--foot` is neither"));
}

#[cfg(feature = "serde")]
#[test]
fn undo_brings_back_the_dead_their_effects_and_the_dice() {
    let rest = "1 1\nend\n1 2\nend\n";
    // The refused move between the two is not one to undo.
    let story = play(&["--hand"], &format!("1 2\n9\nend\nundo\nundo\n{rest}"));
    let (undone, after) = story.rsplit_once("You take that back.\n").unwrap();
    assert_tells(undone, &["Fungus dies.", "Fungus's spores!"]);
    assert_eq!(Some(after), play(&["--hand"], rest).split_once("Round 1\n").map(|(_, after)| after));
    assert_tells(&play(&["--hand"], "undo\n"), &["There is nothing to undo."]);
}

#[cfg(feature = "serde")]
#[test]
fn cunning_monsters_play_what_hurts_most_and_their_trials_are_not_told() {
    let plays = |arguments| {
        let story = play(arguments, "end\n");
        story.lines().filter(|line| line.contains(" plays ")).map(str::to_owned).collect::<Vec<_>>()
    };
    assert_eq!(plays(&["--hand"]), ["Louse plays Bite on Hero.", "Fungus plays Flex.", "Cactus plays Defend."]);
    let worst = ["Louse plays Flurry on Hero.", "Fungus plays Bite on Hero.", "Cactus plays Bite on Hero."];
    assert_eq!(plays(&["--hand", "--cunning"]), worst);
}

#[cfg(not(feature = "serde"))]
#[test]
fn undo_names_the_feature_that_it_needs() {
    assert_tells(&play(&["--hand"], "undo\n"), &["For `undo` and `--cunning`, run with `--features serde`."]);
}
