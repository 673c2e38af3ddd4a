//! Timers and tasks that end in the very call that made them.

use crate::common::*;

/// The message and the line of each loss, when an arrow hits an orc and acts so.
fn losses(act: impl Fn(&mut Context, Id<Probe>) + 'static) -> Vec<(&'static str, u32)> {
    let (mut messenger, [arrow, orc]) = with_probes(["arrow", "orc"]);
    let (faults, quiver) = (collect_faults(&mut messenger), messenger.group());
    messenger.set_owner(arrow, quiver).unwrap();
    messenger[arrow].on(Stab, move |cx| act(cx, orc));
    messenger.broadcast(Stab);
    let loss = |fault| match fault {
        Fault::Lost { listener, message, line, .. } if listener == arrow => (message, line.line()),
        other => panic!("expected a loss, not {other:?}"),
    };
    faults.take().into_iter().map(loss).collect()
}

fn soon() -> Timer {
    Timer::after(ms(1))
}

#[test]
fn a_timer_or_task_that_ends_with_its_maker_is_a_fault_in_either_order() {
    type Remove = fn(&mut Context) -> bool;
    let removals: [Remove; 2] = [|cx| cx.remove(cx.id()), |cx| cx.remove(cx.owner(cx.id()).unwrap())];
    for remove in removals {
        for removes_first in [false, true] {
            let line = line!() + 3;
            let found = losses(move |cx, orc| {
                assert!(!removes_first || remove(cx));
                cx.schedule(Ping(1), soon().to(orc));
                cx.schedule(Pong(1), soon());
                cx.spawn(async |_| note("ran"));
                assert!(removes_first || remove(cx));
            });
            assert_eq!(found, [("table.ping", line), ("table.pong", line + 1), ("task", line + 2)]);
            assert_log(["arrow: Stab", "orc: Stab"]);
        }
    }
}

#[test]
fn one_key_for_three_targets_loses_two_timers() {
    let line = line!() + 3;
    let found = losses(|cx, orc| {
        for target in [orc.into(), cx.id(), cx.group().into()] {
            cx.schedule(Ping(1), soon().to(target).key("poison"));
        }
    });
    assert_eq!(found, [("table.ping", line); 2]);
}

#[test]
fn a_plain_intent_is_no_fault() {
    let plain: [fn(&mut Context, Id<Probe>); 9] = [
        |cx, orc| _ = cx.schedule(Ping(1), soon().to(orc).owner(cx.id())),
        |cx, orc| _ = cx.schedule(Ping(1), soon().to(orc).owner(orc)),
        |cx, orc| _ = cx.schedule(Ping(1), soon().to(orc).unowned()),
        |cx, _| _ = cx.schedule(Ping(1), soon().to(cx.id())),
        |cx, _| _ = cx.schedule(Ping(1), Timer::every(ms(1)).times(0)),
        |cx, orc| _ = (cx.schedule(Ping(1), soon().to(orc)), cx.remove(orc)),
        |cx, orc| _ = (cx.remove(cx.id()), cx.schedule(Ping(1), soon().to(orc)), cx.remove(orc)),
        |cx, _| _ = (cx.schedule(Ping(1), soon()), cx.cancel(Timers::all())),
        |cx, _| _ = (cx.spawn(async |_| ()), cx.abort_tasks(cx.id())),
    ];
    for (number, act) in plain.into_iter().enumerate() {
        assert_eq!(losses(move |cx, orc| _ = (act(cx, orc), cx.remove(cx.id()))), [], "case {number}");
    }
}

#[test]
fn a_plain_replacement_is_no_fault() {
    let plain: [fn(&mut Context, Id<Probe>); 5] = [
        |cx, orc| _ = cx.schedule(Ping(1), soon().to(orc).key("poison")),
        |cx, _| _ = cx.schedule(Ping(1), soon().key("poison")),
        |cx, orc| {
            let target = cx.group();
            cx.schedule(Ping(1), soon().to(target).owner(orc).key("poison"));
        },
        |cx, _| _ = cx.spawn_as("fly", Overlap::Restart, async |_| ()),
        |cx, _| {
            let task = cx.spawn(async |_| ());
            cx.abort(task);
        },
    ];
    for (number, act) in plain.into_iter().enumerate() {
        assert_eq!(losses(move |cx, orc| (0..2).for_each(|_| act(cx, orc))), [], "case {number}");
    }
}

#[test]
fn what_a_later_call_ends_is_no_loss() {
    let (mut messenger, [arrow, wall, orc]) = with_probes(["arrow", "wall", "orc"]);
    let faults = collect_faults(&mut messenger);
    let plan = move |cx: &mut Context| {
        let target = cx.group();
        cx.schedule(Ping(1), soon().to(target).key("poison"));
        cx.spawn(async |task| task.sleep(ms(1)).await);
    };
    messenger[arrow].on(Roar, plan);
    messenger[arrow].on(Stab, plan);
    messenger[wall].on(Stab, move |cx| cx.remove(arrow));
    messenger[orc].on(Stab, move |cx| (plan(cx), cx.broadcast(Pong(1))));
    messenger[orc].on(Pong(1), |cx| cx.remove(cx.id()));
    messenger.broadcast(Roar);
    messenger.broadcast(Stab);
    assert_eq!((faults.take(), messenger.next_due()), (vec![], None));
}

#[test]
fn with_a_wire_and_a_tasks_step_are_calls_too() {
    fn poison_and_end(cx: &mut Context) {
        cx.schedule(Ping(1), soon());
        cx.remove(cx.id());
    }
    let (mut messenger, [a, b, c]) = with_probes(["a", "b", "c"]);
    let faults = collect_faults(&mut messenger);
    messenger.with(a, |_, cx| poison_and_end(cx));
    messenger.with(b, |_, cx| cx.spawn(async |task| task.run(poison_and_end).await));
    messenger.connect(Wire::on::<Roar>().call(c, |_, _, cx| poison_and_end(cx)));
    messenger.broadcast(Roar);
    assert_eq!(faults.borrow().len(), 3);
    assert_mentions(&faults.take()[0].to_string(), ["table.ping", "Probe", file!(), ".owner(target)", ".unowned()"]);
}

#[test]
fn with_no_hook_a_loss_is_counted_and_the_timer_still_ends() {
    let (mut messenger, [arrow, orc]) = with_probes(["arrow", "orc"]);
    messenger.with(arrow, |_, cx| (cx.schedule(Ping(1), soon().to(orc)), cx.remove(arrow)));
    assert_eq!((messenger.data_faults(), messenger.next_due()), (1, None));
}
