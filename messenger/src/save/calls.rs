//! The calls that need a `save` message's type.

use std::any::Any;
use std::collections::VecDeque;
use std::mem;

use crate::message::AnyMessage;
use crate::origin::Origin;
use crate::raw::Capsule;
use crate::save::types::Saveable;
use crate::state::{Alarm, State};
use crate::store::queue::Entry;
use crate::timing::alarm_for;

/// How deep RON goes into a payload, which keeps a file from overflowing the stack. Lowering it would break old saves.
const NESTING: usize = 128;

pub(super) type Value = Box<dyn AnyMessage>;
pub(super) type Values<'a> = Box<dyn Iterator<Item = &'a dyn AnyMessage> + 'a>;

pub(crate) struct Calls {
    pub(super) write: fn(&dyn AnyMessage) -> Result<String, ron::Error>,
    pub(super) read: fn(&str) -> Result<Value, String>,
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
            write: |value| ron().to_string(value.downcast_ref::<M>().expect(OWN_TYPE)),
            read: |text| match ron().from_str::<M>(text) {
                Ok(message) => Ok(Box::new(message)),
                Err(error) => Err(error.to_string()),
            },
            queued: |state| Box::new(state.queued_values::<M>().map(|value| value as &dyn AnyMessage)),
            take_queued: take_queued::<M>,
            append: |state, entry, value, origin| state.append(entry, unbox::<M>(value), origin),
            alarm: |value, is_broadcast| alarm_for(unbox::<M>(value), is_broadcast),
        }
    }
}

const OWN_TYPE: &str = "calls are given their own message type";

fn ron() -> ron::Options {
    ron::Options::default().with_recursion_limit(NESTING)
}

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
