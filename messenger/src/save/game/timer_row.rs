//! A timer in a saved game. A game may have thousands, so each is stored as a tuple that is mostly numbers.

use std::fmt;

use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::reference::sign;
use super::refs::Ref;
use crate::model::time::Nanos;
use crate::save::ids::IdSort;
use crate::save::records::Maybe;

/// Its amounts are stored as signed, so that every format can hold the greatest, which stands for never.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Timer {
    /// The place of its setup.
    pub(super) setup: u32,
    /// A task's sleep has no sender, target or key.
    pub(super) sender: Ref,
    pub(super) target: Ref,
    pub(super) owner: Ref,
    pub(super) key: Maybe<String>,
    pub(super) clock: Ref,
    /// Its delay, or its period.
    pub(super) span: Nanos,
    /// The nanoseconds or frames that go with its setup's way of being due.
    pub(super) amount: u64,
}

impl Serialize for Timer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { setup, sender, target, owner, key, clock, span, amount } = self;
        let [sender, target, owner] = [sender, target, owner].map(|it| Short(it, IdSort::Listener));
        let clock = Short(clock, IdSort::Clock);
        (setup, sender, target, owner, key, clock, span.0.cast_signed(), amount.cast_signed()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Timer {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (setup, sender, target, owner, key, clock, span, amount) = Deserialize::deserialize(deserializer)?;
        let [sender, target, owner] = [sender, target, owner].map(|it| Field::into_ref(it, IdSort::Listener));
        let (clock, [span, amount]) = (Field::into_ref(clock, IdSort::Clock), [span, amount].map(i64::cast_unsigned));
        Ok(Self { setup, sender, target, owner, key, clock, span: Nanos(span), amount })
    }
}

/// A format for people can tell a number from a string, so there a live id of this sort is its number alone.
struct Short<'a>(&'a Ref, IdSort);

impl Serialize for Short<'_> {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self.0 {
            Ref::Live(its, number) if its == sign(self.1) && serializer.is_human_readable() => {
                number.serialize(serializer)
            }
            _ => self.0.serialize(serializer),
        }
    }
}

/// What a [`Short`] has written.
enum Field {
    Number(u32),
    Text(Ref),
}

impl Field {
    fn into_ref(self, sort: IdSort) -> Ref {
        match self {
            Self::Number(number) => Ref::live(sort, number as usize),
            Self::Text(reference) => reference,
        }
    }
}

impl<'de> Deserialize<'de> for Field {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match deserializer.is_human_readable() {
            true => deserializer.deserialize_any(FieldVisitor),
            false => deserializer.deserialize_string(FieldVisitor),
        }
    }
}

struct FieldVisitor;

impl Visitor<'_> for FieldVisitor {
    type Value = Field;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an id, or the number of one")
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Field, E> {
        number.try_into().map(Field::Number).map_err(|_| E::invalid_value(de::Unexpected::Unsigned(number), &self))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Field, E> {
        number.try_into().map(Field::Number).map_err(|_| E::invalid_value(de::Unexpected::Signed(number), &self))
    }

    fn visit_str<E>(self, text: &str) -> Result<Field, E> {
        Ok(Field::Text(text.into()))
    }
}
