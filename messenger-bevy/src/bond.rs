//! Keeping track of a listener through loads and rewinds, which change its id.

use messenger::{ListenerId, Messenger};

/// What the plugin knows of the listener of one entity.
#[derive(Debug)]
pub(crate) struct Bond {
    pub(crate) listener: ListenerId,
    /// Its ids before loads, which a rewind may bring back.
    former: Vec<ListenerId>,
    /// Whether the entity has been told that it has no listener.
    pub(crate) is_broken: bool,
}

impl Bond {
    pub(crate) fn new(listener: ListenerId) -> Self {
        Self { listener, former: Vec::new(), is_broken: false }
    }

    /// Every id that it is known to have had.
    pub(crate) fn ids(&self) -> impl Iterator<Item = ListenerId> {
        [self.listener].into_iter().chain(self.former.iter().copied())
    }

    /// The listener that a load has put in its place.
    pub(crate) fn successor(&self, messenger: &Messenger) -> Option<ListenerId> {
        self.ids().find_map(|id| messenger.successor(id))
    }

    /// The id that it has now, if it is alive.
    pub(crate) fn find(&self, messenger: &Messenger) -> Option<ListenerId> {
        self.ids().find(|&id| messenger.contains(id)).or_else(|| self.successor(messenger))
    }

    pub(crate) fn move_to(&mut self, listener: ListenerId) {
        self.former.retain(|&id| id != listener);
        self.former.push(self.listener);
        self.listener = listener;
    }
}
