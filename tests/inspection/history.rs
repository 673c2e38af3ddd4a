//! What an entry holds, and what the ring keeps.

use messenger::SentVia;
use messenger::prelude::*;

use crate::game::*;

#[test]
fn an_entry_says_what_when_from_where_and_to_whom() {
    let mut messenger = recording();
    let (sound, orc) = (messenger.register(Sound, ()), messenger.register(Orc, ()));
    messenger.set_key(orc, "grunt").unwrap();
    messenger.advance(SECOND);
    let line = line!() + 1;
    messenger.with(sound, |_, cx| cx.send_to(orc, Hit(3)));

    let history = messenger.history();
    let [entry] = history.entries() else { panic!("{history}") };
    assert_eq!((entry.message, entry.payload.as_deref()), ("combat.melee.hit", Some("Hit(3)")));
    assert_eq!((entry.time, entry.via, entry.cause), (SECOND, SentVia::FollowUp, None));
    assert_eq!(entry.sent_from.map(|call| (call.file(), call.line())), Some((file!(), line)));
    assert_eq!(printed(&entry.sender), ["Sound #0"]);
    assert_eq!(printed(&entry.target), [r#"Orc "grunt""#]);
    assert_eq!((entry.heard, printed(&entry.heard_by)), (1, printed(&entry.target)));
}

#[test]
fn every_way_of_sending_is_blamed_on_its_callers_line() {
    #[derive(Message)]
    #[message(mutable)]
    struct Vote;

    let mut messenger = recording();
    let orc = messenger.register(Orc, ());
    let remote = messenger.remote();
    let first = line!() + 1;
    messenger.broadcast(Ping);
    messenger.send_to(orc, Ping);
    _ = messenger.ask(Vote);
    messenger.lend(&mut 0).broadcast(Ping);
    messenger.run(|cx| cx.broadcast(Ping));
    messenger.run(|cx| cx.ask_then(Vote, |_, _| {}));
    messenger.enqueue(Ping);
    messenger.enqueue_to(orc, Ping);
    messenger.try_enqueue(Ping).unwrap();
    remote.enqueue(Ping).unwrap();
    messenger.schedule(Ping, Timer::after(SECOND));
    let last = line!() - 1;
    messenger.process();
    messenger.advance(SECOND);
    let history = messenger.history();
    let calls: Vec<_> = history.iter().map(|entry| entry.sent_from.map(|it| (it.file(), it.line()))).collect();
    assert_eq!(calls, (first..=last).map(|line| Some((file!(), line))).collect::<Vec<_>>());
}

#[test]
fn a_type_without_debug_has_no_payload() {
    let mut messenger = recording();
    messenger.broadcast(Ping);
    assert_eq!(messenger.history().latest::<Ping>().unwrap().payload, None);
}

#[test]
fn it_names_who_stopped_a_message() {
    let mut messenger = recording();
    messenger.register(Orc, All);
    messenger.register(Shield, All);
    messenger.broadcast(Hit(1));
    messenger.broadcast(Hit(2));
    let history = messenger.history();
    let [stopped, passed] = history.entries() else { panic!("{history}") };
    assert_eq!(printed(&stopped.heard_by), ["Shield #1"]);
    assert_eq!(printed(&stopped.stopped_by), ["Shield #1"]);
    assert_eq!((passed.heard, &passed.stopped_by), (2, &None));
}

#[test]
fn it_names_the_filter_that_refused_and_a_disabled_target() {
    let mut messenger = recording();
    let (awake, asleep) = (messenger.register(Sound, ()), messenger.register(Sound, ()));
    messenger.set_enabled(asleep, false);
    let wire = Wire::on::<Hit>().filter(|hit| hit.0 > 0);
    let (wire, line) = (wire.filter(|hit| hit.0 > 5), line!());
    messenger.connect(wire.to(awake));
    messenger.connect(Wire::on::<Hit>().to(asleep));
    messenger.broadcast(Hit(2));

    let history = messenger.history();
    let entry = history.latest::<Hit>().unwrap();
    assert_eq!((entry.heard, entry.refused), (0, 2));
    let expected = [
        format!("refused by Wire #2 for Sound #0: the filter at {}:{line}", file!()),
        "refused by Wire #3 for Sound #1: its target is disabled".to_owned(),
    ];
    assert_eq!(entry.refusals.iter().map(ToString::to_string).collect::<Vec<_>>(), expected);
}

#[test]
fn the_dead_keep_the_names_that_they_had() {
    let mut messenger = recording();
    let (level, object) = (keyed_group(&mut messenger, "level"), keyed_group(&mut messenger, "orc-17"));
    messenger.set_owner(object, level).unwrap();
    let orc = messenger.register_in(object, Orc, ());
    messenger.set_key(orc, "body").unwrap();
    messenger.connect(Wire::on::<Ping>().map(|_| Hit(10)).once().to(orc));
    messenger.broadcast(Ping);
    assert!(!messenger.contains(object));
    messenger.register(Sound, All);

    let history = messenger.history();
    assert_eq!(printed(&history.latest::<Ping>().unwrap().heard_by), [r#"Wire #3 for Orc "level/orc-17/body""#]);
    assert_eq!(printed(&history.latest::<Died>().unwrap().sender), [r#"Orc "level/orc-17/body""#]);
}

#[test]
fn a_message_for_a_removed_listener_is_not_taken_for_a_broadcast() {
    let mut messenger = recording();
    let orc = messenger.register(Orc, ());
    messenger.remove(orc);
    messenger.send_to(orc, Hit(1));
    assert!(messenger.history().to_string().contains("sent to a listener that was gone"));
}

#[test]
fn the_ring_keeps_the_latest_and_follows_its_capacity() {
    let mut messenger = Messenger::new();
    let payloads =
        |messenger: &Messenger| -> Vec<_> { messenger.history().iter().flat_map(|it| it.payload.clone()).collect() };
    messenger.broadcast(Hit(0));
    assert!(messenger.history().is_empty());
    messenger.record(3);
    for damage in 1..=5 {
        messenger.broadcast(Hit(damage));
    }
    assert_eq!(payloads(&messenger), ["Hit(3)", "Hit(4)", "Hit(5)"]);
    messenger.record(2);
    assert_eq!(payloads(&messenger), ["Hit(4)", "Hit(5)"]);
    messenger.record(usize::MAX);
    messenger.broadcast(Hit(6));
    assert_eq!(payloads(&messenger), ["Hit(4)", "Hit(5)", "Hit(6)"]);
    messenger.record(0);
    messenger.broadcast(Hit(7));
    assert!(messenger.history().is_empty());
    messenger.record(5);
    messenger.broadcast(Hit(8));
    assert_eq!(payloads(&messenger), ["Hit(8)"]);
}

#[test]
fn the_delivery_that_panicked_is_the_last_entry() {
    let mut messenger = recording();
    messenger.register(Script::new(|_| panic!("on purpose")), All);
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| messenger.broadcast(Ping)));
    assert!(outcome.is_err());
    assert_eq!(messages(&messenger.history()), ["general.ping"]);
    messenger.enqueue(Died);
    messenger.process();
    assert_eq!(messenger.history().latest::<Died>().unwrap().cause, None);
}

#[test]
fn a_queued_message_keeps_its_own_line_whatever_happens_to_the_queue() {
    #[derive(Message)]
    #[message(coalesce(overtake))]
    struct Moved;

    let mut messenger = recording();
    let earliest = line!() + 1;
    messenger.enqueue(Ping);
    messenger.record(0);
    (0..2).for_each(|_| messenger.enqueue(Ping));
    messenger.record(100);
    let first = line!() + 1;
    messenger.enqueue(Ping);
    messenger.enqueue(Moved);
    messenger.enqueue(Hit(1));
    messenger.enqueue(Ping);
    messenger.enqueue(Moved);
    messenger.set_limits(Limits::default());
    messenger.clear_queue(Combat);
    messenger.process();
    let lines: Vec<_> = messenger.history().iter().map(|entry| entry.sent_from.map(|call| call.line())).collect();
    assert_eq!(lines, [Some(earliest), None, None, Some(first), Some(first + 4), Some(first + 3)]);
}
