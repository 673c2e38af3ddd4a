//! Why a value does not make a message.

use std::error::Error;
use std::fmt;

use serde::{de, ser};

/// A longer path would crowd the cause out of a fault.
const MAX_FIELDS_SHOWN: usize = 8;

#[derive(Debug)]
pub(in crate::wiring) struct Misfit {
    /// The fields that lead to the trouble, innermost first.
    within: Vec<String>,
    text: String,
    /// The field that has no value, if that is the trouble.
    pub(in crate::wiring) missing: Option<&'static str>,
    /// The field that has two, one of them under an alias.
    pub(in crate::wiring) repeated: Option<&'static str>,
    /// The variants of the enum that was given some other.
    pub(in crate::wiring) variants: &'static [&'static str],
}

impl Misfit {
    pub(in crate::wiring) fn new(text: impl fmt::Display) -> Self {
        Self { within: Vec::new(), text: text.to_string(), missing: None, repeated: None, variants: &[] }
    }

    /// The fields that lead to the trouble, outermost first.
    pub(in crate::wiring) fn path(&self) -> Vec<&str> {
        self.within.iter().rev().map(String::as_str).collect()
    }

    pub(in crate::wiring) fn within(mut self, field: Option<&str>) -> Self {
        self.within.extend(field.map(str::to_owned));
        self
    }
}

impl fmt::Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.within.is_empty() {
            let path: Vec<_> = self.within.iter().rev().take(MAX_FIELDS_SHOWN).map(String::as_str).collect();
            write!(f, "field `{}{}`: ", path.join("."), if path.len() < self.within.len() { "…" } else { "" })?;
        }
        f.write_str(&self.text)
    }
}

impl Error for Misfit {}

impl ser::Error for Misfit {
    fn custom<T: fmt::Display>(text: T) -> Self {
        Self::new(text)
    }
}

impl de::Error for Misfit {
    fn custom<T: fmt::Display>(text: T) -> Self {
        Self::new(text)
    }

    fn duplicate_field(field: &'static str) -> Self {
        Self { repeated: Some(field), ..Self::new(format_args!("`{field}` is given twice, by way of an alias")) }
    }

    fn unknown_variant(variant: &str, variants: &'static [&'static str]) -> Self {
        Self { variants, ..Self::new(<de::value::Error as de::Error>::unknown_variant(variant, variants)) }
    }

    fn missing_field(field: &'static str) -> Self {
        Self { missing: Some(field), ..Self::new(format_args!("nothing gives `{field}` a value")) }
    }
}
