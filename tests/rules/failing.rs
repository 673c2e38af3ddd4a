//! What a handler's `Err` does to a delivery.

use crate::common::*;

/// Fails on each `Ping(n)`, after it has resolved `Ping(n - 1)`.
struct Clumsy;

#[handler]
impl OnPing for Clumsy {
    fn _on_ping(&mut self, &Ping(left): &Ping, cx: &mut Context) -> Result<(), String> {
        if left > 0 {
            note(format!("{} failed within", cx.resolve_to(self, cx.id(), Ping(left - 1)).failed));
        }
        Err(format!("dropped {left}"))
    }
}

#[handler]
impl OnRoar for Clumsy {
    fn _on_roar(&mut self, _: &Roar, cx: &mut Context) -> Result<(), &'static str> {
        cx.broadcast(Ping(0));
        cx.stop();
        Err("startled")
    }
}

fn errors(faults: Vec<Fault>) -> Vec<String> {
    faults.iter().map(Fault::to_string).collect()
}

#[test]
fn failures_are_counted_among_those_who_heard_and_later_listeners_still_hear() {
    let mut messenger = Messenger::new();
    let faults = collect_faults(&mut messenger);
    let crowd = [(); 20].map(|()| messenger.register(Clumsy, All));
    probes(&mut messenger, ["a"]);
    let delivery = messenger.broadcast(Ping(0));
    assert_eq!((delivery.heard, delivery.failed, faults.take().len()), (21, 20, 20));
    assert_log(["a: Ping(0)"]);
    assert_eq!((messenger.send_to(crowd[0], Ping(0)).failed, messenger.broadcast(Pong(0)).failed), (1, 0));
}

#[test]
fn each_failure_counts_for_its_own_message() {
    let mut messenger = Messenger::new();
    let faults = collect_faults(&mut messenger);
    messenger.register(Clumsy, All);
    messenger.register(Clumsy, All);
    assert_eq!(messenger.broadcast(Ping(1)).failed, 2);
    assert_log(["1 failed within"; 2]);
    let each = ["`Clumsy` failed on `table.ping`: dropped 0", "`Clumsy` failed on `table.ping`: dropped 1"];
    assert_eq!(errors(faults.take()), each.repeat(2));
}

#[test]
fn what_the_handler_did_before_it_failed_stands() {
    let mut messenger = Messenger::new();
    let faults = collect_faults(&mut messenger);
    messenger.register(Clumsy, All);
    probes(&mut messenger, ["a"]);
    let delivery = messenger.broadcast(Roar);
    assert_eq!((delivery.stopped, delivery.failed), (true, 1));
    assert_log(["a: Ping(0)"]);
    assert_eq!(errors(faults.take())[0], "`Clumsy` failed on `combat.roar`: startled");
}

#[test]
fn a_failure_behind_a_wire_is_the_targets_and_an_observer_sees_it() {
    let mut messenger = Messenger::new();
    let (faults, clumsy) = (collect_faults(&mut messenger), messenger.register(Clumsy, ()));
    messenger.connect(Wire::on::<Stab>().map(|_| Ping(0)).to(clumsy));
    messenger.observe(All, |_, delivery, _| note(format!("{} failed", delivery.failed)));
    assert_eq!(messenger.broadcast(Stab).failed, 1);
    assert_log(["1 failed"]);
    assert!(matches!(faults.take()[..], [Fault::Failed { listener, .. }] if listener == clumsy));
}
