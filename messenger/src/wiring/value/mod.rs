//! A message with its type taken away and nothing else lost.
//!
//! Fields that only carry over travel in this form and never meet Rhai, whose numbers are too narrow for some of them.
//! The layout is JSON's: a struct is a map, a unit variant is its name, and any other variant is a map of one entry.

mod ids;
mod misfit;
mod read;
mod write;

pub(super) use misfit::Misfit;
pub(super) use read::{Spelling, from_value};
pub(super) use write::to_value;

use crate::id::ListenerId;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value {
    /// `()`, `None` or a unit struct.
    Nothing,
    /// A field that `skip_serializing_if` left out.
    Skipped,
    Some(Box<Value>),
    Bool(bool),
    Whole(i128),
    /// A whole number past `i128::MAX`.
    Huge(u128),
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
            Self::Single(number) => Some(number.into()),
            Self::Float(number) => Some(number),
            _ => None,
        }
    }

    /// What a designer would call it.
    pub(super) fn kind(&self) -> &'static str {
        match self {
            Self::Nothing | Self::Skipped => "`()`",
            Self::Some(inner) => inner.kind(),
            Self::Bool(_) => "a boolean",
            Self::Whole(_) | Self::Huge(_) | Self::Single(_) | Self::Float(_) => "a number",
            Self::Text(_) => "text",
            Self::Id(_) => "a listener id",
            Self::List(_) => "a list",
            Self::Map(_) => "a value with fields",
        }
    }
}
