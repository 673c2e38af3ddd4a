//! `mem::forget` of what the messenger hands out leaves it usable.

use std::mem;
use std::time::Duration;

use messenger::prelude::*;

#[derive(Message, Clone)]
struct Knock;

struct Door(u32);

#[handler]
impl OnKnock for Door {
    fn _on_knock(&mut self, _: &Knock, cx: &mut Context) {
        mem::forget(cx.iter_mut::<Door>());
        self.0 += 1 + cx.try_state::<u32>().map_or(0, |lent| *lent);
    }
}

#[test]
#[expect(clippy::forget_non_drop, reason = "that they need no drop is what is tested")]
fn a_forgotten_loan_or_iterator_holds_nothing() {
    let mut messenger = Messenger::new();
    let doors = [0, 0].map(|knocks| messenger.register(Door(knocks), All));
    mem::forget(messenger.lend(&mut 100_u32));
    let mut all = messenger.iter_mut::<Door>();
    all.next();
    mem::forget(all);
    messenger.broadcast(Knock);
    assert_eq!(doors.map(|door| messenger[door].0), [1, 1]);
}

/// What is forgotten here leaks, so a reference to it is kept for the leak detector to find.
fn forget<T: 'static>(value: T) {
    static KEPT: std::sync::Mutex<Vec<usize>> = std::sync::Mutex::new(Vec::new());
    KEPT.lock().unwrap().push(Box::into_raw(Box::new(value)).expose_provenance());
}

#[test]
fn a_forgotten_guard_remote_probe_or_wait_changes_nothing() {
    let mut messenger = Messenger::new();
    let door = messenger.register(Door(0), All);
    forget((messenger.guard(door), messenger.remote(), messenger.probe::<Knock>()));
    let task = messenger.run(|cx| {
        cx.spawn(async move |task| {
            forget((task.clone(), task.next::<Knock>(), task.sleep(Duration::from_secs(1))));
            task.with(door, |door, _| door.0 += 10).await;
        })
    });
    assert!(!messenger.is_running(task));
    assert_eq!(messenger.broadcast(Knock).heard, 1);
    assert_eq!((messenger[door].0, messenger.next_due()), (11, None));
}
