//! Tying a listener's life to a value's.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::common::*;

#[test]
fn a_listener_lives_as_long_as_its_guard() {
    let (mut messenger, [a]) = with_probes(["a"]);
    let guard = messenger.guard(a);
    messenger.broadcast(Ping(1));
    drop(guard);
    messenger.broadcast(Ping(2));
    assert_log(["a: Ping(1)"]);
    assert!(!messenger.contains(a));
}

#[test]
fn a_dropped_guard_removes_its_listener_before_the_next_timer() {
    let (mut messenger, [a, _]) = with_probes(["a", "b"]);
    messenger.schedule(Ping(1), Timer::after(ms(1)).owner(a));
    drop(messenger.guard(a));
    messenger.advance(ms(1));
    assert_log([]);
}

#[test]
fn a_guard_dropped_by_a_handler_counts_before_the_next_message_of_any_kind() {
    let senders: [fn(&mut Messenger); 3] = [
        |messenger| {
            messenger.run(|cx| (1..=2).for_each(|number| cx.broadcast(Ping(number))));
        },
        |messenger| {
            (1..=2).for_each(|number| messenger.enqueue(Ping(number)));
            messenger.process();
        },
        |messenger| {
            messenger.schedule(Ping(1), Timer::after(ms(1)));
            messenger.schedule(Ping(2), Timer::after(ms(1)));
            messenger.advance(ms(1));
        },
    ];
    for send_two_pings in senders {
        let (mut messenger, [a, b]) = with_probes(["a", "b"]);
        let mut guard = Some(messenger.guard(a));
        messenger[b].on(Ping(1), move |_| drop(guard.take()));
        send_two_pings(&mut messenger);
        assert_log(["a: Ping(1)", "b: Ping(1)", "b: Ping(2)"]);
    }
}

#[test]
fn a_removed_listener_drops_the_guards_that_it_holds() {
    let (mut messenger, [a]) = with_probes(["a"]);
    let inner = messenger.register(messenger.guard(a), ());
    let outer = messenger.register(messenger.guard(inner), ());
    drop(messenger.guard(outer));
    assert_eq!(messenger.broadcast(Ping(1)).heard, 0);
}

#[test]
fn a_guard_may_outlive_its_messenger() {
    let mut messenger = Messenger::new();
    let listener = messenger.register(Tracked("listener"), ());
    let guard = messenger.guard(listener);
    drop(messenger);
    drop(guard);
    assert_log(["listener dropped"]);
}

#[test]
fn a_released_guard_lets_its_listener_live() {
    let (mut messenger, [a]) = with_probes(["a"]);
    assert_eq!(messenger.guard(a).release(), a);
    assert_eq!(messenger.broadcast(Ping(1)).heard, 1);
}

#[test]
fn every_call_that_changes_the_messenger_first_sees_to_a_dropped_guard() {
    type Call = fn(&mut Messenger, Id<Probe>, Id<Probe>) -> bool;
    let calls: [Call; 10] = [
        |messenger, _, heir| messenger.set_key(heir, "player").is_ok(),
        |messenger, old, heir| messenger.set_owner(heir, old).is_err(),
        |messenger, old, _| !messenger.remove(old),
        |messenger, old, _| messenger.take(old).is_none(),
        |messenger, old, _| messenger.get_mut(old).is_none(),
        |messenger, old, _| messenger.with(old, |_, _| ()).is_none(),
        |messenger, old, _| !messenger.listen(old, Table),
        |messenger, _, _| messenger.iter_mut::<Probe>().count() == 1,
        |messenger, _, _| messenger.cancel(Timers::all()) == 0,
        |messenger, _, _| messenger.pause(Timers::all()) == 0,
    ];
    for (number, call) in calls.into_iter().enumerate() {
        let (mut messenger, [old, heir]) = with_probes(["old", "heir"]);
        messenger.set_key(old, "player").unwrap();
        messenger.schedule(Stab, Timer::after(ms(1)).owner(old));
        drop(messenger.guard(old));
        assert!(call(&mut messenger, old, heir) && !messenger.contains(old), "call {number}");
    }
}

#[test]
fn a_guard_dropped_by_a_handler_frees_the_key_for_that_handler() {
    let (mut messenger, [old, heir]) = with_probes(["old", "heir"]);
    messenger.set_key(old, "player").unwrap();
    let guard = messenger.guard(old);
    messenger.run(|cx| {
        drop(guard);
        cx.set_key(heir, "player").unwrap();
    });
    assert_eq!(messenger.find("player"), Some(heir.into()));
}

#[test]
fn a_guard_dropped_by_a_handler_leaves_its_last_words_as_remove_does() {
    for is_dropped_first in [false, true] {
        let (mut messenger, [_, killer, later, victim]) = with_probes(["early", "killer", "later", "victim"]);
        let mut guard = Some(messenger.guard(victim));
        messenger[killer].on(Ping(1), move |cx| {
            drop(guard.take_if(|_| is_dropped_first));
            cx.send_to(victim, Ping(2));
            drop(guard.take());
        });
        messenger[later].on(Ping(1), move |cx| cx.send_to(victim, Ping(3)));
        messenger.broadcast(Ping(1));
        assert_log(["early: Ping(1)", "killer: Ping(1)", "later: Ping(1)", "victim: Ping(2)"]);
        assert!(!messenger.contains(victim));
    }
}

#[test]
fn a_guard_dropped_by_a_task_leaves_the_last_words_of_that_step() {
    let (mut messenger, [killer, victim]) = with_probes(["killer", "victim"]);
    let guard = messenger.guard(victim);
    messenger.with(killer, |_, cx| {
        cx.spawn(async move |task| {
            task.run(|cx| cx.send_to(victim, Ping(1))).await;
            drop(guard);
        })
    });
    assert_log(["victim: Ping(1)"]);
    assert!(!messenger.contains(victim));
}

#[test]
fn the_own_clock_of_a_listener_ends_with_its_guard() {
    let (mut messenger, [a, _]) = with_probes(["a", "b"]);
    let clock = messenger.own_clock(a);
    drop(messenger.guard(a));
    assert!(messenger.clock_mut(clock).is_paused());
    messenger.schedule(Ping(1), Timer::after(ms(1)).on(clock));
    messenger.advance(ms(1));
    assert_log([]);
}

#[test]
fn a_guard_dropped_after_an_enqueue_counts_as_that_handlers_remove() {
    let (mut messenger, [killer, victim]) = with_probes(["killer", "victim"]);
    let mut guard = Some(messenger.guard(victim));
    messenger[killer].on(Ping(1), move |cx| (cx.enqueue(Stab), drop(guard.take())));
    messenger.broadcast(Ping(1));
    assert_log(["killer: Ping(1)"]);
}

#[test]
fn a_panic_in_the_drop_of_a_guarded_listener_costs_the_next_call_nothing() {
    struct Bomb;

    impl Drop for Bomb {
        fn drop(&mut self) {
            panic!("boom");
        }
    }

    let calls: [fn(&mut Messenger); 4] = [
        |messenger| _ = messenger.broadcast(Ping(1)),
        |messenger| messenger.enqueue(Ping(1)),
        |messenger| _ = messenger.schedule(Ping(1), Timer::after(ms(0))),
        |messenger| {
            messenger.schedule(Ping(1), Timer::after(ms(5)));
            let bomb = messenger.register(Bomb, ());
            drop(messenger.guard(bomb));
            messenger.advance(ms(5));
        },
    ];
    for (number, call) in calls.into_iter().enumerate() {
        let (mut messenger, _) = with_probes(["a"]);
        if number < 3 {
            let bomb = messenger.register(Bomb, ());
            drop(messenger.guard(bomb));
        }
        let steps = [call, |messenger| _ = messenger.process(), |messenger| _ = messenger.process()];
        let panics = steps.map(|step| catch_unwind(AssertUnwindSafe(|| step(&mut messenger))).is_err());
        assert_eq!(panics.iter().filter(|&&it| it).count(), 1);
        messenger.advance(ms(0));
        assert_log(["a: Ping(1)"]);
    }
}
