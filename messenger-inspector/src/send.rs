//! Sending a message that was typed as JSON.

use std::panic::{AssertUnwindSafe, catch_unwind};

use messenger::{ListenerId, Messenger};
use serde::de::IgnoredAny;

/// It goes through the queue, so that the game delivers it with whatever state it lends to its handlers.
pub(crate) fn enqueue(messenger: &mut Messenger, name: &str, json: &str, target: &str) -> Result<(), String> {
    serde_json::from_str::<IgnoredAny>(json).map_err(|error| format!("That is not JSON: {error}"))?;
    let target = (!target.is_empty()).then(|| find(messenger, target)).transpose()?.map(Into::into);
    let value = &mut serde_json::Deserializer::from_str(json);
    // A type's own `Deserialize` runs before anything is changed, and a slip of the finger should not end the game.
    match catch_unwind(AssertUnwindSafe(|| messenger.enqueue_named(name, target, value))) {
        Ok(result) => result.map_err(|error| format!("It was not sent: {error}")),
        Err(_) => Err("It was not sent: reading the message panicked.".to_owned()),
    }
}

fn find(messenger: &Messenger, target: &str) -> Result<ListenerId, String> {
    let by_number = || {
        let number: u64 = target.strip_prefix('#')?.parse().ok()?;
        messenger.listeners().into_iter().find(|listener| listener.number == number).map(|listener| listener.id)
    };
    messenger.find(target).or_else(by_number).ok_or_else(|| format!("No listener has the path or number `{target}`."))
}
