//! Timers that run away.

use std::time::Duration;

use crate::common::*;

fn with_backlog(backlog: usize) -> (Messenger, Id<Probe>) {
    let (mut messenger, [a]) = with_probes(["a"]);
    messenger.set_limits(Limits::default().with_backlog(backlog));
    (messenger, a)
}

#[test]
fn too_many_repeats_leave_the_clock_at_the_moment_reached_and_forfeit_the_rest() {
    let (mut messenger, _) = with_backlog(100);
    let (faults, ui) = (collect_faults(&mut messenger), messenger.add_clock("ui"));
    messenger.schedule(Ping(1), Timer::every(ms(1)));
    messenger.advance(ms(100));
    assert_eq!((take_log().len(), faults.borrow().len()), (100, 0));

    messenger.advance(ms(5000));
    assert_eq!(only_runaway(&faults).0, ["table.ping"]);
    let fired = take_log().len() as u64;
    assert!((100..=101).contains(&fired), "{fired} fired");
    assert_eq!((now(&messenger), messenger.clock(ui).now()), (ms(100 + fired), ms(5100)));

    messenger.advance(ms(2));
    assert_log(["a: Ping(1)", "a: Ping(1)"]);
}

#[test]
fn a_chain_of_timers_is_a_runaway_too() {
    let (mut messenger, a) = with_backlog(100);
    messenger[a].on(Ping(1), |cx| cx.schedule(Pong(1), Timer::after(ns(1))));
    messenger[a].on(Pong(1), |cx| cx.schedule(Ping(1), Timer::after(ns(1))));
    messenger.schedule(Ping(1), Timer::after(ns(1)));
    assert_mentions(&panic_here(|| messenger.advance(Duration::MAX)), ["table.ping", "table.pong"]);
    assert_eq!(now(&messenger), ns(take_log().len() as u64));
}

#[test]
fn a_loop_of_tiny_sleeps_is_a_runaway_too() {
    let (mut messenger, _) = with_backlog(100);
    let faults = collect_faults(&mut messenger);
    messenger.run(|cx| {
        cx.spawn(async |task| {
            for _ in 0..1000 {
                task.sleep(ns(1)).await;
            }
        })
    });
    messenger.advance(ms(1));
    assert_eq!(only_runaway(&faults).0, ["task"]);
}

#[test]
fn timers_that_were_set_beforehand_are_no_runaway_however_many() {
    let (mut messenger, _) = with_backlog(10);
    for number in 0..100 {
        messenger.schedule(Ping(number), Timer::after(ms(1)));
    }
    messenger.advance(ms(1));
    assert_eq!(take_log().len(), 100);
}

#[test]
fn each_clock_has_the_whole_limit() {
    let (mut messenger, _) = with_backlog(100);
    for clock in [ClockId::MAIN, messenger.add_clock("ui")] {
        messenger.schedule(Ping(1), Timer::every(ms(1)).on(clock));
    }
    messenger.advance(ms(100));
    assert_eq!(take_log().len(), 200);
}
