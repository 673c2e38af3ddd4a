//! How long an idle loop may sleep.

use crate::common::*;

#[test]
fn it_is_the_time_to_the_first_timer_on_any_clock() {
    let mut messenger = Messenger::new();
    let ui = messenger.add_clock("ui");
    assert_eq!(messenger.next_due(), None);
    messenger.schedule(Ping(1), Timer::after(ms(10)));
    let first = messenger.schedule(Ping(2), Timer::after(ms(6)).on(ui));
    messenger.advance(ms(2));
    assert_eq!(messenger.next_due(), Some(ms(4)));
    messenger.cancel(first);
    assert_eq!(messenger.next_due(), Some(ms(8)));
}

#[test]
fn it_allows_for_speed_to_the_nanosecond() {
    for speed in [0.3, 1.0, 7.0] {
        let (mut messenger, _) = with_probes(["a"]);
        messenger.clock_mut(ClockId::MAIN).set_speed(speed).unwrap();
        messenger.schedule(Ping(1), Timer::after(ms(10)));
        messenger.advance(ns(7));
        messenger.advance(messenger.next_due().unwrap() - ns(1));
        assert_log([]);
        messenger.advance(ns(1));
        assert_log(["a: Ping(1)"]);
    }
}

#[test]
fn what_is_paused_or_at_speed_zero_is_never_due() {
    let mut messenger = Messenger::new();
    let (paused, still) = (messenger.add_clock("paused"), messenger.add_clock("still"));
    messenger.clock_mut(paused).pause();
    messenger.clock_mut(still).set_speed(0.0).unwrap();
    messenger.schedule(Ping(1), Timer::after(ms(0)).on(paused));
    messenger.schedule(Ping(2), Timer::after(ms(1)).on(still));
    let timer = messenger.schedule(Ping(3), Timer::after(ms(1)));
    messenger.pause(timer);
    assert_eq!(messenger.next_due(), None);
}

#[test]
fn it_allows_for_sleeping_tasks() {
    let mut messenger = Messenger::new();
    messenger.run(|cx| cx.spawn(async |task| task.sleep(ms(3)).await));
    assert_eq!(messenger.next_due(), Some(ms(3)));
}

#[test]
fn it_is_zero_while_other_work_waits() {
    let makers_of_work: [fn(&mut Messenger); 6] = [
        |messenger| messenger.enqueue(Ping(1)),
        |messenger| messenger.remote().enqueue(Ping(1)).unwrap(),
        |messenger| _ = messenger.schedule(Ping(1), Timer::after(ms(0))),
        |messenger| _ = messenger.register(Probe::new("late"), Sky),
        |messenger| _ = messenger.run(|cx| cx.spawn(async |task| task.next_frame().await)),
        |messenger| {
            panic_text(|| {
                messenger.run(|cx| {
                    cx.broadcast(Ping(1));
                    panic!("boom");
                })
            });
        },
    ];
    for (index, make_work) in makers_of_work.into_iter().enumerate() {
        let mut messenger = Messenger::new();
        messenger.broadcast(Weather(1));
        make_work(&mut messenger);
        assert_eq!(messenger.next_due(), Some(ms(0)), "case {index}");
        messenger.advance(ms(0));
        messenger.process();
        assert_eq!(messenger.next_due(), None, "case {index}");
    }
}
