//! What a handler sends waits until the current message has reached everyone.

use crate::common::*;

#[test]
fn a_follow_up_comes_after_everyone_has_heard_and_before_the_call_returns() {
    let (mut messenger, [a, _]) = with_probes(["a", "b"]);
    messenger[a].on(Ping(1), |cx| {
        cx.send_to(cx.id(), Ping(2));
        note("handler done");
    });
    assert_eq!(messenger.broadcast(Ping(1)).heard, 2);
    assert_log(["a: Ping(1)", "handler done", "b: Ping(1)", "a: Ping(2)"]);
}

#[test]
fn follow_ups_are_first_in_first_out_across_types() {
    let (mut messenger, [a]) = with_probes(["a"]);
    messenger[a].on(Roar, |cx| {
        cx.broadcast(Ping(1));
        cx.broadcast(Pong(2));
        cx.send_to(cx.id(), Ping(3));
    });
    messenger[a].on(Ping(1), |cx| cx.broadcast(Ping(4)));
    messenger.broadcast(Roar);
    assert_log(["a: Roar", "a: Ping(1)", "a: Pong(2)", "a: Ping(3)", "a: Ping(4)"]);
}

#[test]
fn follow_ups_come_before_the_next_queued_message_or_timer() {
    let (mut messenger, [a]) = with_probes(["a"]);
    messenger[a].on(Ping(1), |cx| cx.broadcast(Ping(9)));
    for number in 1..=2 {
        messenger.enqueue(Ping(number));
        messenger.schedule(Ping(number), Timer::after(ms(1)));
    }
    assert_eq!(messenger.process().delivered, 2);
    assert_log(["a: Ping(1)", "a: Ping(9)", "a: Ping(2)"]);
    messenger.advance(ms(1));
    assert_log(["a: Ping(1)", "a: Ping(9)", "a: Ping(2)"]);
}

#[test]
fn a_stopped_follow_up_does_not_mark_the_outer_delivery() {
    let (mut messenger, [a]) = with_probes(["a"]);
    messenger[a].on(Ping(1), |cx| cx.broadcast(Pong(1)));
    messenger[a].on(Pong(1), |cx| cx.stop());
    assert!(!messenger.broadcast(Ping(1)).stopped);
}

#[test]
fn follow_ups_are_never_coalesced() {
    let (mut messenger, _) = with_probes(["a"]);
    messenger.run(|cx| (1..=2).for_each(|number| cx.broadcast(Moved(number))));
    assert_log(["a: Moved(1)", "a: Moved(2)"]);
}

#[test]
fn a_long_chain_does_not_overflow_the_stack() {
    let (mut messenger, [a]) = with_probes(["a"]);
    messenger[a].on_each(|ping: &Ping, cx| ping.0.checked_sub(1).map(|left| cx.broadcast(Ping(left))));
    messenger.broadcast(Ping(50_000));
    assert_eq!(take_log().len(), 50_001);
}

#[test]
fn after_a_message_come_its_answer_then_replays_then_woken_tasks_then_follow_ups() {
    let (mut messenger, [a]) = with_probes(["a"]);
    messenger.broadcast(Weather(1));
    take_log();
    messenger[a].on(Vote(0), |cx| {
        cx.send_to(cx.id(), Ping(1));
        cx.register(Probe::new("late"), Sky);
    });
    messenger.run(|cx| {
        cx.spawn(async |task| {
            task.next::<Vote>().await;
            note("task");
        })
    });
    messenger.with(a, |_, cx| cx.ask_then(Vote(0), |_, _| note("answer")));
    assert_log(["a: Vote(0)", "answer", "late: Weather(1)", "task", "a: Ping(1)"]);
}
