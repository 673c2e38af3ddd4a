//! What remotes send arrives once, in each thread's order, when a `process` begins.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

use messenger::prelude::*;

use crate::{Log, Numbered, logging, numbered};

#[test]
fn a_remote_can_be_shared_between_threads() {
    fn is_shareable<T: Send + Sync + Clone + 'static>(_: T) {}
    is_shareable(Messenger::new().remote());
}

#[test]
fn eight_threads_deliver_everything_once_and_in_order() {
    const THREADS: usize = 8;
    const EACH: u32 = 100_000;
    let (mut messenger, log) = logging();
    let producers: Vec<_> = (0..THREADS)
        .map(|thread| {
            let remote = messenger.remote();
            thread::spawn(move || (0..EACH).for_each(|number| remote.enqueue(Numbered { thread, number }).unwrap()))
        })
        .collect();
    while !producers.iter().all(|producer| producer.is_finished()) {
        messenger.process();
    }
    producers.into_iter().for_each(|producer| producer.join().unwrap());
    messenger.process();

    let mut next = [0; THREADS];
    for message in &messenger[log].0 {
        assert_eq!(message.number, next[message.thread]);
        next[message.thread] += 1;
    }
    assert_eq!(next, [EACH; THREADS]);
}

#[test]
fn producers_that_never_stop_cannot_keep_a_process_from_ending() {
    const BACKLOG: usize = 1_000;
    let mut messenger = Messenger::new();
    messenger.set_limits(Limits::default().with_backlog(BACKLOG));
    // Each delivery sends another, so there is always more, however the threads are scheduled.
    let (remote, is_over) = (messenger.remote(), AtomicBool::new(false));
    let refill = remote.clone();
    messenger.connect(Wire::on::<Numbered>().run(move |message, _| _ = refill.enqueue(*message)));
    remote.enqueue(numbered(0)).unwrap();
    let batches: Vec<_> = thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                while !is_over.load(Relaxed) {
                    remote.enqueue(numbered(0)).unwrap_or_else(|_| thread::yield_now());
                }
            });
        }
        let batches = (0..200).map(|_| messenger.process().delivered).collect();
        is_over.store(true, Relaxed);
        batches
    });
    assert!(batches[0] > 0 && batches.iter().all(|&delivered| delivered <= BACKLOG), "{batches:?}");
}

#[test]
fn messages_join_the_queue_when_a_process_begins() {
    let (mut messenger, log) = logging();
    messenger.remote().enqueue(numbered(2)).unwrap();
    messenger.enqueue(numbered(1));
    assert_eq!(messenger.queued(), 1);
    assert_eq!(messenger.process_within(Budget::messages(1)).remaining, 1);
    messenger.remote().enqueue(numbered(3)).unwrap();
    messenger.process();
    assert_eq!(messenger[log].numbers(), [1, 2, 3]);
}

#[test]
fn a_direct_message_reaches_its_target_alone() {
    let (mut messenger, bystander) = logging();
    let (target, remote) = (messenger.register(Log::default(), ()), messenger.remote());
    thread::spawn(move || remote.enqueue_to(target, numbered(7)).unwrap()).join().unwrap();
    messenger.process();
    assert_eq!((messenger[target].numbers(), messenger[bystander].numbers()), (vec![7], vec![]));
}

#[test]
fn a_message_for_a_removed_target_is_not_broadcast() {
    let (mut messenger, bystander) = logging();
    let target = messenger.register(Log::default(), ());
    messenger.remote().enqueue_to(target, numbered(7)).unwrap();
    messenger.remove(target);
    let successor = messenger.register(Log::default(), General);
    messenger.process();
    assert!(messenger[bystander].0.is_empty() && messenger[successor].0.is_empty());
}

#[test]
fn messages_coalesce_as_they_join_the_queue() {
    #[derive(Message)]
    #[message(coalesce)]
    struct Progress(u32);

    let (mut messenger, log) = logging();
    messenger.connect(Wire::on::<Progress>().map(|progress| numbered(progress.0)).to(log));
    (1..=3).for_each(|percent| messenger.remote().enqueue(Progress(percent)).unwrap());
    assert_eq!(messenger.process().coalesced, 2);
    assert_eq!(messenger[log].numbers(), [3]);
}

#[test]
fn clear_drops_what_waits_and_leaves_the_remote_working() {
    let mut messenger = Messenger::new();
    let remote = messenger.remote();
    remote.enqueue(numbered(1)).unwrap();
    messenger.clear();
    let log = messenger.register(Log::default(), General);
    remote.enqueue(numbered(2)).unwrap();
    messenger.process();
    assert_eq!(messenger[log].numbers(), [2]);
}
