//! Listeners that come, go or change during a delivery.

use crate::common::*;

#[test]
fn one_that_is_removed_unlistened_or_disabled_does_not_hear_even_the_current_message() {
    let silencers: [fn(&mut Context, Id<Probe>); 4] = [
        |cx, id| assert!(cx.remove(id)),
        |cx, id| assert!(cx.unlisten(id, Table)),
        |cx, id| assert!(cx.unsubscribe::<Ping>(id)),
        |cx, id| cx.set_enabled(id, false),
    ];
    for silence in silencers {
        let (mut messenger, [a, b, _]) = with_probes(["a", "b", "c"]);
        messenger[a].on(Ping(1), move |cx| {
            cx.broadcast(Ping(2));
            silence(cx, b);
        });
        assert_eq!(messenger.broadcast(Ping(1)).heard, 2);
        // Only one that was removed is owed the last words of the call.
        let last_words = (!messenger.contains(b)).then_some("b: Ping(2)");
        let expected = ["a: Ping(1)", "c: Ping(1)", "a: Ping(2)"].into_iter().chain(last_words).chain(["c: Ping(2)"]);
        assert_eq!(take_log(), expected.collect::<Vec<_>>());
    }
}

#[test]
fn the_parts_of_a_target_that_is_removed_or_disabled_hear_no_more() {
    let silencers: [fn(&mut Context); 2] = [|cx| assert!(cx.remove(cx.id())), |cx| cx.set_enabled(cx.id(), false)];
    for silence in silencers {
        let (mut messenger, [orc, sword]) = with_probes(["orc", "sword"]);
        messenger.set_owner(sword, orc).unwrap();
        messenger[orc].on(Stab, silence);
        messenger.send_to(orc, Stab);
        assert_log(["orc: Stab"]);
    }
}

#[test]
fn a_removed_listener_stays_readable_until_the_follow_ups_are_done() {
    let (mut messenger, [health, mourner]) = with_probes(["health", "mourner"]);
    let orc = messenger.group();
    messenger.set_owner(health, orc).unwrap();
    messenger[health].on(Stab, move |cx| {
        cx.remove(orc);
        cx.broadcast(Ping(1));
        cx.enqueue(Ping(3));
    });
    messenger[mourner].on(Ping(1), |cx| cx.broadcast(Ping(2)));
    messenger[mourner].on_each(move |_: &Ping, cx| {
        assert!(!cx.contains(health));
        note(format!("{:?} {}", cx.get(health).map(|dead| dead.name), cx.owner(health) == Some(orc.into())));
    });
    messenger.send_to(orc, Stab);
    assert!(messenger.get(health).is_none());
    assert_log([
        "health: Stab",
        "mourner: Ping(1)",
        "Some(\"health\") true",
        "mourner: Ping(2)",
        "Some(\"health\") true",
    ]);
    messenger.process();
    assert_log(["mourner: Ping(3)", "None false"]);
}

#[test]
fn a_removed_listener_cannot_be_changed_and_is_not_listed() {
    let (mut messenger, [dead, living]) = with_probes(["dead", "living"]);
    messenger.run(|cx| {
        cx.remove(dead);
        assert!(cx.get(dead).is_some() && cx.get_mut(dead).is_none());
        assert_eq!(cx.ids::<Probe>(), [living]);
        assert_eq!((cx.iter::<Probe>().count(), cx.iter_mut::<Probe>().count()), (1, 1));
    });
}

#[test]
fn a_removed_listener_is_dropped_before_the_next_queued_message() {
    let (mut messenger, [a]) = with_probes(["a"]);
    let doomed = messenger.register(Tracked("doomed"), ());
    messenger[a].on(Ping(1), move |cx| {
        cx.remove(doomed);
        cx.broadcast(Pong(1));
    });
    messenger.enqueue(Ping(1));
    messenger.enqueue(Ping(2));
    messenger.process();
    assert_log(["a: Ping(1)", "a: Pong(1)", "doomed dropped", "a: Ping(2)"]);
}

#[test]
fn a_new_listener_has_its_id_at_once_and_hears_from_the_next_message() {
    let (mut messenger, [a, _]) = with_probes(["a", "b"]);
    messenger[a].on(Ping(1), |cx| {
        cx.broadcast(Ping(2));
        let new = cx.register(Probe::new("unnamed"), All);
        cx.get_mut(new).unwrap().name = "new";
        assert_eq!(cx.ids::<Probe>().last(), Some(&new));
    });
    messenger.broadcast(Ping(1));
    assert_log(["a: Ping(1)", "b: Ping(1)", "a: Ping(2)", "b: Ping(2)", "new: Ping(2)"]);
}

#[test]
fn a_new_part_does_not_hear_the_direct_message_that_made_it() {
    let (mut messenger, [a]) = with_probes(["a"]);
    messenger[a].on(Ping(1), |cx| cx.register_in(cx.id(), Probe::new("part"), ()));
    messenger.send_to(a, Ping(1));
    messenger.send_to(a, Ping(2));
    assert_log(["a: Ping(1)", "a: Ping(2)", "part: Ping(2)"]);
}

#[test]
fn a_crowd_registered_by_one_of_its_own_type_does_not_disturb_the_delivery() {
    let (mut messenger, [a, _]) = with_probes(["a", "b"]);
    messenger[a].on(Ping(1), |cx| {
        for _ in 0..1000 {
            cx.register(Probe::new("crowd"), All);
        }
    });
    messenger.broadcast(Ping(1));
    assert_log(["a: Ping(1)", "b: Ping(1)"]);
    assert_eq!(messenger.broadcast(Ping(2)).heard, 1002);
}

#[test]
fn listening_or_enabling_counts_from_the_next_message() {
    let (mut messenger, [a, deaf, off]) = with_probes(["a", "deaf", "off"]);
    messenger.unlisten(deaf, All);
    messenger.set_enabled(off, false);
    messenger[a].on(Ping(1), move |cx| {
        cx.listen(deaf, Table);
        cx.set_enabled(off, true);
        cx.broadcast(Ping(2));
    });
    messenger.broadcast(Ping(1));
    assert_log(["a: Ping(1)", "a: Ping(2)", "deaf: Ping(2)", "off: Ping(2)"]);
}

#[test]
fn enabling_a_part_during_a_direct_message_counts_from_the_next() {
    let (mut messenger, [a, off]) = with_probes(["a", "off"]);
    messenger.set_owner(off, a).unwrap();
    messenger.set_enabled(off, false);
    messenger[a].on(Ping(1), move |cx| cx.set_enabled(off, true));
    messenger.send_to(a, Ping(1));
    messenger.send_to(a, Ping(2));
    assert_log(["a: Ping(1)", "a: Ping(2)", "off: Ping(2)"]);
}

#[test]
fn one_that_is_switched_off_and_on_again_misses_the_current_message() {
    let (mut messenger, [a, b, c]) = with_probes(["a", "b", "c"]);
    messenger[a].on(Ping(1), move |cx| {
        cx.set_enabled(b, false);
        cx.set_enabled(b, true);
        cx.unlisten(c, Table);
        cx.listen(c, Table);
    });
    messenger.broadcast(Ping(1));
    messenger.broadcast(Ping(2));
    assert_log(["a: Ping(1)", "a: Ping(2)", "b: Ping(2)", "c: Ping(2)"]);
}

#[test]
fn a_change_of_priority_makes_nobody_hear_twice_or_miss_the_message() {
    let (mut messenger, [a, _, c]) = with_probes(["a", "b", "c"]);
    messenger[a].on(Ping(1), move |cx| {
        cx.set_priority(a, -1);
        cx.set_priority(c, 1);
    });
    messenger.broadcast(Ping(1));
    messenger.broadcast(Ping(2));
    assert_log(["a: Ping(1)", "b: Ping(1)", "c: Ping(1)", "c: Ping(2)", "b: Ping(2)", "a: Ping(2)"]);
}

#[test]
fn a_change_of_priority_counts_from_the_next_message_among_wires_too() {
    let (mut messenger, [a]) = with_probes(["a"]);
    messenger.connect(Wire::on::<Ping>().from(a).run(|ping, _| note(format!("wire: {ping:?}"))));
    let [b] = probes(&mut messenger, ["b"]);
    messenger[a].on(Ping(1), move |cx| cx.set_priority(b, 1));
    messenger.with(a, |_, cx| (cx.broadcast(Ping(1)), cx.broadcast(Ping(2))));
    assert_log(["a: Ping(1)", "wire: Ping(1)", "b: Ping(1)", "b: Ping(2)", "a: Ping(2)", "wire: Ping(2)"]);
}
