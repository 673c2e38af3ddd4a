//! Waiting for time.

use std::time::Duration;

use crate::common::*;

async fn note_time(task: &Task, what: &str) {
    note(format!("{what} at {:?}", task.run(|cx| cx.now()).await));
}

fn nap(messenger: &mut Messenger, listener: Id<Probe>, delay: Duration) -> TaskId {
    let body = async move |task: Task| {
        task.sleep(delay).await;
        note_time(&task, "woke").await;
    };
    messenger.with(listener, |_, cx| cx.spawn(body)).unwrap()
}

#[test]
fn a_sleep_takes_its_turn_among_the_timers() {
    let (mut messenger, [a]) = with_timed_probes(["a"]);
    messenger.schedule(Ping(1), Timer::after(ms(5)));
    nap(&mut messenger, a, ms(5));
    messenger.schedule(Ping(2), Timer::after(ms(5)));
    messenger.advance(ms(20));
    assert_log(["a: Ping(1) at 5ms", "woke at 5ms", "a: Ping(2) at 5ms"]);
}

#[test]
fn a_loop_of_sleeps_does_not_drift_whatever_the_frames() {
    for (frame, count) in [(ns(16_666_667), 600), (ns(3_333_334), 3000), (ms(10_000), 1)] {
        let mut messenger = Messenger::new();
        messenger.run(|cx| {
            cx.spawn(async |task| {
                loop {
                    task.sleep(ms(10)).await;
                    note_time(&task, "woke").await;
                }
            })
        });
        (0..count).for_each(|_| messenger.advance(frame));
        assert_eq!(take_log(), (1..=1000).map(|beat| format!("woke at {:?}", ms(10 * beat))).collect::<Vec<_>>());
    }
}

#[test]
fn a_sleep_runs_on_the_listeners_clock() {
    let (mut messenger, [a]) = with_probes(["a"]);
    let ui = messenger.add_clock("ui");
    messenger.set_clock(a, ui);
    messenger.clock_mut(ui).set_speed(2.0).unwrap();
    messenger.clock_mut(ClockId::MAIN).pause();
    nap(&mut messenger, a, ms(10));
    messenger.advance(ms(5));
    assert_log(["woke at 10ms"]);
}

#[test]
fn a_sleep_counts_from_the_call() {
    let mut messenger = Messenger::new();
    messenger.run(|cx| {
        cx.spawn(async |task| {
            let (short, long) = (task.sleep(ms(2)), task.sleep(ms(10)));
            task.sleep(ms(4)).await;
            short.await;
            note_time(&task, "short").await;
            long.await;
            note_time(&task, "long").await;
        })
    });
    messenger.advance(ms(20));
    assert_log(["short at 4ms", "long at 10ms"]);
}

#[test]
fn a_zero_sleep_ends_when_the_next_advance_starts_and_the_longest_never() {
    let (mut messenger, [a]) = with_probes(["a"]);
    nap(&mut messenger, a, Duration::ZERO);
    nap(&mut messenger, a, Duration::MAX);
    messenger.process();
    assert_log([]);
    messenger.advance(Duration::MAX);
    assert_log(["woke at 0ns"]);
}

#[test]
fn selections_pause_and_resume_sleeps_but_neither_cancel_list_nor_count_them() {
    let (mut messenger, [a]) = with_probes(["a"]);
    nap(&mut messenger, a, ms(10));
    messenger.advance(ms(4));
    assert_eq!(messenger.timers(Timers::all()).count(), 0);
    assert_eq!((messenger.cancel(Timers::all()), messenger.cancel(Timers::of(a))), (0, 0));
    assert_eq!(messenger.pause(Timers::of(a)), 0);
    messenger.advance(ms(100));
    assert_eq!(messenger.resume(Timers::all()), 0);
    messenger.advance(ms(100));
    assert_log(["woke at 110ms"]);
}

#[test]
fn a_selection_narrowed_by_kind_or_key_leaves_sleeps_alone() {
    let (mut messenger, [a]) = with_probes(["a"]);
    nap(&mut messenger, a, ms(10));
    messenger.pause(Timers::of(a).kind::<Stab>());
    messenger.pause(Timers::all().key("swing"));
    messenger.advance(ms(10));
    assert_log(["woke at 10ms"]);
}

fn every_frame(messenger: &mut Messenger, listener: Id<Probe>) {
    messenger.with(listener, |_, cx| {
        cx.spawn(async |task| {
            loop {
                task.next_frame().await;
                note_time(&task, "frame").await;
            }
        })
    });
}

#[test]
fn next_frame_ends_after_the_timers_once_an_advance() {
    let (mut messenger, [a]) = with_timed_probes(["a"]);
    every_frame(&mut messenger, a);
    messenger.schedule(Ping(1), Timer::after(ms(10)));
    messenger.process();
    messenger.advance(ms(10));
    messenger.advance(ms(0));
    assert_log(["a: Ping(1) at 10ms", "frame at 10ms", "frame at 10ms"]);
}

#[test]
fn next_frame_ends_after_the_timers_of_later_clocks_too() {
    let (mut messenger, [a]) = with_probes(["a"]);
    let later = messenger.add_clock("later");
    every_frame(&mut messenger, a);
    messenger.schedule(Ping(1), Timer::after(ms(10)).on(later));
    messenger.advance(ms(10));
    assert_log(["a: Ping(1)", "frame at 10ms"]);
}

#[test]
fn stepping_one_clock_is_a_frame_for_that_clock_alone() {
    let (mut messenger, [a]) = with_probes(["a"]);
    let turns = messenger.add_clock("turns");
    messenger.set_clock(a, turns);
    every_frame(&mut messenger, a);
    messenger.advance_clock(ClockId::MAIN, ms(1));
    messenger.advance_clock(turns, ms(2));
    assert_log(["frame at 2ms"]);
}

#[test]
fn next_frame_called_during_an_advance_waits_for_the_next() {
    let mut messenger = Messenger::new();
    messenger.run(|cx| {
        cx.spawn(async |task| {
            task.sleep(ms(1)).await;
            task.next_frame().await;
            note_time(&task, "frame").await;
        })
    });
    (0..2).for_each(|_| messenger.advance(ms(10)));
    assert_log(["frame at 20ms"]);
}

#[test]
fn next_frame_waits_while_its_clock_or_its_sleep_is_paused() {
    let (mut messenger, [a]) = with_probes(["a"]);
    every_frame(&mut messenger, a);
    messenger.clock_mut(ClockId::MAIN).pause();
    messenger.advance(ms(1));
    messenger.clock_mut(ClockId::MAIN).resume();
    messenger.pause(Timers::of(a));
    messenger.advance(ms(1));
    messenger.resume(Timers::of(a));
    messenger.advance(ms(1));
    assert_log(["frame at 2ms"]);
}

fn await_ping_for_10_ms(messenger: &mut Messenger) {
    messenger.run(|cx| {
        cx.spawn(async |task| {
            let ping = task.timeout(ms(10), task.next::<Ping>()).await;
            note_time(&task, &format!("{ping:?}")).await;
            task.next::<Roar>().await;
        })
    });
}

#[test]
fn a_timeout_gives_the_value_in_time_and_leaves_no_timer() {
    let mut messenger = Messenger::new();
    await_ping_for_10_ms(&mut messenger);
    messenger.advance(ms(9));
    messenger.broadcast(Ping(1));
    assert_log(["Some(Ping(1)) at 9ms"]);
    assert_eq!(messenger.next_due(), None);
}

#[test]
fn a_timeout_gives_none_at_its_deadline_and_leaves_no_waiter() {
    let mut messenger = Messenger::new();
    await_ping_for_10_ms(&mut messenger);
    messenger.advance(ms(50));
    assert_log(["None at 10ms"]);
    assert_eq!(messenger.broadcast(Ping(1)).heard, 0);
}

#[test]
fn when_both_are_ready_a_timeout_gives_the_value() {
    let mut messenger = Messenger::new();
    messenger.run(|cx| {
        cx.spawn(async |task| {
            note(format!("{:?}", task.timeout(ms(5), task.sleep(ms(5))).await));
            let late = task.timeout(ms(1), task.sleep(ms(2)));
            task.sleep(ms(3)).await;
            note(format!("{:?}", late.await));
        })
    });
    messenger.advance(ms(10));
    assert_log(["Some(())", "Some(())"]);
}

#[test]
fn a_sleep_until_a_moment_ends_there_or_in_the_next_advance() {
    let mut messenger = Messenger::new();
    messenger.advance(ms(10));
    for (what, moment) in [("ahead", ms(25)), ("passed", ms(3)), ("never", Duration::MAX)] {
        let body = async move |task: Task| {
            task.sleep_until(moment).await;
            note_time(&task, what).await;
        };
        messenger.run(|cx| cx.spawn(body));
    }
    assert_eq!(messenger.next_due(), Some(Duration::ZERO));
    messenger.advance(ms(20));
    assert_log(["passed at 10ms", "ahead at 25ms"]);
    assert_eq!(messenger.next_due(), None);
}
