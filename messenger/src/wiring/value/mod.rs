//! A message with its type taken away and nothing else lost.
//!
//! The layout is JSON's: a struct is a map, a unit variant is its name, and any other variant is a map of one entry.

mod ids;
mod misfit;
mod place;
mod quotient;
mod read;
mod write;

pub(super) use misfit::Misfit;
pub(super) use place::ValuePlace;
pub(super) use quotient::{Fraction, Quotient};
pub(super) use read::{Spelling, from_value};
pub(super) use write::to_value;

use crate::model::id::ListenerId;

/// The end of a sentence about a [`Value::Skipped`].
pub(super) const UNREADABLE: &str = "is left out by `skip_serializing_if`, and its value cannot be worked out";

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value {
    /// `()`, `None` or a unit struct.
    Nothing,
    /// A field that `skip_serializing_if` left out.
    Skipped,
    /// A field that carried over, and has given way to the same field under another name.
    Dropped,
    Some(Box<Value>),
    Bool(bool),
    Whole(i128),
    /// A whole number past `i128::MAX`.
    Huge(u128),
    /// Only an expression gives one.
    Quotient(Box<Quotient>),
    Single(f32),
    Float(f64),
    Text(String),
    Id(ListenerId),
    List(Vec<Value>),
    Map(Vec<(Value, Value)>),
}

impl Value {
    pub(super) fn text(text: &str) -> Self {
        Self::Text(text.to_owned())
    }

    pub(super) fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// A plain whole number, if both ways of dividing agree.
    pub(super) fn quotient(quotient: Quotient) -> Self {
        match quotient.whole {
            Ok(whole) if quotient.fraction == Fraction::Ratio(whole, 1) => Self::Whole(whole),
            _ => Self::Quotient(Box::new(quotient)),
        }
    }

    pub(super) fn as_quotient(&self) -> Option<Quotient> {
        match *self {
            Self::Whole(number) => Some(Quotient { whole: Ok(number), fraction: Fraction::Ratio(number, 1) }),
            Self::Quotient(ref quotient) => Some(**quotient),
            _ => None,
        }
    }

    /// What is inside `Some`.
    pub(super) fn plain(&self) -> &Self {
        if let Self::Some(inner) = self { inner.plain() } else { self }
    }

    pub(super) fn plain_mut(&mut self) -> &mut Self {
        if let Self::Some(inner) = self { inner.plain_mut() } else { self }
    }

    pub(super) fn field(&self, name: &str) -> Option<&Self> {
        self.entries().iter().find(|(key, _)| key.as_text() == Some(name)).map(|(_, value)| value)
    }

    /// Gives a map the field, in place of any that it had.
    pub(super) fn set_field(&mut self, name: &str, value: Self) {
        let Self::Map(entries) = self.plain_mut() else { return };
        match entries.iter_mut().find(|(key, _)| key.as_text() == Some(name)) {
            Some((_, place)) => *place = value,
            None => entries.push((Self::text(name), value)),
        }
    }

    /// A map with one entry.
    pub(super) fn named(name: &str, value: Self) -> Self {
        Self::Map(vec![(Self::text(name), value)])
    }

    /// The entries of a map; anything else has none.
    pub(super) fn entries(&self) -> &[(Self, Self)] {
        match self {
            Self::Map(entries) => entries,
            Self::Some(inner) => inner.entries(),
            _ => &[],
        }
    }

    pub(super) fn into_entries(self) -> Vec<(Self, Self)> {
        match self {
            Self::Map(entries) => entries,
            Self::Some(inner) => inner.into_entries(),
            _ => Vec::new(),
        }
    }

    /// Any number, as nearly as an `f64` can hold it.
    pub(super) fn as_float(&self) -> Option<f64> {
        match *self {
            Self::Whole(number) => Some(number as f64),
            Self::Huge(number) => Some(number as f64),
            Self::Quotient(ref number) => Some(number.fraction.to_float()),
            Self::Single(number) => Some(number.into()),
            Self::Float(number) => Some(number),
            _ => None,
        }
    }

    /// As `as_float`, but fails for a calculation that has a result only with its remainders dropped.
    pub(super) fn checked_float(&self) -> Result<Option<f64>, &'static str> {
        match (self, self.as_float()) {
            (Self::Quotient(_), Some(number)) if !number.is_finite() => Err("the result is no finite number"),
            (_, number) => Ok(number),
        }
    }

    /// What a designer would call it.
    pub(super) fn kind(&self) -> &'static str {
        match self {
            Self::Nothing | Self::Skipped | Self::Dropped => "`()`",
            Self::Some(inner) => inner.kind(),
            Self::Bool(_) => "a boolean",
            Self::Whole(_) | Self::Huge(_) | Self::Quotient(_) | Self::Single(_) | Self::Float(_) => "a number",
            Self::Text(_) => "text",
            Self::Id(_) => "a listener id",
            Self::List(_) => "a list",
            Self::Map(_) => "a value with fields",
        }
    }
}
