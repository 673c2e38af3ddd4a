//! Records that serde sees as one string.

use std::fmt;

use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

use crate::codec;

/// Rising numbers. Their text is the list of the steps from each to the next, starting at 0, since those are short.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Rising(pub(super) Vec<u32>);

struct Steps<'a>(&'a [u32]);

impl Serialize for Steps<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut last = 0;
        serializer.collect_seq(self.0.iter().map(|&number| number - std::mem::replace(&mut last, number)))
    }
}

impl Serialize for Rising {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut text = String::with_capacity(self.0.len() * 2 + 2);
        codec::write(&Steps(&self.0), &mut text).map_err(ser::Error::custom)?;
        serializer.serialize_str(&text)
    }
}

impl<'de> Deserialize<'de> for Rising {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let unreadable = |error| de::Error::custom(format_args!("`numbers` is not a list of steps: {error}"));
        let (mut numbers, mut last) = (with_str(deserializer, codec::read::<Vec<u32>>)?.map_err(unreadable)?, 0_u32);
        for number in &mut numbers {
            // No game has so many nodes, so a load refuses the greatest.
            last = last.saturating_add(*number);
            *number = last;
        }
        Ok(Self(numbers))
    }
}

/// Lends a string to `take`, with no allocation where the format can lend it.
pub(super) fn with_str<'de, D: Deserializer<'de>, R>(from: D, take: impl FnOnce(&str) -> R) -> Result<R, D::Error> {
    // Some formats serve `deserialize_str` only from a small buffer.
    from.deserialize_string(WithStr(take))
}

struct WithStr<F>(F);

impl<R, F: FnOnce(&str) -> R> Visitor<'_> for WithStr<F> {
    type Value = R;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    #[inline]
    fn visit_str<E>(self, text: &str) -> Result<R, E> {
        Ok(self.0(text))
    }
}
