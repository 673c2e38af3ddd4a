//! One message, as the catalogue describes it.

use std::fmt;
use std::time::Duration;

use crate::inspect::text::{joined, one_line, summary};
use crate::model::message::{MessageInfo, Options};
use crate::model::names::short_type_name;

/// One message type in a [`Catalog`](super::Catalog). A generic type is listed once.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CatalogEntry {
    /// The stable name, such as `combat.melee.orc_attack`.
    pub name: &'static str,
    /// The earlier stable names that it declares.
    pub aliases: &'static [&'static str],
    /// The name of its type, such as `OrcAttack`.
    pub type_name: &'static str,
    /// The path of its category, such as `combat.melee`.
    pub category: String,
    /// The name of its category's type, such as `Melee`.
    pub category_type: &'static str,
    /// The first line of its doc comment.
    pub summary: &'static str,
    /// Whether it is an enum, whose `fields` are its variants.
    pub is_enum: bool,
    /// Each field's name and type, or each variant's name and fields, as written.
    pub fields: Vec<(&'static str, &'static str)>,
    /// Whether it is declared `mutable`.
    pub mutable: bool,
    /// Whether it is declared `sticky`.
    pub sticky: bool,
    /// Whether it is declared `coalesce`.
    pub coalesce: bool,
    /// Whether it is declared `save`.
    pub save: bool,
    /// Its `max_age_ms`.
    pub max_age: Option<Duration>,
    /// The file that declares it.
    pub file: &'static str,
    /// The line that declares it.
    pub line: u32,
    /// The listener types with a `#[handler]` for it, sorted. A `manual` handler is not registered, so is not here.
    pub handlers: Vec<String>,
}

impl CatalogEntry {
    pub(super) fn new(message: &'static MessageInfo, mut handlers: Vec<&str>) -> Self {
        // One type may handle several instances of a generic message.
        handlers.sort_unstable();
        handlers.dedup();
        let mut handlers: Vec<_> = handlers.into_iter().map(short_type_name).collect();
        handlers.sort_unstable();
        let Options { mutable, sticky, coalesce, save, max_age, .. } = message.options;
        let category = (message.category)();
        Self {
            name: message.stable_name(),
            aliases: message.aliases,
            type_name: message.type_name,
            category: category.path().join("."),
            category_type: category.type_name,
            summary: summary(message.docs),
            is_enum: message.is_enum,
            fields: message.fields.iter().map(|field| (field.name, field.shape)).collect(),
            mutable,
            sticky,
            coalesce,
            save,
            max_age,
            file: message.file,
            line: message.line,
            handlers,
        }
    }

    /// Names its category.
    pub(super) fn heading(&self) -> String {
        match self.category.as_str() {
            "" => self.category_type.to_owned(),
            path => format!("{} ({path})", self.category_type),
        }
    }

    pub(super) fn place(&self) -> String {
        format!("{}:{}", self.file, self.line)
    }

    /// Its fields or variants, as they stand in the source.
    pub(super) fn written_fields(&self) -> Vec<String> {
        let written = |&(name, shape): &(&str, &str)| match (self.is_enum, shape.starts_with('{')) {
            (false, _) => format!("{name}: {shape}"),
            (true, true) => format!("{name} {shape}"),
            (true, false) => format!("{name}{shape}"),
        };
        self.fields.iter().map(written).collect()
    }

    /// Its options, as they stand in `#[message(..)]`.
    pub(super) fn written_options(&self) -> Vec<String> {
        let flags =
            [("mutable", self.mutable), ("sticky", self.sticky), ("coalesce", self.coalesce), ("save", self.save)];
        let flags = flags.into_iter().filter(|&(_, is_set)| is_set).map(|(flag, _)| flag.to_owned());
        let max_age = self.max_age.map(|age| format!("max_age_ms = {}", age.as_millis()));
        flags.chain(max_age).chain(self.aliases.iter().map(|alias| format!("alias = {alias:?}"))).collect()
    }
}

impl fmt::Display for CatalogEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} at {}", self.name, self.type_name, self.place())?;
        if !self.summary.is_empty() {
            write!(f, "\n  {}", one_line(self.summary))?;
        }
        let fields = if self.is_enum { "variants" } else { "fields" };
        for (title, items) in [(fields, self.written_fields()), ("options", self.written_options())] {
            if !items.is_empty() {
                write!(f, "\n  {title}: {}", joined(items))?;
            }
        }
        match self.handlers.as_slice() {
            [] => f.write_str("\n  handled by no type"),
            handlers => write!(f, "\n  handled by {}", joined(handlers)),
        }
    }
}
