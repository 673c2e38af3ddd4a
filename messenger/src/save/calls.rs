//! The calls that need a `save` message's type.

use super::ron_payloads;
use super::version::FIRST_VERSION;
use crate::codec;
use crate::model::message::AnyMessage;
use crate::save::types::Saveable;

pub(crate) type Value = Box<dyn AnyMessage>;

pub(crate) struct TextCalls {
    pub(crate) write: fn(&dyn AnyMessage, &mut String) -> Result<(), codec::Error>,
    pub(crate) verify: fn(&str, &mut String) -> Result<(), codec::Error>,
    pub(crate) digest: fn(&dyn AnyMessage, &mut codec::Digest) -> Result<(), codec::Error>,
    /// The number is the snapshot's format.
    pub(crate) read: fn(&str, u32) -> Result<Value, String>,
}

impl TextCalls {
    pub(crate) fn of<M: Saveable>() -> Self {
        Self {
            write: |value, text| codec::write(value.downcast_ref::<M>().expect(OWN_TYPE), text),
            verify: codec::verify::<M>,
            digest: |value, digest| digest.add(value.downcast_ref::<M>().expect(OWN_TYPE)),
            read: |text, version| match version {
                FIRST_VERSION => Ok(Box::new(ron_payloads::read::<M>(text)?)),
                _ => Ok(Box::new(codec::read::<M>(text).map_err(|error| error.to_string())?)),
            },
        }
    }
}

const OWN_TYPE: &str = "calls are given their own message type";
