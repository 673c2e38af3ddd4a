//! Tasks that nested calls wake, and tasks that make them.

use crate::caster::*;
use crate::common::*;

fn spawn(messenger: &mut Messenger, body: impl AsyncFnOnce(Task) + 'static) -> TaskId {
    messenger.run(|cx| cx.spawn(body))
}

#[test]
fn a_task_that_the_nested_message_wakes_or_spawns_runs_before_the_call_returns() {
    let (mut messenger, caster, [a]) = with_caster(["a"]);
    spawn(&mut messenger, async move |task| {
        task.next::<Roar>().await;
        task.with(caster, |me, cx| cx.resolve(me, Stab)).await;
    });
    messenger[a].on(Roar, |cx| cx.spawn(async |_| note("spawned")));
    messenger[caster].on(Ping(0), |me, cx| (cx.resolve(me, Roar), note("returned")));
    messenger.send_to(caster, Ping(0));
    assert_log(["caster: Ping(0)", "a: Roar", "a: Stab", "spawned", "returned"]);
}

#[test]
fn a_task_that_was_spawned_before_the_call_goes_on_waiting() {
    let (mut messenger, caster, _) = with_caster(["a"]);
    messenger[caster].on(Ping(0), |me, cx| (cx.spawn(async |_| note("spawned")), cx.resolve(me, Roar)));
    messenger.send_to(caster, Ping(0));
    assert_log(["caster: Ping(0)", "a: Roar", "spawned"]);
}

#[test]
fn a_task_that_was_woken_before_the_call_goes_on_waiting() {
    let (mut messenger, _) = with_probes(["a"]);
    for name in ["first", "second"] {
        spawn(&mut messenger, async move |task| {
            task.next::<Roar>().await;
            task.run(|cx| cx.resolve(&mut (), Stab)).await;
            note(name);
        });
    }
    messenger.broadcast(Roar);
    assert_log(["a: Roar", "a: Stab", "first", "a: Stab", "second"]);
}

#[test]
fn a_task_that_begins_to_wait_during_the_outer_message_misses_it() {
    let (mut messenger, caster, []) = with_caster([]);
    spawn(&mut messenger, async |task| {
        task.next::<Roar>().await;
        note(format!("task: {:?}", task.next::<Ping>().await));
    });
    messenger[caster].on(Ping(0), |me, cx| cx.resolve(me, Roar));
    assert_eq!(messenger.broadcast(Ping(0)).heard, 1);
    assert!(!take_log().iter().any(|line| line.starts_with("task")));
}

#[test]
fn the_waits_of_the_calling_task_end_afterwards() {
    let (mut messenger, _) = with_probes(["a"]);
    let id = spawn(&mut messenger, async |task| {
        let hearing = async { note(format!("task: {:?}", task.next::<Pong>().await)) };
        let calling = task.run(|cx| note(format!("{} heard", cx.resolve(&mut (), Pong(1)).heard)));
        futures::join!(hearing, calling);
    });
    assert_log(["a: Pong(1)", "2 heard", "task: Pong(1)"]);
    assert!(!messenger.is_running(id));
}

#[test]
fn a_task_that_its_own_call_aborts_finishes_that_closure_and_no_other() {
    let (mut messenger, caster, [a]) = with_caster(["a"]);
    messenger[a].on(Roar, move |cx| cx.abort_tasks(caster));
    messenger.with(caster, |_, cx| {
        cx.spawn(async move |task| {
            let local = (Tracked("local"), String::from("intact"));
            task.with(caster, |me, cx| (cx.resolve(me, Roar), note(&local.1))).await;
            task.run(|_| note("too late")).await;
            drop(local);
        })
    });
    assert_log(["a: Roar", "intact", "local dropped"]);
}

#[test]
fn a_panic_in_a_nested_handler_ends_the_calling_task_alone() {
    let (mut messenger, [a]) = with_probes(["a"]);
    messenger[a].panic_on(Stab);
    let [calling, other] = [true, false].map(|is_calling| {
        spawn(&mut messenger, async move |task| {
            task.next::<Roar>().await;
            task.run(|cx| is_calling.then(|| cx.resolve(&mut (), Stab))).await;
            note("went on");
        })
    });
    assert_eq!(panic_text(|| messenger.broadcast(Roar)), "boom");
    assert_eq!([calling, other].map(|task| messenger.is_running(task)), [false, true]);
    messenger.process();
    assert_log(["a: Roar", "a: Stab", "went on"]);
}

#[test]
fn a_task_that_waits_again_after_the_nested_message_still_hears_the_outer_one() {
    let (mut messenger, [a]) = with_probes(["a"]);
    spawn(&mut messenger, async |task| {
        loop {
            note(format!("task: {:?}", task.next::<Ping>().await));
        }
    });
    messenger.connect(Wire::on::<Ping>().filter(|ping| ping.0 == 1).call(a, |a, _, cx| _ = cx.resolve(a, Ping(2))));
    assert_eq!(messenger.broadcast(Ping(1)).heard, 3);
    assert_log(["a: Ping(1)", "a: Ping(2)", "task: Ping(2)", "task: Ping(1)"]);
}
