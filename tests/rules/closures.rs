//! Nested calls from wires, taps, observers and `with_state`.

use crate::caster::*;
use crate::common::*;

#[test]
fn a_wire_that_runs_for_its_owner_passes_no_listener_and_the_owner_hears() {
    let (mut messenger, caster, [a]) = with_caster(["a"]);
    messenger[a].on_each(move |_: &Vote, cx| assert_eq!(cx.sender(), Some(caster.into())));
    let ask = |_: &Roar, cx: &mut Context| note(format!("{:?}", cx.ask(&mut (), Vote(0))));
    messenger.connect(Wire::on::<Roar>().owner(caster).priority(1).run(ask));
    messenger.broadcast(Roar);
    assert_log(["caster: Vote(0)", "a: Vote(100)", "Vote(101)", "a: Roar"]);
}

#[test]
fn a_wire_that_calls_a_listener_hands_it_back() {
    let (mut messenger, caster, []) = with_caster([]);
    messenger.connect(Wire::on::<Roar>().call(caster, |me, _, cx| note(format!("{:?}", cx.ask(me, Vote(0))))));
    messenger.broadcast(Roar);
    assert_log(["caster: Vote(0)", "Vote(100)"]);
}

#[test]
fn a_wire_to_a_handler_is_entered_again() {
    let (mut messenger, caster, []) = with_caster([]);
    messenger.connect(Wire::on::<Pong>().filter(|pong| pong.0 < 3).map(|pong| Ping(pong.0)).to(caster));
    messenger[caster]
        .on_each(|me, &Ping(number), cx| (cx.resolve(me, Pong(number + 1)), note(format!("{number} done"))));
    messenger.broadcast(Pong(1));
    assert_log(["caster: Ping(1)", "caster: Ping(2)", "2 done", "1 done"]);
}

#[test]
fn a_wires_own_closure_is_not_entered_again_and_that_is_a_fault() {
    let (mut messenger, _) = with_probes(["a"]);
    let faults = collect_faults(&mut messenger);
    messenger.connect(Wire::on::<Ping>().run(|ping, cx| _ = cx.resolve(&mut (), Ping(ping.0 + 1))));
    messenger.broadcast(Ping(0));
    assert_log(["a: Ping(0)", "a: Ping(1)"]);
    assert!(matches!(faults.take()[..], [Fault::Lost { message: "table.ping", .. }]));
}

#[test]
fn a_wire_that_acts_once_does_not_hear_its_own_nested_message() {
    let (mut messenger, caster, []) = with_caster([]);
    messenger.connect(Wire::on::<Roar>().map(|_| Ping(0)).once().to(caster));
    messenger[caster].on(Ping(0), |me, cx| assert_eq!(cx.resolve(me, Roar).heard, 0));
    messenger.broadcast(Roar);
    assert_log(["caster: Ping(0)"]);
}

#[test]
fn a_wire_that_the_nested_message_has_spent_misses_the_outer_one() {
    let (mut messenger, caster, []) = with_caster([]);
    messenger.connect(Wire::on::<Ping>().once().run(|ping, _| note(format!("wire: {ping:?}"))));
    messenger[caster].on(Ping(0), |me, cx| cx.resolve(me, Ping(1)));
    messenger.broadcast(Ping(0));
    assert_log(["caster: Ping(0)", "caster: Ping(1)", "wire: Ping(1)"]);
}

#[test]
fn a_tap_misses_what_it_delivers_and_other_taps_do_not() {
    let (mut messenger, _) = with_probes(["a"]);
    messenger.tap(All, |message, cx| {
        note(format!("first: {message:?}"));
        cx.resolve(&mut (), Stab);
    });
    messenger.tap(All, |message, _| note(format!("second: {message:?}")));
    messenger.broadcast(Roar);
    assert_log(["first: Roar", "second: Stab", "a: Stab", "second: Roar", "a: Roar"]);
}

#[test]
fn an_observer_misses_what_it_delivers_and_other_observers_do_not() {
    let (mut messenger, _) = with_probes(["a"]);
    messenger.observe(All, |message, _, cx| {
        note(format!("first: {message:?}"));
        cx.resolve(&mut (), Stab);
    });
    messenger.observe(All, |message, delivery, _| note(format!("second: {message:?} {}", delivery.heard)));
    messenger.broadcast(Roar);
    assert_log(["a: Roar", "first: Roar", "a: Stab", "second: Stab 1", "second: Roar 1"]);
}

#[test]
fn lent_state_reaches_nested_handlers_unless_with_state_has_it() {
    let (mut messenger, caster, [a]) = with_caster(["a"]);
    messenger[a].on(Roar, |cx| note(format!("{:?}", cx.try_state::<u32>().map(|gold| (*gold += 1, *gold).1))));
    messenger[caster].on(Ping(0), |me, cx| {
        cx.resolve(me, Roar);
        cx.with_state(|gold: &mut u32, cx| (cx.resolve(me, Roar), *gold *= 10));
        cx.resolve(me, Roar);
    });
    let mut gold = 0_u32;
    messenger.lend(&mut gold).send_to(caster, Ping(0));
    assert_eq!(take_log()[1..], ["a: Roar", "Some(1)", "a: Roar", "None", "a: Roar", "Some(11)"]);
    assert_eq!(gold, 11);
}
