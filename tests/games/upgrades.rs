//! An old save in a changed program. A save's text is edited to stand for what the older program wrote.

use messenger::SavedGame;
use messenger::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::castle::{Archer, Siege, Volley};
use crate::fight::{FRAME, Hit, OnHit, Score};
use crate::log::{assert_log, note, take_log};
use crate::panics::assert_mentions;

#[listener(save, alias = "gob")]
#[derive(Clone, Serialize, Deserialize)]
struct Goblin {
    gold: u32,
    #[serde(default)]
    luck: u32,
}

#[listener(save, old_saves = keep)]
#[derive(Clone, Serialize, Deserialize)]
struct Trophies;

#[listener(save, old_saves = end)]
#[derive(Clone, Serialize, Deserialize)]
struct Tutorial;

#[handler]
impl OnHit for Goblin {
    fn _on_hit(&mut self, _: &Hit, _: &mut Context) {
        note("goblin");
    }
}

#[handler]
impl OnHit for Trophies {
    fn _on_hit(&mut self, _: &Hit, _: &mut Context) {
        note("trophies");
    }
}

#[task(save, version = 2, alias = "ring")]
async fn toll(task: SavedTask, bell: u32) {
    task.run(move |_| note(format!("bell {bell} begins"))).await;
    task.sleep(FRAME).await;
    task.next_frame().await;
    task.run(move |_| note(format!("bell {bell} ends"))).await;
}

fn with_goblin() -> Messenger {
    let mut messenger = Messenger::new();
    messenger.register(Goblin { gold: 3, luck: 1 }, All);
    messenger
}

fn edited(messenger: &Messenger, edit: impl FnOnce(&mut Value)) -> SavedGame {
    let mut file = serde_json::to_value(messenger.save_game().unwrap()).unwrap();
    edit(&mut file["state"]);
    serde_json::from_str(&file.to_string()).unwrap()
}

fn renamed(messenger: &Messenger, present: &str, old: &str) -> SavedGame {
    let text = serde_json::to_string(&messenger.save_game().unwrap()).unwrap();
    assert!(text.contains(present), "{text}");
    serde_json::from_str(&text.replace(present, old)).unwrap()
}

fn loaded(saved: &SavedGame) -> Result<Messenger, String> {
    let mut messenger = Messenger::new();
    messenger.load_game(saved).map(|()| messenger).map_err(|error| error.to_string())
}

fn from_when_there_were_only_goblins() -> SavedGame {
    edited(&with_goblin(), |game| game["types"] = json!(["goblin", "messenger.group"]))
}

#[test]
fn a_new_type_stays_after_the_loaded_ones_or_ends_as_it_says() {
    let mut messenger = Messenger::new();
    let (trophies, tutorial) = (messenger.register(Trophies, All), messenger.register(Tutorial, ()));
    messenger.schedule(Hit(1), Timer::after(FRAME).owner(trophies));
    messenger.load_game(&from_when_there_were_only_goblins()).unwrap();
    assert!(messenger.contains(trophies) && !messenger.contains(tutorial));
    messenger.advance(FRAME);
    assert_log(["goblin", "trophies"]);
}

#[test]
fn a_new_type_that_does_not_say_is_an_error_unless_it_has_an_owner() {
    let (mut messenger, saved) = (with_goblin(), from_when_there_were_only_goblins());
    let archer = messenger.register(Archer { name: String::new() }, ());
    let error = messenger.load_game(&saved).unwrap_err().to_string();
    assert_mentions(&error, ["Archer", "old_saves = keep", "old_saves = end"]);
    messenger.set_owner(archer, messenger.ids::<Goblin>()[0]).unwrap();
    messenger.load_game(&saved).unwrap();
    assert!(!messenger.contains(archer));
}

#[test]
fn a_type_that_the_save_knows_ends_whatever_it_says() {
    let mut messenger = Messenger::new();
    messenger.register(Trophies, All);
    messenger.load_game(&with_goblin().save_game().unwrap()).unwrap();
    assert!(messenger.first::<Trophies>().is_none());
}

#[test]
fn a_renamed_type_is_found_by_its_alias() {
    let mut messenger = with_goblin();
    messenger.load_game(&renamed(&messenger, "\"goblin\"", "\"gob\"")).unwrap();
    assert_eq!(messenger.checksum(), with_goblin().checksum());
}

#[test]
fn a_removed_type_is_an_error_until_it_is_dropped_with_all_that_it_owns() {
    let mut messenger = with_goblin();
    let tutorial = messenger.register(Tutorial, ());
    messenger.register_in(tutorial, Trophies, All);
    messenger.schedule(Hit(1), Timer::after(FRAME).owner(tutorial));
    messenger.with(tutorial, |_, cx| cx.start(toll(1)));
    messenger.enqueue_to(tutorial, Hit(1));
    let saved = renamed(&messenger, "\"tutorial\"", "\"intro\"");
    assert_mentions(&loaded(&saved).unwrap_err(), ["`intro`", "alias", "without(\"intro\")"]);
    assert_eq!(loaded(&saved.without("intro")).unwrap().checksum(), with_goblin().checksum());
}

#[test]
fn an_added_field_needs_a_default() {
    let messenger = loaded(&renamed(&with_goblin(), ",luck:1", "")).unwrap();
    assert_eq!(messenger.first::<Goblin>().map(|goblin| (goblin.gold, goblin.luck)), Some((3, 0)));
    assert_mentions(&loaded(&renamed(&with_goblin(), "gold:3,", "")).unwrap_err(), ["`goblin`", "gold"]);
}

#[test]
fn an_added_handler_hears_the_categories_that_its_listener_named() {
    let mut messenger = Messenger::new();
    messenger.register(Archer { name: "named".to_owned() }, Siege);
    messenger.register(Archer { name: "deaf".to_owned() }, ());
    let saved = edited(&messenger, |game| {
        for listeners in game["listeners"].as_array_mut().unwrap() {
            listeners["setup"]["handlers"].as_array_mut().unwrap().retain(|handler| handler[0] != "siege.volley");
        }
    });
    assert_eq!(loaded(&saved).unwrap().broadcast(Volley { arrows: 1 }).heard, 1);
}

/// The older body waited for a frame before it slept.
fn older_toll(version: u32) -> SavedGame {
    let mut messenger = Messenger::new();
    messenger.run(|cx| cx.start(toll(7)));
    messenger.advance(FRAME / 2);
    take_log();
    edited(&messenger, |game| {
        let task = &mut game["tasks"][0];
        (task["function"], task["version"]) = (json!("ring"), json!(version));
        task["record"].as_array_mut().unwrap().extend([json!({ "ended": [0, "frame", "()"] }), json!("poll")]);
    })
}

#[test]
fn a_changed_task_is_an_error_that_asks_for_a_version() {
    assert_mentions(&loaded(&older_toll(2)).unwrap_err(), ["`toll`", "#[task(save, version = 3)]"]);
    assert_log([]);
}

#[test]
fn a_task_of_a_lower_version_restarts_from_its_arguments() {
    let mut messenger = loaded(&older_toll(1)).unwrap();
    assert_log([]);
    // It can be saved again before its first step.
    messenger = loaded(&messenger.save_game().unwrap()).unwrap();
    (0..3).for_each(|_| messenger.advance(FRAME));
    assert_log(["bell 7 begins", "bell 7 ends"]);
}

#[wire(save)]
#[allow(dead_code, reason = "only a save names it")]
fn echo_of_hits() -> SavedWire {
    SavedWire::on::<Hit>().run(|hit, _| note(format!("echo of {hit:?}")))
}

#[wire(save)]
fn echo_of_scores() -> SavedWire {
    SavedWire::on::<Score>().run(|score, _| note(format!("echo of {score:?}")))
}

#[test]
fn a_wire_that_now_hears_another_message_is_not_given_the_sticky_value_that_it_was_owed() {
    let mut messenger = Messenger::new();
    messenger.broadcast(Score(7));
    messenger.connect(echo_of_scores());
    let saved = messenger.save_game().unwrap();
    let changed = serde_json::to_string(&saved).unwrap().replace("echo_of_scores", "echo_of_hits");
    for saved in [saved, serde_json::from_str(&changed).unwrap()] {
        loaded(&saved).unwrap().broadcast(Hit(1));
    }
    assert_log(["echo of Score(7)", "echo of Hit(1)"]);
}
