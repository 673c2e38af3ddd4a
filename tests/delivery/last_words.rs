//! What a call sends is still heard by what that call removes.

use crate::common::*;

/// An orc with a sword, and a hero.
fn scene() -> (Messenger, [Id<Probe>; 3]) {
    let (mut messenger, ids @ [orc, sword, _]) = with_probes(["orc", "sword", "hero"]);
    messenger.set_owner(sword, orc).unwrap();
    note_unheard(&mut messenger);
    (messenger, ids)
}

#[test]
fn the_removed_hear_what_was_sent_before_and_after_in_their_usual_places() {
    for is_watched in [false, true] {
        let (mut messenger, [orc, _, hero]) = scene();
        messenger.catch_panics(is_watched);
        messenger[hero].on(Stab, move |cx| {
            cx.send_to(orc, Ping(1));
            cx.broadcast(Ping(2));
            cx.remove(orc);
            cx.send_to(orc, Ping(3));
            cx.broadcast(Ping(4));
        });
        messenger.send_to(hero, Stab);
        let hearers = |number: usize| ["orc", "sword", "hero"].into_iter().take(3 - number % 2);
        let expected = (1..=4).flat_map(|number| hearers(number).map(move |name| format!("{name}: Ping({number})")));
        assert_eq!(take_log()[1..], expected.collect::<Vec<_>>());
        messenger.broadcast(Roar);
        assert_log(["hero: Roar"]);
    }
}

#[test]
fn a_dying_orcs_parts_hear_of_it_but_the_orc_itself_does_not() {
    let (mut messenger, [orc, ..]) = scene();
    messenger[orc].on(Stab, |cx| {
        cx.broadcast(Ping(1));
        cx.remove(cx.id());
        cx.send_to(cx.id(), Ping(2));
    });
    messenger.send_to(orc, Stab);
    assert_log(["orc: Stab", "sword: Ping(1)", "hero: Ping(1)", "sword: Ping(2)"]);
}

#[test]
fn a_part_that_removes_its_owner_is_heard_by_the_owner_and_the_other_parts() {
    let (mut messenger, [orc, ..]) = scene();
    let health = messenger.register_in(orc, Probe::new("health"), All);
    messenger.with(health, |_, cx| (cx.remove(orc), cx.send_to(orc, Ping(1))));
    assert_log(["orc: Ping(1)", "sword: Ping(1)"]);
}

#[test]
fn every_kind_of_target_is_reached() {
    let (mut messenger, [orc, sword, _]) = scene();
    messenger.run(|cx| {
        cx.remove(orc);
        cx.send_to(Target::only(orc), Ping(1));
        cx.send_to(Target::upward(sword), Ping(2));
        cx.send_to(sword, Ping(3));
    });
    assert_log(["orc: Ping(1)", "sword: Ping(2)", "orc: Ping(2)", "sword: Ping(3)"]);
}

#[test]
fn other_calls_messages_miss_the_dead() {
    let (mut messenger, [orc, _, hero]) = scene();
    let [bard] = probes(&mut messenger, ["bard"]);
    messenger[hero].on(Stab, move |cx| (cx.send_to(hero, Pong(1)), cx.remove(orc)));
    messenger[bard].on(Stab, move |cx| cx.send_to(orc, Ping(1)));
    messenger[hero].on(Pong(1), move |cx| cx.send_to(orc, Ping(2)));
    messenger.broadcast(Stab);
    assert_eq!(take_log()[4..], ["hero: Pong(1)", "unheard table.ping", "unheard table.ping"]);
}

#[test]
fn what_is_queued_or_scheduled_is_no_last_word() {
    let (mut messenger, [orc, ..]) = scene();
    messenger.run(|cx| {
        cx.enqueue_to(orc, Ping(1));
        cx.schedule(Pong(1), Timer::after(ms(0)).to(orc));
        cx.remove(orc);
    });
    messenger.process();
    messenger.advance(ms(1));
    assert_log(["unheard table.ping"]);
}

#[test]
fn one_that_would_not_have_heard_alive_does_not_hear_dead() {
    let (mut messenger, [orc, sword, hero]) = scene();
    messenger.unlisten(orc, Table);
    messenger.set_enabled(sword, false);
    messenger[hero].on(Roar, |cx| cx.stop());
    messenger.set_priority(hero, 1);
    messenger.run(|cx| (cx.broadcast(Ping(1)), cx.broadcast(Roar), cx.remove(orc)));
    assert_log(["hero: Ping(1)", "hero: Roar"]);
}

#[test]
fn the_removed_may_answer_and_are_dropped_only_afterwards() {
    let (mut messenger, [orc, sword, hero]) = scene();
    messenger.register_in(orc, Tracked("shield"), ());
    messenger[sword].on(Ping(1), move |cx| {
        assert!(!cx.contains(cx.id()));
        cx.send_to(hero, Pong(1));
    });
    messenger[hero].on(Pong(1), move |cx| assert_eq!(cx.sender(), Some(sword.into())));
    messenger.with(orc, |_, cx| (cx.send_to(orc, Ping(1)), cx.remove(orc)));
    assert_log(["sword: Ping(1)", "hero: Pong(1)", "shield dropped"]);
}

#[test]
fn a_sticky_or_mutable_message_is_a_last_word_too_and_ask_then_still_runs() {
    let (mut messenger, [orc, ..]) = scene();
    messenger.with(orc, |_, cx| {
        cx.broadcast(Weather(1));
        cx.ask_then(Vote(0), |vote, _| note(format!("{vote:?}")));
        cx.remove(orc);
    });
    assert_log(["sword: Weather(1)", "hero: Weather(1)", "sword: Vote(0)", "hero: Vote(1)", "Vote(2)"]);
}

#[test]
fn ask_then_is_skipped_if_another_call_has_removed_the_asker() {
    let (mut messenger, [orc, _, hero]) = scene();
    messenger[hero].on_each(move |_: &Vote, cx| cx.remove(orc));
    messenger.with(orc, |_, cx| cx.ask_then(Vote(0), |_, _| note("answered")));
    assert_log(["orc: Vote(0)", "sword: Vote(1)", "hero: Vote(2)"]);
}

#[test]
fn wires_and_taps_that_end_with_the_orc_hear_it_out() {
    let (mut messenger, [orc, sword, hero]) = scene();
    assert!(messenger.unlisten(sword, All) && messenger.unlisten(hero, All));
    let tap = messenger.tap(Table, |message, _| note(format!("tap: {}", message.name())));
    messenger.set_owner(tap, orc).unwrap();
    messenger.connect(Wire::on::<Ping>().map(|ping| Pong(ping.0)).to(sword));
    messenger.connect(Wire::on::<Ping>().from(orc).to(hero));
    messenger.with(orc, |_, cx| (cx.enqueue(Ping(2)), cx.broadcast(Ping(1)), cx.remove(orc)));
    assert_log(["tap: table.ping", "sword: Pong(1)", "hero: Ping(1)"]);
    messenger.process();
    assert_log(["hero: Ping(2)"]);
}

#[test]
fn a_wire_and_a_tasks_step_have_last_words_too() {
    let (mut messenger, [orc, sword, _]) = scene();
    messenger.connect(Wire::on::<Parcel>().run(move |_, cx| _ = (cx.send_to(sword, Ping(1)), cx.remove(sword))));
    messenger.broadcast(Parcel(Tracked("parcel")));
    assert!(take_log().contains(&"sword: Ping(1)".to_owned()));
    messenger.run(|cx| cx.spawn(async move |task| _ = task.run(|cx| (cx.send_to(orc, Ping(2)), cx.remove(orc))).await));
    assert_log(["orc: Ping(2)"]);
}

#[test]
fn each_of_a_crowd_that_dies_of_one_message_is_heard_by_its_own_parts_alone() {
    let mut messenger = Messenger::new();
    for (number, name) in [(1, "first"), (2, "second")] {
        let [orc] = probes(&mut messenger, ["orc"]);
        messenger.register_in(orc, Probe::new(name), Table);
        messenger[orc].on(Stab, move |cx| (cx.broadcast(Ping(number)), cx.remove(cx.id())));
    }
    messenger.broadcast(Stab);
    assert_log(["orc: Stab", "orc: Stab", "first: Ping(1)", "second: Ping(2)"]);
}

#[test]
fn last_words_outlive_a_panic() {
    let (mut messenger, [orc, _, hero]) = scene();
    messenger[hero].on(Stab, move |cx| (cx.send_to(orc, Ping(1)), cx.remove(orc)));
    messenger[hero].panic_on(Stab);
    panic_text(|| messenger.send_to(hero, Stab));
    messenger.shrink_to_fit();
    messenger.process();
    assert_log(["hero: Stab", "orc: Ping(1)", "sword: Ping(1)"]);
}

#[test]
fn what_a_dying_part_answers_gets_through_the_wires_from_its_owner() {
    let answers: [fn(&mut Context); 2] = [|cx| cx.broadcast(Pong(1)), |cx| cx.enqueue(Pong(1))];
    for answer in answers {
        let (mut messenger, [orc, sword, hero]) = scene();
        messenger[sword].on(Stab, answer);
        let wire = messenger.connect(Wire::on::<Pong>().from(orc).owner(hero).map(|pong| Ping(pong.0)).to(hero));
        messenger.with(orc, |_, cx| (cx.send_to(orc, Stab), cx.remove(orc)));
        messenger.process();
        assert_log(["sword: Stab", "hero: Pong(1)", "hero: Ping(1)"]);
        assert!(!messenger.contains(wire));
    }
}

#[test]
fn a_dying_part_still_finds_the_others() {
    let (mut messenger, [orc, sword, _]) = scene();
    messenger[sword].on(Stab, move |cx| {
        note(format!("{} {}", cx.part::<Probe>(orc) == Some(sword), cx.parts(orc).count()));
    });
    messenger.with(orc, |_, cx| (cx.send_to(orc, Stab), cx.remove(orc)));
    assert_log(["sword: Stab", "true 1"]);
    assert_eq!(messenger.part::<Probe>(orc), None);
}

#[test]
fn the_steps_of_a_task_between_two_waits_count_as_one_call() {
    let (mut messenger, [orc, _, hero]) = scene();
    let faults = collect_faults(&mut messenger);
    let body = async move |task: Task| {
        task.run(|cx| cx.send_to(orc, Stab)).await;
        task.run(|cx| cx.schedule(Roar, Timer::after(ms(1)))).await;
        task.with(orc, |_, cx| cx.schedule(Roar, Timer::after(ms(1)))).await;
        task.with(hero, |_, cx| (cx.remove(orc), cx.remove(hero))).await;
    };
    messenger.with(hero, |_, cx| cx.spawn(body));
    assert_log(["orc: Stab", "sword: Stab"]);
    assert!(matches!(&*faults.take(), [Fault::Lost { listener, .. }] if *listener == hero));
}
