//! What `resolve` and `ask` deliver, and in which order.

use crate::caster::*;
use crate::common::*;

#[test]
fn resolve_delivers_the_message_and_all_that_it_causes_before_it_returns() {
    let (mut messenger, caster, [a]) = with_caster(["a"]);
    messenger[a].on(Pong(1), |cx| (cx.broadcast(Pong(2)), cx.broadcast(Pong(3))));
    messenger[a].on(Pong(2), |cx| cx.broadcast(Pong(4)));
    messenger[caster].on(Ping(0), |me, cx| note(format!("{} heard", cx.resolve(me, Pong(1)).heard)));
    assert_eq!(messenger.broadcast(Ping(0)).heard, 2);
    assert_log(["caster: Ping(0)", "a: Pong(1)", "a: Pong(2)", "a: Pong(3)", "a: Pong(4)", "1 heard", "a: Ping(0)"]);
}

#[test]
fn a_question_comes_back_changed_by_everyone_and_by_the_asker() {
    let (mut messenger, caster, [a, _]) = with_caster(["a", "b"]);
    messenger[caster].on(Ping(0), move |me, cx| {
        assert_eq!(cx.ask(me, Vote(0)), Vote(102));
        assert_eq!(cx.ask_to(me, a, Vote(0)), Vote(1));
        assert_eq!(cx.ask_to(me, cx.id(), Vote(0)), Vote(100));
    });
    messenger.send_to(caster, Ping(0));
    assert_log(["caster: Ping(0)", "caster: Vote(0)", "a: Vote(100)", "b: Vote(101)", "a: Vote(0)", "caster: Vote(0)"]);
}

#[test]
fn the_game_loop_can_ask_one_listener() {
    let (mut messenger, [a, b]) = with_probes(["a", "b"]);
    messenger.remove(b);
    assert_eq!([messenger.ask_to(a, Vote(0)), messenger.ask_to(b, Vote(0))], [Vote(1), Vote(0)]);
    assert_eq!(messenger.lend(&mut 0_u8).ask_to(a, Vote(5)), Vote(6));
}

#[test]
fn follow_ups_that_were_waiting_go_on_waiting_and_keep_their_order() {
    let (mut messenger, caster, [a]) = with_caster(["a"]);
    messenger[caster].on(Ping(0), |me, cx| {
        cx.broadcast(Pong(1));
        cx.resolve(me, Ping(1));
        cx.broadcast(Pong(2));
    });
    messenger[caster].on(Ping(1), |me, cx| {
        cx.broadcast(Pong(10));
        cx.resolve(me, Roar);
    });
    messenger[a].on(Roar, |cx| cx.broadcast(Stab));
    messenger.send_to(caster, Ping(0));
    assert_eq!(take_log()[2..], ["a: Roar", "a: Stab", "a: Ping(1)", "a: Pong(10)", "a: Pong(1)", "a: Pong(2)"]);
}

#[test]
fn the_queue_and_the_timers_are_left_alone() {
    let (mut messenger, caster, [a]) = with_caster(["a"]);
    messenger[a].on(Roar, |cx| (cx.enqueue(Pong(1)), cx.schedule(Pong(2), Timer::after(ms(0)))));
    messenger[caster].on(Ping(0), |me, cx| cx.resolve(me, Roar));
    messenger.enqueue_to(caster, Ping(0));
    messenger.enqueue(Stab);
    assert_eq!(messenger.process().delivered, 2);
    assert_log(["caster: Ping(0)", "a: Roar", "a: Stab"]);
    assert_eq!((messenger.queued(), messenger.timers(Timers::all()).count()), (1, 1));
}

#[test]
fn the_context_means_the_nested_message_and_then_the_outer_one_again() {
    let (mut messenger, caster, [a, b]) = with_caster(["a", "b"]);
    messenger[a].on(Roar, move |cx| {
        assert_eq!((cx.id(), cx.sender(), cx.target()), (a.into(), Some(caster.into()), Some(a.into())));
        assert_eq!(cx.age(), ms(0));
    });
    messenger[caster].on(Ping(0), move |me, cx| {
        cx.resolve_to(me, a, Roar);
        assert_eq!((cx.id(), cx.sender(), cx.target()), (caster.into(), Some(b.into()), Some(caster.into())));
        assert_eq!(cx.age(), ms(7));
    });
    messenger.with(b, |_, cx| cx.enqueue_to(caster, Ping(0)));
    messenger.advance(ms(7));
    messenger.process();
    assert_log(["caster: Ping(0)", "a: Roar"]);
}

/// A messenger's first nested call takes a longer way than those after it.
#[test]
fn the_outer_message_is_back_after_each_of_several_nested_calls() {
    let (mut messenger, caster, [a, b]) = with_caster(["a", "b"]);
    messenger[a].on(Roar, |cx| cx.stop());
    messenger[caster].on(Ping(0), move |me, cx| {
        for _ in 0..3 {
            assert!(cx.resolve_to(me, a, Roar).stopped);
            assert_eq!((cx.sender(), cx.target()), (Some(b.into()), None));
        }
    });
    messenger.with(b, |_, cx| cx.enqueue(Ping(0)));
    messenger.process();
    assert_log(["caster: Ping(0)", "a: Roar", "a: Roar", "a: Roar", "a: Ping(0)", "b: Ping(0)"]);
}

#[test]
fn missed_periods_belong_to_the_timers_message_alone() {
    let (mut messenger, caster, [a]) = with_caster(["a"]);
    messenger[a].on(Roar, |cx| note(format!("inner {}", cx.periods())));
    messenger[caster].on(Ping(0), |me, cx| (cx.resolve(me, Roar), note(format!("outer {}", cx.periods()))));
    messenger.schedule(Ping(0), Timer::every(ms(10)).missed(Missed::Once).to(caster));
    messenger.advance(ms(35));
    assert_log(["caster: Ping(0)", "a: Roar", "inner 1", "outer 3"]);
}

#[test]
fn stopping_the_nested_message_does_not_stop_the_outer_one() {
    let (mut messenger, caster, [a, _]) = with_caster(["a", "b"]);
    messenger[a].on(Roar, |cx| cx.stop());
    messenger[caster].on(Ping(0), |me, cx| assert!(cx.resolve(me, Roar).stopped));
    assert!(!messenger.broadcast(Ping(0)).stopped);
    assert_log(["caster: Ping(0)", "a: Roar", "a: Ping(0)", "b: Ping(0)"]);
}

#[test]
fn stop_before_or_after_the_call_stops_only_the_outer_message() {
    let (mut messenger, caster, _) = with_caster(["a", "b"]);
    messenger[caster].on(Ping(0), |me, cx| (cx.stop(), assert!(!cx.resolve(me, Roar).stopped)));
    messenger[caster].on(Ping(1), |me, cx| (cx.resolve(me, Roar), cx.stop()));
    for number in 0..2 {
        assert!(messenger.broadcast(Ping(number)).stopped);
        assert_eq!(take_log()[1..], ["a: Roar", "b: Roar"]);
    }
}

#[test]
fn whoever_has_joined_hears_the_nested_message_and_misses_the_outer_one() {
    let (mut messenger, caster, [off, deaf, a]) = with_caster(["off", "deaf", "a"]);
    messenger.set_enabled(off, false);
    messenger.unlisten(deaf, All);
    messenger[caster].on(Ping(0), move |me, cx| {
        cx.register(Probe::new("new"), All);
        cx.set_enabled(off, true);
        cx.listen(deaf, All);
        cx.connect(Wire::on::<Ping>().run(|ping, _| note(format!("wire: {ping:?}"))));
        cx.set_priority(a, 1);
        cx.resolve(me, Ping(1));
    });
    messenger.broadcast(Ping(0));
    let all = ["a", "caster", "off", "deaf", "new", "wire"];
    let log = take_log();
    assert_eq!(log[1..7], all.map(|name| format!("{name}: Ping(1)")));
    assert_eq!(log[7..], ["a: Ping(0)"]);
    messenger.broadcast(Ping(2));
    assert_eq!(take_log(), all.map(|name| format!("{name}: Ping(2)")));
}

#[test]
fn whoever_joins_during_the_nested_message_misses_both_and_hears_its_follow_ups() {
    let (mut messenger, caster, [a]) = with_caster(["a"]);
    messenger[a].on(Ping(1), |cx| (cx.register(Probe::new("new"), All), cx.broadcast(Roar)));
    messenger[caster].on(Ping(0), |me, cx| cx.resolve(me, Ping(1)));
    messenger.broadcast(Ping(0));
    assert_log(["caster: Ping(0)", "caster: Ping(1)", "a: Ping(1)", "a: Roar", "new: Roar", "a: Ping(0)"]);
}

#[test]
fn whoever_leaves_during_the_nested_message_misses_the_outer_one_even_if_it_is_back() {
    let (mut messenger, caster, [a, gone, back]) = with_caster(["a", "gone", "back"]);
    messenger[a].on(Roar, move |cx| (cx.remove(gone), cx.set_enabled(back, false), cx.set_enabled(back, true)));
    messenger[caster].on(Ping(0), |me, cx| (cx.resolve(me, Roar), cx.resolve(me, Ping(1))));
    assert_eq!(messenger.broadcast(Ping(0)).heard, 2);
    assert_log(["caster: Ping(0)", "a: Roar", "caster: Ping(1)", "a: Ping(1)", "back: Ping(1)", "a: Ping(0)"]);
}

#[test]
fn a_late_listener_has_its_replay_before_the_nested_message() {
    let (mut messenger, caster, []) = with_caster([]);
    messenger.broadcast(Weather(1));
    messenger[caster].on(Ping(0), |me, cx| (cx.register(Probe::new("late"), All), cx.resolve(me, Roar)));
    messenger.broadcast(Ping(0));
    assert_log(["caster: Weather(1)", "caster: Ping(0)", "late: Weather(1)", "late: Roar"]);
}

#[test]
fn a_resolved_broadcast_is_kept_if_it_is_sticky() {
    let (mut messenger, [a]) = with_probes(["a"]);
    messenger.run(|cx| (cx.resolve(&mut (), Weather(1)), cx.resolve_to(&mut (), a, Weather(2))));
    assert_eq!(messenger.latest(), Some(&Weather(1)));
    assert_log(["a: Weather(1)", "a: Weather(2)"]);
}

#[test]
fn what_the_caller_has_removed_still_hears_it_but_not_the_follow_ups_of_others() {
    let (mut messenger, caster, [gone, b]) = with_caster(["gone", "b"]);
    messenger[b].on(Roar, |cx| cx.broadcast(Stab));
    messenger[caster].on(Ping(0), move |me, cx| {
        cx.remove(gone);
        cx.resolve(me, Roar);
        assert_eq!(cx.ask_to(me, gone, Vote(0)), Vote(1));
        cx.broadcast(Pong(1));
    });
    messenger.send_to(caster, Ping(0));
    assert_eq!(take_log()[1..], ["gone: Roar", "b: Roar", "b: Stab", "gone: Vote(0)", "gone: Pong(1)", "b: Pong(1)"]);
}

#[test]
fn a_target_that_an_earlier_hit_has_killed_hears_no_more() {
    let (mut messenger, caster, [a]) = with_caster(["a"]);
    note_unheard(&mut messenger);
    messenger[a].on(Stab, |cx| cx.remove(cx.id()));
    messenger[caster].on(Ping(0), move |me, cx| assert_eq!([0; 2].map(|_| cx.resolve_to(me, a, Stab).heard), [1, 0]));
    messenger.broadcast(Ping(0));
    assert_log(["caster: Ping(0)", "a: Stab", "unheard combat.melee.stab"]);
}

#[test]
fn a_listener_whose_guard_was_dropped_hears_only_the_nested_messages_of_that_call() {
    let (mut messenger, [a, b]) = with_probes(["a", "b"]);
    let guard = messenger.guard(a);
    messenger[b].on(Ping(1), |cx| cx.broadcast(Ping(2)));
    messenger.run(|cx| (drop(guard), cx.resolve(&mut (), Ping(1))));
    assert_log(["a: Ping(1)", "b: Ping(1)", "b: Ping(2)"]);
}

#[test]
fn a_wire_from_the_caller_hears_what_it_resolves() {
    let (mut messenger, caster, []) = with_caster([]);
    messenger.connect(Wire::on::<Roar>().from(caster).map(|_| Ping(1)).to(caster));
    messenger[caster].on(Ping(0), |me, cx| note(format!("{} heard", cx.resolve(me, Roar).heard)));
    messenger.broadcast(Ping(0));
    assert_log(["caster: Ping(0)", "caster: Ping(1)", "1 heard"]);
}

#[test]
fn a_question_for_later_is_answered_within_the_call_that_caused_it() {
    let (mut messenger, caster, [a]) = with_caster(["a"]);
    messenger[a].on(Roar, |cx| cx.ask_then(Vote(0), |vote, cx| _ = cx.resolve(&mut (), Pong(vote.0))));
    messenger[caster].on(Ping(0), |me, cx| (cx.resolve(me, Roar), note("returned")));
    messenger.send_to(caster, Ping(0));
    assert_eq!(take_log()[1..], ["a: Roar", "caster: Vote(0)", "a: Vote(100)", "a: Pong(101)", "returned"]);
}

#[test]
fn anything_but_the_running_listener_panics_at_the_callers_line() {
    let (mut messenger, caster, [a]) = with_caster(["a"]);
    messenger.with(caster, |me, cx| {
        assert_mentions(&panic_here(|| cx.resolve(&mut 7_u32, Roar)), ["`Caster`", "`u32`", "pass `self`"]);
        assert_mentions(&panic_here(|| cx.resolve_to(&mut (), a, Roar)), ["`Caster`", "`()`"]);
        assert_mentions(&panic_here(|| cx.ask(&mut Probe::new("b"), Vote(0))), ["`Caster`", "`Probe`"]);
        assert_mentions(&panic_here(|| cx.ask_to(&mut Caster::default(), a, Vote(0))), ["not the running listener"]);
        cx.resolve(me, Stab);
    });
    messenger.run(|cx| assert_mentions(&panic_here(|| cx.resolve(&mut 7_u32, Roar)), ["`&mut ()`", "`u32`"]));
    assert_log(["a: Stab"]);
}

#[test]
fn one_who_has_had_a_sticky_value_in_a_nested_call_is_not_owed_it_again() {
    let (mut messenger, [a]) = with_probes(["a"]);
    let join_and_leave = move |a: &mut Probe, _: &Weather, cx: &mut Context| {
        let late = cx.register(Probe::new("late"), All);
        cx.resolve(a, Roar);
        cx.unlisten(late, All);
        cx.listen(late, All);
    };
    messenger.connect(Wire::on::<Weather>().call(a, join_and_leave));
    messenger.broadcast(Weather(1));
    assert_log(["a: Weather(1)", "late: Weather(1)", "a: Roar", "late: Roar"]);
}
