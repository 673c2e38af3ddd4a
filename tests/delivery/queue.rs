//! The queue, and coalescing.

use crate::common::*;

#[test]
fn the_queue_is_one_line_across_all_types_and_waits_for_process() {
    let (mut messenger, [a]) = with_probes(["a"]);
    messenger.enqueue(Ping(1));
    messenger.enqueue(Pong(2));
    messenger.enqueue_to(a, Ping(3));
    messenger.advance(ms(1));
    messenger.broadcast(Roar);
    assert_eq!(messenger.queued(), 3);
    assert_log(["a: Roar"]);

    let report = messenger.process();
    assert_eq!((report.delivered, report.remaining, messenger.queued()), (3, 0, 0));
    assert_log(["a: Ping(1)", "a: Pong(2)", "a: Ping(3)"]);
}

#[test]
fn a_message_queued_during_a_process_waits_for_the_next() {
    let (mut messenger, [a]) = with_probes(["a"]);
    messenger[a].on_each(|ping: &Ping, cx| cx.enqueue(Ping(ping.0 + 1)));
    messenger.enqueue(Ping(1));
    for expected in ["a: Ping(1)", "a: Ping(2)"] {
        let report = messenger.process();
        assert_eq!((report.delivered, report.remaining), (1, 1));
        assert_log([expected]);
    }
}

#[test]
fn what_a_replay_queues_at_the_start_of_a_process_waits_for_the_next() {
    let mut messenger = Messenger::new();
    messenger.broadcast(Weather(1));
    let [late] = probes(&mut messenger, ["late"]);
    messenger[late].on(Weather(1), |cx| cx.enqueue(Ping(1)));
    assert_eq!(messenger.process().remaining, 1);
    assert_log(["late: Weather(1)"]);
}

#[test]
fn pausing_a_clock_does_not_stop_the_queue() {
    let (mut messenger, _) = with_probes(["a"]);
    messenger.clock_mut(ClockId::MAIN).pause();
    messenger.enqueue(Ping(1));
    messenger.process();
    assert_log(["a: Ping(1)"]);
}

#[test]
fn clear_queue_drops_the_messages_of_some_categories_at_once() {
    let (mut messenger, _) = with_probes(["a"]);
    messenger.enqueue(Stab);
    messenger.enqueue(Ping(1));
    messenger.enqueue(Parcel(Tracked("parcel")));
    messenger.enqueue(Moved(1));
    assert_eq!(messenger.clear_queue((Combat, General)), 3);
    assert_eq!((messenger.clear_queue(()), messenger.queued()), (0, 1));
    messenger.enqueue(Moved(2));
    messenger.process();
    assert_log(["parcel dropped", "a: Ping(1)", "a: Moved(2)"]);
}

#[test]
fn clear_queue_reaches_the_running_batch_and_lets_nothing_newer_into_it() {
    let (mut messenger, [a]) = with_probes(["a"]);
    messenger[a].on(Ping(1), |cx| {
        assert_eq!(cx.clear_queue(Table), 2);
        cx.enqueue(Ping(4));
    });
    messenger.enqueue(Ping(1));
    messenger.enqueue(Ping(2));
    messenger.enqueue(Roar);
    messenger.enqueue(Pong(3));
    let report = messenger.process();
    assert_eq!((report.delivered, report.remaining), (2, 1));
    assert_log(["a: Ping(1)", "a: Roar"]);
}

#[test]
fn a_newer_message_replaces_the_older_in_place_and_brings_its_timestamp() {
    let (mut messenger, [a]) = with_probes(["a"]);
    messenger[a].on_each(|_: &Moved, cx| note(format!("sent at {:?}", cx.sent_at())));
    messenger.enqueue(Moved(1));
    messenger.with(a, |_, cx| cx.enqueue(Ping(1)));
    messenger.enqueue(Moved(2));
    messenger.advance(ms(5));
    messenger.enqueue(Moved(3));
    assert_eq!(messenger.queued(), 2);
    let report = messenger.process();
    assert_eq!((report.delivered, report.coalesced), (2, 2));
    assert_log(["a: Moved(3)", "sent at 5ms", "a: Ping(1)"]);
    assert_eq!(messenger.process().coalesced, 0);
}

#[test]
fn only_messages_with_the_same_sender_and_target_coalesce() {
    let (mut messenger, [a]) = with_probes(["a"]);
    let sender = messenger.group();
    for round in [10, 20] {
        messenger.enqueue(Moved(round + 1));
        messenger.enqueue_to(a, Moved(round + 2));
        messenger.with(sender, |_, cx| cx.enqueue(Moved(round + 3)));
        messenger.with(sender, |_, cx| cx.enqueue_to(a, Moved(round + 4)));
    }
    messenger.process();
    assert_log(["a: Moved(21)", "a: Moved(22)", "a: Moved(23)", "a: Moved(24)"]);
}

#[test]
fn a_new_sender_does_not_coalesce_with_a_removed_one() {
    let (mut messenger, _) = with_probes(["a"]);
    for number in 1..=2 {
        let sender = messenger.group();
        messenger.with(sender, |_, cx| cx.enqueue(Moved(number)));
        messenger.remove(sender);
    }
    messenger.process();
    assert_log(["a: Moved(1)", "a: Moved(2)"]);
}

#[test]
fn coalescing_never_touches_the_running_batch_and_is_reported_by_the_next() {
    let (mut messenger, [a]) = with_probes(["a"]);
    messenger[a].on(Ping(1), |cx| (2..=3).for_each(|number| cx.enqueue(Moved(number))));
    messenger.enqueue(Ping(1));
    messenger.with(a, |_, cx| cx.enqueue(Moved(1)));
    assert_eq!(messenger.process().coalesced, 0);
    assert_log(["a: Ping(1)", "a: Moved(1)"]);

    messenger.with(a, |_, cx| cx.enqueue(Moved(4)));
    assert_eq!(messenger.process().coalesced, 2);
    assert_log(["a: Moved(4)"]);
}

#[test]
fn a_message_that_a_budget_left_waiting_coalesces_again() {
    let (mut messenger, [a]) = with_probes(["a"]);
    messenger.enqueue(Ping(1));
    messenger.enqueue(Moved(1));
    messenger.with(a, |_, cx| cx.enqueue(Ping(2)));
    messenger.process_within(Budget::messages(1));
    messenger.enqueue(Moved(2));
    messenger.process();
    assert_log(["a: Ping(1)", "a: Moved(2)", "a: Ping(2)"]);
}
