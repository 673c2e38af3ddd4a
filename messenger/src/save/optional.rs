//! A field of a record that may have no value, but may not be left out: a lost `target` must not read as a broadcast.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use serde::de::{self, IntoDeserializer, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// How a file says that there is no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Spelling {
    /// Format 2's way. Unlike a null, it survives in TOML.
    False,
    /// Format 1's way.
    Null,
    /// The key was not there.
    Missing,
}

/// A field of this type needs `#[serde(default)]`, which marks it as missing for the snapshot to judge.
#[derive(Clone, Copy, Debug)]
pub(super) struct Optional<T> {
    value: Option<T>,
    spelling: Spelling,
}

impl<T> Optional<T> {
    /// Gives `None` if there is a value.
    pub(super) fn spelling(&mut self) -> Option<&mut Spelling> {
        self.value.is_none().then_some(&mut self.spelling)
    }
}

impl<T> Default for Optional<T> {
    fn default() -> Self {
        Self { value: None, spelling: Spelling::Missing }
    }
}

impl<T> From<Option<T>> for Optional<T> {
    fn from(value: Option<T>) -> Self {
        Self { value, spelling: Spelling::False }
    }
}

impl<T> Deref for Optional<T> {
    type Target = Option<T>;

    fn deref(&self) -> &Option<T> {
        &self.value
    }
}

impl<T: PartialEq> PartialEq for Optional<T> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl<T: Eq> Eq for Optional<T> {}

impl<T: Serialize> Serialize for Optional<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.value.is_none() && self.spelling == Spelling::False && serializer.is_human_readable() {
            serializer.serialize_some(&false)
        } else {
            self.value.serialize(serializer)
        }
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Optional<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_option(ValueOrNone(PhantomData))
    }
}

struct ValueOrNone<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for ValueOrNone<T> {
    type Value = Optional<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value, or `false` for none")
    }

    fn visit_none<E>(self) -> Result<Optional<T>, E> {
        Ok(Optional { value: None, spelling: Spelling::Null })
    }

    fn visit_unit<E: de::Error>(self) -> Result<Optional<T>, E> {
        self.visit_none()
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<Optional<T>, D::Error> {
        if deserializer.is_human_readable() { deserializer.deserialize_any(self) } else { value(deserializer) }
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Optional<T>, E> {
        if value { Err(E::invalid_value(Unexpected::Bool(true), &self)) } else { Ok(None.into()) }
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Optional<T>, E> {
        value(number.into_deserializer())
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Optional<T>, E> {
        value(number.into_deserializer())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Optional<T>, E> {
        value(text.into_deserializer())
    }
}

fn value<'de, T: Deserialize<'de>, D: Deserializer<'de>>(deserializer: D) -> Result<Optional<T>, D::Error> {
    T::deserialize(deserializer).map(|value| Some(value).into())
}
