//! Queued messages that grow too old. A `Spark` lasts 250 ms.

use crate::common::*;

/// Two sparks and a ping, which a budget has left waiting.
fn left_waiting() -> Messenger {
    let (mut messenger, _) = with_probes(["a"]);
    messenger.enqueue(Roar);
    messenger.enqueue(Spark(1));
    messenger.enqueue(Spark(2));
    messenger.enqueue(Ping(1));
    messenger.process_within(Budget::messages(1));
    assert_log(["a: Roar"]);
    messenger
}

#[test]
fn an_old_message_that_was_left_waiting_expires_at_its_turn_and_costs_no_budget() {
    let mut messenger = left_waiting();
    note_unheard(&mut messenger);
    messenger.advance(ms(250) + ns(1));
    assert_eq!(messenger.queued(), 3);
    let report = messenger.process_within(Budget::messages(1));
    assert_eq!((report.delivered, report.expired, report.remaining), (1, 2, 0));
    assert_log(["a: Ping(1)"]);
}

#[test]
fn one_of_exactly_its_greatest_age_is_delivered() {
    let mut messenger = left_waiting();
    messenger.advance(ms(250));
    assert_eq!(messenger.process().expired, 0);
    assert_log(["a: Spark(1)", "a: Spark(2)", "a: Ping(1)"]);
}

#[test]
fn age_is_on_the_main_clock() {
    let mut messenger = left_waiting();
    messenger.add_clock("ui");
    messenger.clock_mut(ClockId::MAIN).pause();
    messenger.advance(ms(1000));
    assert_eq!(messenger.process().delivered, 3);
}

#[test]
fn one_long_frame_alone_expires_nothing() {
    let mut messenger = left_waiting();
    messenger.enqueue(Spark(3));
    messenger.advance(ms(1000));
    assert_eq!(messenger.process().expired, 2);
    assert_log(["a: Ping(1)", "a: Spark(3)"]);
}

#[test]
fn one_queued_during_a_process_has_not_been_left_waiting_by_it() {
    let (mut messenger, [a]) = with_probes(["a"]);
    messenger[a].on(Roar, |cx| cx.enqueue(Spark(1)));
    messenger.enqueue(Roar);
    messenger.enqueue(Ping(1));
    messenger.process_within(Budget::messages(1));
    messenger.advance(ms(1000));
    messenger.process();
    assert_log(["a: Roar", "a: Ping(1)", "a: Spark(1)"]);
}

#[test]
fn coalescing_makes_a_message_young_again() {
    #[derive(Message)]
    #[message(coalesce, max_age_ms = 250)]
    struct Aim;

    let mut messenger = Messenger::new();
    messenger.enqueue(Roar);
    messenger.enqueue(Aim);
    messenger.process_within(Budget::messages(1));
    messenger.advance(ms(200));
    messenger.enqueue(Aim);
    messenger.advance(ms(200));
    let report = messenger.process();
    assert_eq!((report.delivered, report.expired), (1, 0));
}
