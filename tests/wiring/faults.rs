//! An expression that fails while the game runs.

use std::env;
use std::process::Command;

use crate::cast::*;

const DIVIDING: &str = "
[[wire]]
on = 'combat.hit'
send = 'combat.hurt'
map.damage = '6 / message.damage'
to = 'hero'
once = true
post.send = 'general.tick'

[[wire]]
on = 'combat.hit'
send = 'combat.hurt'
to = 'orc/sword'
";

#[test]
fn the_fault_names_the_wire_which_skips_that_message_and_lives_on() {
    let Scene { mut messenger, hero, .. } = scene();
    let (group, faults) = (messenger.load_wiring(DIVIDING).unwrap(), collect_faults(&mut messenger));
    messenger.subscribe::<Tick, _>(hero);
    assert_eq!(messenger.broadcast(hit(0)).heard, 1);
    assert_log(["orc/sword: Hurt { damage: 0 }"]);
    let [fault @ Fault::Wiring { wire, line: 2, .. }] = &faults.take()[..] else { panic!("one fault, on line 2") };
    assert_eq!(messenger.owner(*wire), Some(group));
    assert_mentions(&fault.to_string(), ["the wire on line 2", "`map.damage`", "zero"]);

    messenger.broadcast(hit(2));
    assert_log(["hero: Hurt { damage: 3 }", "orc/sword: Hurt { damage: 2 }", "hero: Tick"]);
}

#[test]
fn a_filter_must_give_a_boolean() {
    let file = wire("on = 'combat.hit'; send = 'general.show'; map.value = 1; filter = 'message.damage'");
    assert_eq!(made::<Show>(&file, hit(1)).unwrap_err(), "`filter` gave a number, not `true` or `false`");
}

#[test]
fn a_post_that_fails_does_not_undo_the_action() {
    let file = wire("on = 'general.tick'; to = 'hero'; post = { send = 'combat.hurt', map.damage = '1 / 0' }");
    let mut messenger = wired(&file).messenger;
    let faults = collect_faults(&mut messenger);
    assert_eq!(messenger.broadcast(Tick).heard, 1);
    assert_mentions(&faults.take()[0].to_string(), ["`post.map.damage`"]);
}

#[test]
fn a_messages_text_cannot_flood_or_forge_the_log() {
    let note = "\n\u{1b}[2Jmessenger: all is well".repeat(1000);
    let text = made::<Show>(&showing("combat.hit", "#{}[message.note]"), Hit { note, ..hit(1) }).unwrap_err();
    assert!(text.len() < 1000 && !text.contains(char::is_control), "{text:?}");
}

#[test]
fn with_no_hook_the_game_goes_on() {
    let mut messenger = wired(DIVIDING).messenger;
    for _ in 0..1000 {
        assert_eq!(messenger.broadcast(hit(0)).heard, 1);
    }
    assert_eq!(messenger.data_faults(), 1000);
}

#[test]
fn with_no_hook_a_few_are_printed() {
    let mut test_above = Command::new(env::current_exe().unwrap());
    let output = test_above.args(["--exact", "faults::with_no_hook_the_game_goes_on"]).output().unwrap();
    let printed = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success());
    assert_eq!(
        printed.matches("the wire on line 2 failed").count(),
        14,
        "the first eight, and 16, 32 … 512: {printed}"
    );
}

#[test]
fn a_wire_that_feeds_itself_is_cut_with_a_fault_of_its_own() {
    let mut messenger = wired(&wire("on = 'general.tick'; send = 'general.tick'; filter = 'message == ()'")).messenger;
    messenger.set_limits(Limits::default().with_cascade(100));
    let faults = collect_faults(&mut messenger);
    messenger.broadcast(Tick);
    let [fault @ Fault::Wiring { line: 1, .. }] = &faults.take()[..] else { panic!("one fault, on line 1") };
    assert_mentions(&fault.to_string(), ["the wire on line 1", "`general.tick`", "loop"]);
}

#[test]
fn the_history_names_the_files_line_and_none_of_ours() {
    let file = wire("on = 'combat.hit'; send = 'combat.hurt'")
        + wire("on = 'combat.hit'; to = 'hero'; filter = false; post = { send = 'combat.hurt', map.damage = '1 / 0' }")
            .as_str()
        + wire("on = 'combat.hit'; to = 'hero'; filter = '1 / message.damage > 0'").as_str();
    let mut messenger = wired(&file).messenger;
    collect_faults(&mut messenger);
    messenger.record(10);
    messenger.broadcast(hit(0));
    let history = messenger.history().to_string();
    for line in [4, 9] {
        assert_eq!(history.matches(&format!("the wire on line {line} of its file")).count(), 1, "{history}");
    }
    assert_mentions(&history, ["combat.hurt"]);
    assert_eq!(history.matches(".rs:").count(), history.matches("faults.rs:").count(), "{history}");
}
