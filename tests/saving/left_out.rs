//! What is transient, and what `save` refuses to write.

use std::panic::{AssertUnwindSafe, catch_unwind};

use messenger::prelude::*;
use messenger::{RestoreProblem, SaveError};
use serde::{Deserialize, Serialize};

use crate::cast::*;

#[test]
fn transient_messages_lost_targets_and_tasks_are_listed() {
    let mut today = Arena::new();
    today.messenger.broadcast(Volume(1));
    today.messenger.with(today.warrior, |_, cx| cx.spawn_transient(async |task| task.sleep(secs(1)).await));
    today.messenger.run(|cx| cx.spawn_transient(async |task| task.next_frame().await));
    for count in 0..3 {
        today.messenger.schedule(Spark(count), Timer::after(secs(1)));
    }
    today.messenger.enqueue(Spark(4));
    today.messenger.enqueue_to(today.orc, Stab(5));
    today.messenger.remove(today.orc);
    today.messenger.enqueue_to(today.orc, Stab(6));
    today.messenger.enqueue(Stab(7));
    today.messenger.remote().enqueue(Stab(8)).unwrap();
    let snapshot = from_json(today.json()).unwrap();
    assert_eq!(
        snapshot.left_out(),
        [
            "queued `combat.stab`, whose target is gone (2)",
            "queued `general.spark`, transient",
            "sticky `general.volume`, transient",
            "timer `general.spark`, transient (3)",
            "message from a `Remote`, which joins the queue at the next `process`",
            "task of `warrior`, transient",
            "task, transient",
        ]
    );
    let mut tomorrow = Arena::restored(&snapshot);
    assert_eq!(tomorrow.messenger.save().unwrap().left_out(), NOTHING);
    assert_eq!(tomorrow.play(secs(9)), ["warrior: Stab(7) at 0ns"]);
}

#[test]
fn what_a_panic_interrupted_must_be_delivered_first_and_no_time_is_lost() {
    let mut today = Arena::new();
    today.messenger.connect(Wire::on::<Spark>().run(|_, cx| {
        cx.broadcast(Stab(0));
        panic!("a handler's mistake");
    }));
    today.messenger.schedule(Spark(1), Timer::after(secs(1)));
    today.messenger.schedule(Stab(2), Timer::after(secs(1)));
    today.messenger.schedule(Stab(3), Timer::after(secs(2)));
    catch_unwind(AssertUnwindSafe(|| today.messenger.advance(secs(5)))).unwrap_err();
    assert_eq!(today.messenger.save(), Err(SaveError::Interrupted));
    let error = today.messenger.restore(&Messenger::new().save().unwrap()).unwrap_err();
    assert_eq!(error.problems(), [RestoreProblem::Interrupted]);
    assert_mentions(error, &["panic", "`process`"]);
    today.messenger.process();
    assert_eq!(today.log.take().last().unwrap(), "warrior: Stab(0) at 1s");
    let mut tomorrow = today.reloaded();
    assert_eq!(tomorrow.play(secs(0)), ["warrior: Stab(2) at 1s", "warrior: Stab(3) at 2s"]);
    assert_eq!(tomorrow.messenger.clock(ClockId::MAIN).now(), secs(5));
}

fn refusal(message: impl Message) -> SaveError {
    let mut messenger = Messenger::new();
    messenger.enqueue(message);
    let error = messenger.save().unwrap_err();
    assert!(matches!(error, SaveError::Payload { .. }), "{error}");
    assert_eq!(messenger.queued(), 1);
    error
}

#[test]
fn a_payload_that_would_not_load_is_refused_when_saving() {
    #[derive(Message, Serialize, Deserialize)]
    #[message(save)]
    struct Lopsided {
        #[serde(skip_serializing)]
        _secret: u32,
    }

    assert_mentions(refusal(Lopsided { _secret: 1 }), &["general.lopsided", "would not load", "_secret"]);
}

#[test]
fn a_payload_that_cannot_be_written_is_refused() {
    #[derive(Message, Serialize, Deserialize)]
    #[message(save)]
    enum Vow {
        #[serde(skip)]
        Unspoken,
    }

    assert_mentions(refusal(Vow::Unspoken), &["general.vow", "cannot be written", "Unspoken"]);
}

#[test]
fn a_payload_is_refused_as_too_deep_or_else_loads() {
    #[derive(Message, Serialize, Deserialize)]
    #[message(save)]
    struct Chain {
        next: Option<Box<Chain>>,
    }

    let chain = |links| (0..links).fold(Chain { next: None }, |next, _| Chain { next: Some(Box::new(next)) });
    let saves = |&links: &usize| {
        let mut messenger = Messenger::new();
        messenger.enqueue(chain(links));
        messenger.save().map(|snapshot| messenger.restore(&snapshot).unwrap()).is_ok()
    };
    assert_eq!((0..200).filter(saves).count(), 128);
    assert_mentions(refusal(chain(200)), &["general.chain", "nests too deeply"]);
}
