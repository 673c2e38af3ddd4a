//! What looks wrong in a catalogue.

use std::collections::BTreeMap;
use std::fmt;

use super::entry::CatalogEntry;
use crate::inspect::text::joined;

/// Something in a [`Catalog`](super::Catalog) that is probably a mistake.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CatalogProblem {
    /// Several messages have one stable name, or one has it as an alias. Saves, wiring files and traces cannot tell
    /// them apart.
    #[non_exhaustive]
    DuplicateName {
        /// The name.
        name: &'static str,
        /// The messages that claim it.
        messages: Vec<CatalogEntry>,
    },
    /// No type has a registered handler for a message. A wire, a tap, a task or a `manual` handler may still hear it.
    #[non_exhaustive]
    Unhandled {
        /// The message.
        message: CatalogEntry,
    },
}

pub(super) fn find(messages: &[CatalogEntry]) -> Vec<CatalogProblem> {
    let mut claims = BTreeMap::<_, Vec<_>>::new();
    for (position, message) in messages.iter().enumerate() {
        for &name in message.aliases.iter().chain([&message.name]) {
            claims.entry(name).or_default().push(position);
        }
    }
    claims.values_mut().for_each(Vec::dedup);
    let duplicates = claims.into_iter().filter(|(_, claimants)| claimants.len() > 1).map(|(name, claimants)| {
        CatalogProblem::DuplicateName { name, messages: claimants.into_iter().map(|at| messages[at].clone()).collect() }
    });
    // The messenger's own messages are in every program, so it is no mistake to leave them unheard.
    let unhandled = messages.iter().filter(|message| message.handlers.is_empty() && message.category != "lifecycle");
    duplicates.chain(unhandled.map(|message| CatalogProblem::Unhandled { message: message.clone() })).collect()
}

impl fmt::Display for CatalogProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::DuplicateName { name, messages } => {
                let claimants = joined(messages.iter().map(|it| format!("`{}` at {}", it.type_name, it.place())));
                write!(f, "`{name}` names several messages: {claimants}. Give each its own `name` or `category`")
            }
            Self::Unhandled { message } => write!(f, "no type handles `{}`, at {}", message.name, message.place()),
        }
    }
}
