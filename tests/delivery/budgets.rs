//! Spreading the queue over frames.

use std::thread;
use std::time::Duration;

use crate::common::*;

fn with_queued_pings(count: u32) -> (Messenger, Id<Probe>) {
    let (mut messenger, [a]) = with_probes(["a"]);
    (1..=count).for_each(|number| messenger.enqueue(Ping(number)));
    (messenger, a)
}

#[test]
fn what_is_left_goes_first_next_time() {
    let (mut messenger, a) = with_queued_pings(3);
    messenger[a].on(Ping(1), |cx| cx.enqueue(Pong(1)));
    let report = messenger.process_within(Budget::messages(2));
    assert_eq!((report.delivered, report.remaining), (2, 2));
    assert_log(["a: Ping(1)", "a: Ping(2)"]);

    messenger.enqueue(Pong(2));
    messenger.process_within(Budget::messages(100));
    assert_log(["a: Ping(3)", "a: Pong(1)", "a: Pong(2)"]);
}

#[test]
fn a_budget_is_checked_after_each_message_and_its_follow_ups() {
    let (mut messenger, a) = with_queued_pings(3);
    messenger[a].on(Ping(1), |cx| cx.broadcast(Pong(1)));
    let mut checks = 0;
    let report = messenger.process_within(Budget::until(|| {
        note("check");
        checks += 1;
        checks == 2
    }));
    assert_eq!((report.delivered, report.remaining), (2, 1));
    assert_log(["a: Ping(1)", "a: Pong(1)", "check", "a: Ping(2)", "check"]);
}

#[test]
fn at_least_one_message_is_delivered() {
    let (mut messenger, _) = with_queued_pings(9);
    assert_eq!(messenger.process_within(Budget::messages(0)).delivered, 1);
    assert_eq!(messenger.process_within(Budget::until(|| true)).delivered, 1);
    assert_eq!(messenger.process_within(Duration::ZERO).delivered, 1);
    assert_eq!(messenger.process_within(Duration::MAX).delivered, 6);
    assert_eq!(messenger.process_within(Duration::ZERO), Report::default());
}

#[test]
fn a_duration_is_real_time() {
    let (mut messenger, a) = with_queued_pings(3);
    messenger[a].on(Ping(1), |_| thread::sleep(ms(2)));
    assert_eq!(messenger.process_within(ms(1)).delivered, 1);
}
