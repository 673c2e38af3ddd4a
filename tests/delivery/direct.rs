//! Messages to one listener, and messages that nobody hears.

use crate::common::*;

#[test]
fn a_direct_message_reaches_the_target_and_its_parts_whatever_they_listen_to() {
    let (mut messenger, [scene]) = with_probes(["scene"]);
    let orc = messenger.register_in(scene, Probe::new("orc"), ());
    messenger.register_in(orc, Probe::new("sword"), Combat);
    messenger.register_in(scene, Probe::new("elf"), All);

    assert_eq!(messenger.send_to(orc, Ping(1)).heard, 2);
    messenger.enqueue_to(orc, Ping(2));
    messenger.process();
    messenger.schedule(Ping(3), Timer::after(ms(1)).to(orc));
    messenger.advance(ms(1));
    assert_log(["orc: Ping(1)", "sword: Ping(1)", "orc: Ping(2)", "sword: Ping(2)", "orc: Ping(3)", "sword: Ping(3)"]);
}

#[test]
fn a_part_can_stop_a_direct_message() {
    let (mut messenger, [armour, health]) = with_probes(["armour", "health"]);
    messenger.set_owner(health, armour).unwrap();
    messenger[armour].on(Stab, |cx| cx.stop());
    let delivery = messenger.send_to(armour, Stab);
    assert_eq!((delivery.heard, delivery.stopped), (1, true));
    assert_log(["armour: Stab"]);
}

#[test]
fn a_message_that_nobody_hears_is_normal() {
    let delivery = Messenger::new().broadcast(Parcel(Tracked("parcel")));
    assert_eq!((delivery.heard, delivery.stopped), (0, false));
    assert_log(["parcel dropped"]);
}

#[test]
fn the_hook_is_shown_each_unheard_message_however_it_was_sent() {
    let mut messenger = Messenger::new();
    let empty = messenger.group();
    messenger.register(Probe::new("a"), Combat);
    messenger.on_unheard(|message| {
        assert_eq!(message.downcast_ref::<Pong>(), None);
        note(format!("{} {}", message.name(), message.downcast_ref::<Ping>().unwrap().0));
    });
    messenger.broadcast(Stab);
    messenger.broadcast(Ping(1));
    messenger.send_to(empty, Ping(2));
    messenger.run(|cx| cx.broadcast(Ping(3)));
    messenger.enqueue(Ping(4));
    messenger.process();
    messenger.schedule(Ping(5), Timer::after(ms(1)));
    messenger.advance(ms(1));
    assert_log(["a: Stab", "table.ping 1", "table.ping 2", "table.ping 3", "table.ping 4", "table.ping 5"]);
}

#[test]
fn a_message_whose_target_is_gone_is_unheard() {
    let (mut messenger, [a, b]) = with_probes(["a", "b"]);
    note_unheard(&mut messenger);
    messenger.enqueue_to(a, Stab);
    messenger.remove(a);
    probes(&mut messenger, ["newcomer"]);
    assert_eq!(messenger.process().delivered, 1);
    messenger.send_to(a, Roar);
    messenger.with(b, |_, cx| {
        cx.send_to(b, Ping(1));
        cx.remove(b);
    });
    assert_log(["unheard combat.melee.stab", "unheard combat.roar", "unheard table.ping"]);
}

#[test]
fn a_message_outlives_its_sender() {
    let (mut messenger, [a, b]) = with_probes(["a", "b"]);
    messenger[b].on_each(move |_: &Ping, cx| assert_eq!(cx.sender(), Some(a.into())));
    messenger.with(a, |_, cx| {
        cx.broadcast(Ping(1));
        cx.enqueue(Ping(2));
        cx.schedule(Ping(3), Timer::after(ms(1)).unowned());
        cx.remove(a);
    });
    messenger.group();
    messenger.process();
    messenger.advance(ms(1));
    assert_log(["b: Ping(1)", "b: Ping(2)", "b: Ping(3)"]);
}
