//! The calls that need a `save` message's type.

use std::any::Any;
use std::collections::VecDeque;
use std::mem;

use super::format::FIRST_VERSION;
use super::ron_payloads;
use crate::codec;
use crate::message::AnyMessage;
use crate::origin::Origin;
use crate::raw::Capsule;
use crate::save::types::Saveable;
use crate::state::{Alarm, State};
use crate::store::queue::Entry;
use crate::timing::alarm_for;

pub(super) type Value = Box<dyn AnyMessage>;
pub(super) type Values<'a> = Box<dyn Iterator<Item = &'a dyn AnyMessage> + 'a>;

pub(crate) struct Calls {
    pub(super) write: fn(&dyn AnyMessage, &mut String) -> Result<(), codec::Error>,
    pub(super) verify: fn(&str, &mut String) -> Result<(), codec::Error>,
    /// The number is the snapshot's format.
    pub(super) read: fn(&str, u32) -> Result<Value, String>,
    pub(super) queued: fn(&State) -> Values<'_>,
    /// Takes the queued values for which the slice, which has an item for each, says true.
    pub(super) take_queued: fn(&mut State, &[bool]) -> Box<dyn Any>,
    pub(super) append: fn(&mut State, Entry, Value, Option<Origin>),
    /// The flag says whether it is a broadcast.
    pub(super) alarm: fn(Value, bool) -> Capsule<dyn Alarm>,
}

impl Calls {
    pub(crate) fn of<M: Saveable>() -> Self {
        Self {
            write: |value, text| codec::write(value.downcast_ref::<M>().expect(OWN_TYPE), text),
            verify: codec::verify::<M>,
            read: |text, version| match version {
                FIRST_VERSION => Ok(Box::new(ron_payloads::read::<M>(text)?)),
                _ => Ok(Box::new(codec::read::<M>(text).map_err(|error| error.to_string())?)),
            },
            queued: |state| Box::new(state.queued_values::<M>().map(|value| value as &dyn AnyMessage)),
            take_queued: take_queued::<M>,
            append: |state, entry, value, origin| state.append(entry, unbox::<M>(value), origin),
            alarm: |value, is_broadcast| alarm_for(unbox::<M>(value), is_broadcast),
        }
    }
}

const OWN_TYPE: &str = "calls are given their own message type";

fn unbox<M: Saveable>(value: Value) -> M {
    *(value as Box<dyn Any>).downcast().expect(OWN_TYPE)
}

fn take_queued<M: Saveable>(state: &mut State, goes: &[bool]) -> Box<dyn Any> {
    let (values, mut taken) = (state.queued_values_mut::<M>(), VecDeque::new());
    for (value, &goes) in mem::take(values).into_iter().zip(goes) {
        if goes { &mut taken } else { &mut *values }.push_back(value);
    }
    Box::new(taken)
}
