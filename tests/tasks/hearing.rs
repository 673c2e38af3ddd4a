//! Waiting for messages.

use std::fmt::Debug;

use crate::common::*;

/// Starts a task of `listener` that notes the next `M`.
fn await_next<M: Message + Clone + Debug>(messenger: &mut Messenger, listener: Id<Probe>, name: &'static str) {
    messenger.with(listener, |_, cx| cx.spawn(async move |task| note(format!("{name}: {:?}", task.next::<M>().await))));
}

#[test]
fn next_takes_one_message_and_counts_as_heard_while_the_listener_goes_on_hearing() {
    let (mut messenger, [a]) = with_probes(["a"]);
    await_next::<Ping>(&mut messenger, a, "task");
    assert_eq!(messenger.broadcast(Pong(0)).heard, 1);
    assert_eq!(messenger.broadcast(Ping(1)).heard, 2);
    assert_eq!(messenger.broadcast(Ping(2)).heard, 1);
    assert_log(["a: Pong(0)", "a: Ping(1)", "task: Ping(1)", "a: Ping(2)"]);
}

#[test]
fn next_hears_a_direct_message_to_its_listener_or_an_owner_of_that() {
    let (mut messenger, [orc, sword, elf]) = with_probes(["orc", "sword", "elf"]);
    messenger.set_owner(sword, orc).unwrap();
    await_next::<Ping>(&mut messenger, orc, "orc's task");
    await_next::<Ping>(&mut messenger, sword, "sword's task");
    await_next::<Pong>(&mut messenger, sword, "sword's task");
    messenger.send_to(elf, Ping(1));
    messenger.send_to(sword, Ping(2));
    assert_log(["elf: Ping(1)", "sword: Ping(2)", "sword's task: Ping(2)"]);
    messenger.send_to(orc, Pong(3));
    assert_log(["orc: Pong(3)", "sword: Pong(3)", "sword's task: Pong(3)"]);
}

#[test]
fn next_where_passes_over_the_rest_without_hearing_them() {
    let mut messenger = Messenger::new();
    messenger.run(|cx| cx.spawn(async |task| note(format!("{:?}", task.next_where(|ping: &Ping| ping.0 > 1).await))));
    assert_eq!([1, 2, 3].map(|number| messenger.broadcast(Ping(number)).heard), [0, 1, 0]);
    assert_log(["Ping(2)"]);
}

#[test]
fn a_woken_task_runs_ahead_of_waiting_follow_ups_so_a_then_b_misses_nothing() {
    let (mut messenger, [a]) = with_probes(["a"]);
    messenger[a].on(Ping(1), |cx| cx.broadcast(Pong(2)));
    messenger.run(|cx| {
        cx.spawn(async |task| {
            note(format!("task: {:?}", task.next::<Ping>().await));
            note(format!("task: {:?}", task.next::<Pong>().await));
        })
    });
    messenger.broadcast(Ping(1));
    assert_log(["a: Ping(1)", "task: Ping(1)", "a: Pong(2)", "task: Pong(2)"]);
}

#[test]
fn a_loop_of_next_hears_every_queued_message_once() {
    let mut messenger = Messenger::new();
    messenger.run(|cx| {
        cx.spawn(async |task| {
            loop {
                note(format!("{:?}", task.next::<Ping>().await));
            }
        })
    });
    (1..=3).for_each(|number| messenger.enqueue(Ping(number)));
    messenger.process();
    assert_log(["Ping(1)", "Ping(2)", "Ping(3)"]);
}

#[test]
fn next_listens_from_the_call_and_not_from_the_first_poll() {
    let mut messenger = Messenger::new();
    messenger.run(|cx| {
        cx.spawn(async |task| {
            let early = task.next::<Ping>();
            task.sleep(ms(1)).await;
            note(format!("{:?}", early.await));
        })
    });
    assert_eq!([1, 2].map(|number| messenger.broadcast(Ping(number)).heard), [1, 0]);
    messenger.advance(ms(1));
    assert_log(["Ping(1)"]);
}

#[test]
fn a_wait_that_is_dropped_hears_nothing() {
    let mut messenger = Messenger::new();
    messenger.run(|cx| {
        cx.spawn(async |task| {
            drop(task.next::<Ping>());
            task.sleep(ms(1)).await;
        })
    });
    assert_eq!(messenger.broadcast(Ping(1)).heard, 0);
}

#[test]
fn tasks_hear_after_all_listeners_in_the_order_of_their_calls() {
    let (mut messenger, [a, b]) = with_probes(["a", "b"]);
    messenger.set_priority(a, i32::MAX);
    messenger.with(a, |_, cx| {
        cx.spawn(async |task| {
            task.sleep(ms(1)).await;
            note(format!("second to call: {:?}", task.next::<Vote>().await));
        })
    });
    await_next::<Vote>(&mut messenger, b, "first to call");
    messenger.advance(ms(1));
    let [last] = probes(&mut messenger, ["last"]);
    messenger.set_priority(last, i32::MIN);
    messenger.broadcast(Vote(0));
    assert_log(["a: Vote(0)", "b: Vote(1)", "last: Vote(2)", "first to call: Vote(3)", "second to call: Vote(3)"]);
}

#[test]
fn a_stop_hides_a_message_from_tasks() {
    let (mut messenger, [a]) = with_probes(["a"]);
    messenger[a].on(Ping(1), |cx| cx.stop());
    await_next::<Ping>(&mut messenger, a, "task");
    messenger.broadcast(Ping(1));
    messenger.send_to(a, Ping(1));
    messenger.broadcast(Ping(2));
    assert_log(["a: Ping(1)", "a: Ping(1)", "a: Ping(2)", "task: Ping(2)"]);
}

#[test]
fn next_waits_for_a_new_sticky_message_and_takes_no_replay() {
    let mut messenger = Messenger::new();
    messenger.broadcast(Weather(1));
    let [late] = probes(&mut messenger, ["late"]);
    await_next::<Weather>(&mut messenger, late, "task");
    messenger.set_enabled(late, false);
    messenger.set_enabled(late, true);
    messenger.broadcast(Weather(2));
    assert_log(["late: Weather(1)", "late: Weather(2)", "task: Weather(2)"]);
}

#[test]
fn a_task_that_waits_for_one_type_again_lists_its_waits_oldest_first() {
    let mut messenger = Messenger::new();
    messenger.run(|cx| {
        cx.spawn(async |task| {
            let (ping, _pong) = (task.next::<Ping>(), task.next::<Pong>());
            ping.await;
            task.next::<Ping>().await;
        })
    });
    let before = format!("{:?}", messenger.tasks().next().unwrap().waits.iter().rev().collect::<Vec<_>>());
    messenger.broadcast(Ping(1));
    assert_eq!(format!("{:?}", messenger.tasks().next().unwrap().waits), before);
}

#[test]
fn a_predicate_may_drop_its_own_wait() {
    use std::cell::Cell;
    use std::rc::Rc;

    let (mut messenger, wait) = (Messenger::new(), Rc::new(Cell::new(None)));
    let held = Rc::clone(&wait);
    messenger.run(|cx| {
        cx.spawn(async move |task| {
            let own = Rc::clone(&held);
            held.set(Some(task.next_where(move |_: &Ping| own.take().is_none())));
            drop(held);
            note(format!("{:?}", task.next::<Pong>().await));
        })
    });
    assert_eq!([1, 2].map(|number| messenger.broadcast(Ping(number)).heard), [0, 0]);
    assert_eq!(Rc::strong_count(&wait), 1);
    messenger.broadcast(Pong(3));
    assert_log(["Pong(3)"]);
}
