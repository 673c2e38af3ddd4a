//! Which messages a wire hears.

use crate::common::*;

fn noting<M: Message + std::fmt::Debug>(wire: messenger::WireBuilder<M>) -> Wire {
    wire.run(|message, _| note(format!("wire: {message:?}")))
}

#[test]
fn from_hears_what_the_source_or_anything_it_owns_broadcasts() {
    let mut messenger = Messenger::new();
    let ids @ [scene, orc, hand, sword, elf] = [(); 5].map(|()| messenger.group());
    for (part, owner) in [(orc, scene), (elf, scene), (hand, orc), (sword, hand)] {
        messenger.set_owner(part, owner).unwrap();
    }
    messenger.connect(noting(Wire::on::<Ping>().from(orc)));
    for (number, sender) in (0..).zip(ids) {
        messenger.with(sender, |_, cx| cx.broadcast(Ping(number)));
    }
    messenger.broadcast(Ping(9));
    assert_log(["wire: Ping(1)", "wire: Ping(2)", "wire: Ping(3)"]);

    messenger.set_owner(sword, elf).unwrap();
    messenger.with(sword, |_, cx| cx.broadcast(Ping(3)));
    assert_log([]);
}

#[test]
fn from_hears_queued_and_timed_broadcasts_but_no_direct_message() {
    let mut messenger = Messenger::new();
    let orc = messenger.group();
    messenger.connect(noting(Wire::on::<Ping>().from(orc)));
    messenger.with(orc, |_, cx| {
        cx.send_to(orc, Ping(1));
        cx.enqueue(Ping(2));
        cx.schedule(Ping(3), Timer::after(ms(1)));
    });
    messenger.process();
    messenger.advance(ms(1));
    assert_log(["wire: Ping(2)", "wire: Ping(3)"]);
}

#[test]
fn without_from_a_wire_hears_broadcasts_and_direct_messages_to_its_owners() {
    let mut messenger = Messenger::new();
    let [scene, orc, elf] = [(); 3].map(|()| messenger.group());
    messenger.set_owner(orc, scene).unwrap();
    messenger.connect(noting(Wire::on::<Ping>().owner(orc)));
    messenger.broadcast(Ping(1));
    messenger.send_to(orc, Ping(2));
    messenger.send_to(scene, Ping(3));
    messenger.send_to(elf, Ping(4));
    assert_log(["wire: Ping(1)", "wire: Ping(2)", "wire: Ping(3)"]);
}

#[test]
fn among_many_objects_only_the_senders_wires_run() {
    let mut messenger = Messenger::new();
    let orcs: Vec<_> = (0..10_000).map(|_| messenger.group()).collect();
    for (index, &orc) in orcs.iter().enumerate() {
        messenger.connect(Wire::on::<Roar>().from(orc).run(move |_, _| note(index.to_string())));
    }
    messenger.with(orcs[4321], |_, cx| cx.broadcast(Roar));
    assert_log(["4321"]);
}

#[test]
fn a_wire_connected_during_a_delivery_hears_from_the_next_message() {
    let (mut messenger, [a]) = with_probes(["a"]);
    messenger[a].on(Ping(1), move |cx| {
        cx.connect(noting(Wire::on::<Ping>().from(a)));
        cx.connect(noting(Wire::on::<Ping>()));
    });
    messenger.with(a, |_, cx| (1..=2).for_each(|number| cx.broadcast(Ping(number))));
    assert_log(["a: Ping(1)", "a: Ping(2)", "wire: Ping(2)", "wire: Ping(2)"]);
}

#[test]
fn a_late_wire_gets_the_sticky_replays_of_its_source() {
    let mut messenger = Messenger::new();
    let (sky, sea) = (messenger.group(), messenger.group());
    let cloud = messenger.register_in(sky, "cloud", ());
    messenger.with(cloud, |_, cx| cx.broadcast(Weather(1)));
    messenger.connect(Wire::on::<Weather>().run(|_, _| note("anyone's")));
    messenger.connect(Wire::on::<Weather>().from(sky).run(|_, _| note("the sky's")));
    messenger.connect(Wire::on::<Weather>().from(sea).run(|_, _| note("the sea's")));
    messenger.process();
    messenger.process();
    assert_log(["anyone's", "the sky's"]);
}

#[test]
fn a_wire_that_is_off_or_whose_owner_is_hears_nothing_and_is_late_afterwards() {
    for switched in 0..2 {
        let mut messenger = Messenger::new();
        let (source, owner) = (messenger.group(), messenger.group());
        let wire = Wire::on::<Weather>().from(source).owner(owner).post(|_, _| note("post"));
        let switched = [messenger.connect(noting(wire)), owner.into()][switched];
        messenger.set_enabled(switched, false);
        messenger.with(source, |_, cx| cx.broadcast(Weather(1)));
        assert_log([]);
        messenger.set_enabled(switched, true);
        messenger.process();
        assert_log(["wire: Weather(1)", "post"]);
    }
}
