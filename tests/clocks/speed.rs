//! Clocks: making, pausing, scaling and stepping them.

use std::time::Duration;

use crate::common::*;

#[test]
fn a_clock_is_made_at_zero_or_found_by_its_name() {
    let mut messenger = Messenger::new();
    messenger.advance(ms(5));
    let ui = messenger.add_clock("ui");
    messenger.advance(ms(2));
    assert_eq!(messenger.add_clock("ui"), ui);
    assert_ne!(messenger.add_clock("world"), ui);
    assert_ne!(ui, ClockId::MAIN);
    let clock = messenger.clock(ui);
    assert_eq!((now(&messenger), clock.now(), clock.speed(), clock.is_paused()), (ms(7), ms(2), 1.0, false));
}

#[test]
fn a_paused_clock_stands_while_the_others_run_and_does_not_catch_up() {
    let (mut messenger, _) = with_probes(["a"]);
    let ui = messenger.add_clock("ui");
    messenger.schedule(Ping(1), Timer::after(ms(2)));
    messenger.schedule(Pong(1), Timer::after(ms(2)).on(ui));
    messenger.clock_mut(ClockId::MAIN).pause();
    messenger.advance(ms(10));
    assert!(messenger.clock(ClockId::MAIN).is_paused());
    messenger.clock_mut(ClockId::MAIN).resume();
    messenger.advance(ms(1));
    assert_eq!((now(&messenger), messenger.clock(ui).now()), (ms(1), ms(11)));
    assert_log(["a: Pong(1)"]);
}

#[test]
fn a_speed_scales_time_and_carries_the_remainder() {
    let mut messenger = Messenger::new();
    messenger.clock_mut(ClockId::MAIN).set_speed(0.3).unwrap();
    (0..1000).for_each(|_| messenger.advance(ns(1)));
    assert_eq!(now(&messenger), ns(300));
}

#[test]
fn a_speed_is_rounded_to_billionths_and_may_be_zero() {
    for (given, kept, after_a_second) in [(2.0 / 3.0, 0.666_666_667, 666_666_667), (4e-10, 0.0, 0), (0.0, 0.0, 0)] {
        let mut messenger = Messenger::new();
        messenger.clock_mut(ClockId::MAIN).set_speed(given).unwrap();
        messenger.advance(ms(1000));
        assert_eq!((messenger.clock(ClockId::MAIN).speed(), now(&messenger)), (kept, ns(after_a_second)));
    }
}

#[test]
fn a_speed_that_is_negative_or_no_number_is_an_error_and_changes_nothing() {
    let mut messenger = Messenger::new();
    let clock = messenger.clock_mut(ClockId::MAIN);
    for speed in [-1.0, -1e-12, f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        assert_mentions(&clock.set_speed(speed).unwrap_err().to_string(), ["speed", &format!("{speed:?}")]);
        assert_eq!(clock.speed(), 1.0);
    }
}

#[test]
fn a_speed_set_by_a_timer_applies_from_the_next_advance_on_every_clock() {
    let (mut messenger, [a]) = with_probes(["a"]);
    let clocks = [ClockId::MAIN, messenger.add_clock("later")];
    messenger[a].on(Ping(1), move |cx| clocks.map(|clock| cx.clock_mut(clock).set_speed(2.0).unwrap()));
    messenger.schedule(Ping(1), Timer::after(ms(1)));
    for expected in [ms(10), ms(30)] {
        messenger.advance(ms(10));
        assert_eq!(clocks.map(|clock| messenger.clock(clock).now()), [expected; 2]);
    }
}

#[test]
fn a_pause_is_read_at_the_clocks_turn() {
    let (mut messenger, [a]) = with_probes(["a"]);
    let [own, paused, resumed] = ["own", "paused", "resumed"].map(|name| messenger.add_clock(name));
    messenger.clock_mut(resumed).pause();
    messenger[a].on(Ping(1), move |cx| {
        cx.clock_mut(ClockId::MAIN).pause();
        cx.clock_mut(paused).pause();
        cx.clock_mut(resumed).resume();
    });
    messenger.schedule(Ping(1), Timer::after(ms(4)).on(own));
    messenger.advance(ms(10));
    let times = [ClockId::MAIN, own, paused, resumed].map(|clock| messenger.clock(clock).now());
    assert_eq!(times, [ms(10), ms(10), ms(0), ms(10)]);
}

#[test]
fn advance_clock_steps_one_clock_alone_by_exactly_that_even_if_paused() {
    let (mut messenger, [a]) = with_timed_probes(["a"]);
    let turns = messenger.add_clock("turns");
    messenger.set_clock(a, turns);
    messenger.clock_mut(turns).set_speed(3.0).unwrap();
    messenger.clock_mut(turns).pause();
    messenger.schedule(Ping(1), Timer::every(ms(2)).on(turns));
    messenger.schedule(Pong(1), Timer::after(ms(0)));
    messenger.advance_clock(turns, ms(5));
    assert_log(["a: Ping(1) at 2ms", "a: Ping(1) at 4ms"]);
    assert_eq!((now(&messenger), messenger.clock(turns).now()), (ms(0), ms(5)));
    assert!(messenger.clock(turns).is_paused());
}

#[test]
fn time_saturates() {
    for speed in [1.0, 1e9] {
        let mut messenger = Messenger::new();
        messenger.clock_mut(ClockId::MAIN).set_speed(speed).unwrap();
        for frame in [Duration::MAX, ms(1), Duration::MAX] {
            messenger.advance(frame);
            messenger.advance_clock(ClockId::MAIN, frame);
            assert_eq!(now(&messenger), ns(u64::MAX));
        }
    }
}

#[test]
fn a_zero_delay_is_due_even_at_the_end_of_time() {
    let (mut messenger, _) = with_probes(["a"]);
    messenger.advance(Duration::MAX);
    messenger.schedule(Ping(1), Timer::after(ms(0)));
    messenger.advance(ms(0));
    assert_log(["a: Ping(1)"]);
}

#[test]
fn a_clock_of_another_messenger_blames_the_caller() {
    let (mut messenger, [a]) = with_probes(["a"]);
    messenger.add_clock("ui");
    let foreign = Messenger::new().add_clock("ui");
    for text in [
        panic_here(|| messenger.clock(foreign).now()),
        panic_here(|| messenger.clock_mut(foreign).pause()),
        panic_here(|| messenger.advance_clock(foreign, ms(1))),
        panic_here(|| messenger.set_clock(a, foreign)),
        panic_here(|| messenger.schedule(Ping(1), Timer::after(ms(1)).on(foreign))),
    ] {
        assert_mentions(&text, ["another messenger"]);
    }
}
