//! Sticky messages, and the listeners that come late for them.

use crate::common::*;

#[test]
fn the_latest_broadcast_is_kept_until_it_is_forgotten() {
    let mut messenger = Messenger::new();
    assert_eq!(messenger.latest::<Weather>(), None);
    messenger.broadcast(Weather(1));
    messenger.enqueue(Weather(2));
    assert_eq!(messenger.latest(), Some(&Weather(1)));
    messenger.process();
    assert_eq!(messenger.latest(), Some(&Weather(2)));

    probes(&mut messenger, ["late"]);
    messenger.forget::<Weather>();
    messenger.process();
    assert_eq!(messenger.latest::<Weather>(), None);
    assert_log([]);
}

#[test]
fn a_broadcast_by_a_timer_is_kept() {
    for timer in [Timer::after(ms(1)), Timer::every(ms(1))] {
        let mut messenger = Messenger::new();
        let timer = messenger.schedule(Weather(1), timer);
        messenger.advance(ms(2));
        messenger.cancel(timer);
        assert_eq!(messenger.latest(), Some(&Weather(1)));
    }
}

#[test]
fn direct_and_ordinary_messages_are_not_kept() {
    let (mut messenger, [a]) = with_probes(["a"]);
    messenger.send_to(a, Weather(1));
    messenger.broadcast(Ping(1));
    assert_eq!((messenger.latest::<Weather>(), messenger.latest::<Ping>()), (None, None));
}

#[test]
fn late_listeners_get_each_once_in_the_order_sent_message_by_message() {
    let mut messenger = Messenger::new();
    messenger.broadcast(Weather(1));
    messenger.broadcast(Season(1));
    messenger.broadcast(Weather(2));
    let [_, b] = probes(&mut messenger, ["a", "b"]);
    messenger.register(Probe::new("elsewhere"), Combat);
    messenger.set_priority(b, 1);
    assert_log([]);

    assert_eq!(messenger.broadcast(Ping(1)).heard, 2);
    assert_log(["b: Season(1)", "a: Season(1)", "b: Weather(2)", "a: Weather(2)", "b: Ping(1)", "a: Ping(1)"]);
    messenger.process();
    assert_log([]);
}

#[test]
fn every_delivering_call_starts_with_the_replays() {
    let calls: [fn(&mut Messenger, Id<Group>); 8] = [
        |messenger, _| _ = messenger.broadcast(Ping(1)),
        |messenger, group| _ = messenger.send_to(group, Ping(1)),
        |messenger, _| _ = messenger.ask(Vote(1)),
        |messenger, _| _ = messenger.process(),
        |messenger, _| messenger.advance(ms(1)),
        |messenger, _| messenger.advance_clock(ClockId::MAIN, ms(1)),
        |messenger, _| messenger.run(|_| note("closure")),
        |messenger, group| _ = messenger.with(group, |_, _| note("closure")),
    ];
    for call in calls {
        let mut messenger = Messenger::new();
        messenger.broadcast(Weather(1));
        messenger.register(Probe::timed("late"), Sky);
        let group = messenger.group();
        call(&mut messenger, group);
        assert_eq!(take_log()[0], "late: Weather(1) at 0ns");
    }
}

#[test]
fn one_that_comes_during_a_delivery_gets_its_replays_ahead_of_waiting_follow_ups() {
    let mut messenger = Messenger::new();
    messenger.broadcast(Weather(1));
    messenger.run(|cx| {
        cx.broadcast(Ping(1));
        cx.register(Probe::new("late"), All);
    });
    assert_log(["late: Weather(1)", "late: Ping(1)"]);
}

#[test]
fn one_that_comes_during_the_sticky_message_itself_gets_it_once() {
    let (mut messenger, [a, _]) = with_probes(["a", "b"]);
    messenger[a].on(Weather(1), |cx| cx.register(Probe::new("late"), Sky));
    messenger.broadcast(Weather(1));
    assert_log(["a: Weather(1)", "b: Weather(1)", "late: Weather(1)"]);
}

#[test]
fn what_a_replay_sends_waits_for_the_other_replays() {
    let mut messenger = Messenger::new();
    messenger.broadcast(Weather(1));
    messenger.broadcast(Season(1));
    let [a] = probes(&mut messenger, ["a"]);
    messenger[a].on(Weather(1), |cx| cx.broadcast(Ping(1)));
    messenger.broadcast(Ping(2));
    assert_log(["a: Weather(1)", "a: Season(1)", "a: Ping(1)", "a: Ping(2)"]);
}

#[test]
fn listening_late_replays_but_never_what_the_listener_has_had() {
    let mut messenger = Messenger::new();
    let a = messenger.register(Probe::new("a"), ());
    messenger.broadcast(Weather(1));
    for _ in 0..2 {
        messenger.listen(a, Sky);
        messenger.process();
        messenger.unlisten(a, Sky);
    }
    assert_log(["a: Weather(1)"]);

    messenger.broadcast(Weather(2));
    messenger.subscribe::<Weather, _>(a);
    messenger.process();
    assert_log(["a: Weather(2)"]);
}

#[test]
fn one_that_leaves_before_its_replay_gets_none() {
    let mut messenger = Messenger::new();
    messenger.broadcast(Weather(1));
    let [removed, deaf, off] = probes(&mut messenger, ["removed", "deaf", "off"]);
    messenger.remove(removed);
    messenger.unlisten(deaf, Sky);
    messenger.set_enabled(off, false);
    messenger.process();
    assert_log([]);

    messenger.listen(deaf, Sky);
    messenger.set_enabled(off, true);
    messenger.process();
    assert_log(["deaf: Weather(1)", "off: Weather(1)"]);
}

#[test]
fn a_stopped_broadcast_is_kept_but_not_for_those_it_cut_off() {
    let (mut messenger, [a, cut_off]) = with_probes(["a", "cut off"]);
    messenger[a].on(Weather(1), |cx| cx.stop());
    messenger.broadcast(Weather(1));
    messenger.set_enabled(cut_off, false);
    messenger.set_enabled(cut_off, true);
    probes(&mut messenger, ["late"]);
    messenger.process();
    assert_log(["a: Weather(1)", "late: Weather(1)"]);
}

#[test]
fn a_replay_keeps_its_sender_and_timestamp() {
    let mut messenger = Messenger::new();
    let sky = messenger.group();
    messenger.advance(ms(3));
    messenger.with(sky, |_, cx| cx.broadcast(Weather(1)));
    messenger.remove(sky);
    messenger.advance(ms(4));
    let [late] = probes(&mut messenger, ["late"]);
    messenger[late].on(Weather(1), move |cx| {
        assert_eq!((cx.sender(), cx.target(), cx.sent_at(), cx.age()), (Some(sky.into()), None, ms(3), ms(4)));
    });
    messenger.process();
    assert_log(["late: Weather(1)"]);
}

#[test]
fn one_that_leaves_and_returns_during_a_replay_gets_it_once_in_the_next_round() {
    let leavings: [fn(&mut Context, Id<Probe>); 2] = [
        |cx, id| [false, true].into_iter().for_each(|enabled| cx.set_enabled(id, enabled)),
        |cx, id| assert!(cx.unlisten(id, Sky) && cx.listen(id, Sky)),
    ];
    for leave_and_return in leavings {
        let mut messenger = Messenger::new();
        messenger.broadcast(Weather(1));
        let [a, b, _] = probes(&mut messenger, ["a", "b", "c"]);
        messenger[a].on(Weather(1), move |cx| leave_and_return(cx, b));
        messenger.process();
        assert_log(["a: Weather(1)", "c: Weather(1)", "b: Weather(1)"]);
    }
}

#[test]
fn a_part_that_starts_to_listen_during_a_direct_message_still_hears_that() {
    let (mut messenger, [a]) = with_probes(["a"]);
    let part = messenger.register_in(a, Probe::new("part"), ());
    messenger.broadcast(Weather(1));
    messenger[a].on(Weather(2), move |cx| cx.listen(part, Sky));
    messenger.send_to(a, Weather(2));
    assert_log(["a: Weather(1)", "a: Weather(2)", "part: Weather(2)", "part: Weather(1)"]);
}
