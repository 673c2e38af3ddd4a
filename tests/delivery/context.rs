//! What a handler can learn of the current message.

use crate::common::*;

#[test]
fn the_sender_and_the_target_are_recorded_however_it_is_sent() {
    let (mut messenger, [a, orc, sword]) = with_probes(["a", "orc", "sword"]);
    messenger.set_owner(sword, orc).unwrap();
    messenger[sword].on_each(move |_: &Ping, cx| {
        assert_eq!((cx.id(), cx.sender(), cx.target()), (sword.into(), Some(a.into()), Some(orc.into())));
    });
    messenger[sword].on_each(move |_: &Pong, cx| assert_eq!((cx.sender(), cx.target()), (Some(a.into()), None)));
    messenger[sword].on(Roar, |cx| assert_eq!((cx.sender(), cx.target()), (None, None)));
    messenger.with(a, |_, cx| {
        cx.send_to(orc, Ping(1));
        cx.enqueue_to(orc, Ping(2));
        cx.schedule(Ping(3), Timer::after(ms(1)).to(orc));
        cx.broadcast(Pong(1));
        cx.enqueue(Pong(2));
        cx.schedule(Pong(3), Timer::after(ms(1)));
    });
    messenger.process();
    messenger.advance(ms(1));
    messenger.broadcast(Roar);
    assert_eq!(take_log().iter().filter(|line| line.starts_with("sword")).count(), 7);
}

#[test]
fn sent_at_and_age_are_on_the_main_clock_and_now_is_on_the_listeners() {
    let (mut messenger, [a]) = with_probes(["a"]);
    let fast = messenger.add_clock("fast");
    messenger.clock_mut(fast).set_speed(2.0).unwrap();
    messenger.set_clock(a, fast);
    messenger[a].on_each(|_: &Ping, cx| note(format!("{:?} {:?} {:?}", cx.sent_at(), cx.age(), cx.now())));
    messenger[a].on(Ping(1), |cx| cx.broadcast(Ping(2)));
    messenger.advance(ms(10));
    messenger.enqueue(Ping(1));
    messenger.advance(ms(5));
    messenger.process();
    messenger.broadcast(Ping(3));
    assert_log(["a: Ping(1)", "10ms 5ms 30ms", "a: Ping(2)", "15ms 0ns 30ms", "a: Ping(3)", "15ms 0ns 30ms"]);
}

#[test]
fn a_queued_message_keeps_its_time_whatever_its_handler_does_to_the_queue() {
    let (mut messenger, [a]) = with_probes(["a"]);
    messenger[a].on(Ping(1), |cx| {
        cx.enqueue(Pong(1));
        cx.clear_queue(Combat);
        note(format!("{:?}", cx.sent_at()));
    });
    messenger.advance(ms(10));
    messenger.enqueue(Ping(1));
    messenger.advance(ms(5));
    messenger.enqueue(Roar);
    messenger.enqueue(Ping(2));
    assert_eq!(messenger.process().delivered, 2);
    assert_log(["a: Ping(1)", "10ms", "a: Ping(2)"]);
}
