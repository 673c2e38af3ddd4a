//! An idle loop built on `on_wake` and `next_due` misses nothing.

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use messenger::prelude::*;

use crate::{Numbered, logging, numbered};

/// Only a lost wake takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// Gives a loop's way to sleep. A wake that comes first is kept, as by `thread::park` or an event loop's proxy.
fn sleeper(messenger: &mut Messenger) -> impl Fn() + use<> {
    let (wake, woken) = mpsc::sync_channel(1);
    messenger.on_wake(move || _ = wake.try_send(()));
    move || woken.recv_timeout(PATIENCE).expect("a wake was lost")
}

#[test]
fn a_message_before_the_last_look_is_seen_and_one_after_it_wakes() {
    let (mut messenger, _) = logging();
    let remote = messenger.remote();
    remote.enqueue(numbered(1)).unwrap();
    let sleep = sleeper(&mut messenger);
    assert_eq!(messenger.next_due(), Some(Duration::ZERO));

    messenger.process();
    assert_eq!(messenger.next_due(), None);
    remote.enqueue(numbered(2)).unwrap();
    sleep();
    assert_eq!(messenger.process().delivered, 1);
}

/// The other thread sends only when it is answered, so no later message can make up for a lost wake.
#[test]
fn a_rally_with_another_thread_never_stalls() {
    const STROKES: u32 = 5_000;
    let (mut messenger, log) = logging();
    let (sleep, remote, (answer, answered)) = (sleeper(&mut messenger), messenger.remote(), mpsc::channel());
    messenger.connect(Wire::on::<Numbered>().run(move |_, _| answer.send(()).unwrap()));
    let partner = thread::spawn(move || {
        for number in 0..STROKES {
            remote.enqueue(numbered(number)).unwrap();
            answered.recv().unwrap();
        }
    });
    while messenger[log].0.len() < STROKES as usize {
        if messenger.next_due().is_none() {
            sleep();
        }
        messenger.process();
    }
    partner.join().unwrap();
    assert!(messenger[log].numbers().into_iter().eq(0..STROKES));
}

#[test]
fn a_future_that_another_thread_completes_wakes_the_loop() {
    let (mut messenger, log) = logging();
    let (sleep, (finish, finished)) = (sleeper(&mut messenger), futures::channel::oneshot::channel());
    messenger.run(|cx| {
        cx.spawn(async move |task| {
            let number = finished.await.unwrap();
            task.run(move |cx| cx.broadcast(numbered(number))).await;
        })
    });
    assert_eq!(messenger.next_due(), None);
    thread::spawn(move || finish.send(5));
    sleep();
    assert_eq!(messenger.next_due(), Some(Duration::ZERO));
    messenger.process();
    assert_eq!(messenger[log].numbers(), [5]);
}

#[test]
fn a_refused_message_wakes_nobody() {
    let mut messenger = Messenger::new();
    messenger.set_limits(Limits::default().with_backlog(0));
    messenger.on_wake(|| panic!("there is nothing to do"));
    messenger.remote().enqueue(numbered(1)).unwrap_err();
    assert_eq!(messenger.next_due(), None);
}
