//! The calls that need a `save` message's type.

use std::any::Any;

use super::ron_payloads;
use super::version::FIRST_VERSION;
use crate::codec;
use crate::kernel::TimerValue;
use crate::model::message::AnyMessage;
use crate::save::types::Saveable;

pub(crate) type Value = Box<dyn AnyMessage>;

pub(crate) struct TextCalls {
    pub(crate) write: fn(&dyn AnyMessage, &mut String) -> Result<(), codec::Error>,
    pub(crate) verify: fn(&str, &mut String) -> Result<(), codec::Error>,
    pub(crate) digest: fn(&dyn AnyMessage, &mut codec::Digest) -> Result<(), codec::Error>,
    /// The number is the snapshot's format.
    pub(crate) read: fn(&str, u32) -> Result<Value, String>,
    /// Gives it the form that `schedule` would have, which is quicker to copy than a box.
    pub(crate) unbox: fn(Value, bool) -> Result<TimerValue, Value>,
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
            unbox: |value, is_broadcast| match M::__OPTIONS.mutable && M::__cloner().is_none() {
                // Each firing would need a copy, which only serde can make.
                true => Err(value),
                false => Ok(TimerValue::new::<M>(*(value as Box<dyn Any>).downcast().expect(OWN_TYPE), is_broadcast)),
            },
        }
    }
}

const OWN_TYPE: &str = "calls are given their own message type";
