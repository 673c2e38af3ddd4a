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
}

impl Misfit {
    pub(in crate::wiring) fn new(text: impl fmt::Display) -> Self {
        Self { within: Vec::new(), text: text.to_string(), missing: None }
    }

    pub(super) fn within(mut self, field: Option<&str>) -> Self {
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

    fn missing_field(field: &'static str) -> Self {
        Self { missing: Some(field), ..Self::new(format_args!("nothing gives `{field}` a value")) }
    }
}
