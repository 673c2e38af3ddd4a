//! A call first sees to dropped guards. If a `Drop` then panics, the call must still keep its message or its time.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use messenger::prelude::*;

const SECOND: Duration = Duration::from_secs(1);

#[derive(Message)]
#[message(transient)]
struct Bomb;

impl Drop for Bomb {
    fn drop(&mut self) {
        panic!("the bomb");
    }
}

#[derive(Message)]
#[message(transient)]
struct Knock;

#[listener(transient)]
struct Door(u32);

#[handler]
impl OnKnock for Door {
    fn _on_knock(&mut self, _: &Knock, _: &mut Context) {
        self.0 += 1;
    }
}

/// Makes `call` just after a guard has been dropped whose listener has a bomb on a timer. Gives the knocks that follow.
fn knocks_after(prepare: fn(&mut Messenger), call: impl FnOnce(&mut Messenger, Id<Door>)) -> u32 {
    let mut messenger = Messenger::new();
    let (door, bomber) = (messenger.register(Door(0), All), messenger.transient_group());
    prepare(&mut messenger);
    messenger.schedule(Bomb, Timer::after(SECOND * 60).owner(bomber));
    drop(messenger.guard(bomber));

    let panic = catch_unwind(AssertUnwindSafe(|| call(&mut messenger, door))).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&"the bomb"));
    assert!(!messenger.contains(bomber));
    messenger.process();
    messenger.advance(SECOND);
    messenger.iter::<Door>().map(|(_, door)| door.0).sum()
}

#[test]
fn a_queued_message_is_kept() {
    assert_eq!(knocks_after(|_| {}, |messenger, _| messenger.enqueue(Knock)), 1);
    assert_eq!(knocks_after(|_| {}, |messenger, door| messenger.enqueue_to(door, Knock)), 1);
}

#[test]
fn a_timer_is_kept() {
    assert_eq!(knocks_after(|_| {}, |messenger, _| _ = messenger.schedule(Knock, Timer::after(SECOND))), 1);
}

#[test]
fn a_listener_that_was_to_be_taken_stays() {
    let prepare = |messenger: &mut Messenger| _ = messenger.broadcast(Knock);
    assert_eq!(knocks_after(prepare, |messenger, door| _ = messenger.take(door)), 1);
}

#[cfg(feature = "serde")]
#[test]
fn time_is_kept_while_a_tape_records() {
    let prepare = |messenger: &mut Messenger| {
        messenger.start_tape(SECOND * 60).unwrap();
        messenger.schedule(Knock, Timer::after(SECOND * 2));
    };
    assert_eq!(knocks_after(prepare, |messenger, _| messenger.advance(SECOND)), 1);
}
