//! Maps, filters and what comes last.

use crate::common::*;

#[test]
fn maps_and_filters_run_in_the_order_written_until_one_refuses() {
    fn step<T>(name: &str, value: T) -> T {
        note(name);
        value
    }
    let mut messenger = Messenger::new();
    let a = messenger.register(Probe::new("a"), ());
    messenger.connect(
        Wire::on::<Ping>()
            .filter(|ping| step("first filter", ping.0 > 0))
            .map(|ping| step("first map", ping.0 * 10))
            .filter(|number| step("second filter", *number > 10))
            .map(|number| step("second map", Pong(number + 1)))
            .to(a),
    );
    messenger.broadcast(Ping(0));
    assert_log(["first filter"]);
    messenger.broadcast(Ping(1));
    assert_log(["first filter", "first map", "second filter"]);
    messenger.broadcast(Ping(2));
    assert_log(["first filter", "first map", "second filter", "second map", "a: Pong(21)"]);
}

#[test]
fn post_comes_last_and_says_whether_the_wire_acted() {
    let mut messenger = Messenger::new();
    let a = messenger.register(Probe::new("a"), ());
    messenger
        .connect(Wire::on::<Ping>().post(|acted, _| note(format!("post {acted}"))).filter(|ping| ping.0 > 0).to(a));
    messenger.broadcast(Ping(0));
    messenger.broadcast(Ping(1));
    assert_log(["post false", "a: Ping(1)", "post true"]);
}

#[test]
fn a_wire_counts_as_heard_only_when_it_acts() {
    let mut messenger = Messenger::new();
    note_unheard(&mut messenger);
    messenger.connect(Wire::on::<Ping>().filter(|ping| ping.0 > 0).post(|_, _| {}).run(|_, _| {}));
    assert_eq!(messenger.broadcast(Ping(1)).heard, 1);
    assert_log([]);
    assert_eq!(messenger.broadcast(Ping(0)).heard, 0);
    assert_log(["unheard table.ping"]);
}

#[test]
fn a_disabled_target_refuses_as_a_filter_does() {
    let mut messenger = Messenger::new();
    let orc = messenger.group();
    let a = messenger.register_in(orc, Probe::new("a"), ());
    messenger.connect(Wire::on::<Ping>().once().post(|acted, _| note(format!("post {acted}"))).to(a));
    messenger.connect(Wire::on::<Ping>().call(a, |_, _, _| note("call")));
    messenger.set_enabled(orc, false);
    assert_eq!(messenger.broadcast(Ping(1)).heard, 0);
    messenger.set_enabled(orc, true);
    messenger.broadcast(Ping(2));
    assert_log(["post false", "a: Ping(2)", "post true", "call"]);
}

#[test]
fn once_ends_a_wire_with_its_first_action_and_not_its_first_refusal() {
    let mut messenger = Messenger::new();
    let wire = Wire::on::<Ping>().filter(|ping| ping.0 > 0).once().run(|ping, cx| {
        note(format!("wire: {ping:?}"));
        cx.broadcast(Ping(2));
    });
    let wire = messenger.connect(wire);
    messenger.broadcast(Ping(0));
    messenger.broadcast(Ping(1));
    assert_log(["wire: Ping(1)"]);
    assert!(!messenger.contains(wire));
}

#[test]
fn a_once_wire_whose_action_panics_has_still_had_its_turn() {
    let mut messenger = Messenger::new();
    messenger.connect(Wire::on::<Ping>().once().run(|_, _| panic!("boom")));
    panic_text(|| messenger.broadcast(Ping(1)));
    assert_eq!(messenger.broadcast(Ping(2)).heard, 0);
}

#[test]
fn a_caught_panic_in_a_chain_lets_the_next_listener_run_and_the_wire_live() {
    let mut messenger = Messenger::new();
    let faults = collect_faults(&mut messenger);
    messenger.catch_panics(true);
    messenger.connect(Wire::on::<Ping>().map(|ping| 6 / ping.0).run(|share, _| note(format!("wire: {share}"))));
    probes(&mut messenger, ["a"]);
    messenger.broadcast(Ping(0));
    messenger.broadcast(Ping(2));
    assert_log(["a: Ping(0)", "wire: 3", "a: Ping(2)"]);
    assert!(matches!(faults.take()[..], [Fault::Panicked { message: "table.ping", .. }]));
}
