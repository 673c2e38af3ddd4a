//! A clock for one object.

use crate::common::*;

fn own_at(messenger: &mut Messenger, id: impl Into<ListenerId>, speed: f64) -> ClockId {
    let clock = messenger.own_clock(id);
    messenger.clock_mut(clock).set_speed(speed).unwrap();
    clock
}

fn zone_at(messenger: &mut Messenger, speed: f64) -> ClockId {
    let zone = messenger.add_clock_in(ClockId::MAIN, "zone");
    messenger.clock_mut(zone).set_speed(speed).unwrap();
    zone
}

#[test]
fn it_is_made_once_at_its_parents_reading_and_is_the_default_for_the_parts() {
    let (mut messenger, [orc, sword, _]) = with_timed_probes(["orc", "sword", "other"]);
    messenger.set_owner(sword, orc).unwrap();
    messenger.advance(ms(5));
    let clock = own_at(&mut messenger, orc, 2.0);
    assert_eq!((messenger.own_clock(orc), messenger.clock(clock).now()), (clock, ms(5)));
    messenger.register_in(sword, Probe::timed("gem"), All);
    messenger.advance(ms(5));
    messenger.broadcast(Roar);
    assert_log(["orc: Roar at 15ms", "sword: Roar at 15ms", "other: Roar at 10ms", "gem: Roar at 15ms"]);
}

#[test]
fn it_stops_and_slows_with_the_game() {
    let (mut messenger, [orc]) = with_probes(["orc"]);
    let clock = own_at(&mut messenger, orc, 3.0);
    messenger.clock_mut(ClockId::MAIN).set_speed(0.5).unwrap();
    messenger.advance(ms(10));
    messenger.clock_mut(ClockId::MAIN).pause();
    messenger.advance(ms(10));
    assert_eq!((messenger.clock(clock).now(), messenger.clock(clock).is_paused()), (ms(15), false));
}

#[test]
fn running_timers_and_sleeps_move_to_it_with_their_remaining_time() {
    let (mut messenger, [orc]) = with_timed_probes(["orc"]);
    let sword = messenger.register_in(orc, "sword", ());
    messenger.schedule(Ping(1), Timer::after(ms(10)).owner(sword));
    messenger.schedule(Ping(2), Timer::after(ms(10)).owner(orc).on(ClockId::MAIN));
    let held = messenger.schedule(Ping(3), Timer::after(ms(10)).to(orc));
    messenger.with(sword, |_, cx| {
        cx.spawn(async |task| {
            task.sleep(ms(10)).await;
            note("woke");
        })
    });
    messenger.advance(ms(4));
    messenger.pause(held);
    own_at(&mut messenger, orc, 2.0);
    messenger.advance(ms(3));
    assert_log(["orc: Ping(1) at 10ms", "woke"]);
    messenger.resume(held);
    messenger.advance(ms(3));
    assert_log(["orc: Ping(2) at 16ms", "orc: Ping(3) at 16ms"]);
}

#[test]
fn an_enemy_that_enters_a_slow_zone_attacks_more_slowly_until_it_leaves() {
    let (mut messenger, [orc]) = with_probes(["orc"]);
    let zone = zone_at(&mut messenger, 0.5);
    messenger.schedule(Stab, Timer::every(ms(1)).owner(orc));
    for (clock, stabs) in [(zone, 5), (ClockId::MAIN, 10)] {
        messenger.set_clock(orc, clock);
        messenger.advance(ms(10));
        assert_eq!(take_log().len(), stabs);
    }
}

#[test]
fn set_clock_nests_it_and_keeps_its_reading_and_naming_it_does_nothing() {
    let (mut messenger, [orc]) = with_probes(["orc"]);
    let clock = own_at(&mut messenger, orc, 4.0);
    messenger.advance(ms(1));
    let zone = zone_at(&mut messenger, 0.5);
    messenger.set_clock(orc, zone);
    messenger.set_clock(orc, clock);
    messenger.advance(ms(10));
    assert_eq!((messenger.own_clock(orc), messenger.clock(clock).now()), (clock, ms(24)));
}

#[test]
fn a_parts_own_clock_is_nested_in_its_owners_whichever_came_first() {
    for part_is_first in [true, false] {
        let (mut messenger, mut ids @ [orc, sword]) = with_probes(["orc", "sword"]);
        messenger.set_owner(sword, orc).unwrap();
        ids.rotate_left(part_is_first.into());
        ids.into_iter().for_each(|id| _ = own_at(&mut messenger, id, 3.0));
        messenger.advance(ms(1));
        let clock = messenger.own_clock(sword);
        assert_eq!(messenger.clock(clock).now(), ms(9));
    }
}

#[test]
fn a_part_that_changes_hands_takes_its_timers_to_the_new_owners_clock() {
    let (mut messenger, [orc, sword]) = with_probes(["orc", "sword"]);
    own_at(&mut messenger, orc, 4.0);
    messenger.schedule(Stab, Timer::after(ms(8)).to(sword));
    messenger.set_owner(sword, orc).unwrap();
    assert_eq!(messenger.next_due(), Some(ms(2)));
}

#[test]
fn any_other_cycle_blames_the_caller_and_changes_nothing() {
    let (mut messenger, [orc, sword]) = with_probes(["orc", "sword"]);
    messenger.set_owner(sword, orc).unwrap();
    let [orcs, swords] = [orc, sword].map(|id| own_at(&mut messenger, id, 2.0));
    let aura = messenger.add_clock_in(orcs, "aura");
    assert_mentions(&panic_here(|| messenger.set_clock(orc, aura)), ["cycle"]);
    assert_mentions(&panic_here(|| messenger.set_clock(orc, swords)), ["cycle"]);
    assert_mentions(&panic_here(|| messenger.add_clock_in(aura, "aura")), ["aura", "itself"]);
    assert_mentions(&panic_here(|| messenger.add_clock_in(aura, "main")), ["main clock"]);
    messenger.advance(ms(1));
    assert_eq!([orcs, swords, aura].map(|clock| messenger.clock(clock).now()), [ms(2), ms(4), ms(2)]);
}

#[test]
fn the_owners_own_clock_goes_before_the_targets_so_a_hasted_orc_stabs_faster() {
    let (mut messenger, [orc, hero]) = with_probes(["orc", "hero"]);
    let sword = messenger.register_in(orc, "sword", ());
    messenger.schedule(Stab, Timer::every(ms(2)).owner(orc).to(hero));
    own_at(&mut messenger, hero, 0.0);
    own_at(&mut messenger, orc, 2.0);
    messenger.schedule(Stab, Timer::every(ms(2)).owner(sword).to(hero));
    messenger.schedule(Roar, Timer::every(ms(2)).unowned().to(hero));
    messenger.advance(ms(3));
    assert_eq!(take_log(), ["hero: Stab"; 6]);
}

#[test]
fn it_ends_with_its_listener_and_what_others_had_on_it_goes_on() {
    type End = fn(&mut Messenger, Id<Probe>);
    let ends: [End; 4] = [
        |messenger, orc| assert!(messenger.remove(orc)),
        |messenger, orc| assert!(messenger.take(orc).is_some()),
        |messenger, orc| assert!(messenger.remove(messenger.owner(orc).unwrap())),
        |messenger, orc| drop(messenger.guard(orc)),
    ];
    for end in ends {
        let (mut messenger, [orc, pet]) = with_probes(["orc", "pet"]);
        let level = messenger.group();
        messenger.set_owner(orc, level).unwrap();
        let clock = own_at(&mut messenger, orc, 2.0);
        messenger.set_clock(pet, clock);
        messenger.schedule(Ping(1), Timer::after(ms(6)).on(clock));
        messenger.schedule(Ping(2), Timer::after(ms(6)).to(pet));
        messenger.advance(ms(1));
        end(&mut messenger, orc);
        messenger.advance(ms(3));
        assert!(take_log().is_empty() && messenger.clock(clock).is_paused() && !messenger.remove_clock(clock));
        messenger.advance(ms(1));
        assert_log(["pet: Ping(1)", "pet: Ping(2)"]);
    }
}

#[test]
fn a_listener_may_end_in_a_timer_on_its_own_clock() {
    let (mut messenger, [orc, other]) = with_timed_probes(["orc", "other"]);
    own_at(&mut messenger, orc, 2.0);
    messenger[orc].on(Stab, |cx| cx.remove(cx.id()));
    messenger.schedule(Stab, Timer::every(ms(2)).to(orc));
    messenger.schedule(Roar, Timer::after(ms(3)).to(other));
    messenger.advance(ms(10));
    assert_log(["orc: Stab at 2ms", "other: Roar at 3ms"]);
    assert_eq!((now(&messenger), messenger.next_due()), (ms(10), None));
}

#[test]
fn a_stun_ends_by_itself_in_its_parents_time() {
    let (mut messenger, [orc]) = with_timed_probes(["orc"]);
    let clock = own_at(&mut messenger, orc, 2.0);
    messenger.schedule(Stab, Timer::every(ms(4)).to(orc));
    messenger.clock_mut(clock).pause_for(ms(5));
    assert_eq!((messenger.clock(clock).is_paused(), messenger.next_due()), (true, Some(ms(7))));
    messenger.clock_mut(ClockId::MAIN).pause();
    messenger.advance(ms(100));
    assert_eq!(messenger.next_due(), None);
    messenger.clock_mut(ClockId::MAIN).resume();
    messenger.advance(ms(8));
    assert_log(["orc: Stab at 4ms"]);
    assert_eq!((messenger.clock(clock).is_paused(), messenger.clock(clock).now()), (false, ms(6)));
}

#[test]
fn a_shorter_stun_does_not_cut_a_longer_one_short_and_resume_ends_both() {
    let (mut messenger, [orc]) = with_probes(["orc"]);
    let clock = messenger.own_clock(orc);
    for (span, frame) in [(10, 2), (3, 9), (4, 1)] {
        messenger.clock_mut(clock).pause_for(ms(span));
        messenger.advance(ms(frame));
    }
    messenger.clock_mut(clock).resume();
    messenger.advance(ms(5));
    assert_eq!(messenger.clock(clock).now(), ms(6));
}

#[test]
fn a_stun_from_a_timer_begins_at_that_moment() {
    let (mut messenger, [orc]) = with_probes(["orc"]);
    messenger[orc].on(Roar, |cx| {
        let clock = cx.own_clock(cx.id());
        cx.clock_mut(clock).pause_for(ms(5));
    });
    messenger[orc].on(Stab, |cx| note(format!("{:?}", cx.clock(ClockId::MAIN).now())));
    messenger.schedule(Stab, Timer::every(ms(2)).to(orc));
    messenger.schedule(Roar, Timer::after(ms(3)));
    messenger.advance(ms(10));
    assert_log(["orc: Stab", "2ms", "orc: Roar", "orc: Stab", "9ms"]);
}

#[test]
fn a_stunned_listeners_task_sits_out_its_frames() {
    let (mut messenger, [orc]) = with_probes(["orc"]);
    let clock = messenger.own_clock(orc);
    messenger.clock_mut(clock).pause_for(ms(25));
    messenger.with(orc, |_, cx| {
        cx.spawn(async |task| {
            task.next_frame().await;
            task.run(|cx| note(format!("{:?}", cx.now()))).await;
        })
    });
    assert_eq!(messenger.next_due(), Some(ms(25)));
    (0..3).for_each(|_| messenger.advance(ms(10)));
    assert_log(["5ms"]);
}

#[test]
fn once_it_is_removed_timers_take_their_usual_clocks_and_another_can_be_made() {
    let (mut messenger, [orc, hero]) = with_probes(["orc", "hero"]);
    let (zone, clock) = (zone_at(&mut messenger, 0.5), own_at(&mut messenger, orc, 2.0));
    messenger.set_clock(hero, zone);
    messenger.schedule(Stab, Timer::after(ms(6)).owner(orc).to(hero));
    messenger.advance(ms(1));
    assert!(messenger.remove_clock(clock));
    assert_eq!(messenger.next_due(), Some(ms(8)));
    assert_ne!(messenger.own_clock(orc), clock);
    assert_eq!(messenger.next_due(), Some(ms(4)));
}

#[test]
fn clear_ends_own_clocks_and_keeps_the_named_ones_nested_in_them() {
    let (mut messenger, [orc]) = with_probes(["orc"]);
    let clock = own_at(&mut messenger, orc, 2.0);
    let aura = messenger.add_clock_in(clock, "aura");
    messenger.advance(ms(1));
    messenger.clear();
    messenger.advance(ms(1));
    assert_eq!((messenger.clock(clock).is_paused(), messenger.clock(aura).now()), (true, ms(3)));
}

#[test]
fn the_clock_of_a_part_that_has_just_been_removed_makes_no_cycle() {
    let (mut messenger, [orc, sword]) = with_probes(["orc", "sword"]);
    messenger.set_owner(sword, orc).unwrap();
    let clock = messenger.own_clock(sword);
    messenger.run(|cx| (cx.remove(sword), cx.set_clock(orc, clock)));
    messenger.advance(ms(3));
    assert_eq!(messenger.with(orc, |_, cx| cx.now()), Some(ms(3)));
}

#[test]
fn a_removed_part_can_tell_the_time_after_its_owner_has_left_its_clock_and_that_has_gone() {
    let (mut messenger, [orc, sword]) = with_timed_probes(["orc", "sword"]);
    messenger.set_owner(sword, orc).unwrap();
    let swamp = messenger.add_clock("swamp");
    messenger.set_clock(orc, swamp);
    messenger.run(|cx| {
        cx.send_to(sword, Stab);
        cx.remove(sword);
        cx.set_clock(orc, ClockId::MAIN);
        cx.remove_clock(swamp);
    });
    assert_log(["sword: Stab at 0ns"]);
}
