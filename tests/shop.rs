//! The first two examples, run by the commands that a newcomer types.

use std::process::Command;
use std::sync::LazyLock;

static STORY: LazyLock<String> = LazyLock::new(|| run_example("shop"));

fn run_example(name: &str) -> String {
    let output = Command::new(env!("CARGO"))
        .args(["run", "--quiet", "--example", name])
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .output()
        .expect("cargo starts");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).expect("the output is UTF-8")
}

fn lines_with(text: &str) -> Vec<&'static str> {
    STORY.lines().filter(|line| line.contains(text)).map(str::trim).collect()
}

#[test]
fn hello_greets_the_world() {
    assert_eq!(run_example("hello"), "Hello, world!\n");
}

#[test]
fn the_books_account_for_every_piece() {
    let (_, books) = STORY.split_once("\n\n").expect("the books follow the story");
    // 650 teacups at £4, 400 plates at £9 and 22 teapots at £30 come in, and nine teacups survive.
    let expected = [
        "Delivered   1072 pieces, worth £6860",
        "Sold          60 pieces, worth £352",
        "Broken      1003 pieces, worth £6472",
        "Left           9 pieces",
    ];
    assert_eq!(books.lines().collect::<Vec<_>>(), expected);
}

#[test]
fn a_thousand_breakages_drain_over_four_frames_while_the_game_goes_on() {
    let expected = [
        "15:00  A bull comes in, just to browse, and turns round. The shelf collapses.",
        "15:00  1000 pieces are in the air.",
        "15:01  750 pieces are in the air.",
        "15:02  A tourist asks for a plate, and leaves with nothing.",
        "15:02  500 pieces are in the air.",
        "15:03  250 pieces are in the air.",
    ];
    assert_eq!(lines_with("15:"), expected);
    assert_eq!(lines_with("♪ CRASH").len(), 4);
}

#[test]
fn each_achievement_is_unlocked_once() {
    let expected = [
        "★ Open for Business: make a sale",
        "★ Worth the Wait: win a customer back",
        "★ A Smashing Success: break 1000 pieces",
    ];
    assert_eq!(lines_with("★"), expected);
}

#[test]
fn nothing_happens_after_closing_time() {
    let evening: Vec<_> = STORY.lines().skip_while(|line| !line.starts_with("17:00")).take(2).collect();
    let expected = [
        "17:00  The shop closes, and the 2 timers that were still set end with it.",
        "21:00  All is quiet. Time to do the books.",
    ];
    assert_eq!(evening, expected);
}
