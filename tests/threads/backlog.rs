//! A remote hands a message back when the messenger is full or gone.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread;

use messenger::SendError;
use messenger::prelude::*;

use crate::{logging, numbered};

#[test]
fn remotes_and_the_queue_share_the_backlog() {
    let (mut messenger, log) = logging();
    let remote = messenger.remote();
    messenger.set_limits(Limits::default().with_backlog(3));
    messenger.enqueue(numbered(1));
    remote.enqueue(numbered(2)).unwrap();
    remote.enqueue(numbered(3)).unwrap();
    assert_eq!(remote.enqueue(numbered(4)), Err(SendError::Full(numbered(4))));
    assert_eq!(messenger.try_enqueue(numbered(5)), Err(SendError::Full(numbered(5))));

    messenger.process_within(Budget::messages(1));
    remote.enqueue(numbered(6)).unwrap();
    assert_eq!(remote.enqueue(numbered(7)), Err(SendError::Full(numbered(7))));
    messenger.process();
    assert_eq!(messenger[log].numbers(), [1, 2, 3, 6]);
}

#[test]
fn racing_threads_are_admitted_up_to_the_backlog_exactly() {
    let (mut messenger, _) = logging();
    messenger.set_limits(Limits::default().with_backlog(5_000));
    let remote = messenger.remote();
    let admitted: usize = thread::scope(|scope| {
        let send = || (0..2_000).filter(|&number| remote.enqueue(numbered(number)).is_ok()).count();
        [(); 8].map(|()| scope.spawn(send)).into_iter().map(|producer| producer.join().unwrap()).sum()
    });
    assert_eq!((admitted, messenger.process().delivered), (5_000, 5_000));
}

#[test]
fn a_dropped_messenger_is_gone_even_if_it_was_full() {
    let mut messenger = Messenger::new();
    messenger.set_limits(Limits::default().with_backlog(1));
    let remote = messenger.remote();
    remote.enqueue(numbered(1)).unwrap();
    drop(messenger);
    assert_eq!(remote.enqueue(numbered(2)), Err(SendError::Gone(numbered(2))));
}

#[test]
fn what_waits_is_dropped_with_the_messenger_though_a_remote_lives_on() {
    #[derive(Message)]
    struct Holding(#[expect(dead_code, reason = "held only to be dropped")] Arc<()>);

    let (mut messenger, held) = (Messenger::new(), Arc::new(()));
    let remote = messenger.remote();
    remote.enqueue(Holding(held.clone())).unwrap();
    drop(messenger);
    assert_eq!(Arc::strong_count(&held), 1);
}

#[test]
fn messages_of_any_size_fill_the_backlog_exactly_whoever_queues_them() {
    #[derive(Message)]
    struct Empty;
    #[derive(Message)]
    struct Wide(#[expect(dead_code, reason = "only its size matters")] [u64; 9]);
    const BACKLOG: usize = 40;

    let (mut messenger, log) = logging();
    messenger.set_limits(Limits::default().with_backlog(BACKLOG));
    let (remote, mut waiting) = (messenger.remote(), 0);
    // Stretches of one way and of several, each ending with the remote. The queue is now nearly empty and now full.
    for round in 0..200 {
        let ways = (0..round * 7 % 60).map(|step| if round % 3 == 0 { step % 4 } else { round % 4 });
        for way in ways.chain([3]) {
            let is_admitted = match way {
                0 => messenger.try_enqueue(Empty).is_ok(),
                1 => messenger.try_enqueue(Wide([0; 9])).is_ok(),
                2 => messenger.try_enqueue_to(log, Empty).is_ok(),
                _ => remote.enqueue(Empty).is_ok(),
            };
            assert_eq!(is_admitted, waiting < BACKLOG, "in round {round}, with {waiting} waiting");
            waiting += usize::from(is_admitted);
        }
        waiting -= messenger.process_within(Budget::messages(1 + round * 11 % 50)).delivered;
    }
}

#[test]
fn a_merge_that_panics_takes_up_no_room() {
    #[derive(Message)]
    #[message(coalesce(merge = fail))]
    struct Sum;
    fn fail(_: &mut Sum, _: Sum) {
        panic!("a careless merge");
    }

    let mut messenger = Messenger::new();
    messenger.set_limits(Limits::default().with_backlog(2));
    let remote = messenger.remote();
    assert!(remote.enqueue(Sum).is_ok() && remote.enqueue(Sum).is_ok());
    assert!(catch_unwind(AssertUnwindSafe(|| messenger.process())).is_err());
    assert_eq!((messenger.queued(), [1, 2].map(|number| remote.enqueue(numbered(number)).is_ok())), (1, [true, false]));
}
