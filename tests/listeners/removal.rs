//! Ending listeners, and all that they own.

use crate::common::*;

/// Gives `owner` a part, and that part a wire, a timer and a task. Each notes its drop.
fn furnish(messenger: &mut Messenger, owner: impl Into<ListenerId>) {
    let part = messenger.register_in(owner, Tracked("part"), ());
    let (in_wire, in_task) = (Tracked("wire"), Tracked("task"));
    messenger.with(part, |_, cx| {
        cx.connect(Wire::on::<Ping>().run(move |_, _| note(format!("{in_wire:?} acted"))));
        cx.schedule(Parcel(Tracked("timer")), Timer::every(ms(1)));
        cx.spawn(async move |task| {
            task.sleep(ms(1)).await;
            note(format!("{in_task:?} woke"));
        });
    });
}

#[track_caller]
fn assert_furniture_dropped() {
    let mut log = take_log();
    log.sort();
    assert_eq!(log, ["part dropped", "task dropped", "timer dropped", "wire dropped"]);
}

#[test]
fn remove_ends_a_listener_with_all_that_it_owns() {
    let (mut messenger, [a, _]) = with_probes(["a", "b"]);
    furnish(&mut messenger, a);
    assert!(messenger.remove(a));
    assert_furniture_dropped();
    assert!(!messenger.remove(a));
    assert_eq!(messenger.next_due(), None);
    messenger.broadcast(Ping(1));
    assert_log(["b: Ping(1)"]);
}

#[test]
fn take_does_the_same_and_gives_the_listener_back() {
    let mut messenger = Messenger::new();
    let owner = messenger.register(Tracked("owner"), ());
    furnish(&mut messenger, owner);
    let taken = messenger.take(owner);
    assert_furniture_dropped();
    assert!(!messenger.contains(owner));
    drop(taken);
    assert_log(["owner dropped"]);
}

#[test]
fn dropping_the_messenger_drops_everything_once() {
    let mut messenger = Messenger::new();
    let owner = messenger.group();
    furnish(&mut messenger, owner);
    drop(messenger);
    assert_furniture_dropped();
}

#[test]
fn a_listener_can_remove_itself() {
    let (mut messenger, [a, _]) = with_probes(["a", "b"]);
    messenger[a].on(Ping(1), |cx| cx.remove(cx.id()));
    messenger.broadcast(Ping(1));
    messenger.broadcast(Ping(2));
    assert_log(["a: Ping(1)", "b: Ping(1)", "b: Ping(2)"]);
}

#[test]
fn a_very_deep_family_does_not_overflow_the_stack() {
    let mut messenger = Messenger::new();
    let root = messenger.group();
    let owner = (0..50_000).fold(root.into(), |owner: ListenerId, _| messenger.register_in(owner, 0_u8, ()).into());
    let leaf = messenger.register_in(owner, Probe::new("leaf"), All);
    messenger.set_enabled(root, false);
    messenger.send_to(root, Ping(1));
    messenger.set_enabled(root, true);
    messenger.send_to(root, Ping(2));
    messenger.remove(root);
    assert!(!messenger.contains(leaf));
    assert_log(["leaf: Ping(2)"]);
}

#[test]
fn clear_ends_every_listener_timer_task_and_message() {
    let mut messenger = Messenger::new();
    let owner = messenger.group();
    furnish(&mut messenger, owner);
    messenger.set_key(owner, "owner").unwrap();
    messenger.broadcast(Weather(1));
    messenger.enqueue(Moved(1));
    messenger.schedule(Ping(2), Timer::after(ms(1)));
    let ownerless = messenger.run(|cx| cx.spawn(async |task| task.sleep(ms(1)).await));

    messenger.clear();
    assert_furniture_dropped();
    assert_eq!((messenger.queued(), messenger.next_due(), messenger.find("owner")), (0, None, None));
    assert_eq!(messenger.latest::<Weather>(), None);
    assert!(!messenger.abort(ownerless));

    probes(&mut messenger, ["new"]);
    messenger.enqueue(Moved(2));
    messenger.advance(ms(5));
    messenger.process();
    assert_log(["new: Moved(2)"]);
}

#[test]
fn clear_keeps_clocks_limits_and_hooks() {
    let mut messenger = Messenger::new();
    let (ui, faults) = (messenger.add_clock("ui"), collect_faults(&mut messenger));
    note_unheard(&mut messenger);
    messenger.set_limits(Limits::default().with_backlog(1));
    messenger.clock_mut(ui).set_speed(2.0).unwrap();
    messenger.advance(ms(5));

    messenger.clear();
    messenger.advance(ms(5));
    assert_eq!((now(&messenger), messenger.clock(ui).now()), (ms(10), ms(20)));
    messenger.enqueue(Ping(1));
    messenger.enqueue(Ping(2));
    messenger.process();
    assert_eq!(faults.borrow().len(), 1);
    assert_log(["unheard table.ping"]);
}
