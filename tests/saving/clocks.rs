//! Nested, own and transient clocks.

use std::panic::{AssertUnwindSafe, catch_unwind};

use messenger::SaveError;
use messenger::prelude::*;

use crate::cast::*;

/// The orc is at double speed in a zone at a quarter, is stunned for a second of the zone's time, and will stab.
fn stunned_orc() -> Arena {
    let mut arena = Arena::new();
    let Arena { messenger, orc, .. } = &mut arena;
    let zone = messenger.add_clock_in(ClockId::MAIN, "zone");
    messenger.clock_mut(zone).set_speed(0.25).unwrap();
    messenger.set_clock(*orc, zone);
    let own = messenger.own_clock(*orc);
    messenger.clock_mut(own).set_speed(2.0).unwrap();
    messenger.clock_mut(own).pause_for(secs(1));
    messenger.schedule(Stab(1), Timer::after(secs(2)).owner(*orc));
    arena.play(secs(1));
    arena
}

#[test]
fn an_own_clock_comes_back_in_its_zone_with_its_stun() {
    let today = stunned_orc();
    let mut tomorrow = today.reloaded();
    assert_eq!(tomorrow.json(), today.json());
    assert_eq!(today.json()["state"]["messenger"]["clocks"][2]["name"], "own:orc");
    tomorrow.messenger.clock_mut(ClockId::MAIN).pause();
    assert_eq!(tomorrow.play(secs(60)), NOTHING);
    tomorrow.messenger.clock_mut(ClockId::MAIN).resume();
    assert_eq!(tomorrow.play(secs(60)), ["warrior: Stab(1) at 8s"]);
}

#[test]
fn a_clock_that_is_there_keeps_its_id() {
    let mut arena = stunned_orc();
    let (snapshot, own) = (arena.messenger.save().unwrap(), arena.messenger.own_clock(arena.orc));
    arena.messenger.set_clock(arena.orc, ClockId::MAIN);
    arena.play(secs(60));
    arena.messenger.restore(&snapshot).unwrap();
    assert_eq!((arena.messenger.clock(own).now(), arena.messenger.clock(own).speed()), (secs(0), 2.0));
    assert_eq!(arena.play(secs(60)), ["warrior: Stab(1) at 8s"]);
}

#[test]
fn a_stun_from_the_abandoned_game_ends() {
    let mut arena = stunned_orc();
    let mut earlier = Arena::new();
    earlier.messenger.schedule(Stab(2), Timer::after(secs(1)).owner(earlier.orc));
    let own = arena.messenger.own_clock(arena.orc);
    arena.messenger.clock_mut(own).pause();
    arena.messenger.set_clock(arena.orc, ClockId::MAIN);
    arena.messenger.schedule(Spark(3), Timer::after(secs(2)).owner(arena.orc));
    arena.messenger.restore(&earlier.messenger.save().unwrap()).unwrap();
    assert_eq!(arena.play(secs(2)), ["warrior: Stab(2) at 1s", "warrior: Spark(3) at 2s"]);
}

#[test]
fn a_nesting_can_be_turned_upside_down() {
    let nested = |outer, inner| {
        let mut messenger = Messenger::new();
        let outer = messenger.add_clock(outer);
        messenger.add_clock_in(outer, inner);
        messenger
    };
    let (snapshot, mut messenger) = (nested("a", "b").save().unwrap(), nested("b", "a"));
    messenger.restore(&snapshot).unwrap();
    assert_eq!(messenger.save().unwrap(), snapshot);
}

#[test]
fn only_a_timer_that_took_its_clock_by_default_follows_its_listener() {
    let mut today = Arena::new();
    today.messenger.schedule(Stab(1), Timer::after(secs(4)).owner(today.orc).on(ClockId::MAIN));
    today.messenger.schedule(Stab(2), Timer::after(secs(4)).owner(today.orc));
    let mut tomorrow = today.reloaded();
    let own = tomorrow.messenger.own_clock(tomorrow.orc);
    tomorrow.messenger.clock_mut(own).set_speed(2.0).unwrap();
    assert_eq!(tomorrow.play(secs(4)), ["warrior: Stab(2) at 2s", "warrior: Stab(1) at 4s"]);
}

#[test]
fn time_that_an_overloaded_advance_owes_is_still_owed() {
    let mut today = Arena::new();
    today.messenger.set_limits(Limits::default().with_backlog(3));
    today.messenger.on_fault(|fault| assert!(matches!(fault, Fault::Overloaded { .. })));
    today.messenger.schedule(Stab(1), Timer::every(secs(1)));
    let early = today.play(secs(10)).len();
    assert!(early < 10);
    assert_eq!(early + today.reloaded().play(secs(0)).len(), 10);
}

#[test]
fn a_clock_whose_turn_a_panic_prevented_loses_no_time() {
    let mut today = Arena::new();
    let slow = today.messenger.add_clock("slow");
    today.messenger.clock_mut(slow).set_speed(0.5).unwrap();
    today.messenger.connect(Wire::on::<Spark>().run(|_, _| panic!("a handler's mistake")));
    today.messenger.schedule(Spark(1), Timer::after(secs(1)));
    catch_unwind(AssertUnwindSafe(|| today.messenger.advance(secs(6)))).unwrap_err();
    let mut tomorrow = today.reloaded();
    tomorrow.play(secs(0));
    let slow = tomorrow.messenger.add_clock("slow");
    assert_eq!([ClockId::MAIN, slow].map(|it| tomorrow.messenger.clock(it).now()), [secs(6), secs(3)]);
}

#[test]
fn transient_clocks_are_left_alone() {
    let mut arena = Arena::new();
    let (menu, hud) = (arena.messenger.add_transient_clock("menu"), arena.add_hud());
    let fade = arena.messenger.own_clock(hud);
    let snapshot = arena.messenger.save().unwrap();
    assert_eq!(snapshot, Messenger::new().save().unwrap());
    arena.messenger.schedule(Spark(1), Timer::after(secs(7)).on(fade));
    arena.play(secs(5));
    arena.messenger.restore(&snapshot).unwrap();
    assert_eq!([ClockId::MAIN, menu, fade].map(|it| arena.messenger.clock(it).now()), [secs(0), secs(5), secs(5)]);
    assert_eq!(arena.play(secs(9)), ["warrior: Spark(1) at 2s"]);

    // This save has a clock called `menu`, from before that was transient.
    arena.messenger.restore(&Arena::in_mid_fight().messenger.save().unwrap()).unwrap();
    assert_eq!((arena.messenger.clock(menu).now(), arena.messenger.clock(menu).is_paused()), (secs(14), false));
}

#[test]
fn a_saved_timer_on_a_transient_clock_keeps_its_remaining_time() {
    let mut today = Arena::new();
    let menu = today.messenger.add_transient_clock("menu");
    today.messenger.schedule(Stab(1), Timer::after(secs(3)).on(menu));
    today.messenger.clock_mut(ClockId::MAIN).pause();
    today.play(secs(1));
    let mut tomorrow = today.reloaded();
    assert_eq!(tomorrow.json(), today.json());
    assert_eq!(tomorrow.messenger.next_due(), Some(secs(2)));
    assert_eq!(tomorrow.play(secs(2)), ["warrior: Stab(1) at 0ns"]);
}

#[test]
fn a_name_may_look_like_that_of_another_kind_of_clock() {
    let (mut today, names) = (Arena::new(), ["own:orc", "transient:menu", "named:main", ""]);
    today.messenger.own_clock(today.orc);
    for name in names {
        let clock = today.messenger.add_clock(name);
        today.messenger.clock_mut(clock).pause();
    }
    let mut tomorrow = today.reloaded();
    assert_eq!(tomorrow.json(), today.json());
    let clocks = names.map(|name| tomorrow.messenger.add_clock(name));
    assert!(clocks.iter().all(|&clock| tomorrow.messenger.clock(clock).is_paused()));
}

#[test]
fn the_listener_of_an_own_clock_needs_a_key() {
    let mut arena = Arena::new();
    let unkeyed = arena.unkeyed();
    arena.messenger.own_clock(unkeyed);
    let error = arena.messenger.save().unwrap_err();
    assert!(matches!(error, SaveError::NoKey { .. }));
    assert_mentions(error, &["own clock", "`Fighter`", "set_key"]);
}

#[test]
fn what_is_on_the_clock_of_a_listener_whose_guard_was_dropped_passes_to_the_parent() {
    let mut today = stunned_orc();
    let own = today.messenger.own_clock(today.orc);
    today.messenger.schedule(Stab(2), Timer::after(secs(1)).on(own));
    drop(today.messenger.guard(today.orc));
    assert_eq!(today.reloaded().play(secs(60)), ["warrior: Stab(2) at 5s"]);
    assert_eq!(today.play(secs(60)), ["warrior: Stab(2) at 5s"]);
}

#[test]
fn an_object_takes_its_own_clock_along() {
    let mut arena = stunned_orc();
    let (snapshot, twin) = (arena.messenger.save_owned(arena.orc).unwrap(), arena.unkeyed());
    arena.messenger.remove(arena.orc);
    arena.play(secs(9));
    arena.messenger.restore_owned(twin, &snapshot).unwrap();
    assert_eq!(arena.messenger.save_owned(twin).unwrap(), snapshot);
    assert_eq!(arena.play(secs(60)), ["warrior: Stab(1) at 17s"]);
}

#[test]
fn an_object_runs_on_the_clock_of_its_new_surroundings() {
    let mut arena = stunned_orc();
    arena.messenger.schedule(Stab(2), Timer::after(secs(4)).owner(arena.sword));
    let (snapshot, dagger) = (arena.messenger.save_owned(arena.sword).unwrap(), arena.unkeyed());
    arena.messenger.remove(arena.orc);
    let haste = arena.messenger.own_clock(arena.warrior);
    arena.messenger.clock_mut(haste).set_speed(4.0).unwrap();
    arena.messenger.set_owner(dagger, arena.warrior).unwrap();
    arena.messenger.restore_owned(dagger, &snapshot).unwrap();
    assert_eq!(arena.messenger.next_due(), Some(secs(1)));
}
