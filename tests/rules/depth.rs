//! Nesting that would never end.

use crate::caster::*;
use crate::common::*;

/// Each `Ping(n)` resolves `Ping(n + 1)`, `width` times, until `last`.
fn descending(last: u32, width: usize) -> (Messenger, Id<Caster>) {
    let (mut messenger, caster, []) = with_caster([]);
    messenger[caster].on_each(move |me, &Ping(depth), cx| {
        for _ in (0..width).filter(|_| depth < last) {
            cx.resolve(me, Ping(depth + 1));
        }
    });
    (messenger, caster)
}

#[test]
fn calls_nest_exactly_as_deep_as_the_limit() {
    assert_eq!(Limits::default().depth, 64);
    for limit in [0, 1, 2, 5, 64] {
        for (last, runaways) in [(limit, 0), (limit + 1, 1)] {
            let (mut messenger, _) = descending(last, 1);
            messenger.set_limits(Limits::default().with_depth(limit as usize));
            let faults = collect_faults(&mut messenger);
            messenger.broadcast(Ping(0));
            assert_eq!((take_log().len(), faults.borrow().len()), (limit as usize + 1, runaways));
        }
    }
}

#[test]
fn a_loop_that_branches_is_one_fault_and_ends_at_once() {
    let (mut messenger, _) = descending(u32::MAX, 3);
    let faults = collect_faults(&mut messenger);
    for _ in 0..2 {
        messenger.broadcast(Ping(0));
        assert_eq!(take_log().len(), 65);
        assert_mentions(&faults.borrow()[0].to_string(), ["table.ping", "depth.rs"]);
        assert_eq!(only_runaway(&faults).0, ["table.ping"]);
    }
}

#[test]
fn past_the_limit_later_calls_deliver_nothing_while_follow_ups_go_on() {
    let (mut messenger, caster, [a]) = with_caster(["a"]);
    messenger.set_limits(Limits::default().with_depth(1));
    let faults = collect_faults(&mut messenger);
    messenger[caster].on(Ping(0), |me, cx| {
        assert_eq!(cx.resolve(me, Ping(1)).heard, 2);
        assert_eq!((cx.resolve(me, Roar), cx.ask(me, Vote(7))), (Delivery::default(), Vote(7)));
        cx.broadcast(Ping(2));
    });
    messenger[caster].on_each(move |me, ping: &Ping, cx| (ping.0 > 0).then(|| cx.resolve_to(me, a, Roar)));
    messenger.enqueue_to(caster, Ping(0));
    messenger.enqueue_to(caster, Ping(3));
    messenger.process();
    let first = ["caster: Ping(0)", "caster: Ping(1)", "a: Ping(1)", "caster: Ping(2)", "a: Ping(2)"];
    assert_eq!(take_log(), [&first[..], &["caster: Ping(3)", "a: Roar"]].concat());
    only_runaway(&faults);
}

#[test]
fn each_firing_of_a_timer_has_the_whole_depth() {
    let (mut messenger, _) = descending(u32::MAX, 1);
    let faults = collect_faults(&mut messenger);
    messenger.schedule(Ping(0), Timer::every(ms(1)));
    messenger.advance(ms(3));
    assert_eq!((take_log().len(), faults.borrow().len()), (3 * 65, 3));
}

#[test]
fn a_loop_through_follow_ups_is_named_whole() {
    let (mut messenger, caster, [a]) = with_caster(["a"]);
    let faults = collect_faults(&mut messenger);
    messenger[caster].on(Ping(0), |me, cx| cx.resolve(me, Roar));
    messenger[a].on(Roar, |cx| cx.broadcast(Ping(0)));
    messenger.broadcast(Ping(0));
    assert_eq!(only_runaway(&faults).0, ["combat.roar", "table.ping"]);
}

#[test]
fn with_no_hook_it_panics_once_every_handler_has_finished() {
    let (mut messenger, caster) = descending(u32::MAX, 1);
    messenger[caster].on(Ping(0), |_, _| note("finished"));
    assert_mentions(&panic_here(|| messenger.broadcast(Ping(0))), ["runaway", "table.ping"]);
    assert_eq!(take_log().last().unwrap(), "finished");
    assert_eq!(messenger.run(|cx| cx.ask(&mut (), Vote(0))), Vote(100));
}

#[test]
fn nested_messages_count_towards_the_cascade() {
    let (mut messenger, caster, _) = with_caster(["a"]);
    messenger.set_limits(Limits::default().with_cascade(10));
    let faults = collect_faults(&mut messenger);
    messenger[caster].on(Ping(0), |me, cx| assert_eq!((0..15).map(|_| cx.resolve(me, Roar).heard).sum::<usize>(), 10));
    for _ in 0..2 {
        messenger.send_to(caster, Ping(0));
        assert_eq!(only_runaway(&faults), (vec!["combat.roar"], 5));
    }
}

#[test]
fn a_loop_of_follow_ups_within_a_call_is_cut_off_and_the_caller_goes_on() {
    let (mut messenger, caster, [a]) = with_caster(["a"]);
    messenger.set_limits(Limits::default().with_cascade(10));
    let faults = collect_faults(&mut messenger);
    messenger[a].on(Roar, |cx| cx.broadcast(Roar));
    messenger[caster].on(Ping(0), |me, cx| (cx.resolve(me, Roar), note("returned")));
    messenger.broadcast(Ping(0));
    assert_eq!(take_log()[10..], ["a: Roar", "returned", "a: Ping(0)"]);
    assert_eq!(only_runaway(&faults).0, ["combat.roar"]);
}
