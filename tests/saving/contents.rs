//! What a snapshot holds: clocks, timers, the queue and sticky values.

use std::time::Duration;

use messenger::prelude::*;

use crate::cast::*;

#[test]
fn a_stab_is_still_three_seconds_away() {
    let mut today = Arena::new();
    today.messenger.with(today.orc, |_, cx| cx.schedule(Stab(1), Timer::after(secs(4)).to(today.warrior)));
    today.play(secs(1));
    let mut tomorrow = today.reloaded();
    let stab = tomorrow.messenger.timers(Timers::of(tomorrow.orc)).next().unwrap();
    assert_eq!((stab.remaining, stab.progress), (secs(3), 0.25));
    assert_eq!(tomorrow.play(secs(3) - Duration::from_nanos(1)), NOTHING);
    assert_eq!(tomorrow.play(Duration::from_nanos(1)), ["warrior: Stab(1) from orc at 4s"]);
}

#[test]
fn clocks_are_found_by_name_and_keep_time_speed_and_pause() {
    let mut today = Arena::new();
    let (ui, haste) = (today.messenger.add_clock("ui"), today.messenger.add_clock("haste"));
    today.messenger.clock_mut(haste).set_speed(2.5).unwrap();
    today.messenger.schedule(Stab(1), Timer::after(secs(10)).on(haste));
    today.play(secs(2));
    today.messenger.clock_mut(ui).pause();

    let mut tomorrow = Arena::new();
    let haste = tomorrow.messenger.add_clock("haste");
    tomorrow.messenger.clock_mut(haste).pause();
    tomorrow.messenger.restore(&today.messenger.save().unwrap()).unwrap();
    let ui = tomorrow.messenger.add_clock("ui");
    let read = |id| tomorrow.messenger.clock(id);
    assert_eq!((read(haste).now(), read(haste).speed(), read(haste).is_paused()), (secs(5), 2.5, false));
    assert_eq!((read(ui).now(), read(ui).speed(), read(ui).is_paused()), (secs(2), 1.0, true));
    assert_eq!(tomorrow.play(secs(2)), ["warrior: Stab(1) at 4s"]);
}

#[test]
fn a_clock_keeps_its_fraction_of_a_nanosecond() {
    let mut today = Arena::new();
    today.messenger.clock_mut(ClockId::MAIN).set_speed(0.5).unwrap();
    today.play(Duration::from_nanos(1));
    let mut tomorrow = today.reloaded();
    tomorrow.play(Duration::from_nanos(1));
    assert_eq!(tomorrow.messenger.clock(ClockId::MAIN).now(), Duration::from_nanos(1));
}

#[test]
fn a_repeating_timer_keeps_its_beat_and_its_repeats_left() {
    let mut today = Arena::new();
    today.messenger.schedule(Stab(1), Timer::every(secs(2)).times(3));
    today.play(secs(3));
    assert_eq!(today.reloaded().play(secs(60)), ["warrior: Stab(1) at 4s", "warrior: Stab(1) at 6s"]);
}

#[test]
fn a_timer_keeps_its_rule_for_missed_periods_even_in_mid_skip() {
    #[derive(Message, serde::Serialize, serde::Deserialize)]
    #[message(save)]
    struct Freeze;

    let mut today = Arena::new();
    today.messenger.schedule(Stab(1), Timer::every(secs(1)).missed(Missed::Once));
    today.messenger.schedule(Freeze, Timer::after(secs(2)));
    today.messenger.connect(Wire::on::<Freeze>().run(|_, cx| cx.clock_mut(ClockId::MAIN).pause()));
    assert_eq!(today.play(secs(5)), ["warrior: Stab(1) at 1s"]);
    today.messenger.clock_mut(ClockId::MAIN).resume();
    let heard = today.reloaded().play(secs(10));
    assert_eq!((heard.len(), heard), (1, today.play(secs(10))));
}

#[test]
fn a_paused_timer_stays_paused_and_keeps_its_key() {
    let mut today = Arena::new();
    let stab = today.messenger.schedule(Stab(1), Timer::after(secs(3)).owner(today.orc).key("swing"));
    today.play(secs(1));
    today.messenger.pause(stab);
    let mut tomorrow = today.reloaded();
    assert_eq!(tomorrow.play(secs(9)), NOTHING);
    assert_eq!(tomorrow.messenger.resume(Timers::of(tomorrow.orc).key("swing")), 1);
    assert_eq!(tomorrow.play(secs(9)), ["warrior: Stab(1) at 12s"]);
}

#[test]
fn never_stays_never_and_zero_waits_for_the_next_advance() {
    let mut today = Arena::new();
    today.play(secs(1));
    today.messenger.schedule(Stab(1), Timer::after(Duration::MAX));
    today.messenger.schedule(Stab(2), Timer::every(Duration::MAX));
    today.messenger.schedule(Stab(3), Timer::after(Duration::ZERO));
    let mut tomorrow = today.reloaded();
    tomorrow.messenger.process();
    assert_eq!(tomorrow.log.take(), NOTHING);
    assert_eq!(tomorrow.play(Duration::MAX), ["warrior: Stab(3) at 1s"]);
    let left: Vec<_> = tomorrow.reloaded().messenger.timers(Timers::all()).map(|timer| timer.remaining).collect();
    assert_eq!(left, [Duration::MAX; 2]);
}

#[test]
fn timers_of_equal_deadline_keep_the_order_first_scheduled() {
    let mut today = Arena::new();
    let spare = today.messenger.schedule(Stab(0), Timer::after(secs(9)));
    today.messenger.schedule(Stab(1), Timer::every(secs(1)).times(2));
    today.messenger.schedule(Stab(2), Timer::after(secs(2)));
    today.messenger.cancel(spare);
    today.messenger.schedule(Stab(3), Timer::at(secs(2)));
    today.play(secs(1));
    let heard = today.reloaded().play(secs(1));
    assert_eq!(heard, ["warrior: Stab(1) at 2s", "warrior: Stab(2) at 2s", "warrior: Stab(3) at 2s"]);
}

#[test]
fn the_queue_keeps_its_one_order_and_its_ages() {
    let mut today = Arena::new();
    today.messenger.enqueue(Stab(1));
    today.messenger.advance(secs(1));
    today.messenger.with(today.orc, |_, cx| cx.enqueue(Shout(2)));
    today.messenger.advance(secs(1));
    today.messenger.enqueue_to(today.sword, Stab(3));
    assert_eq!(
        today.reloaded().play(Duration::ZERO),
        ["warrior: Stab(1) at 2s, 2s old", "warrior: Shout(2) from orc at 2s, 1s old", "orc/sword: Stab(3) at 2s"]
    );
}

#[test]
fn only_a_message_that_had_been_left_waiting_expires() {
    let mut today = Arena::new();
    today.messenger.enqueue(Stab(0));
    today.messenger.enqueue(Shout(1));
    today.messenger.process_within(Budget::messages(1));
    today.messenger.enqueue(Shout(2));
    today.messenger.advance(secs(1));
    let mut tomorrow = today.reloaded().reloaded();
    assert_eq!(tomorrow.messenger.process().expired, 1);
    assert_eq!(tomorrow.log.take(), ["warrior: Shout(2) at 1s, 1s old"]);
}

#[test]
fn a_message_that_came_from_the_network_stays_marked_so() {
    let mut json = Arena::in_mid_fight().json();
    json["state"]["messenger"]["queue"][1]["imported"] = true.into();
    assert_eq!(Arena::restored(&from_json(json.clone()).unwrap()).json()["state"], json["state"]);
}

#[test]
fn restoring_coalesces_nothing_but_a_newer_message_does() {
    let mut today = Arena::new();
    today.messenger.connect(Wire::on::<Stab>().run(|_, cx| cx.enqueue(Moved(2))));
    today.messenger.enqueue(Stab(0));
    today.messenger.enqueue(Moved(1));
    today.messenger.process_within(Budget::messages(1));
    let mut tomorrow = today.reloaded();
    tomorrow.messenger.enqueue(Moved(3));
    assert_eq!(tomorrow.play(Duration::ZERO), ["warrior: Moved(1) at 0ns", "warrior: Moved(3) at 0ns"]);
}

#[test]
fn a_newer_message_does_not_overtake_after_a_load_either() {
    let mut today = Arena::new();
    today.messenger.enqueue(Moved(1));
    today.messenger.enqueue(Spark(2));
    let mut tomorrow = today.reloaded();
    tomorrow.messenger.enqueue(Moved(3));
    assert_eq!(tomorrow.play(Duration::ZERO), ["warrior: Moved(1) at 0ns", "warrior: Moved(3) at 0ns"]);
}

#[test]
fn a_first_delay_is_kept_with_its_progress() {
    let mut today = Arena::new();
    today.messenger.schedule(Stab(1), Timer::every(secs(1)).first_after(secs(8)).times(2));
    today.play(secs(2));
    let mut tomorrow = today.reloaded();
    assert_eq!(tomorrow.messenger.timers(Timers::all()).next().unwrap().progress, 0.25);
    assert_eq!(tomorrow.play(secs(60)), ["warrior: Stab(1) at 8s", "warrior: Stab(1) at 9s"]);
}

#[test]
fn a_target_keeps_its_reach() {
    let mut today = Arena::new();
    today.messenger.enqueue_to(Target::only(today.orc), Stab(1));
    today.messenger.enqueue_to(Target::upward(today.sword), Stab(2));
    today.messenger.schedule(Stab(3), Timer::after(secs(1)).to(Target::only(today.orc)));
    today.messenger.schedule(Stab(4), Timer::after(secs(1)).to(Target::upward(today.sword)));
    assert_eq!(
        today.reloaded().play(secs(1)),
        [
            "orc: Stab(1) at 0ns",
            "orc/sword: Stab(2) at 0ns",
            "orc: Stab(2) at 0ns",
            "orc: Stab(3) at 1s",
            "orc/sword: Stab(4) at 1s",
            "orc: Stab(4) at 1s",
        ]
    );
}

#[test]
fn each_firing_of_a_restored_timer_starts_from_the_saved_value_even_without_clone() {
    #[derive(Message, serde::Serialize, serde::Deserialize)]
    #[message(save, mutable)]
    struct Poison(u32, ListenerId);

    let mut arena = Arena::new();
    arena.messenger.schedule(Poison(8, arena.orc.into()), Timer::after(secs(1)));
    // Only an old save can hold this, since `schedule` now asks for `Clone`.
    let mut json = arena.json();
    json["state"]["messenger"]["timers"][0]["fires"] =
        serde_json::json!({ "every": { "period": { "ns": 1_000_000_000 }, "times_left": 3, "missed": "catch_up" } });
    let log = arena.log.clone();
    arena.messenger.connect(Wire::on::<Poison>().modify(move |Poison(damage, of), cx| {
        log.push(format!("{damage} {}", name(cx, *of)));
        *damage /= 2;
    }));
    arena.messenger.restore(&from_json(json).unwrap()).unwrap();
    assert_eq!(arena.play(secs(9)), ["8 orc"; 3]);
}

#[test]
fn sticky_values_keep_their_order_sender_and_age() {
    let mut today = Arena::new();
    today.messenger.broadcast(Weather(1));
    today.messenger.broadcast(Level(2));
    today.play(secs(1));
    today.messenger.with(today.orc, |_, cx| cx.broadcast(Weather(3)));
    today.play(secs(1));
    let mut tomorrow = Arena::restored_with_hud(&today.messenger.save().unwrap());
    assert_eq!(tomorrow.messenger.latest(), Some(&Weather(3)));
    let heard = tomorrow.play(Duration::ZERO);
    assert_eq!(heard, ["hud: Level(2) at 2s, 2s old", "hud: Weather(3) from orc at 2s, 1s old"]);
}

#[test]
fn a_restored_timer_keeps_its_sticky_message_only_if_it_broadcasts() {
    let mut today = Arena::new();
    today.messenger.schedule(Weather(1), Timer::after(secs(1)));
    today.messenger.schedule(Weather(2), Timer::after(secs(2)).to(today.warrior));
    let mut tomorrow = today.reloaded();
    assert_eq!(tomorrow.play(secs(2)).len(), 2);
    assert_eq!(tomorrow.messenger.latest(), Some(&Weather(1)));
}
