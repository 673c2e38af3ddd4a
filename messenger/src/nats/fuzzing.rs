//! A way into the decoding that needs no server. It exists only under `cargo fuzz`.

use std::panic::Location;

use super::import::IMPORTED;
use super::subjects::{Incoming, Subjects};
use crate::api::Messenger;
use crate::model::category::{Categories, CategorySet};

/// Queues what a bridge with this `prefix` and these `imports` would, or says why not.
#[doc(hidden)]
pub fn __receive(
    messenger: &mut Messenger,
    prefix: &str,
    imports: impl Categories,
    subject: &str,
    payload: &[u8],
) -> Result<(), String> {
    let subjects = Subjects::new(prefix, &[], &[CategorySet::of(imports)]).expect("the bridge is set up rightly");
    let Incoming::Imported(topic) = subjects.incoming(subject) else {
        return Err("the subject is not imported".to_owned());
    };
    let message = (subjects.topic(topic).calls.decode)(payload)?;
    messenger.edit().enqueue_boxed(IMPORTED, message, Location::caller());
    Ok(())
}
