//! A handler that panics loses its own message, and nothing else.

use crate::common::*;

#[test]
fn the_message_is_not_resumed_and_its_follow_ups_go_first_in_the_next_call() {
    let (mut messenger, [a, _]) = with_probes(["a", "b"]);
    messenger[a].on(Ping(1), |cx| cx.send_to(cx.id(), Pong(1)));
    messenger[a].panic_on(Ping(1));
    assert_eq!(panic_text(|| messenger.broadcast(Ping(1))), "boom");
    assert_log(["a: Ping(1)"]);
    assert_eq!(messenger[a].name, "a");

    messenger.broadcast(Ping(2));
    assert_log(["a: Pong(1)", "a: Ping(2)", "b: Ping(2)"]);
}

#[test]
fn the_follow_ups_behind_one_that_panics_are_kept() {
    let (mut messenger, [a]) = with_probes(["a"]);
    messenger[a].panic_on(Ping(1));
    panic_text(|| messenger.run(|cx| (1..=2).for_each(|number| cx.broadcast(Ping(number)))));
    messenger.process();
    assert_log(["a: Ping(1)", "a: Ping(2)"]);
}

#[test]
fn the_rest_of_the_queue_is_kept_and_nothing_is_delivered_twice() {
    let (mut messenger, [a]) = with_probes(["a"]);
    messenger[a].on(Ping(2), |cx| cx.broadcast(Pong(2)));
    messenger[a].panic_on(Ping(2));
    (1..=3).for_each(|number| messenger.enqueue(Ping(number)));
    panic_text(|| messenger.process());
    assert_eq!(messenger.queued(), 1);
    messenger.process();
    assert_log(["a: Ping(1)", "a: Ping(2)", "a: Pong(2)", "a: Ping(3)"]);
}

#[test]
fn the_message_is_dropped_once() {
    struct Clumsy;

    #[handler]
    impl OnParcel for Clumsy {
        fn _on_parcel(&mut self, _: &Parcel, _: &mut Context) {
            panic!("boom");
        }
    }

    let mut messenger = Messenger::new();
    messenger.register(Clumsy, All);
    messenger.enqueue(Parcel(Tracked("queued")));
    messenger.schedule(Parcel(Tracked("timed")), Timer::after(ms(1)));
    panic_text(|| messenger.broadcast(Parcel(Tracked("sent"))));
    panic_text(|| messenger.process());
    panic_text(|| messenger.advance(ms(1)));
    assert_log(["sent dropped", "queued dropped", "timed dropped"]);
    drop(messenger);
    assert_log([]);
}

#[test]
fn an_interrupted_advance_owes_its_time_on_every_clock_and_a_repeating_timer_lives_on() {
    let (mut messenger, [a]) = with_timed_probes(["a"]);
    let ui = messenger.add_clock("ui");
    messenger[a].on(Ping(1), |cx| assert_ne!(cx.now(), ms(20)));
    messenger.schedule(Ping(1), Timer::every(ms(10)));
    panic_text(|| messenger.advance(ms(35)));
    assert_log(["a: Ping(1) at 10ms", "a: Ping(1) at 20ms"]);

    messenger.advance(ms(5));
    assert_log(["a: Ping(1) at 30ms", "a: Ping(1) at 40ms"]);
    assert_eq!((now(&messenger), messenger.clock(ui).now()), (ms(40), ms(40)));
}

#[test]
fn what_the_handler_changed_before_it_panicked_stands() {
    let (mut messenger, [a, b]) = with_probes(["a", "b"]);
    messenger[a].on(Ping(1), move |cx| {
        cx.remove(b);
        cx.register(Probe::new("new"), All);
        cx.stop();
    });
    messenger[a].panic_on(Ping(1));
    panic_text(|| messenger.broadcast(Ping(1)));
    assert!(messenger.get(b).is_none());
    messenger.broadcast(Ping(2));
    assert_log(["a: Ping(1)", "a: Ping(2)", "new: Ping(2)"]);
}

#[test]
fn the_game_loop_is_not_taken_for_the_listener_that_panicked() {
    let (mut messenger, [a, b]) = with_probes(["a", "b"]);
    messenger[a].panic_on(Ping(1));
    messenger[b].on(Pong(1), |cx| assert_eq!(cx.sender(), None));
    panic_text(|| messenger.broadcast(Ping(1)));
    messenger.schedule(Pong(1), Timer::after(ms(1)));
    messenger.remove(a);
    messenger.advance(ms(1));
    assert_log(["a: Ping(1)", "b: Pong(1)"]);
}

#[test]
fn a_sticky_message_is_kept_though_a_handler_or_a_replay_panics() {
    let (mut messenger, [a]) = with_probes(["a"]);
    messenger.broadcast(Season(1));
    messenger[a].panic_on(Weather(1));
    panic_text(|| messenger.broadcast(Weather(1)));
    take_log();
    let [late] = probes(&mut messenger, ["late"]);
    messenger[late].panic_on(Season(1));
    panic_text(|| messenger.process());
    messenger.process();
    assert_log(["late: Season(1)", "late: Weather(1)"]);
}

#[test]
fn a_caught_panic_is_a_fault_and_the_next_listener_runs() {
    let (mut messenger, [a, _]) = with_probes(["a", "b"]);
    let faults = collect_faults(&mut messenger);
    messenger.catch_panics(true);
    messenger[a].panic_on(Ping(1));
    messenger.broadcast(Ping(1));
    assert_log(["a: Ping(1)", "b: Ping(1)"]);
    let [Fault::Panicked { listener, message, text, .. }] = &faults.take()[..] else { panic!("expected one fault") };
    assert_eq!((*listener, *message, text.as_str()), (a.into(), "table.ping", "boom"));

    messenger.catch_panics(false);
    assert_eq!(panic_text(|| messenger.broadcast(Ping(1))), "boom");
}

#[test]
fn a_panic_in_an_answer_is_caught_too() {
    let (mut messenger, [a]) = with_probes(["a"]);
    let faults = collect_faults(&mut messenger);
    messenger.catch_panics(true);
    messenger.with(a, |_, cx| cx.ask_then(Vote(0), |_, _| panic!("boom")));
    assert!(matches!(faults.take()[..], [Fault::Panicked { listener, .. }] if listener == a));
}

#[test]
fn a_panic_in_the_closure_of_with_or_run_always_unwinds() {
    let (mut messenger, [a]) = with_probes(["a"]);
    let faults = collect_faults(&mut messenger);
    messenger.catch_panics(true);
    assert_eq!(panic_text(|| messenger.run(|_| panic!("boom"))), "boom");
    let send_and_panic = |_: &mut Probe, cx: &mut Context| {
        cx.broadcast(Ping(1));
        panic!("boom")
    };
    assert_eq!(panic_text(|| messenger.with(a, send_and_panic)), "boom");
    messenger.process();
    assert_log(["a: Ping(1)"]);
    assert!(faults.borrow().is_empty());
}

#[test]
fn a_message_is_kept_when_the_work_that_goes_ahead_of_it_panics() {
    let mut messenger = Messenger::new();
    messenger.broadcast(Weather(1));
    let [late] = probes(&mut messenger, ["late"]);
    messenger[late].panic_on(Weather(1));
    panic_text(|| messenger.broadcast(Ping(1)));
    messenger.process();
    assert_log(["late: Weather(1)", "late: Ping(1)"]);
}

#[test]
fn a_panic_in_a_drop_leaves_the_messenger_whole() {
    struct Grenade;

    impl Drop for Grenade {
        fn drop(&mut self) {
            panic!("boom");
        }
    }

    let (mut messenger, _) = with_probes(["a"]);
    let grenade = messenger.register(Grenade, ());
    messenger.register_in(grenade, Tracked("part"), ());
    assert_eq!(panic_text(|| messenger.remove(grenade)), "boom");
    assert!(!messenger.contains(grenade));
    messenger.broadcast(Ping(1));
    drop(messenger);
    assert_log(["part dropped", "a: Ping(1)"]);
}

#[test]
fn a_panic_in_a_hook_or_a_budget_loses_no_other_message() {
    let (mut messenger, _) = with_probes(["a"]);
    messenger.on_unheard(|_| panic!("boom"));
    messenger.enqueue(Parcel(Tracked("parcel")));
    (1..=2).for_each(|number| messenger.enqueue(Ping(number)));
    panic_text(|| messenger.process());
    panic_text(|| messenger.process_within(Budget::until(|| panic!("boom"))));
    messenger.process();
    assert_log(["parcel dropped", "a: Ping(1)", "a: Ping(2)"]);
}

#[test]
fn a_tap_a_filter_or_a_waiting_task_that_panics_has_not_heard() {
    let mut messenger = Messenger::new();
    let faults = collect_faults(&mut messenger);
    messenger.catch_panics(true);
    messenger.tap(All, |_, _| panic!("boom"));
    messenger.connect(Wire::on::<Ping>().filter(|_| panic!("boom")).run(|_, _| ()));
    messenger.run(|cx| cx.spawn(async |task| _ = task.next_where::<Ping>(|_| panic!("boom")).await));
    assert_eq!((messenger.broadcast(Ping(1)).heard, faults.take().len()), (0, 3));

    messenger.connect(Wire::on::<Pong>().run(|_, _| panic!("boom")));
    assert_eq!(messenger.broadcast(Pong(1)).heard, 1);
}
