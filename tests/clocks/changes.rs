//! Cancelling, pausing and resetting timers, even in the middle of an `advance`.

use crate::common::*;

#[test]
fn a_timer_cancelled_paused_or_orphaned_earlier_in_the_same_advance_does_not_fire() {
    let hindrances: [fn(&mut Context, TimerId, Id<Group>); 3] = [
        |cx, timer, _| assert_eq!(cx.cancel(timer), 1),
        |cx, timer, _| assert_eq!(cx.pause(timer), 1),
        |cx, _, owner| assert!(cx.remove(owner)),
    ];
    for hinder in hindrances {
        for delay in [ms(0), ms(1)] {
            let (mut messenger, [a]) = with_probes(["a"]);
            let owner = messenger.group();
            messenger.schedule(Ping(1), Timer::after(delay));
            let timer = messenger.schedule(Ping(2), Timer::after(delay).owner(owner));
            messenger[a].on(Ping(1), move |cx| hinder(cx, timer, owner));
            messenger.advance(ms(5));
            assert_log(["a: Ping(1)"]);
        }
    }
}

#[test]
fn a_cancelled_timer_frees_its_message_at_once() {
    let mut messenger = Messenger::new();
    let [running, paused, soon] = [("running", 9), ("paused", 9), ("soon", 0)]
        .map(|(name, delay)| messenger.schedule(Parcel(Tracked(name)), Timer::after(ms(delay))));
    messenger.pause(paused);
    for (timer, expected) in [(running, "running dropped"), (paused, "paused dropped"), (soon, "soon dropped")] {
        assert_eq!(messenger.cancel(timer), 1);
        assert_log([expected]);
        assert_eq!(messenger.cancel(timer), 0);
    }
}

#[test]
fn a_repeating_timer_that_cancels_itself_still_reaches_everyone() {
    let (mut messenger, [a, _]) = with_probes(["a", "b"]);
    let timer = messenger.schedule(Ping(1), Timer::every(ms(1)));
    messenger[a].on(Ping(1), move |cx| {
        assert_eq!(cx.cancel(timer), 1);
        cx.schedule(Ping(2), Timer::every(ms(1)).times(2));
    });
    messenger.advance(ms(5));
    assert_log(["a: Ping(1)", "b: Ping(1)", "a: Ping(2)", "b: Ping(2)", "a: Ping(2)", "b: Ping(2)"]);
}

#[test]
fn a_paused_timer_keeps_its_remaining_time_whatever_its_clock_does() {
    let (mut messenger, _) = with_timed_probes(["a"]);
    let timer = messenger.schedule(Ping(1), Timer::after(ms(10)));
    messenger.advance(ms(4));
    assert_eq!((messenger.pause(timer), messenger.pause(timer)), (1, 0));
    messenger.clock_mut(ClockId::MAIN).pause();
    messenger.clock_mut(ClockId::MAIN).resume();
    messenger.advance(ms(100));
    let info = messenger.timer(timer).unwrap();
    assert_eq!((info.id, info.remaining, info.progress, info.paused), (timer, ms(6), 0.4, true));

    assert_eq!((messenger.resume(timer), messenger.resume(timer)), (1, 0));
    messenger.advance(ms(100));
    assert_log(["a: Ping(1) at 110ms"]);
}

#[test]
fn a_clock_paused_from_its_own_timer_stops_at_that_moment() {
    let (mut messenger, [a]) = with_timed_probes(["a"]);
    let ui = messenger.add_clock("ui");
    messenger[a].on(Ping(1), |cx| cx.clock_mut(ClockId::MAIN).pause());
    messenger.schedule(Ping(1), Timer::after(ms(3)));
    messenger.schedule(Ping(2), Timer::after(ms(4)));
    messenger.advance(ms(10));
    assert_eq!((now(&messenger), messenger.clock(ui).now()), (ms(3), ms(10)));
    assert_log(["a: Ping(1) at 3ms"]);

    messenger.clock_mut(ClockId::MAIN).resume();
    messenger.advance(ms(2));
    assert_eq!(now(&messenger), ms(5));
    assert_log(["a: Ping(2) at 4ms"]);
}

#[test]
fn a_once_timer_that_pauses_its_clock_keeps_the_beat_afterwards() {
    let (mut messenger, [a]) = with_timed_probes(["a"]);
    messenger[a].on(Ping(1), |cx| cx.clock_mut(ClockId::MAIN).pause());
    messenger.schedule(Ping(1), Timer::every(ms(10)).missed(Missed::Once));
    messenger.advance(ms(35));
    messenger.clock_mut(ClockId::MAIN).resume();
    messenger.advance(ms(35));
    // The first firing stood for the beats at 10, 20 and 30 ms, and no beat is counted twice.
    assert_log(["a: Ping(1) at 10ms", "a: Ping(1) at 40ms"]);
}

#[test]
fn progress_runs_from_zero_to_one_in_each_period() {
    let mut messenger = Messenger::new();
    messenger.advance(ms(100));
    let timers =
        [Timer::after(ms(8)), Timer::at(ms(116)), Timer::every(ms(4))].map(|timer| messenger.schedule(Roar, timer));
    let progress = |messenger: &Messenger| timers.map(|timer| messenger.timer(timer).unwrap().progress);
    assert_eq!(progress(&messenger), [0.0; 3]);
    messenger.advance(ms(6));
    assert_eq!(progress(&messenger), [0.75, 0.375, 0.5]);

    let due = messenger.schedule(Roar, Timer::after(ms(0)));
    assert_eq!(messenger.timer(due).unwrap().progress, 1.0);
}

#[test]
fn reset_restarts_a_timer() {
    let (mut messenger, _) = with_timed_probes(["a"]);
    let timer = messenger.schedule(Ping(1), Timer::after(ms(10)));
    messenger.advance(ms(8));
    assert!(messenger.reset(timer, ms(5)));
    assert_eq!(messenger.timer(timer).unwrap().progress, 0.0);
    messenger.advance(ms(100));
    assert_log(["a: Ping(1) at 13ms"]);
    assert!(!messenger.reset(timer, ms(5)));
}

#[test]
fn reset_gives_a_new_period_and_keeps_the_pause_and_the_repeats_left() {
    let (mut messenger, _) = with_timed_probes(["a"]);
    let timer = messenger.schedule(Ping(1), Timer::every(ms(10)).times(3));
    messenger.advance(ms(15));
    messenger.pause(timer);
    assert!(messenger.reset(timer, ms(2)));
    messenger.advance(ms(5));
    messenger.resume(timer);
    messenger.advance(ms(100));
    assert_log(["a: Ping(1) at 10ms", "a: Ping(1) at 22ms", "a: Ping(1) at 24ms"]);
}
