//! A task that ends is dropped, once, and never resumed.

use futures::future::join;

use crate::common::*;

/// Holds a local while it waits for both a sleep and a message.
async fn vigil(task: Task) {
    let _local = Tracked("local");
    join(task.sleep(ms(5)), task.next::<Bell>()).await;
    note("resumed");
}

#[derive(Message, Clone)]
struct Bell;

#[test]
fn removal_or_abort_drops_the_locals_once_and_leaves_no_timer_or_waiter() {
    let endings: [fn(&mut Messenger, Id<Probe>, TaskId); 4] = [
        |messenger, listener, _| assert!(messenger.remove(listener)),
        |messenger, _, task| assert!(messenger.abort(task)),
        |messenger, _, task| assert!(messenger.run(|cx| cx.abort(task))),
        |messenger, _, _| messenger.clear(),
    ];
    for end in endings {
        let (mut messenger, [a]) = with_probes(["a"]);
        let task = messenger.with(a, |_, cx| cx.spawn(vigil)).unwrap();
        end(&mut messenger, a, task);
        assert_log(["local dropped"]);
        assert!(!messenger.abort(task));
        assert_eq!((messenger.next_due(), messenger.broadcast(Bell).heard), (None, 0));
        messenger.advance(ms(10));
        drop(messenger);
        assert_log([]);
    }
}

#[test]
fn a_task_is_running_from_its_spawn_until_it_returns() {
    let mut messenger = Messenger::new();
    let task = messenger.run(|cx| {
        let task = cx.spawn(async |task| task.sleep(ms(1)).await);
        assert!(cx.is_running(task));
        task
    });
    assert!(messenger.is_running(task));
    messenger.advance(ms(1));
    assert!(!messenger.is_running(task));
}

#[test]
fn a_task_aborted_before_its_first_turn_never_runs() {
    Messenger::new().run(|cx| {
        let task = cx.spawn(vigil);
        assert!(cx.abort(task));
    });
    assert_log([]);
}

#[test]
fn a_task_that_was_woken_and_then_removed_is_not_resumed() {
    let (mut messenger, [a]) = with_probes(["a"]);
    messenger.with(a, |_, cx| {
        for name in ["first", "second"] {
            cx.spawn(async move |task| {
                task.next::<Bell>().await;
                note(name);
                task.run(|cx| cx.remove(cx.id())).await;
                note("resumed");
            });
        }
    });
    messenger.broadcast(Bell);
    assert_log(["first"]);
}

#[test]
fn a_task_that_aborts_itself_stops_there_but_its_messages_go_out() {
    let (mut messenger, _) = with_probes(["a"]);
    messenger.run(|cx| {
        cx.spawn(async |task| {
            let _local = Tracked("local");
            task.run(|cx| (cx.abort(task.id()), cx.broadcast(Ping(1)))).await;
            note("resumed");
        })
    });
    let mut log = take_log();
    log.sort();
    assert_eq!(log, ["a: Ping(1)", "local dropped"]);
}

async fn clumsy(task: Task) {
    let (_local, _sleep) = (Tracked("local"), task.sleep(ms(5)));
    task.next::<Bell>().await;
    task.run(|_| panic!("boom")).await;
}

#[test]
fn a_task_that_panics_ends_and_the_other_woken_tasks_are_kept() {
    let (mut messenger, [a]) = with_probes(["a"]);
    let task = messenger.with(a, |_, cx| cx.spawn(clumsy)).unwrap();
    messenger.run(|cx| {
        cx.spawn(async |task| {
            task.next::<Bell>().await;
            note("the other task");
        })
    });
    assert_eq!(panic_text(|| messenger.broadcast(Bell)), "boom");
    assert!(!messenger.abort(task));
    messenger.broadcast(Ping(1));
    assert_log(["local dropped", "the other task", "a: Ping(1)"]);
    assert_eq!(messenger.next_due(), None);
}

#[test]
fn a_caught_panic_ends_the_task_and_names_its_listener() {
    let (mut messenger, [a]) = with_probes(["a"]);
    let faults = collect_faults(&mut messenger);
    messenger.catch_panics(true);
    let task = messenger.with(a, |_, cx| cx.spawn(clumsy)).unwrap();
    messenger.broadcast(Bell);
    assert_log(["local dropped"]);
    assert!(!messenger.abort(task) && messenger.contains(a));
    assert!(matches!(&faults.take()[..], [Fault::Panicked { listener, text, .. }] if *listener == a && text == "boom"));
}

#[test]
fn a_task_that_finishes_leaves_no_timer_even_for_a_wait_that_it_gave_away() {
    let mut messenger = Messenger::new();
    messenger.run(|cx| {
        cx.spawn(async |task| {
            let waits = (task.sleep(ms(5)), task.next::<Bell>());
            task.run(|cx| cx.register(waits, ())).await;
        })
    });
    assert_eq!((messenger.next_due(), messenger.broadcast(Bell).heard), (None, 0));
}
