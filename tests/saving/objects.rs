//! One object alone.

use messenger::prelude::*;
use messenger::{RestoreProblem, SaveError};
use serde_json::json;

use crate::cast::*;

/// An object with no key, and a part at `blade` with a part at `blade/gem`, in a chest that has one.
fn golem(arena: &mut Arena, chest: &str) -> [Id<Fighter>; 3] {
    let (holder, parts) = (arena.messenger.group(), [(); 3].map(|()| arena.unkeyed()));
    arena.messenger.set_key(holder, chest).unwrap();
    arena.messenger.set_owner(parts[0], holder).unwrap();
    for (owner, part, key) in [(parts[0], parts[1], "blade"), (parts[1], parts[2], "gem")] {
        arena.messenger.set_owner(part, owner).unwrap();
        arena.messenger.set_key(part, key).unwrap();
    }
    parts
}

#[test]
fn an_object_needs_no_key_and_paths_inside_it_are_relative() {
    let mut today = Arena::new();
    let [body, blade, gem] = golem(&mut today, "old");
    today.messenger.with(blade, |_, cx| {
        cx.schedule(Taunt { whom: today.orc.into(), backer: Some(body) }, Timer::after(secs(1)).to(gem));
        cx.schedule(Stab(1), Timer::after(secs(2)).owner(body).to(today.warrior));
    });
    let snapshot = today.messenger.save_owned(body).unwrap();

    let mut tomorrow = Arena::new();
    let [body, ..] = golem(&mut tomorrow, "new");
    tomorrow.messenger.set_key(body, "golem").unwrap();
    tomorrow.messenger.restore_owned(body, &snapshot).unwrap();
    assert_eq!(tomorrow.messenger.save_owned(body).unwrap(), snapshot);
    assert_eq!(
        tomorrow.play(secs(2)),
        [
            "new/golem/blade/gem: Taunt(orc, new/golem) from new/golem/blade at 1s",
            "warrior: Stab(1) from new/golem/blade at 2s",
        ]
    );
}

#[test]
fn only_what_the_object_owns_or_is_sent_is_saved_and_replaced() {
    let mut arena = Arena::new();
    let Arena { messenger, warrior, orc, sword, .. } = &mut arena;
    messenger.schedule(Stab(1), Timer::after(secs(1)).owner(*sword));
    messenger.schedule(Stab(2), Timer::after(secs(2)).owner(*warrior).to(*sword));
    messenger.schedule(Spark(3), Timer::after(secs(3)).owner(*orc));
    messenger.schedule(Spark(4), Timer::after(secs(9)));
    messenger.with(*sword, |_, cx| cx.spawn_transient(async |task| task.sleep(secs(9)).await));
    messenger.schedule(Stab(6), Timer::after(secs(2)).owner(*warrior));
    messenger.enqueue_to(*sword, Stab(0));
    let snapshot = messenger.save_owned(*orc).unwrap();
    assert_eq!(snapshot.left_out(), ["timer `general.spark`, transient", "task of `sword`, transient"]);
    messenger.schedule(Stab(5), Timer::after(secs(1)).owner(*orc));
    messenger.enqueue_to(*orc, Stab(7));
    messenger.enqueue(Stab(8));
    messenger.restore_owned(*orc, &snapshot).unwrap();
    messenger.restore_owned(*orc, &snapshot).unwrap();
    assert_eq!(
        arena.play(secs(3)),
        [
            "warrior: Stab(8) at 0ns",
            "orc/sword: Stab(0) at 0ns",
            "warrior: Stab(1) at 1s",
            "warrior: Stab(6) at 2s",
            "orc/sword: Stab(2) at 2s",
            "warrior: Spark(3) at 3s"
        ]
    );
}

#[test]
fn what_is_addressed_to_an_object_comes_back_with_it() {
    let mut arena = Arena::new();
    let field = arena.unkeyed();
    arena.messenger.with(arena.warrior, |_, cx| {
        cx.schedule(Stab(1), Timer::after(secs(60)).to(field).key("water"));
        cx.enqueue_to(field, Stab(2));
    });
    let put_away = arena.messenger.save_owned(field).unwrap();
    arena.messenger.remove(field);
    let field = arena.unkeyed();
    arena.messenger.restore_owned(field, &put_away).unwrap();
    assert_eq!(arena.messenger.timers(Timers::of(arena.warrior).key("water")).count(), 1);
    assert_eq!(arena.play(secs(60)), ["unkeyed: Stab(2) from warrior at 0ns", "unkeyed: Stab(1) from warrior at 60s"]);
}

#[test]
fn a_copy_does_not_take_a_key_from_the_timer_of_the_original() {
    let mut arena = Arena::new();
    let (field, twin) = (arena.unkeyed(), arena.unkeyed());
    arena.messenger.schedule(Stab(1), Timer::after(secs(1)).to(field).owner(arena.warrior).key("water"));
    let snapshot = arena.messenger.save_owned(field).unwrap();
    assert_mentions(arena.messenger.restore_owned(twin, &snapshot).unwrap_err(), &["another timer", "`water`"]);
    arena.messenger.restore_owned(field, &snapshot).unwrap();
    assert_eq!(arena.play(secs(1)), ["unkeyed: Stab(1) at 1s"]);
}

#[test]
fn a_snapshot_cannot_queue_messages_for_anyone_else() {
    let mut arena = Arena::new();
    arena.messenger.enqueue_to(arena.orc, Stab(1));
    for target in [json!("/warrior"), json!(false)] {
        let mut json = serde_json::to_value(arena.messenger.save_owned(arena.orc).unwrap()).unwrap();
        json["state"]["object"]["queue"][0]["target"] = target;
        let error = arena.messenger.restore_owned(arena.orc, &from_json(json).unwrap()).unwrap_err();
        assert_mentions(error, &["queue[0]", "neither the object nor a part"]);
    }
}

#[test]
fn it_makes_missing_clocks_and_changes_none() {
    let mut today = Arena::new();
    let haste = today.messenger.add_clock("haste");
    today.messenger.clock_mut(haste).set_speed(2.0).unwrap();
    today.messenger.schedule(Stab(1), Timer::after(secs(4)).owner(today.orc));
    today.messenger.schedule(Stab(2), Timer::after(secs(4)).owner(today.orc).on(haste));
    today.play(secs(1));

    let mut tomorrow = Arena::new();
    tomorrow.play(secs(50));
    tomorrow.messenger.clock_mut(ClockId::MAIN).set_speed(3.0).unwrap();
    tomorrow.messenger.clock_mut(ClockId::MAIN).pause();
    tomorrow.messenger.restore_owned(tomorrow.orc, &today.messenger.save_owned(today.orc).unwrap()).unwrap();
    let haste = tomorrow.messenger.add_clock("haste");
    let read = |id| tomorrow.messenger.clock(id);
    let [main, haste] = [ClockId::MAIN, haste].map(|id| (read(id).now(), read(id).speed(), read(id).is_paused()));
    assert_eq!((main, haste), ((secs(50), 3.0, true), (secs(0), 1.0, false)));
    let remaining: Vec<_> = tomorrow.messenger.timers(Timers::all()).map(|timer| timer.remaining).collect();
    assert_eq!(remaining, [secs(3), secs(2)]);
}

#[test]
fn a_part_needs_a_key() {
    let mut arena = Arena::new();
    let part = arena.messenger.register_in(arena.orc, Fighter(Log::default()), ());
    arena.messenger.schedule(Stab(1), Timer::after(secs(1)).owner(part));
    assert!(matches!(arena.messenger.save_owned(arena.orc), Err(SaveError::NoKey { .. })));
}

#[test]
fn a_neighbour_is_not_taken_for_a_part() {
    let mut arena = Arena::new();
    arena.messenger.schedule(Stab(1), Timer::after(secs(1)).owner(arena.sword));
    let (snapshot, shield) = (arena.messenger.save_owned(arena.orc).unwrap(), arena.unkeyed());
    arena.messenger.set_owner(shield, arena.orc).unwrap();
    assert_mentions(arena.messenger.restore_owned(shield, &snapshot).unwrap_err(), &["path `sword`"]);
}

#[test]
fn a_snapshot_cannot_give_timers_to_anyone_else() {
    let mut arena = Arena::new();
    arena.messenger.schedule(Stab(1), Timer::after(secs(1)).owner(arena.orc));
    for owner in [json!("/warrior"), json!(null)] {
        let mut json = serde_json::to_value(arena.messenger.save_owned(arena.orc).unwrap()).unwrap();
        json["state"]["object"]["timers"][0]["owner"] = owner;
        let error = arena.messenger.restore_owned(arena.orc, &from_json(json).unwrap()).unwrap_err();
        assert_mentions(error, &["timers[0]", "neither the object nor a part"]);
    }
}

#[test]
fn each_kind_of_snapshot_goes_to_its_own_call() {
    let Arena { mut messenger, orc, .. } = Arena::in_mid_fight();
    let (whole, owned) = (messenger.save().unwrap(), messenger.save_owned(orc).unwrap());
    assert_mentions(messenger.restore(&owned).unwrap_err(), &["goes to `restore_owned`"]);
    assert_mentions(messenger.restore_owned(orc, &whole).unwrap_err(), &["goes to `restore`"]);
    assert_eq!(messenger.save().unwrap(), whole);
}

#[test]
fn a_stale_id_is_an_error() {
    let Arena { mut messenger, orc, .. } = Arena::new();
    let snapshot = messenger.save_owned(orc).unwrap();
    messenger.remove(orc);
    assert_eq!(messenger.save_owned(orc), Err(SaveError::Gone));
    assert_eq!(messenger.restore_owned(orc, &snapshot).unwrap_err().problems(), [RestoreProblem::Gone]);
}

#[test]
fn the_object_stands_in_for_an_unkeyed_transient_part_that_owns_a_timer_to_another() {
    let mut arena = Arena::new();
    let ([body, ..], fuse) = (golem(&mut arena, "old"), arena.messenger.transient_group());
    arena.messenger.set_owner(fuse, body).unwrap();
    arena.messenger.schedule(Stab(1), Timer::after(secs(1)).owner(fuse).to(arena.orc));
    let snapshot = arena.messenger.save_owned(body).unwrap();
    arena.messenger.restore_owned(body, &snapshot).unwrap();
    assert_eq!([Timers::all(), Timers::of(body)].map(|it| arena.messenger.timers(it).count()), [1, 1]);
}
