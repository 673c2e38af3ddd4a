//! Futures and combinators that know nothing of the messenger.

use std::future::{self, Future};
use std::task::Poll;
use std::thread;

use futures::channel::oneshot;
use futures::future::{Either, join, select};
use futures::stream::{FuturesUnordered, StreamExt};

use crate::common::*;

fn await_oneshot(messenger: &mut Messenger) -> (oneshot::Sender<u32>, TaskId) {
    let (sender, receiver) = oneshot::channel();
    (sender, messenger.run(|cx| cx.spawn(async |_| note(format!("{:?}", receiver.await)))))
}

#[test]
fn a_oneshot_completed_on_another_thread_runs_its_task_in_the_next_advance_or_process() {
    let calls: [fn(&mut Messenger); 2] = [|messenger| messenger.advance(ms(0)), |messenger| _ = messenger.process()];
    for call in calls {
        let mut messenger = Messenger::new();
        messenger.clock_mut(ClockId::MAIN).pause();
        let (sender, _) = await_oneshot(&mut messenger);
        assert_eq!(messenger.next_due(), None);
        thread::spawn(|| sender.send(7)).join().unwrap().unwrap();
        assert_eq!(messenger.next_due(), Some(ms(0)));
        messenger.broadcast(Ping(1));
        assert_log([]);
        call(&mut messenger);
        assert_log(["Ok(7)"]);
    }
}

#[test]
fn an_ended_task_drops_its_end_of_the_channel() {
    let mut messenger = Messenger::new();
    let (sender, task) = await_oneshot(&mut messenger);
    messenger.abort(task);
    assert_eq!(sender.send(7), Err(7));
}

/// Notes each poll of `future`.
async fn watched(future: impl Future) {
    let mut future = Box::pin(future);
    future::poll_fn(|cx| {
        note("polled");
        future.as_mut().poll(cx).map(drop)
    })
    .await;
}

#[test]
fn a_waiting_task_is_not_polled() {
    let mut messenger = Messenger::new();
    messenger.run(|cx| {
        cx.spawn(async |task| watched(task.sleep(ms(1000))).await);
        cx.spawn(async |task| watched(task.next::<Ping>()).await);
        cx.spawn(async |_| watched(future::pending::<()>()).await);
    });
    assert_log(["polled"; 3]);
    for _ in 0..10 {
        messenger.advance(ms(1));
        messenger.enqueue(Pong(1));
        messenger.process();
    }
    assert_log([]);
}

#[test]
fn a_future_that_always_wakes_itself_runs_once_a_call() {
    let mut messenger = Messenger::new();
    let restless = future::poll_fn(|cx| {
        cx.waker().wake_by_ref();
        cx.waker().wake_by_ref();
        Poll::<()>::Pending
    });
    messenger.run(|cx| cx.spawn(async |_| watched(restless).await));
    messenger.process();
    messenger.advance(ms(1));
    assert_log(["polled"; 3]);
}

#[test]
fn a_waker_may_outlive_its_task_and_its_messenger() {
    let mut messenger = Messenger::new();
    let (sender, mut receiver) = oneshot::channel();
    messenger
        .run(|cx| cx.spawn(async |_| _ = sender.send(future::poll_fn(|cx| Poll::Ready(cx.waker().clone())).await)));
    let waker = receiver.try_recv().unwrap().unwrap();
    messenger.run(|cx| cx.spawn(async |_| watched(future::pending::<()>()).await));
    waker.wake_by_ref();
    messenger.process();
    drop(messenger);
    waker.wake();
    assert_log(["polled"]);
}

#[test]
fn join_waits_for_both_in_either_order() {
    for (ping_at, expected) in [(2, "Ping(1) at 5ms"), (8, "Ping(1) at 8ms")] {
        let mut messenger = Messenger::new();
        messenger.run(|cx| {
            cx.spawn(async |task| {
                let ((), ping) = join(task.sleep(ms(5)), task.next::<Ping>()).await;
                note(format!("{ping:?} at {:?}", task.run(|cx| cx.now()).await));
            })
        });
        messenger.schedule(Ping(1), Timer::after(ms(ping_at)));
        messenger.advance(ms(10));
        assert_log([expected]);
    }
}

#[test]
fn select_takes_the_first_and_dropping_the_loser_calls_it_off() {
    for (frame, expected) in [(2, "the message"), (8, "the sleep")] {
        let mut messenger = Messenger::new();
        messenger.run(|cx| {
            cx.spawn(async |task| {
                match select(task.sleep(ms(5)), task.next::<Ping>()).await {
                    Either::Left(_) => note("the sleep"),
                    Either::Right(_) => note("the message"),
                }
                task.next::<Roar>().await;
            })
        });
        messenger.advance(ms(frame));
        assert_eq!(messenger.broadcast(Ping(1)).heard, usize::from(frame < 5));
        assert_log([expected]);
        assert_eq!(messenger.next_due(), None);
    }
}

#[test]
fn a_combinator_with_wakers_of_its_own_keeps_to_the_timer_rules() {
    let mut messenger = Messenger::new();
    messenger.run(|cx| {
        cx.spawn(async |task| {
            let mut sleeps: FuturesUnordered<_> = [3, 1, 2].into_iter().map(|delay| task.sleep(ms(delay))).collect();
            while sleeps.next().await.is_some() {
                note(format!("{:?}", task.run(|cx| cx.now()).await));
            }
        })
    });
    messenger.advance(ms(10));
    assert_log(["1ms", "2ms", "3ms"]);
}
