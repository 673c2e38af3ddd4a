//! Cases in which two rules meet.

use crate::common::*;

#[test]
fn a_listener_that_removes_itself_is_still_heard_upward() {
    let mut messenger = Messenger::new();
    let [squad, orc] = probes(&mut messenger, ["squad", "orc"]);
    messenger.set_owner(orc, squad).unwrap();
    messenger.with(orc, |_, cx| {
        cx.send_to(Target::upward(orc), Ping(1));
        cx.remove(orc);
    });
    assert_log(["squad: Ping(1)"]);
}

#[test]
fn a_nested_broadcast_places_a_wire_where_a_listener_has_gone() {
    let mut messenger = Messenger::new();
    let [_, gone] = probes(&mut messenger, ["a", "gone"]);
    messenger.broadcast(Ping(0));
    messenger.connect(Wire::on::<Ping>().run(|_, _| note("wire")));
    messenger.remove(gone);
    take_log();
    messenger.run(|cx| cx.resolve(&mut (), Ping(1)));
    assert_log(["a: Ping(1)", "wire"]);
}

#[test]
fn a_priority_set_before_a_nested_call_leaves_the_outer_order_alone() {
    let mut messenger = Messenger::new();
    let [a] = probes(&mut messenger, ["a"]);
    messenger.connect(Wire::on::<Ping>().run(|_, _| note("wire")));
    messenger.connect(Wire::on::<Ping>().priority(1).run(move |_, cx| {
        cx.set_priority(a, -1);
        cx.resolve(&mut (), Parcel(Tracked("parcel")));
    }));
    messenger.broadcast(Ping(1));
    assert_log(["parcel dropped", "a: Ping(1)", "wire"]);
}

#[test]
fn last_words_follow_a_priority_set_just_before() {
    let mut messenger = Messenger::new();
    let [_, b] = probes(&mut messenger, ["a", "b"]);
    messenger.run(|cx| {
        cx.set_priority(b, 1);
        cx.remove(b);
        cx.broadcast(Ping(1));
    });
    assert_log(["b: Ping(1)", "a: Ping(1)"]);
}

#[test]
fn nothing_is_due_once_clear_has_ended_a_late_listener() {
    let mut messenger = Messenger::new();
    messenger.broadcast(Weather(1));
    probes(&mut messenger, ["late"]);
    messenger.clear();
    assert_eq!(messenger.next_due(), None);
}
