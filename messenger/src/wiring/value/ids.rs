//! Carries listener ids past serde, which knows them only as text.
//!
//! The id itself travels here, beside a placeholder. So text never becomes an id, and an id never becomes text.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use super::Misfit;
use crate::model::id::ListenerId;
use crate::save::ids::IdCodec;

#[derive(Default)]
pub(super) struct Ids {
    /// The id for which the very next text stands.
    next: Cell<Option<ListenerId>>,
    /// Ids whose placeholders serde may keep for later, as it does for `flatten` and tagged enums.
    buffered: RefCell<HashMap<String, ListenerId>>,
}

impl Ids {
    /// The id that has just asked to be written, if one has.
    pub(super) fn take(&self) -> Option<ListenerId> {
        self.next.take()
    }

    /// The placeholder for an id that is about to be read.
    pub(super) fn offer(&self, id: ListenerId) -> String {
        self.next.set(Some(id));
        format!("{id:?}")
    }

    /// Fails if the last offer went to a field that was not an id.
    pub(super) fn check_taken(&self) -> Result<(), Misfit> {
        self.take().map_or(Ok(()), |_| Err(Misfit::new("a listener id cannot become text")))
    }

    /// The placeholder for an id that will be read later.
    pub(super) fn buffer(&self, id: ListenerId) -> String {
        let mut buffered = self.buffered.borrow_mut();
        let placeholder = format!("{id:?}, number {} in its message", buffered.len() + 1);
        buffered.insert(placeholder.clone(), id);
        placeholder
    }
}

impl IdCodec for Ids {
    fn write(&self, id: ListenerId) -> Result<String, String> {
        self.next.set(Some(id));
        Ok(String::new())
    }

    fn read(&self, text: &str) -> Result<Option<ListenerId>, String> {
        let id = self.take().or_else(|| self.buffered.borrow().get(text).copied());
        let id = id.ok_or("text cannot become a listener id")?;
        Ok((id != ListenerId::NOBODY).then_some(id))
    }
}
