//! Handles that meet a messenger other than their own.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::time::Duration;

use futures::FutureExt;
use messenger::prelude::*;

#[derive(Message)]
struct Poke;

#[test]
fn an_id_does_not_reach_what_another_messenger_keeps_in_the_same_slot() {
    let (mut ours, mut theirs) = (Messenger::new(), Messenger::new());
    let (text, number) = (ours.register("ours".to_owned(), ()), theirs.register(7_u8, ()));
    assert!(theirs.get(text).is_none() && theirs.take(text).is_none() && theirs.with(text, |_, _| ()).is_none());
    std::mem::swap(&mut ours, &mut theirs);
    assert_eq!((ours.get(text), ours.get(number)), (None, Some(&7)));
    assert_eq!(theirs[text], "ours");
}

#[test]
fn a_handler_may_swap_and_drop_a_messenger_that_it_is_lent() {
    let (mut outer, mut inner) = (Messenger::new(), Messenger::new());
    let (host, guest) = (outer.register("host".to_owned(), ()), inner.register("guest".to_owned(), ()));
    outer.lend(&mut inner).with(host, |host, cx| {
        let mut taken = std::mem::take(cx.state::<Messenger>());
        taken.with(guest, |guest, _| host.push_str(guest));
    });
    assert_eq!((outer[host].as_str(), inner.contains(guest)), ("hostguest", false));
}

fn escaped_task(messenger: &mut Messenger) -> Task {
    let hatch = Rc::new(RefCell::new(None));
    let inside = hatch.clone();
    messenger.run(|cx| {
        cx.spawn(async move |task| {
            inside.replace(Some(task.clone()));
            task.sleep(Duration::MAX).await;
        })
    });
    hatch.take().unwrap()
}

#[test]
fn a_task_handle_that_has_escaped_cannot_reach_the_state() {
    let mut messenger = Messenger::new();
    let task = escaped_task(&mut messenger);
    let is_refused = || catch_unwind(AssertUnwindSafe(|| task.run(|_| ()).now_or_never())).is_err();
    assert!(is_refused());
    assert!(messenger.run(|_| is_refused()));
    drop(messenger);
    assert!(is_refused());
    assert!(task.sleep(Duration::ZERO).now_or_never().is_none());
}

#[test]
fn a_task_cannot_enter_the_state_twice() {
    let mut messenger = Messenger::new();
    let refused = messenger.register(false, ());
    messenger.run(|cx| {
        cx.spawn(async move |task| {
            let nested = || task.run(|cx| cx.broadcast(Poke)).now_or_never();
            task.with(refused, |refused, _| *refused = catch_unwind(AssertUnwindSafe(nested)).is_err()).await;
        })
    });
    assert!(messenger[refused]);
}
