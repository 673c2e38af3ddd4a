//! When a task runs, and how it acts.

use crate::common::*;

#[test]
fn a_task_first_runs_as_a_follow_up() {
    let (mut messenger, [a, _]) = with_probes(["a", "b"]);
    messenger[a].on(Roar, |cx| {
        cx.send_to(cx.id(), Ping(1));
        cx.spawn(async |_| note("task"));
        cx.send_to(cx.id(), Ping(2));
    });
    messenger.broadcast(Roar);
    assert_log(["a: Roar", "b: Roar", "a: Ping(1)", "task", "a: Ping(2)"]);
}

#[test]
fn with_and_run_let_no_message_in_between() {
    let (mut messenger, [a]) = with_probes(["a"]);
    messenger.run(|cx| {
        cx.spawn(async move |task| {
            task.run(|cx| cx.broadcast(Ping(1))).await;
            task.with(a, |probe, _| probe.name = "renamed").await;
            note("waits");
            task.next_frame().await;
        })
    });
    assert_log(["waits", "renamed: Ping(1)"]);
}

#[test]
fn with_acts_as_any_listener_and_gives_none_for_one_that_is_gone() {
    let (mut messenger, [a, b]) = with_probes(["a", "b"]);
    messenger.with(a, |_, cx| {
        cx.spawn(async move |task| {
            let borrowed = String::from("a local");
            let answer = task.with(b, |probe, cx| (probe.name, cx.id() == b, borrowed.len())).await;
            assert_eq!(answer, Some(("b", true, 7)));
            task.run(|cx| cx.remove(b)).await;
            assert_eq!(task.with(b, |_, _| ()).await, None);
            note("done");
        })
    });
    assert_log(["done"]);
}

#[test]
fn run_acts_for_the_tasks_listener_and_what_it_starts_outlives_the_task() {
    let (mut messenger, [a]) = with_probes(["a"]);
    messenger[a].on(Ping(1), move |cx| assert_eq!(cx.sender(), Some(a.into())));
    messenger.with(a, |_, cx| {
        cx.spawn(async move |task| {
            task.run(|cx| {
                assert_eq!(cx.id(), a);
                cx.get_mut(a).unwrap().name = "renamed";
                cx.schedule(Ping(1), Timer::after(ms(1)));
            })
            .await;
        })
    });
    messenger.advance(ms(1));
    assert_log(["renamed: Ping(1)"]);
}

#[test]
fn a_task_reaches_the_state_lent_to_the_call_that_wakes_it() {
    let mut messenger = Messenger::new();
    messenger.run(|cx| {
        cx.spawn(async |task| {
            task.sleep(ms(1)).await;
            task.run(|cx| *cx.state::<u32>() += 1).await;
        })
    });
    let mut gold = 5_u32;
    messenger.lend(&mut gold).advance(ms(1));
    assert_eq!(gold, 6);
}

#[test]
fn each_step_counts_towards_the_cascade_and_a_dropped_step_ends_its_task() {
    let mut messenger = Messenger::new();
    let faults = collect_faults(&mut messenger);
    messenger.set_limits(Limits::default().with_cascade(100));
    let spinner = messenger.run(|cx| {
        cx.spawn(async |task| {
            let _local = Tracked("local");
            for _ in 0..1000 {
                task.run(|_| {}).await;
            }
            note("finished");
        })
    });
    assert_eq!(only_runaway(&faults), (vec!["task"], 1));
    assert_log(["local dropped"]);
    assert!(!messenger.abort(spinner));
}

#[test]
fn a_runaway_ends_the_tasks_that_wait_to_start_but_not_those_asleep() {
    let mut messenger = Messenger::new();
    let faults = collect_faults(&mut messenger);
    messenger.set_limits(Limits::default().with_cascade(3));
    let sleeper = messenger.run(|cx| cx.spawn(async |task| task.sleep(ms(1)).await));
    let starters = messenger.run(|cx| [(); 5].map(|()| cx.spawn(async |_| note("started"))));
    assert_eq!(only_runaway(&faults).1, 5);
    assert_eq!(starters.map(|task| messenger.abort(task)), [false; 5]);
    assert!(messenger.abort(sleeper));
    assert_log([]);
}

#[test]
fn a_task_that_answers_its_own_messages_is_a_runaway() {
    let mut messenger = Messenger::new();
    let faults = collect_faults(&mut messenger);
    messenger.set_limits(Limits::default().with_cascade(100));
    messenger.run(|cx| {
        cx.spawn(async |task| {
            for _ in 0..1000 {
                task.run(|cx| cx.broadcast(Ping(1))).await;
                task.next::<Ping>().await;
            }
        })
    });
    assert_eq!(only_runaway(&faults).0, ["table.ping"]);
}
