//! The calls that need a `save` message's type.

use super::shape::{Shape, missing_fields, same_field, shape_at};
use super::value::{Misfit, Spelling, Value, from_value, to_value};
use crate::kernel::Letter;
use crate::model::message::AnyMessage;
use crate::model::payload::{AnyPayload, Payload};
use crate::save::types::{Saveable, SavedType};

type Build = fn(&Value, Option<&dyn Spelling>) -> Result<Box<dyn AnyMessage>, Misfit>;

pub(crate) struct ValueCalls {
    pub(super) shape_at: fn(&[&str]) -> Shape,
    pub(super) missing_fields: fn(&[&str]) -> Vec<&'static str>,
    pub(super) same_field: fn(&str, &str) -> bool,
    pub(super) take_apart: fn(&dyn AnyMessage) -> Result<Value, Misfit>,
    pub(super) build: Build,
    pub(super) open: fn(Letter<'_>) -> AnyPayload<'_>,
}

const OWN_TYPE: &str = "a type's calls are given only messages of that type";

impl ValueCalls {
    pub(crate) fn of<M: Saveable>() -> Self {
        Self {
            shape_at: shape_at::<M>,
            missing_fields: missing_fields::<M>,
            same_field: same_field::<M>,
            take_apart: |message| to_value(message.downcast_ref::<M>().expect(OWN_TYPE)),
            build: |value, spelt| Ok(Box::new(from_value::<M>(value, spelt)?)),
            open: |letter| match letter.open::<M>().expect(OWN_TYPE) {
                Payload::Shared(message) => Payload::Shared(message),
                Payload::Unique(message) => Payload::Unique(message),
            },
        }
    }
}

/// A message type that a file has named.
#[derive(Clone, Copy)]
pub(super) struct Named {
    pub(super) saved: &'static SavedType,
    pub(super) calls: &'static ValueCalls,
}

impl Named {
    pub(super) fn new(saved: &'static SavedType) -> Self {
        Self { saved, calls: saved.calls() }
    }

    pub(super) fn name(self) -> &'static str {
        self.saved.name()
    }

    /// What `value` looks like once it has been a message.
    pub(super) fn round_trip(self, value: &Value) -> Result<Value, Misfit> {
        (self.calls.take_apart)(&*(self.calls.build)(value, None)?)
    }

    pub(super) fn is(self, other: Self) -> bool {
        std::ptr::eq(self.saved, other.saved)
    }

    pub(super) fn shape_at(self, path: &[&str]) -> Shape {
        (self.calls.shape_at)(path)
    }
}
