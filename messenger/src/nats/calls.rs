//! The calls that need a `save` message's type.

use super::json;
use crate::model::message::AnyMessage;
use crate::save::calls::Value;
use crate::save::types::Saveable;

/// Both give the reason for a refusal as text.
pub(crate) struct JsonCalls {
    pub(super) encode: fn(&dyn AnyMessage, &mut Vec<u8>) -> Result<(), String>,
    pub(super) decode: fn(&[u8]) -> Result<Value, String>,
}

impl JsonCalls {
    pub(crate) fn of<M: Saveable>() -> Self {
        Self {
            encode: |message, payload| json::write(message.downcast_ref::<M>().expect("it is this type"), payload),
            decode: |payload| Ok(Box::new(json::read::<M>(payload)?)),
        }
    }
}
