//! Mutable messages, and getting them back.

use crate::common::*;

#[test]
fn ask_returns_the_message_as_its_handlers_left_it() {
    let (mut messenger, _) = with_probes(["a", "b"]);
    assert_eq!(messenger.ask(Vote(10)), Vote(12));
    assert_log(["a: Vote(10)", "b: Vote(11)"]);
}

#[test]
fn a_question_comes_back_when_stopped_or_unheard() {
    let mut messenger = Messenger::new();
    note_unheard(&mut messenger);
    assert_eq!(messenger.ask(Vote(0)), Vote(0));
    let [a, _] = probes(&mut messenger, ["a", "b"]);
    messenger[a].on(Vote(0), |cx| cx.stop());
    assert_eq!(messenger.ask(Vote(0)), Vote(1));
    assert_log(["unheard general.vote", "a: Vote(0)"]);
}

#[test]
fn ask_then_goes_on_for_the_asker_once_everyone_has_answered() {
    let (mut messenger, [a, b]) = with_probes(["a", "b"]);
    messenger[b].on(Pong(2), move |cx| assert_eq!(cx.sender(), Some(a.into())));
    messenger[a].on(Ping(1), move |cx| {
        cx.ask_then(Vote(0), move |answer: Vote, cx| {
            assert_eq!(cx.id(), a);
            cx.get_mut(a).unwrap().name = "asker";
            cx.broadcast(Pong(answer.0));
        });
    });
    messenger.broadcast(Ping(1));
    assert_log(["a: Ping(1)", "b: Ping(1)", "a: Vote(0)", "b: Vote(1)", "asker: Pong(2)", "b: Pong(2)"]);
}

#[test]
fn each_question_gets_its_own_answer() {
    let (mut messenger, _) = with_probes(["a"]);
    messenger.run(|cx| {
        cx.ask_then(Vote(10), |answer, _| note(format!("first {answer:?}")));
        cx.broadcast(Vote(20));
        cx.ask_then(Vote(30), |answer, _| note(format!("second {answer:?}")));
    });
    assert_log(["a: Vote(10)", "first Vote(11)", "a: Vote(20)", "a: Vote(30)", "second Vote(31)"]);
}

#[test]
fn the_answer_is_skipped_if_the_asker_is_gone() {
    let (mut messenger, [a, b]) = with_probes(["a", "b"]);
    messenger[b].on(Vote(1), move |cx| cx.remove(a));
    messenger.with(a, |_, cx| cx.ask_then(Vote(0), |_, _| note("answer")));
    assert_log(["a: Vote(0)", "b: Vote(1)"]);
}
