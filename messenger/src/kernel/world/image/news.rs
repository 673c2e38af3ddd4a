//! Noting how a load or a rewind has changed the game, for transient listeners to be told.

use std::mem;

use super::put_back::Audience;
use super::succession::Succession;
use crate::kernel::pending::{NewsItem, Work};
use crate::kernel::world::Flags;
use crate::kernel::world::ops::editor::Editor;
use crate::model::address::Marks;
use crate::model::id::ListenerId;
use crate::model::index::{RouteId, Slot};
use crate::model::lifecycle::LifeEvent;

impl Editor<'_> {
    /// Notes that a listener has come or gone, if anyone watches its type.
    #[inline]
    pub(in crate::kernel::world) fn note_news(&mut self, slot: Slot, event: LifeEvent) {
        if self.world.registry().has_life_routes(self.world.nodes.kind(slot)) {
            self.note_news_of(self.world.nodes.id(slot), event);
        }
    }

    fn note_news_of(&mut self, id: ListenerId, event: LifeEvent) {
        let is_watched = [LifeEvent::Added, LifeEvent::Removed]
            .iter()
            .any(|&it| self.world.watched_life_route(id.kind, it).is_some());
        let is_gone = self.pending.news.note(id, event, is_watched);
        if let Some(slot) = self.world.nodes.any(id) {
            if is_gone {
                self.world.nodes.set(slot, Flags::ANNOUNCED, true);
            } else if self.pending.news.unhide(slot) {
                self.pending.revisit_any(self.world.nodes.release(Some(slot)));
            }
        }
    }

    /// The game that these were for is being replaced, but transient listeners have yet to hear of them.
    pub(super) fn turn_notices_into_news(&mut self, succession: &Succession) {
        for notice in self.pending.carried.take_notices() {
            let (id, event) = notice.about;
            if self.world.nodes.any(id).is_some_and(|slot| self.world.stays(slot, succession)) {
                self.pending.carried.push_notice(notice);
            } else if !notice.marks.contains(Marks::NOT_TO_TRANSIENT) {
                self.note_news_of(id, event);
            }
        }
    }

    pub(super) fn post_news(&mut self, changed: Vec<RouteId>, audience: Audience) {
        match audience {
            Audience::Nobody => self.drop_news(),
            Audience::Told => {
                self.pending.news.note_restored();
                self.release_news(changed);
            }
            Audience::Waiting => {
                self.pending.news.set_held(true);
                if self.pending.carried.notices().is_empty() {
                    self.pending.signals.clear(Work::NOTICES);
                    self.pending.release_announced();
                }
            }
        }
    }

    /// Has the news told in the next delivering call, with these sticky values.
    pub(crate) fn release_news(&mut self, changed: Vec<RouteId>) {
        self.pending.news.note_sticky(changed);
        self.pending.news.set_held(false);
        self.pending.signals.raise(Work::NOTICES);
    }

    pub(in crate::kernel::world) fn drop_news(&mut self) {
        if !self.pending.news.is_empty() {
            mem::take(&mut self.pending.news).into_hidden().into_iter().for_each(|slot| self.unhide(slot));
        }
    }

    fn unhide(&mut self, slot: Slot) {
        self.world.nodes.set(slot, Flags::DROPPED, false);
        self.pending.revisit_any(self.world.nodes.release(Some(slot)));
        self.pending.revisit(slot);
    }

    /// The next piece of news, with the listener that it tells of made readable.
    pub(in crate::kernel) fn next_news(&mut self) -> Option<NewsItem> {
        let item = self.pending.news.next()?;
        if let NewsItem::Life(id, _) = item
            && let Some(slot) = self.world.nodes.any(id).filter(|&slot| self.pending.news.unhide(slot))
        {
            self.unhide(slot);
        }
        Some(item)
    }
}
