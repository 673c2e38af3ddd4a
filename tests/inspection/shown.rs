//! Reading saved listeners and queueing `save` messages without their types.

use messenger::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::json;

#[derive(Message, Serialize, Deserialize)]
#[message(save)]
struct Stalk {
    prey: Id<Wolf>,
}

#[listener(save)]
#[derive(Clone, Serialize, Deserialize)]
struct Wolf {
    prey: Option<Id<Wolf>>,
}

#[handler]
impl OnStalk for Wolf {
    fn _on_stalk(&mut self, stalk: &Stalk, _: &mut Context) {
        self.prey = Some(stalk.prey);
    }
}

#[test]
fn an_id_is_typed_as_a_path_or_a_number_and_shown_as_a_number() {
    let mut messenger = Messenger::new();
    let [grey, white] = [(); 2].map(|()| messenger.register(Wolf { prey: None }, All));
    messenger.set_key(grey, "grey").unwrap();
    let (number, tracer) = (format!("#{}", messenger.listeners()[1].number), messenger.trace(10));
    messenger.enqueue_named("general.stalk", None, json!({ "prey": "grey" })).unwrap();
    messenger.enqueue_named("general.stalk", Some(grey.into()), json!({ "prey": number })).unwrap();
    messenger.process();
    assert_eq!((messenger[grey].prey, messenger[white].prey), (Some(white), Some(grey)));
    assert!(messenger.fields_of(grey).unwrap().unwrap().contains(&number));
    assert_eq!(tracer.take().deliveries[1].payload, Some(format!("(prey:'{number}')")));

    let undeclared = messenger.register(7_u8, ());
    messenger.remove(grey);
    assert_eq!((messenger.fields_of(undeclared), messenger.fields_of(grey)), (None, None));
}

#[test]
fn what_does_not_fit_is_named_and_not_queued() {
    let mut messenger = Messenger::new();
    let den = messenger.group();
    messenger.set_key(den, "den").unwrap();
    for (name, value, cause) in [
        ("general.howl", json!(null), "no `save` message is named `general.howl`"),
        ("general.stalk", json!({}), "missing field `prey`"),
        ("general.stalk", json!({ "prey": "moon" }), "no listener has the path or number `moon`"),
        ("general.stalk", json!({ "prey": "den" }), "is not a `Wolf`"),
    ] {
        let error = messenger.enqueue_named(name, None, value).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    messenger.set_limits(Limits::default().with_backlog(0));
    let error = messenger.enqueue_named("general.stalk", None, json!({})).unwrap_err().to_string();
    assert!(error.contains("the queue is full"), "{error}");
    assert_eq!(messenger.queued(), 0);
}

#[test]
fn changes_follow_ids_so_that_a_removal_is_the_only_difference() {
    let mut messenger = Messenger::new();
    let pack = [(); 3].map(|()| messenger.register(Wolf { prey: None }, ()));
    for (wolf, seconds) in pack.into_iter().zip(1..) {
        messenger[wolf].prey = Some(pack[2]);
        messenger.own_clock(wolf);
        messenger.schedule(Stalk { prey: wolf }, Timer::after(std::time::Duration::from_secs(seconds)).owner(wolf));
    }
    let before = messenger.checkpoint().unwrap();
    messenger.remove(pack[0]);
    let after = messenger.checkpoint().unwrap();
    let changes = messenger.changes(&before, &after).unwrap();
    let subjects: Vec<_> = changes.iter().map(|it| it.subject.as_str()).collect();
    assert_eq!(subjects, ["listener `wolf` #0", "timer `general.stalk` #0", "clock `#0`"]);
    assert!(changes.iter().all(|it| it.right.is_none()));

    messenger[pack[1]].prey = Some(pack[1]);
    let changes = messenger.changes(&after, &messenger.checkpoint().unwrap()).unwrap();
    assert!(matches!(&changes[..], [it] if it.subject == "listener `wolf` #1" && it.field == "prey"), "{changes:?}");
}
