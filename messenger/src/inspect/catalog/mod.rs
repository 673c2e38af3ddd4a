//! Every message in the program.

mod entry;
mod markdown;
mod problem;

use std::collections::BTreeMap;
use std::{fmt, ptr};

pub use entry::CatalogEntry;
pub use problem::CatalogProblem;

use crate::kernel::handler::declared_handlers;
use crate::model::message::{DeclaredMessage, MessageInfo};

/// Lists every message that is linked into the program, with the listener types that handle it.
///
/// ```
/// # use messenger::prelude::*;
/// /// The sun has come up.
/// #[derive(Message)]
/// struct Dawn { day: u32 }
///
/// let catalog = messenger::catalog();
/// let dawn = catalog.find("general.dawn").unwrap();
/// assert_eq!(dawn.summary, "The sun has come up.");
/// assert_eq!(dawn.fields, [("day", "u32")]);
/// println!("{catalog}");
/// ```
#[must_use]
pub fn catalog() -> Catalog {
    let mut handlers = BTreeMap::<*const MessageInfo, Vec<_>>::new();
    for handler in declared_handlers().values().flatten() {
        handlers.entry(handler.message.info).or_default().push(handler.listener_name);
    }
    let mut messages: Vec<_> = inventory::iter::<DeclaredMessage>().map(|declared| declared.0).collect();
    messages.sort_by_cached_key(|message| listing_order(message));
    let entry = |message| CatalogEntry::new(message, handlers.remove(&ptr::from_ref(message)).unwrap_or_default());
    Catalog { messages: messages.into_iter().map(entry).collect() }
}

/// By category, each ahead of those below it, then by name. The rest only parts namesakes.
pub(super) fn listing_order(message: &'static MessageInfo) -> impl Ord + use<> {
    ((message.category)().path(), message.name, message.file, message.line, message.type_name)
}

/// Every message in the program, by category. Made by [`catalog`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Catalog {
    messages: Vec<CatalogEntry>,
}

impl Catalog {
    /// The messages, sorted by category and then by name.
    #[must_use]
    pub fn messages(&self) -> &[CatalogEntry] {
        &self.messages
    }

    /// The first message with this stable name.
    #[must_use]
    pub fn find(&self, name: &str) -> Option<&CatalogEntry> {
        self.messages.iter().find(|message| message.name == name)
    }

    /// The stable names that are used twice, then the messages that no type handles, but for the life cycle's.
    #[must_use]
    pub fn problems(&self) -> Vec<CatalogProblem> {
        problem::find(&self.messages)
    }

    /// A page with a table for each category.
    #[must_use]
    pub fn to_markdown(&self) -> String {
        markdown::page(self.categories())
    }

    /// The messages of each category that has any.
    fn categories(&self) -> impl Iterator<Item = &[CatalogEntry]> {
        self.messages.chunk_by(|one, next| one.category == next.category)
    }
}

impl fmt::Display for Catalog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for messages in self.categories() {
            writeln!(f, "{}", messages[0].heading())?;
            for message in messages {
                message.to_string().lines().try_for_each(|line| writeln!(f, "  {line}"))?;
            }
        }
        Ok(())
    }
}
