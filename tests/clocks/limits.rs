//! More firings than one `advance` allows.

use std::cell::RefCell;
use std::time::Duration;

use crate::common::*;

fn with_backlog(backlog: usize) -> (Messenger, Id<Probe>) {
    let (mut messenger, [a]) = with_probes(["a"]);
    messenger.set_limits(Limits::default().with_backlog(backlog));
    (messenger, a)
}

/// The busiest timers and the time owed in the one fault so far, which must be an overload.
#[track_caller]
fn only_overload(faults: &RefCell<Vec<Fault>>) -> (Vec<&'static str>, Duration) {
    match faults.take().as_slice() {
        [Fault::Overloaded { timers, owed, .. }] => (timers.clone(), *owed),
        other => panic!("expected one overload, not {other:?}"),
    }
}

#[test]
fn too_many_repeats_leave_the_clock_at_the_moment_reached_and_the_rest_is_owed() {
    let (mut messenger, _) = with_backlog(100);
    let (faults, ui) = (collect_faults(&mut messenger), messenger.add_clock("ui"));
    messenger.schedule(Ping(1), Timer::every(ms(1)));
    messenger.advance(ms(100));
    assert_eq!((take_log().len(), faults.borrow().len()), (100, 0));

    messenger.advance(ms(250));
    assert_eq!(only_overload(&faults), (vec!["table.ping"], ms(149)));
    assert_eq!((take_log().len(), now(&messenger), messenger.clock(ui).now()), (101, ms(201), ms(350)));
    assert_eq!(messenger.next_due(), Some(ms(0)));

    messenger.advance(ms(2));
    assert_eq!(only_overload(&faults).1, ms(50));
    messenger.advance(ms(0));
    assert_eq!((take_log().len(), now(&messenger), faults.take()), (151, ms(352), vec![]));
    assert_eq!(messenger.next_due(), Some(ms(1)));
}

#[test]
fn an_overload_names_the_busiest_timers_first() {
    let (mut messenger, _) = with_backlog(100);
    let faults = collect_faults(&mut messenger);
    messenger.schedule(Ping(1), Timer::every(ms(10)));
    messenger.schedule(Stab, Timer::every(ms(1)));
    messenger.advance(ms(3 * 3_600_000));
    assert_eq!(only_overload(&faults).0, ["combat.melee.stab", "table.ping"]);
}

#[test]
fn a_chain_of_timers_is_an_overload_too_and_never_panics() {
    let (mut messenger, a) = with_backlog(100);
    messenger[a].on(Ping(1), |cx| cx.schedule(Pong(1), Timer::after(ns(1))));
    messenger[a].on(Pong(1), |cx| cx.schedule(Ping(1), Timer::after(ns(1))));
    messenger.schedule(Ping(1), Timer::after(ns(1)));
    messenger.advance(Duration::MAX);
    assert_eq!((take_log().len(), now(&messenger), messenger.data_faults()), (101, ns(101), 1));
}

#[test]
fn no_chain_of_timers_goes_on_while_time_stands_still() {
    let chains: [fn(&mut Context) -> bool; 5] = [
        |cx| is_set(cx, Timer::after(ms(0))),
        |cx| is_set(cx, Timer::at(cx.now())),
        |cx| is_set(cx, Timer::every(ms(1)).first_after(ms(0)).times(1)),
        |cx| {
            let timer = cx.schedule(Stab, Timer::after(ms(1)));
            cx.reset(timer, ms(0))
        },
        |cx| {
            let timer = cx.schedule(Stab, Timer::after(ms(1)));
            cx.retime(timer, ms(0))
        },
    ];
    fn is_set(cx: &mut Context, timer: Timer) -> bool {
        let timer = cx.schedule(Stab, timer);
        cx.timer(timer).is_some()
    }
    for chain in chains {
        let (mut messenger, a) = with_backlog(100);
        messenger[a].on(Stab, move |cx| assert!(chain(cx)));
        messenger.broadcast(Stab);
        (0..3).for_each(|_| messenger.advance(ms(10)));
        assert_eq!((take_log().len(), now(&messenger), messenger.data_faults()), (4, ms(30), 0));
    }
}

#[test]
fn a_loop_of_tiny_sleeps_is_an_overload_too_and_loses_none() {
    let (mut messenger, _) = with_backlog(100);
    let faults = collect_faults(&mut messenger);
    let task = messenger.run(|cx| {
        cx.spawn(async |task| {
            for _ in 0..150 {
                task.sleep(ns(1)).await;
            }
            task.run(|cx| note(format!("done at {:?}", cx.now()))).await;
        })
    });
    messenger.advance(ms(1));
    assert_eq!((only_overload(&faults).0, messenger.is_running(task)), (vec!["task"], true));
    messenger.advance(ms(0));
    assert_log(["done at 150ns"]);
    assert_eq!(now(&messenger), ms(1));
}

#[test]
fn an_overloaded_nested_clock_holds_back_the_clock_above_it() {
    let (mut messenger, a) = with_backlog(100);
    let (faults, own) = (collect_faults(&mut messenger), messenger.own_clock(a));
    messenger.clock_mut(own).set_speed(2.0).unwrap();
    messenger.schedule(Stab, Timer::every(ms(2)).to(a));
    messenger.advance(ms(150));
    assert_eq!((only_overload(&faults).1, messenger.clock(own).now()), (ms(49), ms(202)));
    messenger.advance(ms(0));
    assert_eq!((take_log().len(), messenger.clock(own).now()), (150, ms(300)));
}

#[test]
fn timers_that_were_set_beforehand_are_no_overload_however_many() {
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
