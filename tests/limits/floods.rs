//! Loops and floods.

use std::time::Duration;

use messenger::prelude::*;

use crate::{Faults, assert_usable, watched};

const HOUR: Duration = Duration::from_secs(3_600);

#[derive(Message)]
struct Echo;

/// Counts each `Echo`, and answers it with `reply`.
fn echoing(messenger: &mut Messenger, reply: fn(&mut Context)) -> Id<usize> {
    let heard = messenger.register(0, ());
    messenger.connect(Wire::on::<Echo>().call(heard, move |heard, _, cx| {
        *heard += 1;
        reply(cx);
    }));
    heard
}

#[track_caller]
fn only_runaway(faults: &Faults) -> (Vec<&'static str>, usize) {
    match &faults.take()[..] {
        [Fault::Runaway { messages, dropped, .. }] => (messages.clone(), *dropped),
        other => panic!("expected one runaway, not {other:?}"),
    }
}

#[test]
#[ignore = "takes seconds without optimisation"]
fn a_loop_of_follow_ups() {
    let (mut messenger, faults) = watched();
    let heard = echoing(&mut messenger, |cx| cx.broadcast(Echo));
    messenger.broadcast(Echo);
    assert_eq!(only_runaway(&faults), (vec!["general.echo"], 1));
    assert_eq!(messenger[heard], 2_000_001);
    assert_usable(&mut messenger);
}

#[test]
#[ignore = "takes seconds without optimisation"]
fn a_doubling_cascade() {
    let (mut messenger, faults) = watched();
    let heard = echoing(&mut messenger, |cx| (0..2).for_each(|_| cx.broadcast(Echo)));
    messenger.broadcast(Echo);
    assert_eq!(only_runaway(&faults), (vec!["general.echo"], 1_000_002));
    assert_eq!(messenger[heard], 1_000_001);
    assert_usable(&mut messenger);
}

#[test]
#[ignore = "takes seconds without optimisation"]
fn a_task_that_never_waits() {
    let (mut messenger, faults) = watched();
    let task = messenger.run(|cx| {
        cx.spawn(async |task| {
            loop {
                task.run(|_| ()).await;
            }
        })
    });
    assert_eq!(only_runaway(&faults), (vec!["task"], 1));
    assert!(!messenger.is_running(task));
    assert_usable(&mut messenger);
}

#[test]
#[ignore = "takes seconds without optimisation"]
fn tasks_that_each_spawn_two_more() {
    fn breed(cx: &mut Context) {
        (0..2).for_each(|_| _ = cx.spawn(async |task| task.run(breed).await));
    }
    let (mut messenger, faults) = watched();
    messenger.run(breed);
    assert_eq!(only_runaway(&faults).0, ["task"]);
    assert_eq!(messenger.next_due(), None);
    assert_usable(&mut messenger);
}

#[test]
fn a_loop_of_zero_delay_timers_takes_one_step_a_frame() {
    let (mut messenger, faults) = watched();
    let heard = echoing(&mut messenger, |cx| _ = cx.schedule(Echo, Timer::after(Duration::ZERO)));
    messenger.broadcast(Echo);
    (0..1_000).for_each(|_| messenger.advance(HOUR));
    assert_eq!((messenger[heard], faults.take()), (1_001, vec![]));
    assert_usable(&mut messenger);
}

#[test]
#[ignore = "takes seconds without optimisation"]
fn a_full_backlog() {
    let (mut messenger, faults) = watched();
    let heard = echoing(&mut messenger, |_| {});
    (0..10_000_001).for_each(|_| messenger.enqueue(Echo));
    assert!(matches!(faults.take()[..], [Fault::Full { message: "general.echo", .. }]));
    assert_eq!((messenger.process().delivered, messenger[heard]), (10_000_000, 10_000_000));
    assert_usable(&mut messenger);
}

#[test]
#[ignore = "takes seconds without optimisation"]
fn a_repeat_of_one_nanosecond_advanced_by_an_hour() {
    let (mut messenger, faults) = watched();
    let heard = echoing(&mut messenger, |_| {});
    messenger.schedule(Echo, Timer::every(Duration::from_nanos(1)));
    messenger.advance(HOUR);
    let [Fault::Overloaded { timers, owed, .. }] = &faults.take()[..] else { panic!("expected one overload") };
    assert_eq!((&timers[..], *owed), (&["general.echo"][..], HOUR - Duration::from_nanos(10_000_001)));
    assert_eq!(messenger[heard], 10_000_001);
    assert_eq!(messenger.clock(ClockId::MAIN).now(), Duration::from_nanos(10_000_001));
    assert_usable(&mut messenger);
}

#[test]
fn replays_that_each_make_another_late_listener() {
    #[derive(Message)]
    #[message(sticky)]
    struct Level;

    fn arrive(cx: &mut Context) {
        cx.connect(Wire::on::<Level>().run(|_, cx| arrive(cx)));
    }
    let (mut messenger, faults) = watched();
    messenger.set_limits(Limits::default().with_cascade(10_000));
    messenger.broadcast(Level);
    messenger.run(arrive);
    assert_eq!(only_runaway(&faults), (vec!["general.level"], 1));
    assert_usable(&mut messenger);
}
