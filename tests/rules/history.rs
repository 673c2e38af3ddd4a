//! Nested messages in the history.

use messenger::SentVia;

use crate::caster::*;
use crate::common::*;

#[test]
fn a_nested_message_stands_beneath_its_asker_and_each_keeps_its_own_hearers() {
    let (mut messenger, caster, [a]) = with_caster(["a"]);
    messenger[caster].on(Ping(0), |me, cx| {
        cx.broadcast(Pong(1));
        cx.resolve(me, Roar);
        cx.broadcast(Pong(2));
    });
    messenger[a].on(Roar, |cx| (cx.broadcast(Stab), cx.stop()));
    messenger.record(10);
    messenger.broadcast(Ping(0));

    let history = messenger.history();
    let [ping, roar, ..] = history.entries() else { panic!("{history}") };
    let rows: Vec<_> = history.iter().map(|it| (it.via, it.cause, it.heard, it.stopped_by.is_some())).collect();
    let expected = [
        (SentVia::Call, None, 2, false),
        (SentVia::Nested, Some(ping.number), 1, true),
        (SentVia::FollowUp, Some(roar.number), 1, false),
        (SentVia::FollowUp, Some(ping.number), 1, false),
        (SentVia::FollowUp, Some(ping.number), 1, false),
    ];
    assert_eq!(rows, expected);
    assert_eq!(ping.heard_by, [roar.sender.clone().unwrap(), roar.heard_by[0].clone()]);
    assert!(history.iter().all(|entry| entry.sent_from.unwrap().file() == file!()));

    let text = history.to_string();
    let outline: Vec<_> =
        text.lines().filter_map(|line| Some((line.split_once('[')?.0, line.rsplit_once(' ')?.1))).collect();
    assert_eq!(outline, [("", "Ping(0)"), ("├─ ", "Roar"), ("│  └─ ", "Stab"), ("├─ ", "Pong(1)"), ("└─ ", "Pong(2)")]);
    assert_mentions(&text, ["resolved by Caster"]);
}

#[test]
fn an_asker_that_has_fallen_out_of_the_history_changes_no_other_entry() {
    let (mut messenger, caster, _) = with_caster(["a"]);
    messenger[caster].on(Ping(0), |me, cx| ((1..5).for_each(|number| _ = cx.resolve(me, Pong(number))), cx.stop()));
    messenger.record(2);
    messenger.broadcast(Ping(0));
    let history = messenger.history();
    let rows: Vec<_> = history.iter().map(|it| (it.payload.as_deref(), it.heard, it.stopped_by.is_some())).collect();
    assert_eq!(rows, [(Some("Pong(3)"), 1, false), (Some("Pong(4)"), 1, false)]);
}

#[test]
fn a_probe_has_the_question_as_it_was_asked() {
    let (mut messenger, caster, []) = with_caster([]);
    let votes = messenger.probe::<Vote>();
    messenger.with(caster, |me, cx| cx.resolve(me, Vote(1)));
    assert_eq!(votes.take(), [Vote(1)]);
}
