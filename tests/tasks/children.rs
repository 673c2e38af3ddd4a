//! Child tasks, ending all of a listener's tasks, and how long an outcome is known.

use crate::common::*;

async fn linger(task: Task, name: &'static str) {
    let _local = Tracked(name);
    task.sleep(ms(10)).await;
}

#[test]
fn a_child_acts_for_the_same_listener_on_its_clock_and_can_be_joined() {
    let (mut messenger, [orc]) = with_probes(["orc"]);
    let clock = messenger.own_clock(orc);
    messenger.clock_mut(clock).set_speed(2.0).unwrap();
    messenger.with(orc, |_, cx| {
        cx.spawn(async move |task| {
            let child = task.spawn(async move |task| {
                task.next::<Stab>().await;
                task.sleep(ms(10)).await;
                task.run(|cx| assert_eq!(cx.id(), orc)).await;
            });
            note(format!("joined {}", task.join(child.await).await));
        })
    });
    messenger.send_to(orc, Stab);
    messenger.advance(ms(5));
    assert_log(["orc: Stab", "joined true"]);
}

#[test]
fn children_end_with_their_parent_however_it_ends() {
    type End = fn(&mut Messenger, Id<Probe>, TaskId);
    let ends: [End; 4] = [
        |messenger, _, _| _ = messenger.broadcast(Ping(0)),
        |messenger, _, _| _ = panic_text(|| messenger.broadcast(Ping(1))),
        |messenger, _, parent| assert!(messenger.abort(parent)),
        |messenger, orc, _| assert!(messenger.remove(orc)),
    ];
    for end in ends {
        let mut messenger = Messenger::new();
        let (orc, faults) = (messenger.register(Probe::new("orc"), ()), collect_faults(&mut messenger));
        let body = async |task: Task| {
            let child = async |task: Task| {
                task.spawn(async |task| linger(task, "grandchild").await).await;
                linger(task, "child").await;
            };
            task.spawn(child).await;
            assert_eq!(task.next::<Ping>().await, Ping(0));
        };
        let parent = messenger.with(orc, |_, cx| cx.spawn(body)).unwrap();
        end(&mut messenger, orc, parent);
        messenger.process();
        let mut dropped = take_log();
        dropped.sort();
        assert_eq!(dropped, ["child dropped", "grandchild dropped"]);
        assert_eq!((messenger.next_due(), faults.take()), (None, vec![]));
    }
}

#[test]
fn a_parent_outlives_its_child() {
    let mut messenger = Messenger::new();
    messenger.run(|cx| {
        cx.spawn(async |task| {
            let child = task.spawn(async |task| linger(task, "child").await).await;
            task.sleep(ms(1)).await;
            assert!(task.run(|cx| cx.abort(child)).await);
            task.sleep(ms(1)).await;
            note(format!("joined {}", task.join(child).await));
        })
    });
    messenger.advance(ms(2));
    assert_log(["child dropped", "joined false"]);
}

#[test]
fn abort_tasks_ends_those_of_a_listener_and_its_parts_and_nothing_else() {
    let (mut messenger, ids @ [orc, sword, _]) = with_probes(["orc", "sword", "hero"]);
    messenger.set_owner(sword, orc).unwrap();
    let timer = messenger.schedule(Stab, Timer::after(ms(1)).to(orc));
    let body = async |task: Task| {
        let child = task.spawn(async |task| task.sleep(ms(10)).await).await;
        task.join(child).await;
        note("resumed");
    };
    let tasks = ids.map(|id| messenger.with(id, |_, cx| cx.spawn(body)).unwrap());
    assert_eq!((messenger.abort_tasks(orc), messenger.abort_tasks(orc)), (4, 0));
    assert_eq!(tasks.map(|task| messenger.is_running(task)), [false, false, true]);
    assert!(messenger.contains(sword) && messenger.timer(timer).is_some());
    messenger.remove(orc);
    assert_eq!(messenger.abort_tasks(orc), 0);
    messenger.advance(ms(10));
    assert_log(["resumed"]);
}

#[test]
fn a_task_that_aborts_its_listeners_tasks_is_not_resumed() {
    let (mut messenger, [orc]) = with_probes(["orc"]);
    messenger.with(orc, |_, cx| {
        cx.spawn(async |task| {
            task.run(|cx| note(cx.abort_tasks(cx.id()).to_string())).await;
            note("resumed");
        })
    });
    assert_log(["1"]);
}

#[test]
fn an_outcome_that_is_too_old_to_know_is_a_fault_and_never_true() {
    let mut messenger = Messenger::new();
    let faults = collect_faults(&mut messenger);
    let finished: Vec<_> = (0..=4096).map(|_| messenger.run(|cx| cx.spawn(async |_| ()))).collect();
    let line = line!() + 4;
    messenger.run(|cx| {
        cx.spawn(async move |task| {
            for &other in &finished[..2] {
                note(task.join(other).await.to_string());
            }
        })
    });
    assert_log(["false", "true"]);
    assert!(matches!(faults.take()[..], [Fault::Lost { message: "task", line: at, .. }] if at.line() == line));
}

#[test]
fn a_child_that_never_runs_because_its_parent_returns_is_reported() {
    let mut messenger = Messenger::new();
    let faults = collect_faults(&mut messenger);
    messenger.run(|cx| cx.spawn(async |task| _ = task.spawn(async |_| note("ran")).await));
    assert!(matches!(&*faults.take(), [Fault::Lost { cure, .. }] if cure.contains("`join` it first")));
    assert_log([]);

    messenger.run(|cx| {
        cx.spawn(async |task| {
            let child = task.spawn(async |_| note("ran")).await;
            task.run(|cx| cx.abort(child)).await;
        })
    });
    assert_eq!(faults.take(), []);
}
