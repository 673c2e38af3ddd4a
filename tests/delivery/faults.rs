//! Limits, and the faults that report them.

use messenger::SendError;

use crate::common::*;

fn with_limits(limits: Limits) -> (Messenger, [Id<Probe>; 2]) {
    let (mut messenger, ids) = with_probes(["a", "b"]);
    messenger.set_limits(limits);
    (messenger, ids)
}

#[test]
fn the_default_limits_are_the_documented_ones() {
    let limits = Messenger::new().limits();
    assert_eq!((limits.cascade, limits.backlog), (2_000_000, 10_000_000));
}

#[test]
fn each_outer_message_may_cause_exactly_the_limit() {
    let (mut messenger, [a, _]) = with_limits(Limits::default().with_cascade(3));
    let faults = collect_faults(&mut messenger);
    messenger[a].on_each(|ping: &Ping, cx| ping.0.checked_sub(1).map(|left| cx.broadcast(Ping(left))));
    for _ in 0..2 {
        messenger.broadcast(Ping(3));
        messenger.enqueue(Ping(3));
        messenger.schedule(Ping(3), Timer::after(ms(1)));
    }
    messenger.process();
    messenger.advance(ms(1));
    assert!(faults.borrow().is_empty());

    messenger.broadcast(Ping(4));
    assert_eq!(only_runaway(&faults), (vec!["table.ping"], 1));
}

#[test]
fn a_runaway_names_the_messages_in_the_loop_and_no_others() {
    let (mut messenger, [a, b]) = with_limits(Limits::default().with_cascade(1000));
    let faults = collect_faults(&mut messenger);
    messenger[a].on(Roar, |cx| cx.broadcast(Stab));
    messenger[a].on(Stab, |cx| cx.broadcast(Ping(1)));
    messenger[a].on(Ping(1), |cx| cx.broadcast(Pong(1)));
    messenger[b].on(Pong(1), |cx| cx.broadcast(Ping(1)));
    messenger.broadcast(Roar);
    assert_eq!(only_runaway(&faults).0, ["table.ping", "table.pong"]);
}

#[test]
fn a_runaway_leaves_out_what_the_loop_throws_off() {
    let (mut messenger, [a, _]) = with_limits(Limits::default().with_cascade(1000));
    let faults = collect_faults(&mut messenger);
    messenger[a].on(Ping(1), |cx| {
        cx.broadcast(Roar);
        cx.broadcast(Ping(1));
    });
    messenger[a].on(Roar, |cx| cx.broadcast(Stab));
    messenger.broadcast(Ping(1));
    assert_eq!(only_runaway(&faults).0, ["table.ping"]);
}

#[test]
fn a_flood_without_a_loop_names_what_was_sent() {
    let (mut messenger, [a, _]) = with_limits(Limits::default().with_cascade(10));
    let faults = collect_faults(&mut messenger);
    messenger[a].on(Roar, |cx| {
        for _ in 0..10 {
            cx.broadcast(Ping(1));
            cx.broadcast(Pong(1));
        }
    });
    messenger.broadcast(Roar);
    assert_eq!(only_runaway(&faults), (vec!["table.ping", "table.pong"], 20));
}

#[test]
fn past_the_limit_the_current_message_finishes_and_all_that_waits_is_dropped() {
    let (mut messenger, [a, _]) = with_limits(Limits::default().with_cascade(3));
    let faults = collect_faults(&mut messenger);
    messenger[a].on(Roar, |cx| (1..=5).for_each(|number| cx.broadcast(Ping(number))));
    messenger.enqueue(Roar);
    messenger.enqueue(Ping(9));
    messenger.process();
    assert_eq!(only_runaway(&faults).1, 5);
    assert_log(["a: Roar", "b: Roar", "a: Ping(9)", "b: Ping(9)"]);
}

#[test]
fn follow_ups_count_as_they_are_sent_so_a_loop_that_fans_out_ends_early() {
    let (mut messenger, [a, b]) = with_limits(Limits::default().with_cascade(1000));
    let faults = collect_faults(&mut messenger);
    messenger.remove(b);
    messenger[a].on(Ping(1), |cx| (0..100).for_each(|_| cx.broadcast(Ping(1))));
    messenger.broadcast(Ping(1));
    assert_eq!(take_log().len(), 11);
    assert_eq!(only_runaway(&faults), (vec!["table.ping"], 1090));
}

#[test]
fn a_loop_of_questions_is_a_runaway() {
    fn ask_for_ever(cx: &mut Context) {
        cx.ask_then(Vote(0), |_, cx| ask_for_ever(cx));
    }
    let (mut messenger, _) = with_limits(Limits::default().with_cascade(100));
    let faults = collect_faults(&mut messenger);
    messenger.run(ask_for_ever);
    assert_eq!(only_runaway(&faults).0, ["general.vote"]);
}

#[test]
fn a_loop_of_late_listeners_is_a_runaway() {
    struct Breeder(u32);

    #[handler]
    impl OnWeather for Breeder {
        fn _on_weather(&mut self, _: &Weather, cx: &mut Context) {
            assert!(self.0 < 1000, "the loop was not cut off");
            cx.register(Breeder(self.0 + 1), Sky);
        }
    }

    let (mut messenger, _) = with_limits(Limits::default().with_cascade(100));
    let faults = collect_faults(&mut messenger);
    messenger.register(Breeder(0), Sky);
    messenger.broadcast(Weather(1));
    assert_eq!(only_runaway(&faults).0, ["sky.weather"]);
}

#[test]
fn without_a_hook_a_fault_panics_with_its_text_as_the_outer_call_ends() {
    let (mut messenger, [a, _]) = with_limits(Limits::default().with_cascade(10));
    messenger[a].on(Ping(1), |cx| cx.broadcast(Ping(1)));
    messenger.enqueue(Ping(1));
    messenger.enqueue(Roar);
    assert_mentions(&panic_here(|| messenger.process()), ["runaway", "table.ping"]);
    assert_eq!(take_log().last().unwrap(), "b: Roar");
    assert_eq!(messenger.broadcast(Roar).heard, 2);
}

#[test]
fn a_full_queue_refuses_a_message_by_name() {
    let (mut messenger, [a, _]) = with_limits(Limits::default().with_backlog(1));
    messenger.enqueue_to(a, Ping(1));
    assert_mentions(&panic_here(|| messenger.enqueue(Roar)), ["full", "combat.roar"]);

    let faults = collect_faults(&mut messenger);
    messenger.enqueue_to(a, Stab);
    assert!(matches!(faults.take()[..], [Fault::Full { message: "combat.melee.stab", .. }]));
    messenger.process();
    messenger.enqueue_to(a, Ping(2));
    messenger.process();
    assert_log(["a: Ping(1)", "a: Ping(2)"]);
}

#[test]
fn try_enqueue_hands_the_message_back_instead() {
    let (mut messenger, _) = with_limits(Limits::default().with_backlog(1));
    assert_eq!(messenger.try_enqueue(Ping(1)), Ok(()));
    let error = messenger.try_enqueue(Ping(2)).unwrap_err();
    assert!(matches!(error, SendError::Full(_)));
    assert_eq!(error.into_inner(), Ping(2));
    assert_eq!(messenger.process().delivered, 1);
}

#[test]
fn try_enqueue_to_does_the_same_for_a_direct_message() {
    let (mut messenger, [_, b]) = with_limits(Limits::default().with_backlog(1));
    assert_eq!(messenger.try_enqueue_to(b, Ping(1)), Ok(()));
    assert_eq!(messenger.try_enqueue_to(b, Ping(2)).unwrap_err().into_inner(), Ping(2));
    messenger.process();
    assert_log(["b: Ping(1)"]);
}

#[test]
fn a_full_queue_still_coalesces() {
    let (mut messenger, _) = with_limits(Limits::default().with_backlog(1));
    messenger.enqueue(Moved(1));
    messenger.enqueue(Moved(2));
    assert_eq!(messenger.try_enqueue(Moved(3)), Ok(()));
    messenger.process();
    assert_log(["a: Moved(3)", "b: Moved(3)"]);
}

#[test]
fn without_a_hook_the_panic_counts_the_further_faults_of_its_call() {
    let mut messenger = Messenger::new();
    messenger.set_limits(Limits::default().with_backlog(0));
    let text = panic_text(|| messenger.run(|cx| (0..3).for_each(|number| cx.enqueue(Ping(number)))));
    assert_mentions(&text, ["table.ping", "and 2 more faults"]);
}
