//! Observers, and wires that change a message.

use crate::caster::*;
use crate::common::*;

fn observe(messenger: &mut Messenger, categories: impl messenger::Categories) -> ListenerId {
    messenger.observe(categories, |message, Delivery { heard, stopped, .. }, _| {
        note(format!("seen: {message:?}, {heard}{}", if stopped { ", stopped" } else { "" }));
    })
}

#[test]
fn an_observer_sees_the_final_value_after_every_listener_and_is_not_counted() {
    let mut messenger = Messenger::new();
    let observer = observe(&mut messenger, All);
    let [_, b] = probes(&mut messenger, ["a", "b"]);
    messenger.set_priority(observer, 9);
    messenger[b].on_each(|_: &Vote, cx| cx.broadcast(Roar));
    assert_eq!(messenger.broadcast(Vote(0)).heard, 2);
    assert_log(["a: Vote(0)", "b: Vote(1)", "seen: Vote(2), 2", "a: Roar", "b: Roar", "seen: Roar, 2"]);
}

#[test]
fn an_observer_sees_stopped_and_unheard_messages() {
    let (mut messenger, [a, gone, _]) = with_probes(["a", "gone", "b"]);
    observe(&mut messenger, All);
    note_unheard(&mut messenger);
    messenger[a].on(Roar, |cx| cx.stop());
    messenger.remove(gone);
    messenger.broadcast(Roar);
    messenger.send_to(gone, Roar);
    assert_log(["a: Roar", "seen: Roar, 1, stopped", "seen: Roar, 0", "unheard combat.roar"]);
}

#[test]
fn an_observer_sees_direct_messages_however_they_come_with_sender_and_target() {
    let (mut messenger, caster, [a]) = with_caster(["a"]);
    messenger.observe(Combat, move |_, delivery, cx| {
        assert_eq!((delivery.heard, cx.sender(), cx.target()), (1, Some(caster.into()), Some(a.into())));
        note("seen");
    });
    messenger.with(caster, |me, cx| {
        cx.resolve_to(me, a, Stab);
        cx.send_to(Target::only(a), Stab);
        cx.enqueue_to(Target::upward(a), Stab);
        cx.schedule(Stab, Timer::after(ms(1)).to(a));
    });
    messenger.process();
    messenger.advance(ms(1));
    assert_eq!(take_log(), ["a: Stab", "seen"].repeat(4));
}

#[test]
fn an_observer_sees_a_nested_message_before_the_outer_one() {
    let (mut messenger, caster, []) = with_caster([]);
    observe(&mut messenger, All);
    messenger[caster].on(Ping(0), |me, cx| cx.resolve(me, Ping(1)));
    messenger.broadcast(Ping(0));
    assert_eq!(take_log()[2..], ["seen: Ping(1), 1", "seen: Ping(0), 1"]);
}

#[test]
fn an_observer_sees_a_sticky_message_once() {
    let mut messenger = Messenger::new();
    observe(&mut messenger, All);
    messenger.broadcast(Weather(1));
    probes(&mut messenger, ["late"]);
    messenger.process();
    assert_log(["seen: Weather(1), 0", "late: Weather(1)"]);
}

#[test]
fn an_observer_has_categories_a_switch_and_an_end_as_a_listener_does() {
    let mut messenger = Messenger::new();
    let (observer, target) = (observe(&mut messenger, Combat), messenger.group());
    let seen = |messenger: &mut Messenger| {
        messenger.broadcast(Roar);
        messenger.send_to(target, Roar);
        messenger.broadcast(Stab);
        messenger.broadcast(Ping(0));
        take_log().len()
    };
    assert_eq!(seen(&mut messenger), 3);
    messenger.unlisten(observer, Melee);
    assert_eq!(seen(&mut messenger), 2);
    messenger.set_enabled(observer, false);
    assert_eq!(seen(&mut messenger), 0);
    messenger.set_enabled(observer, true);
    messenger.listen(observer, All);
    assert_eq!(seen(&mut messenger), 4);
    messenger.remove(observer);
    assert_eq!(seen(&mut messenger), 0);
}

#[test]
fn an_observer_that_a_handler_makes_begins_with_the_next_message_and_ends_with_its_listener() {
    let (mut messenger, [a]) = with_probes(["a"]);
    messenger[a].on(Roar, |cx| {
        cx.observe(All, |message, _, _| note(format!("seen: {message:?}")));
        cx.broadcast(Stab);
    });
    messenger.send_to(a, Roar);
    messenger.remove(a);
    messenger.broadcast(Stab);
    assert_log(["a: Roar", "a: Stab", "seen: Stab"]);
}

#[test]
fn an_observer_cannot_stop_what_has_already_been_heard() {
    let (mut messenger, _) = with_probes(["a"]);
    messenger.observe(All, |_, _, cx| cx.stop());
    observe(&mut messenger, All);
    assert!(!messenger.broadcast(Roar).stopped);
    assert_log(["a: Roar", "seen: Roar, 1"]);
}

#[test]
fn modify_changes_the_message_in_its_place_among_the_listeners() {
    let (mut messenger, _) = with_probes(["a"]);
    messenger.connect(Wire::on::<Vote>().modify(|vote, _| vote.0 *= 10));
    messenger.connect(Wire::on::<Vote>().priority(1).filter(|vote| vote.0 > 0).once().modify(|vote, _| vote.0 += 5));
    assert_eq!([0, 1, 1].map(|number| messenger.ask(Vote(number)).0), [10, 70, 20]);
    assert_eq!(messenger.broadcast(Vote(0)).heard, 2);
}

#[test]
fn modify_acts_for_its_owner_on_direct_messages_and_on_its_sources_questions() {
    let (mut messenger, [a, b]) = with_probes(["a", "b"]);
    messenger.connect(Wire::on::<Vote>().owner(a).modify(move |vote, cx| {
        assert_eq!(cx.id(), a);
        vote.0 += 10;
    }));
    messenger.connect(Wire::on::<Vote>().from(b).modify(|vote, _| vote.0 += 100));
    assert_eq!([a, b].map(|id| messenger.ask_to(id, Vote(0)).0), [11, 1]);
    assert_eq!([a, b].map(|id| messenger.with(id, |me, cx| cx.ask(me, Vote(0)).0).unwrap()), [12, 112]);
}

#[test]
fn modify_does_not_change_the_value_that_a_timer_repeats() {
    let (mut messenger, _) = with_probes(["a"]);
    messenger.connect(Wire::on::<Vote>().priority(1).modify(|vote, _| vote.0 /= 2));
    messenger.schedule(Vote(8), Timer::every(ms(1)));
    messenger.advance(ms(2));
    assert_log(["a: Vote(4)"; 2]);
}

#[test]
fn modify_after_map_panics_at_the_callers_line() {
    let mapped = Wire::on::<Vote>().map(|vote| Vote(vote.0));
    assert_mentions(&panic_here(|| mapped.modify(|_, _| {})), ["`.modify`", "`.map`"]);
}

#[test]
fn a_message_whose_target_was_gone_does_not_look_like_a_broadcast() {
    let (mut messenger, [gone]) = with_probes(["gone"]);
    messenger.observe(All, |_, _, cx| note(format!("{:?}", cx.target().map(|target| cx.contains(target)))));
    messenger.remove(gone);
    messenger.send_to(gone, Roar);
    messenger.broadcast(Roar);
    assert_log(["Some(false)", "None"]);
}
