//! Copying the message of a repeating timer, so that each firing starts from the scheduled value.
//!
//! A snapshot may hold such a timer of a `mutable` message that is not `Clone`. That one is copied through its text.

use std::cell::RefCell;
use std::rc::Rc;

use crate::model::id::ListenerId;
use crate::model::message::AnyMessage;
use crate::save::calls::{Calls, Value};
use crate::save::ids::{IdCodec, with_codec};
use crate::save::types;
use crate::save::version::VERSION;

/// Writes each id as its place in a list.
#[derive(Default)]
struct Numbered(RefCell<Vec<ListenerId>>);

impl IdCodec for Numbered {
    fn write(&self, id: ListenerId) -> Result<String, String> {
        let mut ids = self.0.borrow_mut();
        ids.push(id);
        Ok((ids.len() - 1).to_string())
    }

    fn read(&self, text: &str) -> Result<Option<ListenerId>, String> {
        Ok(text.parse().ok().and_then(|at: usize| self.0.borrow().get(at).copied()))
    }
}

pub(super) fn try_copy(message: &dyn AnyMessage) -> Result<Value, String> {
    if let Some(copy) = message.duplicate() {
        return Ok(copy);
    }
    let calls: &Calls = types::by_name(message.name()).map_err(|_| "its stable name is not its own")?.calls();
    with_codec(Rc::<Numbered>::default(), || {
        let mut text = String::new();
        (calls.write)(message, &mut text).map_err(|error| error.to_string())?;
        (calls.read)(&text, VERSION)
    })
}

pub(super) fn copy(message: &dyn AnyMessage) -> Value {
    try_copy(message).expect("the same value was copied when it was restored")
}
