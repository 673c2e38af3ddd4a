//! Listeners run by priority, and then in the order of their registration.

use crate::common::*;

struct Urgent;

#[handler(priority = 10)]
impl OnPing for Urgent {
    fn _on_ping(&mut self, _: &Ping, _: &mut Context) {
        note("urgent");
    }
}

#[handler(priority = -10)]
impl OnPong for Urgent {
    fn _on_pong(&mut self, _: &Pong, _: &mut Context) {
        note("urgent");
    }
}

struct Plain;

#[handler]
impl OnPing for Plain {
    fn _on_ping(&mut self, _: &Ping, _: &mut Context) {
        note("plain");
    }
}

#[test]
fn equals_run_in_the_order_of_registration_whatever_their_types_and_places() {
    let (mut messenger, [removed, _]) = with_probes(["removed", "a"]);
    messenger.register(Plain, All);
    messenger.remove(removed);
    probes(&mut messenger, ["b"]);
    assert_eq!(messenger.broadcast(Ping(1)).heard, 3);
    assert_log(["a: Ping(1)", "plain", "b: Ping(1)"]);
}

#[test]
fn each_handler_has_its_own_priority_and_higher_runs_first() {
    let (mut messenger, _) = with_probes(["a"]);
    messenger.register(Urgent, All);
    probes(&mut messenger, ["b"]);
    messenger.broadcast(Ping(1));
    messenger.broadcast(Pong(1));
    assert_log(["urgent", "a: Ping(1)", "b: Ping(1)", "a: Pong(1)", "b: Pong(1)", "urgent"]);
}

#[test]
fn set_priority_overrides_every_handler_even_those_listened_to_later() {
    let (mut messenger, _) = with_probes(["a"]);
    let urgent = messenger.register(Urgent, All);
    probes(&mut messenger, ["b"]);
    messenger.unsubscribe::<Pong>(urgent);
    messenger.set_priority(urgent, 0);
    messenger.subscribe::<Pong, _>(urgent);
    messenger.broadcast(Ping(1));
    messenger.broadcast(Pong(1));
    assert_log(["a: Ping(1)", "urgent", "b: Ping(1)", "a: Pong(1)", "urgent", "b: Pong(1)"]);
}

#[test]
fn the_extreme_priorities_are_ordinary() {
    let (mut messenger, [a, _, c]) = with_probes(["a", "b", "c"]);
    messenger.set_priority(a, i32::MIN);
    messenger.set_priority(c, i32::MAX);
    messenger.broadcast(Ping(1));
    assert_log(["c: Ping(1)", "b: Ping(1)", "a: Ping(1)"]);
}

#[test]
fn the_parts_of_a_target_run_in_that_order_too_whatever_their_depth() {
    let (mut messenger, [gem, orc, sword, shield]) = with_probes(["gem", "orc", "sword", "shield"]);
    for (part, owner) in [(shield, orc), (sword, orc), (gem, sword)] {
        messenger.set_owner(part, owner).unwrap();
    }
    messenger.register_in(shield, Urgent, ());
    messenger.set_priority(orc, -1);
    messenger.send_to(orc, Ping(1));
    assert_log(["urgent", "gem: Ping(1)", "sword: Ping(1)", "shield: Ping(1)", "orc: Ping(1)"]);
}

#[test]
fn stop_keeps_one_message_from_later_listeners() {
    let (mut messenger, [_, b, _]) = with_probes(["a", "b", "c"]);
    messenger[b].on(Ping(1), |cx| {
        cx.broadcast(Pong(1));
        cx.stop();
    });
    let delivery = messenger.broadcast(Ping(1));
    assert_eq!((delivery.heard, delivery.stopped), (2, true));
    assert_log(["a: Ping(1)", "b: Ping(1)", "a: Pong(1)", "b: Pong(1)", "c: Pong(1)"]);

    let delivery = messenger.broadcast(Ping(2));
    assert_eq!((delivery.heard, delivery.stopped), (3, false));
}
