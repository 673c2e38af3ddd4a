//! A saved game is untrusted: it loads and plays, or else is refused with its cause and changes nothing.

use std::panic::{self, AssertUnwindSafe};

use messenger::SavedGame;
use messenger::prelude::*;
use serde_json::{Value, json};

use crate::castle;
use crate::panics::assert_mentions;
use crate::town::Dice;

fn fixture() -> Value {
    let mut file: Value = serde_json::from_str(include_str!("format-1.json")).unwrap();
    if !cfg!(feature = "wiring") {
        file["state"]["without"] = json!(["charter"]);
    }
    file
}

fn running() -> Messenger {
    let mut messenger = castle::besieged(|_, _| {});
    messenger.on_fault(|_| {});
    // A changed number may owe a clock centuries, and each `advance` then fires as many timers as the backlog allows.
    messenger.set_limits(messenger.limits().with_cascade(1000).with_backlog(10_000));
    messenger
}

/// Gives the error, having checked that nothing has changed.
fn load(messenger: &mut Messenger, file: &Value) -> Result<(), String> {
    let saved: SavedGame = serde_json::from_str(&file.to_string()).map_err(|error| error.to_string())?;
    let state = |messenger: &Messenger| (messenger.checksum().unwrap(), messenger.ids::<castle::Archer>());
    let before = state(messenger);
    let refused = messenger.load_game(&saved).inspect_err(|_| assert_eq!(state(messenger), before));
    refused.map_err(|error| error.to_string())
}

#[track_caller]
fn refusal(edit: impl FnOnce(&mut Value)) -> String {
    let mut file = fixture();
    edit(&mut file["state"]);
    load(&mut running(), &file).unwrap_err()
}

fn replace(text: &mut Value, old: &str, new: &str) {
    assert!(text.as_str().unwrap().contains(old), "{text}");
    *text = text.as_str().unwrap().replacen(old, new, 1).into();
}

#[test]
fn cut_short() {
    let text = fixture().to_string();
    let bytes = postcard::to_allocvec(&serde_json::from_str::<SavedGame>(&text).unwrap()).unwrap();
    for end in (0..text.len()).step_by(97) {
        assert!(serde_json::from_slice::<SavedGame>(&text.as_bytes()[..end]).unwrap_err().is_eof());
    }
    for end in (0..bytes.len()).step_by(13) {
        assert!(postcard::from_bytes::<SavedGame>(&bytes[..end]).is_err());
    }
    assert_mentions(&refusal(|game| _ = game.as_object_mut().unwrap().remove("timers")), ["missing field `timers`"]);
    assert_mentions(
        &refusal(|game| game["listeners"][0]["values"] = json!("(log:[")),
        ["listeners[0].values[0]", "`keep`", "unreadable"],
    );
}

#[test]
fn newer() {
    let file = json!({ "format_version": 2, "state": { "anything": [] } });
    assert_mentions(&load(&mut running(), &file).unwrap_err(), ["version 2", "newer"]);
    assert_mentions(&refusal(|game| game["tasks"][0]["version"] = json!(9)), ["tasks[0]", "version 9", "newer"]);
}

#[test]
fn a_cycle_of_owners_or_of_clocks() {
    assert_mentions(&refusal(|game| game["places"][0]["owner"] = json!("#2")), ["cycle of owners"]);
    assert_mentions(&refusal(|game| game["clocks"][1]["kind"]["named"]["parent"] = json!("c2")), ["nested in itself"]);
}

#[test]
fn an_id_of_the_wrong_type() {
    for wrong in ["#0", "t0", "#999"] {
        let edit = |game: &mut Value| replace(&mut game["listeners"][0]["values"], "'#2'", &format!("'{wrong}'"));
        assert_mentions(&refusal(edit), ["listeners[0].values[0]", "`keep`", "unreadable"]);
    }
    assert_mentions(&refusal(|game| game["ready"][0] = json!("#0")), ["ready[0]", "not a task"]);
    assert_mentions(&refusal(|game| game["waits"][1]["awaits"]["task"] = json!("#12")), ["waits[1]", "not a task"]);
}

#[cfg(feature = "wiring")]
#[test]
fn a_wire_outside_the_group_of_its_file() {
    assert_mentions(&refusal(|game| game["places"][4]["owner"] = json!("")), ["wires[0]", "group that has an owner"]);
}

#[test]
fn a_stale_id_of_a_forgotten_type_can_be_saved_again() {
    let (mut file, mut messenger) = (fixture(), running());
    file["state"]["gone"][0]["listener"] = json!("");
    load(&mut messenger, &file).unwrap();
    castle::empty().load_game(&messenger.save_game().unwrap()).unwrap();
}

#[test]
fn a_repeated_number() {
    assert_mentions(
        &refusal(|game| game["listeners"][1]["numbers"] = json!("[0,5]")),
        ["listeners[1]", "number 0 is used twice"],
    );
    assert_mentions(&refusal(|game| game["clocks"][2]["number"] = json!(1)), ["clocks[2]", "used twice"]);
}

#[test]
fn a_listener_without_its_value_or_its_number() {
    let edits = [("values", "();", "2 numbers and 1 values"), ("values", "();();();", "2 numbers and 3 values")];
    for (list, text, cause) in edits {
        assert_mentions(&refusal(|game| game["listeners"][1][list] = json!(text)), ["listeners[1]", cause]);
    }
    assert_mentions(
        &refusal(|game| game["listeners"][1]["numbers"] = json!("[1]")),
        ["its number is", "there are only"],
    );
    assert_mentions(&refusal(|game| game["listeners"][1]["numbers"] = json!("[1,-4]")), ["`numbers`", "-4"]);
    assert_mentions(&refusal(|game| game["listeners"][1]["numbers"] = json!("[1,4294967295]")), ["4294967295"]);
}

#[test]
fn a_timer_that_does_not_fit_its_setup() {
    assert_mentions(&refusal(|game| game["timers"][3][0] = json!(99)), ["timers[3]", "no setup 99"]);
    assert_mentions(&refusal(|game| game["timers"][3][0] = json!(0)), ["timers[3]", "sleep has no sender"]);
    assert_mentions(&refusal(|game| _ = game["timers"][3].as_array_mut().unwrap().pop()), ["invalid length 7"]);
    assert_mentions(&refusal(|game| game["timers"][3][2] = json!(-1)), ["-1", "an id, or the number of one"]);
    assert_mentions(&refusal(|game| game["timers"][3][2] = json!(77)), ["timers[3]", "`#77` names nothing"]);
    assert_mentions(&refusal(|game| replace(&mut game["timer_values"], "6;", "")), ["timers[7]", "no value"]);
    assert_mentions(&refusal(|game| replace(&mut game["timer_values"], "6;", "6;7;")), ["timer_values", "more values"]);
}

#[test]
fn any_text_for_an_id_is_kept_as_it_is() {
    for id in ["#4294967295", "#4294967296", "#01", "#+1", "#1x", "#", "t0", "é1", "c/é"] {
        let mut file = fixture();
        file["state"]["ready"][0] = json!(id);
        assert_eq!(serde_json::to_value(serde_json::from_value::<SavedGame>(file.clone()).unwrap()).unwrap(), file);
        assert_mentions(&load(&mut running(), &file).unwrap_err(), ["ready[0]", id]);
    }
}

#[test]
fn a_forged_task_record() {
    let forged = [
        json!([]),
        json!(["poll", { "step": "7" }]),
        json!(["poll", { "ended": [99, "sleep", "()"] }]),
        json!(["poll", { "at_once": [0, "true"] }]),
    ];
    for record in forged {
        assert_mentions(&refusal(|game| game["tasks"][0]["record"] = record), ["`watch`", "does not fit"]);
    }
    assert_mentions(&refusal(|game| game["tasks"][0]["record"] = json!(vec!["poll"; 65_537])), ["65536 entries"]);
}

#[test]
fn each_cause_is_named() {
    let error = refusal(|game| {
        game["queue"][0]["message"][0] = json!("siege.sortie");
        game["timers"][0][5] = json!("c77");
        game["sticky"][0]["late"][0] = json!("#77");
    });
    assert_mentions(&error, ["`siege.sortie`", "no clock `c77`", "`#77` names nothing"]);
}

/// The way to every number, string and switch.
fn leaves(value: &Value, path: String, found: &mut Vec<String>) {
    match value {
        Value::Array(all) => all.iter().enumerate().for_each(|(at, it)| leaves(it, format!("{path}/{at}"), found)),
        Value::Object(all) => all.iter().for_each(|(name, it)| leaves(it, format!("{path}/{name}"), found)),
        _ => found.push(path),
    }
}

fn mutate(value: &Value, dice: &mut Dice) -> Value {
    let reference =
        |dice: &mut Dice| format!("{}{}", ["#", "#", "#~", "c", "c~", "t"][dice.below(6) as usize], dice.below(16));
    match value {
        Value::Bool(on) => json!(!on),
        Value::Number(number) => {
            let near = number.as_u64().unwrap_or(0);
            let near = i128::from(near);
            let far = [u32::MAX.into(), (u64::MAX - 1).into(), u64::MAX.into(), -2, -1];
            json!([[0, near + 1, (near - 1).max(0)].as_slice(), &far].concat()[dice.below(8) as usize])
        }
        Value::String(text) => {
            let digits: Vec<_> = text.match_indices(|it: char| it.is_ascii_digit()).map(|it| it.0).collect();
            match dice.below(6) {
                0 => {
                    json!(["", "#/herald", "c/menu", "c/day", "c/main", &u128::MAX.to_string()][dice.below(6) as usize])
                }
                1..=3 if !digits.is_empty() => {
                    let at = digits[dice.below(digits.len() as _) as usize];
                    json!(format!("{}{}{}", &text[..at], dice.below(16), &text[at + 1..]))
                }
                _ => json!(reference(dice)),
            }
        }
        _ => Value::Null,
    }
}

/// `GAMES=100` tries each leaf more often.
#[test]
fn any_number_or_string_changed() {
    let (mut file, mut paths, mut dice, mut failures) = (fixture(), Vec::new(), Dice(1), Vec::new());
    file["state"]["types"] = json!(["archer", "charter", "messenger.group", "keep"]);
    leaves(&file, String::new(), &mut paths);
    let (rounds, mut loaded) = (std::env::var("GAMES").map_or(1, |count| count.parse().unwrap()), 0);
    for path in paths.iter().cycle().take(paths.len() * rounds) {
        let leaf = file.pointer_mut(path).unwrap();
        let mutant = mutate(leaf, &mut dice);
        let original = std::mem::replace(leaf, mutant);
        let attempt = panic::catch_unwind(AssertUnwindSafe(|| {
            let mut messenger = running();
            match load(&mut messenger, &file) {
                Err(error) => return assert!(error.len() > "cannot restore the save: ".len(), "{error}"),
                Ok(()) => loaded += 1,
            }
            let checkpoint = messenger.checkpoint().unwrap();
            castle::empty().load_game(&messenger.save_game().unwrap()).unwrap();
            castle::play(&mut messenger, 4);
            castle::empty().load_game(&messenger.save_game().unwrap()).unwrap();
            messenger.rewind(&checkpoint).unwrap();
        }));
        let mutant = std::mem::replace(file.pointer_mut(path).unwrap(), original);
        failures.extend(attempt.err().map(|panic| format!("{path} = {mutant}: {:?}", panic.downcast::<String>())));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(loaded > paths.len() / 10, "only {loaded} loaded");
}
