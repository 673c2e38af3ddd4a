//! When timers fire, and in what order.

use std::time::Duration;

use crate::common::*;

#[test]
fn a_timer_fires_once_at_its_deadline_and_not_a_nanosecond_sooner() {
    let (mut messenger, _) = with_timed_probes(["a"]);
    messenger.advance(ms(10));
    messenger.schedule(Ping(1), Timer::after(ms(5)));
    messenger.schedule(Ping(2), Timer::at(ms(15)));
    messenger.advance(ms(5) - ns(1));
    messenger.process();
    assert_log([]);
    messenger.advance(ns(1));
    assert_log(["a: Ping(1) at 15ms", "a: Ping(2) at 15ms"]);
    messenger.advance(ms(100));
    assert_log([]);
}

#[test]
fn timers_fire_by_deadline_and_then_in_the_order_first_scheduled() {
    let (mut messenger, _) = with_timed_probes(["a"]);
    let reset = messenger.schedule(Ping(1), Timer::after(ms(9)));
    messenger.schedule(Pong(2), Timer::every(ms(2)));
    let resumed = messenger.schedule(Ping(3), Timer::after(ms(4)));
    messenger.schedule(Pong(4), Timer::after(ms(4)));
    messenger.pause(resumed);
    messenger.resume(resumed);
    messenger.reset(reset, ms(4));
    messenger.advance(ms(4));
    assert_log([
        "a: Pong(2) at 2ms",
        "a: Ping(1) at 4ms",
        "a: Pong(2) at 4ms",
        "a: Ping(3) at 4ms",
        "a: Pong(4) at 4ms",
    ]);
}

#[test]
fn clocks_advance_in_the_order_they_were_made() {
    let (mut messenger, _) = with_probes(["a"]);
    let (second, third) = (messenger.add_clock("z"), messenger.add_clock("a"));
    messenger.schedule(Ping(3), Timer::after(ms(1)).on(third));
    messenger.schedule(Ping(2), Timer::after(ms(2)).on(second));
    messenger.schedule(Ping(1), Timer::after(ms(3)));
    messenger.advance(ms(3));
    assert_log(["a: Ping(1)", "a: Ping(2)", "a: Ping(3)"]);
}

#[test]
fn a_timer_scheduled_by_a_timer_counts_from_the_moment_it_was_due() {
    let (mut messenger, [a]) = with_timed_probes(["a"]);
    messenger[a].on_each(|ping: &Ping, cx| cx.schedule(Ping(ping.0 + 1), Timer::after(ms(4))));
    messenger.schedule(Ping(1), Timer::after(ms(1)));
    messenger.schedule(Roar, Timer::after(ms(7)));
    messenger.advance(ms(10));
    assert_log(["a: Ping(1) at 1ms", "a: Ping(2) at 5ms", "a: Roar at 7ms", "a: Ping(3) at 9ms"]);
    assert_eq!(now(&messenger), ms(10));
}

#[test]
fn a_zero_delay_or_a_past_moment_is_due_when_the_next_advance_starts() {
    let (mut messenger, [a]) = with_timed_probes(["a"]);
    messenger[a].on(Roar, |cx| {
        cx.schedule(Ping(1), Timer::after(ms(0)));
        cx.schedule(Ping(2), Timer::at(ms(1)));
        cx.schedule(Ping(3), Timer::at(cx.now()));
    });
    messenger.schedule(Roar, Timer::after(ms(5)));
    messenger.advance(ms(10));
    assert_log(["a: Roar at 5ms"]);
    messenger.advance(ms(0));
    assert_log(["a: Ping(1) at 10ms", "a: Ping(2) at 10ms", "a: Ping(3) at 10ms"]);
}

#[test]
fn a_zero_delay_on_a_later_clock_waits_for_the_next_advance_too() {
    let (mut messenger, [a]) = with_probes(["a"]);
    let later = messenger.add_clock("later");
    messenger[a].on(Roar, move |cx| cx.schedule(Ping(1), Timer::after(ms(0)).on(later)));
    messenger.schedule(Roar, Timer::after(ms(1)));
    messenger.advance(ms(10));
    assert_log(["a: Roar"]);
    messenger.advance(ms(10));
    assert_log(["a: Ping(1)"]);
}

#[test]
fn a_chain_of_zero_delays_fires_once_an_advance() {
    let (mut messenger, [a]) = with_timed_probes(["a"]);
    messenger[a].on(Ping(1), |cx| cx.schedule(Ping(1), Timer::after(ms(0))));
    messenger.schedule(Ping(1), Timer::after(ms(0)));
    (0..3).for_each(|_| messenger.advance(ms(10)));
    assert_log(["a: Ping(1) at 0ns", "a: Ping(1) at 10ms", "a: Ping(1) at 20ms"]);
}

#[test]
fn a_zero_delay_on_a_paused_clock_waits_until_that_runs() {
    let (mut messenger, _) = with_probes(["a"]);
    messenger.clock_mut(ClockId::MAIN).pause();
    messenger.schedule(Ping(1), Timer::after(ms(0)));
    messenger.advance(ms(1));
    assert_log([]);
    messenger.clock_mut(ClockId::MAIN).resume();
    messenger.advance(ms(1));
    assert_log(["a: Ping(1)"]);
}

#[test]
fn the_longest_duration_means_never() {
    let (mut messenger, _) = with_probes(["a"]);
    messenger.advance(ms(1));
    let timers = [Timer::after(Duration::MAX), Timer::at(Duration::MAX), Timer::every(Duration::MAX)]
        .map(|timer| messenger.schedule(Ping(1), timer));
    messenger.advance(ms(1));
    messenger.pause(timers[0]);
    messenger.resume(timers[0]);
    assert_eq!(messenger.next_due(), None);
    (0..2).for_each(|_| messenger.advance(Duration::MAX));
    assert_log([]);
    assert_eq!(timers.map(|timer| messenger.timer(timer).unwrap().remaining), [Duration::MAX; 3]);
}

#[test]
fn a_timers_message_is_sent_when_it_fires_by_whoever_scheduled_it() {
    let (mut messenger, [a]) = with_probes(["a"]);
    let (scheduler, owner) = (messenger.group(), messenger.group());
    messenger[a].on(Ping(1), move |cx| {
        assert_eq!((cx.sender(), cx.sent_at(), cx.age()), (Some(scheduler.into()), ms(4), ms(0)));
    });
    messenger.with(scheduler, |_, cx| cx.schedule(Ping(1), Timer::after(ms(4)).owner(owner)));
    messenger.advance(ms(10));
    assert_log(["a: Ping(1)"]);
}

#[test]
fn in_its_handler_a_timer_has_ended_or_been_set_again() {
    let (mut messenger, [a]) = with_probes(["a"]);
    let once = messenger.schedule(Ping(1), Timer::after(ms(1)));
    let twice = messenger.schedule(Pong(1), Timer::every(ms(3)).times(2));
    messenger[a].on(Ping(1), move |cx| assert_eq!((cx.timer(once), cx.cancel(once)), (None, 0)));
    messenger[a].on(Pong(1), move |cx| note(format!("{:?}", cx.timer(twice).map(|timer| timer.remaining))));
    messenger.advance(ms(10));
    assert_log(["a: Ping(1)", "a: Pong(1)", "Some(3ms)", "a: Pong(1)", "None"]);
}
