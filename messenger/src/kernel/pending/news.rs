//! What transient listeners have yet to hear of loads and rewinds: the difference from the game that they last knew.

use std::collections::{BTreeSet, VecDeque};

use crate::model::id::ListenerId;
use crate::model::index::{RouteId, Slot};
use crate::model::lifecycle::LifeEvent;

/// In the order in which they are told.
pub(crate) enum NewsItem {
    Life(ListenerId, LifeEvent),
    Sticky(RouteId),
    Restored,
}

#[derive(Default)]
pub(crate) struct News {
    gone: BTreeSet<ListenerId>,
    come: BTreeSet<ListenerId>,
    /// Those among `gone` that count as dropped, but keep their values for when they are told of. Each is retained.
    hidden: BTreeSet<Slot>,
    sticky: VecDeque<RouteId>,
    is_restored: bool,
    /// Frames are being played again, so there is more to come.
    is_held: bool,
}

impl News {
    #[inline]
    pub(crate) fn is_held(&self) -> bool {
        self.is_held
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        let Self { gone, come, hidden, sticky, is_restored, is_held } = self;
        gone.is_empty() && come.is_empty() && hidden.is_empty() && sticky.is_empty() && !is_restored && !is_held
    }

    pub(crate) fn set_held(&mut self, is_held: bool) {
        self.is_held = is_held;
    }

    /// One that goes and comes back, or comes and goes, is no news. Says whether it is now among the gone.
    pub(crate) fn note(&mut self, id: ListenerId, event: LifeEvent, is_watched: bool) -> bool {
        let (same, opposite) = match event {
            LifeEvent::Added => (&mut self.come, &mut self.gone),
            LifeEvent::Removed => (&mut self.gone, &mut self.come),
        };
        !opposite.remove(&id) && is_watched && same.insert(id) && event == LifeEvent::Removed
    }

    pub(crate) fn note_sticky(&mut self, changed: Vec<RouteId>) {
        self.sticky.retain(|route| !changed.contains(route));
        self.sticky.extend(changed);
    }

    pub(crate) fn note_restored(&mut self) {
        self.is_restored = true;
    }

    /// Gives `None` unless the value must be kept, and then whether it was not hidden before.
    pub(crate) fn hide(&mut self, id: ListenerId, slot: Slot) -> Option<bool> {
        self.gone.contains(&id).then(|| self.hidden.insert(slot))
    }

    /// Says whether it was hidden.
    pub(crate) fn unhide(&mut self, slot: Slot) -> bool {
        self.hidden.remove(&slot)
    }

    pub(crate) fn into_hidden(self) -> BTreeSet<Slot> {
        self.hidden
    }

    pub(crate) fn next(&mut self) -> Option<NewsItem> {
        if self.is_held {
            return None;
        }
        (self.gone.pop_first().map(|id| NewsItem::Life(id, LifeEvent::Removed)))
            .or_else(|| self.come.pop_first().map(|id| NewsItem::Life(id, LifeEvent::Added)))
            .or_else(|| self.sticky.pop_front().map(NewsItem::Sticky))
            .or_else(|| std::mem::take(&mut self.is_restored).then_some(NewsItem::Restored))
    }
}
