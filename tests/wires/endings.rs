//! `to`, `call` and `run`: when a wire acts, and as whom.

use crate::common::*;

#[test]
fn to_and_call_act_at_once_as_the_target_keeping_the_sender() {
    let mut messenger = Messenger::new();
    let (sender, target) = (messenger.group(), messenger.register(Probe::new("target"), ()));
    let check = move |cx: &mut Context| assert_eq!((cx.id(), cx.sender()), (target.into(), Some(sender.into())));
    messenger[target].on(Pong(1), check);
    probes(&mut messenger, ["before"]);
    messenger.connect(Wire::on::<Ping>().map(|ping| Pong(ping.0)).to(target));
    messenger.connect(Wire::on::<Ping>().call(target, move |probe, ping, cx| {
        check(cx);
        note(format!("{} called with {ping:?}", probe.name));
    }));
    probes(&mut messenger, ["after"]);
    messenger.with(sender, |_, cx| cx.broadcast(Ping(1)));
    assert_log(["before: Ping(1)", "target: Pong(1)", "target called with Ping(1)", "after: Ping(1)"]);
}

#[test]
fn to_reaches_the_targets_handler_and_not_its_parts() {
    let mut messenger = Messenger::new();
    let target = messenger.register(Probe::new("target"), ());
    messenger.register_in(target, Probe::new("part"), ());
    messenger.connect(Wire::on::<Ping>().to(target));
    messenger.broadcast(Ping(1));
    assert_log(["target: Ping(1)"]);
}

#[test]
fn run_acts_for_the_wires_owner() {
    let (mut messenger, [owner]) = with_probes(["owner"]);
    messenger[owner].on(Pong(1), move |cx| assert_eq!(cx.sender(), Some(owner.into())));
    messenger.connect(Wire::on::<Ping>().owner(owner).run(move |ping, cx| {
        assert_eq!(cx.id(), owner);
        cx.get_mut(owner).unwrap().name = "renamed";
        cx.broadcast(Pong(ping.0));
    }));
    messenger.connect(Wire::on::<Ping>().run(|_, cx| assert!(!cx.contains(cx.id()))));
    assert_eq!(messenger.broadcast(Ping(1)).heard, 3);
    assert_log(["owner: Ping(1)", "renamed: Pong(1)"]);
}

#[test]
fn what_a_once_wire_starts_outlives_it() {
    let (mut messenger, _) = with_probes(["a"]);
    messenger.connect(Wire::on::<Roar>().once().run(|_, cx| _ = cx.schedule(Ping(1), Timer::after(ms(1)))));
    messenger.broadcast(Roar);
    messenger.advance(ms(1));
    assert_log(["a: Roar", "a: Ping(1)"]);
}

#[test]
fn wires_take_their_turn_among_the_listeners_by_priority() {
    let mut messenger = Messenger::new();
    let source = messenger.group();
    let wire = |name: &'static str, priority| Wire::on::<Ping>().map(move |_| name).priority(priority);
    messenger.connect(wire("low", -1).from(source).run(|name, _| note(*name)));
    probes(&mut messenger, ["a"]);
    messenger.connect(wire("sourced", 0).from(source).run(|name, _| note(*name)));
    messenger.connect(wire("plain", 0).run(|name, _| note(*name)));
    probes(&mut messenger, ["b"]);
    let high = messenger.connect(wire("high", 1).from(source).run(|name, _| note(*name)));
    messenger.with(source, |_, cx| cx.broadcast(Ping(1)));
    assert_log(["high", "a: Ping(1)", "sourced", "plain", "b: Ping(1)", "low"]);

    messenger.set_priority(high, -2);
    messenger.with(source, |_, cx| cx.broadcast(Ping(1)));
    assert_log(["a: Ping(1)", "sourced", "plain", "b: Ping(1)", "low", "high"]);
}

#[test]
fn a_wire_can_stop_a_message_and_a_stop_hides_one_from_it() {
    let mut messenger = Messenger::new();
    let source = messenger.group();
    messenger.connect(Wire::on::<Ping>().run(|_, cx| cx.stop()));
    messenger.connect(Wire::on::<Ping>().from(source).run(|_, _| note("wire")));
    probes(&mut messenger, ["a"]);
    assert!(messenger.broadcast(Ping(1)).stopped);
    messenger.with(source, |_, cx| cx.broadcast(Ping(2)));
    assert_log([]);
}

#[test]
fn a_mutable_message_goes_through_to_a_handler_that_changes_it() {
    let mut messenger = Messenger::new();
    let a = messenger.register(Probe::new("a"), ());
    messenger.connect(Wire::on::<Vote>().filter(|vote| vote.0 == 0).to(a));
    messenger.connect(Wire::on::<Vote>().map(|vote| Vote(vote.0 + 10)).to(a));
    assert_eq!(messenger.ask(Vote(0)), Vote(1));
    assert_log(["a: Vote(0)", "a: Vote(11)"]);
}
