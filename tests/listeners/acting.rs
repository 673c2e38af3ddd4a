//! Acting from the game loop by a handler's rules.

use crate::common::*;

#[test]
fn with_acts_as_the_listener_and_what_it_sends_follows_the_closure() {
    let (mut messenger, [a]) = with_probes(["a"]);
    messenger[a].on(Ping(1), move |cx| assert_eq!(cx.sender(), Some(a.into())));
    let name = messenger.with(a, |probe, cx| {
        assert_eq!((cx.id(), cx.me::<Probe>()), (a.into(), a));
        assert!(cx.get(a).is_none());
        cx.broadcast(Ping(1));
        note("closure done");
        probe.name
    });
    assert_eq!(name, Some("a"));
    assert_log(["closure done", "a: Ping(1)"]);
}

#[test]
fn run_acts_as_nobody() {
    let (mut messenger, [a]) = with_probes(["a"]);
    messenger[a].on(Ping(1), |cx| assert_eq!(cx.sender(), None));
    let name = messenger.run(|cx| {
        assert!(!cx.contains(cx.id()));
        assert!(!cx.contains(cx.me::<Probe>()));
        assert_eq!((cx.sender(), cx.target()), (None, None));
        cx.broadcast(Ping(1));
        note("closure done");
        cx.get(a).unwrap().name
    });
    assert_eq!(name, "a");
    assert_log(["closure done", "a: Ping(1)"]);
}

#[test]
fn a_stop_outside_any_delivery_stops_nothing() {
    let (mut messenger, _) = with_probes(["a", "b"]);
    messenger.run(|cx| {
        cx.stop();
        cx.broadcast(Ping(1));
    });
    messenger.run(|cx| cx.stop());
    assert!(!messenger.broadcast(Ping(2)).stopped);
    assert_log(["a: Ping(1)", "b: Ping(1)", "a: Ping(2)", "b: Ping(2)"]);
}

#[test]
fn asking_for_the_wrong_type_of_self_blames_the_caller() {
    let (mut messenger, [a]) = with_probes(["a"]);
    assert_mentions(&panic_here(|| messenger.with(a, |_, cx| cx.me::<Group>())), ["Probe", "Group"]);
}
