//! Timers that repeat.

use crate::common::*;

fn noting_periods() -> Messenger {
    let (mut messenger, [a]) = with_timed_probes(["a"]);
    messenger[a].on_each(|_: &Ping, cx| note(format!("x{}", cx.periods())));
    messenger
}

#[test]
fn repeats_never_drift() {
    let (mut messenger, _) = with_timed_probes(["a"]);
    messenger.schedule(Ping(1), Timer::every(ms(10)));
    (0..6000).for_each(|_| messenger.advance(ns(16_666_667)));
    let expected: Vec<_> = (1..=10_000).map(|beat| format!("a: Ping(1) at {:?}", ms(10 * beat))).collect();
    assert_eq!(take_log(), expected);
}

#[test]
fn by_default_every_missed_period_fires() {
    let mut messenger = noting_periods();
    messenger.schedule(Ping(1), Timer::every(ms(10)));
    messenger.advance(ms(35));
    assert_log(["a: Ping(1) at 10ms", "x1", "a: Ping(1) at 20ms", "x1", "a: Ping(1) at 30ms", "x1"]);
}

#[test]
fn once_fires_at_the_first_missed_moment_and_keeps_the_beat() {
    let mut messenger = noting_periods();
    messenger.schedule(Ping(1), Timer::every(ms(10)).missed(Missed::Once));
    messenger.schedule(Ping(2), Timer::after(ms(15)));
    messenger.advance(ms(35));
    assert_log(["a: Ping(1) at 10ms", "x3", "a: Ping(2) at 15ms", "x1"]);
    messenger.advance(ms(5));
    assert_log(["a: Ping(1) at 40ms", "x1"]);
    messenger.advance(ms(20));
    messenger.broadcast(Ping(3));
    assert_log(["a: Ping(1) at 50ms", "x2", "a: Ping(3) at 60ms", "x1"]);
}

#[test]
fn once_skips_any_number_of_periods_in_one_step() {
    let mut messenger = noting_periods();
    messenger.schedule(Ping(1), Timer::every(ns(1)).missed(Missed::Once));
    messenger.advance(ns(1_000_000_000_000_000));
    assert_log(["a: Ping(1) at 1ns", "x1000000000000000"]);
}

#[test]
fn times_counts_firings() {
    for (missed, expected) in [(Missed::CatchUp, [10, 20]), (Missed::Once, [10, 110])] {
        let (mut messenger, _) = with_timed_probes(["a"]);
        let timer = messenger.schedule(Ping(1), Timer::every(ms(10)).times(2).missed(missed));
        (0..3).for_each(|_| messenger.advance(ms(100)));
        assert_eq!(take_log(), expected.map(|time| format!("a: Ping(1) at {time}ms")));
        assert_eq!(messenger.timer(timer), None);
    }
}

#[test]
fn zero_times_never_fires() {
    let (mut messenger, _) = with_probes(["a"]);
    let timer = messenger.schedule(Ping(1), Timer::every(ms(1)).times(0));
    assert_eq!(messenger.timer(timer), None);
    messenger.advance(ms(10));
    assert_log([]);
}

#[test]
fn each_firing_starts_from_the_scheduled_value() {
    let (mut messenger, _) = with_probes(["a"]);
    messenger.schedule(Vote(0), Timer::every(ms(1)));
    messenger.advance(ms(3));
    assert_log(["a: Vote(0)", "a: Vote(0)", "a: Vote(0)"]);
}

#[test]
fn a_zero_period_or_times_without_a_period_blames_the_caller() {
    let mut messenger = Messenger::new();
    let timer = messenger.schedule(Ping(1), Timer::every(ms(1)));
    assert_mentions(&panic_here(|| Timer::every(ms(0))), ["period"]);
    assert_mentions(&panic_here(|| messenger.reset(timer, ms(0))), ["period"]);
    assert_mentions(&panic_here(|| Timer::after(ms(1)).times(2)), ["times", "every"]);
    assert_mentions(&panic_here(|| Timer::at(ms(1)).times(1)), ["times", "every"]);
    assert_eq!(messenger.timer(timer).unwrap().remaining, ms(1));
}
