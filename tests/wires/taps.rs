//! Watching every broadcast in some categories.

use crate::common::*;

fn tap(messenger: &mut Messenger, categories: impl messenger::Categories) -> ListenerId {
    messenger.tap(categories, |message, _| note(format!("tap: {}", message.name())))
}

#[test]
fn a_tap_sees_the_broadcasts_in_its_categories_before_any_listener() {
    let (mut messenger, [a]) = with_probes(["a"]);
    messenger.set_priority(a, i32::MAX);
    tap(&mut messenger, Combat);
    messenger.broadcast(Stab);
    messenger.broadcast(Ping(1));
    messenger.send_to(a, Roar);
    assert_log(["tap: combat.melee.stab", "a: Stab", "a: Ping(1)", "a: Roar"]);
}

#[test]
fn it_sees_the_value_and_the_sender_however_the_broadcast_was_sent() {
    let mut messenger = Messenger::new();
    let sender = messenger.group();
    messenger.tap(All, move |message, cx| {
        assert_eq!(cx.sender(), Some(sender.into()));
        note(format!("{:?}", message.downcast_ref::<Ping>().unwrap()));
    });
    messenger.with(sender, |_, cx| {
        cx.broadcast(Ping(1));
        cx.enqueue(Ping(2));
        cx.schedule(Ping(3), Timer::after(ms(1)));
    });
    messenger.process();
    messenger.advance(ms(1));
    assert_log(["Ping(1)", "Ping(2)", "Ping(3)"]);
}

#[test]
fn it_sees_a_generic_message_that_was_unknown_when_it_was_made() {
    #[derive(Message)]
    #[message(category = Melee)]
    struct Throw<T>(T);

    let mut messenger = Messenger::new();
    messenger.tap(Combat, |message, _| note(message.downcast_ref::<Throw<&str>>().unwrap().0));
    messenger.broadcast(Throw("axe"));
    assert_log(["axe"]);
}

#[test]
fn it_never_counts_as_heard() {
    let mut messenger = Messenger::new();
    note_unheard(&mut messenger);
    tap(&mut messenger, All);
    assert_eq!(messenger.broadcast(Roar).heard, 0);
    assert_log(["tap: combat.roar", "unheard combat.roar"]);
}

#[test]
fn it_gets_no_replay_and_sees_nobody_elses() {
    let mut messenger = Messenger::new();
    messenger.broadcast(Weather(1));
    tap(&mut messenger, All);
    probes(&mut messenger, ["late"]);
    messenger.process();
    assert_log(["late: Weather(1)"]);
}

#[test]
fn it_is_a_listener_that_can_be_disabled_and_removed() {
    let mut messenger = Messenger::new();
    let tap = tap(&mut messenger, All);
    messenger.set_enabled(tap, false);
    messenger.broadcast(Stab);
    messenger.set_enabled(tap, true);
    messenger.broadcast(Roar);
    assert!(messenger.remove(tap));
    messenger.broadcast(Stab);
    assert_log(["tap: combat.roar"]);
}

#[test]
fn its_categories_can_be_changed_as_any_listeners_can() {
    let mut messenger = Messenger::new();
    let tap = tap(&mut messenger, Combat);
    assert!(messenger.unlisten(tap, Melee));
    assert!(messenger.listen(tap, Table));
    messenger.broadcast(Stab);
    messenger.broadcast(Roar);
    messenger.broadcast(Ping(1));
    assert_log(["tap: combat.roar", "tap: table.ping"]);
}
