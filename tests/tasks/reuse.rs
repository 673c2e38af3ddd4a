//! A wait takes over the memory of an earlier one. Nothing of that one may show.

use std::cell::RefCell;
use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::pin::pin;
use std::rc::Rc;
use std::task::Poll;
use std::time::Duration;

use messenger::prelude::*;
use messenger::{Task, Wait};

#[derive(Message, Clone)]
struct Bell;

thread_local!(static ON_DROP: RefCell<Option<Box<dyn FnOnce()>>> = const { RefCell::new(None) });

#[derive(Message, Clone)]
struct Parcel;

impl Drop for Parcel {
    fn drop(&mut self) {
        ON_DROP.take().into_iter().for_each(|action| action());
    }
}

/// Its waits all have one type of predicate, and so can serve for each other.
fn any_parcel(task: &Task) -> Wait<Parcel> {
    task.next_where(|_| true)
}

#[test]
fn a_wait_that_begins_while_an_unread_value_is_dropped_keeps_its_predicate() {
    let mut messenger = Messenger::new();
    let id = messenger.run(|cx| {
        cx.spawn(async |task| {
            let (bell, unread) = (task.next::<Bell>(), any_parcel(&task));
            bell.await;
            let later = Rc::new(RefCell::new(None));
            let begun = Rc::clone(&later);
            ON_DROP.set(Some(Box::new(move || *begun.borrow_mut() = Some(any_parcel(&task)))));
            drop(unread);
            later.take().unwrap().await;
        })
    });
    messenger.broadcast(Parcel);
    messenger.broadcast(Bell);
    assert_eq!(messenger.broadcast(Parcel).heard, 1);
    assert!(!messenger.is_running(id));
}

#[test]
fn a_wait_that_is_dropped_before_the_messenger_learns_of_it_leaves_no_place_in_the_order() {
    let (mut messenger, heard) = (Messenger::new(), Rc::new(RefCell::new(Vec::new())));
    let (second, first) = (Rc::clone(&heard), Rc::clone(&heard));
    messenger.run(|cx| {
        cx.spawn(async move |task| {
            let (early, pause) = (RefCell::new(None), task.sleep(Duration::from_secs(2)));
            // The messenger learns of a wait from inside `run` as that returns, which this one does not.
            let mut step = pin!(task.run(|_| {
                early.replace(Some(task.next::<Bell>()));
                resume_unwind(Box::new(()))
            }));
            assert!(
                poll_fn(|cx| Poll::Ready(catch_unwind(AssertUnwindSafe(|| step.as_mut().poll(cx))).is_err())).await
            );
            drop(early.take());
            pause.await;
            task.next::<Bell>().await;
            second.borrow_mut().push("waits from 2 s");
        });
        cx.spawn(async move |task| {
            task.sleep(Duration::from_secs(1)).await;
            task.next::<Bell>().await;
            first.borrow_mut().push("waits from 1 s");
        })
    });
    messenger.advance(Duration::from_secs(3));
    messenger.broadcast(Bell);
    assert_eq!(heard.take(), ["waits from 1 s", "waits from 2 s"]);
}

#[test]
fn a_task_that_waits_again_after_a_pause_hears_only_from_then() {
    let (mut messenger, heard) = (Messenger::new(), Rc::new(RefCell::new(0)));
    let count = Rc::clone(&heard);
    messenger.run(|cx| {
        cx.spawn(async move |task| {
            loop {
                task.next::<Bell>().await;
                *count.borrow_mut() += 1;
                task.next_frame().await;
            }
        })
    });
    for round in 1..=3 {
        // An observer has the hearers worked out anew while the task is not waiting.
        assert_eq!(messenger.broadcast(Bell).heard, 1);
        let observer = messenger.observe(All, |_, _, _| {});
        messenger.remove(observer);
        assert_eq!([(); 2].map(|()| messenger.broadcast(Bell).heard), [0, 0]);
        messenger.advance(Duration::from_millis(16));
        assert_eq!(*heard.borrow(), round);
    }
}
