//! An id as a field of a record.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::reference::{Reference, sign};
use super::text::with_str;
use crate::save::ids::IdSort;

/// A listener, a wire, a task, a timer or a clock in a record. To serde it is the text of a [`Reference`], or empty for none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Ref {
    /// The usual one needs no allocation. It has its sign and its number.
    Live(u8, u32),
    Other(Box<str>),
}

impl Ref {
    pub(crate) fn live(sort: IdSort, number: usize) -> Self {
        Self::Live(sign(sort), number as u32)
    }

    pub(crate) fn is_empty(&self) -> bool {
        matches!(self, Self::Other(text) if text.is_empty())
    }

    #[inline]
    pub(crate) fn parse(&self, sort: IdSort) -> Option<Reference<'_>> {
        match self {
            &Self::Live(its, number) => (its == sign(sort)).then_some(Reference::Live(number as usize)),
            Self::Other(text) => Reference::parse(sort, text),
        }
    }

    fn with_text<R>(&self, take: impl FnOnce(&str) -> R) -> R {
        let (sign, number) = match self {
            &Self::Live(sign, number) => (sign, number),
            Self::Other(text) => return take(text),
        };
        // A sign, and room for any `u32`.
        let (mut bytes, mut buffer) = ([sign; 11], itoa::Buffer::new());
        let digits = buffer.format(number).as_bytes();
        bytes[1..=digits.len()].copy_from_slice(digits);
        take(str::from_utf8(&bytes[..=digits.len()]).expect("it is ASCII"))
    }
}

impl Default for Ref {
    fn default() -> Self {
        Self::Other(Box::default())
    }
}

impl From<&str> for Ref {
    fn from(text: &str) -> Self {
        let live = match *text.as_bytes() {
            [sign @ (b'#' | b't' | b'c'), b'0'] => Some(Self::Live(sign, 0)),
            [sign @ (b'#' | b't' | b'c'), b'1'..=b'9', ..] => text[1..].parse().ok().map(|it| Self::Live(sign, it)),
            _ => None,
        };
        live.unwrap_or_else(|| Self::Other(text.into()))
    }
}

impl From<String> for Ref {
    fn from(text: String) -> Self {
        Self::from(&*text)
    }
}

impl From<Ref> for String {
    fn from(reference: Ref) -> Self {
        reference.with_text(str::to_owned)
    }
}

impl fmt::Display for Ref {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.with_text(|text| f.write_str(text))
    }
}

impl Serialize for Ref {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.with_text(|text| serializer.serialize_str(text))
    }
}

impl<'de> Deserialize<'de> for Ref {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        with_str(deserializer, |text| Self::from(text))
    }
}
