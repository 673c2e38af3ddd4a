//! A list of texts in one buffer. To serde it is a list of strings.

use std::fmt;

use serde::de::{DeserializeSeed, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Texts {
    joined: String,
    ends: Vec<usize>,
}

impl Texts {
    pub(crate) fn with_room_for(other: &Self) -> Self {
        Self { joined: String::with_capacity(other.joined.len()), ends: Vec::with_capacity(other.len()) }
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    /// How many bytes it takes.
    pub(crate) fn weight(&self) -> usize {
        self.joined.capacity() + size_of_val(&*self.ends)
    }

    #[inline]
    pub(crate) fn get(&self, place: usize) -> &str {
        &self.joined[place.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[place]]
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        let mut start = 0;
        self.ends.iter().map(move |&end| &self.joined[std::mem::replace(&mut start, end)..end])
    }

    /// Adds the text that `append` appends.
    #[inline]
    pub(crate) fn push_with<R>(&mut self, append: impl FnOnce(&mut String) -> R) -> R {
        let result = append(&mut self.joined);
        self.ends.push(self.joined.len());
        result
    }
}

impl fmt::Debug for Texts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl Serialize for Texts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for Texts {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for Texts {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of strings")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut all: A) -> Result<Self, A::Error> {
        while all.next_element_seed(WithStr(|text: &str| self.push_with(|joined| joined.push_str(text))))?.is_some() {}
        Ok(self)
    }
}

/// Lends a string to `take`, with no allocation where the format can lend it.
pub(crate) fn with_str<'de, D: Deserializer<'de>, R>(from: D, take: impl FnOnce(&str) -> R) -> Result<R, D::Error> {
    // Some formats serve `deserialize_str` only from a small buffer.
    from.deserialize_string(WithStr(take))
}

struct WithStr<F>(F);

impl<'de, R, F: FnOnce(&str) -> R> DeserializeSeed<'de> for WithStr<F> {
    type Value = R;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<R, D::Error> {
        with_str(deserializer, self.0)
    }
}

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
