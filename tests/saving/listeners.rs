//! Listeners are stored by path.

use std::collections::BTreeMap;
use std::time::Duration;

use messenger::SaveError;
use messenger::prelude::*;

use crate::cast::*;

#[test]
fn ids_inside_a_payload_name_the_new_listeners() {
    let mut today = Arena::new();
    today.messenger.enqueue(Taunt { whom: today.orc.into(), backer: Some(today.sword) });
    assert_eq!(today.reloaded().play(Duration::ZERO), ["warrior: Taunt(orc, orc/sword) at 0ns"]);
}

#[test]
fn restored_timers_end_with_their_new_owner_or_target() {
    let mut today = Arena::new();
    today.messenger.schedule(Stab(1), Timer::after(secs(1)).owner(today.sword));
    today.messenger.schedule(Stab(2), Timer::after(secs(1)).to(today.orc).unowned());
    today.messenger.schedule(Stab(3), Timer::after(secs(1)));
    let mut tomorrow = today.reloaded();
    tomorrow.messenger.remove(tomorrow.orc);
    assert_eq!(tomorrow.play(secs(1)), ["warrior: Stab(3) at 1s"]);
}

#[test]
fn dead_and_foreign_ids_load_as_stale_and_a_dead_sender_as_nobody() {
    let (mut today, stranger) = (Arena::new(), Arena::new().warrior);
    today.messenger.with(today.orc, |_, cx| {
        cx.enqueue(Taunt { whom: cx.id(), backer: Some(stranger) });
        cx.schedule(Stab(1), Timer::after(secs(1)).unowned());
    });
    today.messenger.remove(today.orc);
    assert_eq!(today.reloaded().play(secs(1)), ["warrior: Taunt(stale, stale) at 0ns", "warrior: Stab(1) at 1s"]);
}

#[test]
fn stale_ids_stay_apart_so_that_a_map_loses_no_entry() {
    #[derive(Message, serde::Serialize, serde::Deserialize)]
    #[message(save, sticky)]
    struct Grudges {
        wounds: BTreeMap<Id<Fighter>, u32>,
        worst: ListenerId,
    }

    let mut today = Arena::new();
    let wounds = BTreeMap::from([(today.warrior, 1), (today.orc, 2), (today.sword, 3)]);
    today.messenger.broadcast(Grudges { wounds, worst: today.sword.into() });
    today.messenger.remove(today.orc);
    let tomorrow = today.reloaded();
    let Grudges { wounds, worst } = tomorrow.messenger.latest().unwrap();
    let loaded: Vec<_> = wounds.iter().map(|(&id, &n)| (n, tomorrow.messenger.contains(id), id == *worst)).collect();
    assert_eq!(loaded, [(1, true, false), (2, false, false), (3, false, true)]);
    assert_eq!(tomorrow.json(), today.json());
}

#[test]
fn a_listener_without_a_key_is_an_error_that_names_the_ways_out() {
    type Use = fn(&mut Messenger, Id<Fighter>);
    let uses: [(&str, Use); 4] = [
        ("timer's owner", |messenger, id| _ = messenger.schedule(Stab(1), Timer::after(secs(1)).owner(id))),
        ("timer's target", |messenger, id| _ = messenger.schedule(Stab(1), Timer::after(secs(1)).to(id).unowned())),
        ("its target", |messenger, id| messenger.enqueue_to(id, Stab(1))),
        ("whose id it holds", |messenger, id| messenger.enqueue(Taunt { whom: id.into(), backer: None })),
    ];
    for (role, name_it) in uses {
        let mut arena = Arena::new();
        let unkeyed = arena.unkeyed();
        arena.messenger.set_owner(unkeyed, arena.orc).unwrap();
        name_it(&mut arena.messenger, unkeyed);
        let error = arena.messenger.save().unwrap_err();
        assert!(matches!(error, SaveError::NoKey { .. }));
        assert_mentions(error, &["`combat.", "`Fighter`", role, "set_key", ".owner(keyed)", ".unowned()"]);
        arena.messenger.set_key(unkeyed, "shield").unwrap();
        assert!(arena.json().to_string().contains("orc/shield"));
    }
}

#[test]
fn transient_messages_need_no_keys() {
    let mut arena = Arena::new();
    let unkeyed = arena.unkeyed();
    arena.messenger.schedule(Spark(1), Timer::after(secs(1)).to(unkeyed));
    arena.messenger.enqueue_to(unkeyed, Spark(2));
    assert_eq!(arena.messenger.save(), Arena::new().messenger.save());
}

#[test]
fn a_listener_whose_guard_was_dropped_counts_as_removed() {
    let mut today = Arena::new();
    today.messenger.schedule(Stab(1), Timer::after(secs(1)).owner(today.sword));
    today.messenger.enqueue_to(today.orc, Stab(2));
    today.messenger.enqueue(Taunt { whom: today.sword.into(), backer: None });
    let with_the_orc = today.messenger.save().unwrap();
    drop(today.messenger.guard(today.orc));
    assert_eq!(today.reloaded().play(secs(1)), ["warrior: Taunt(stale, none) at 0ns"]);
    assert_mentions(today.messenger.restore(&with_the_orc).unwrap_err(), &["`orc`"]);
}

#[test]
fn keys_may_hold_any_text() {
    let key = "\"\\ \n#![é(";
    let (mut today, mut tomorrow) = (Arena::new(), Arena::new());
    today.messenger.set_key(today.orc, key).unwrap();
    tomorrow.messenger.set_key(tomorrow.orc, key).unwrap();
    today.messenger.enqueue(Taunt { whom: today.orc.into(), backer: None });
    tomorrow.messenger.restore(&from_json(today.json()).unwrap()).unwrap();
    assert_eq!(tomorrow.play(Duration::ZERO), [format!("warrior: Taunt({key}, none) at 0ns")]);
}

#[test]
fn outside_a_save_an_id_cannot_be_serialised() {
    let mut arena = Arena::new();
    arena.messenger.enqueue(Taunt { whom: arena.orc.into(), backer: None });
    arena.reloaded();
    assert_mentions(serde_json::to_string(&arena.orc).unwrap_err(), &["only inside a message", "`path`"]);
    assert_mentions(serde_json::from_str::<ListenerId>("\"orc\"").unwrap_err(), &["only inside a message"]);
}
