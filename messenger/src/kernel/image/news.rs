//! Telling transient listeners how a load or a rewind has changed the game.

use std::mem;
use std::rc::Rc;

use super::put_back::Audience;
use super::succession::Succession;
use crate::defer::finally;
use crate::kernel::Kernel;
use crate::kernel::pending::{NewsItem, Work};
use crate::kernel::world::Flags;
use crate::model::address::{Address, Marks};
use crate::model::id::ListenerId;
use crate::model::index::{RouteId, Slot};
use crate::model::lifecycle::{LifeEvent, Restored};
use crate::model::message::AnyMessage;

impl Kernel {
    /// Notes that a listener has come or gone, if anyone watches its type.
    #[inline]
    pub(in crate::kernel) fn note_news(&mut self, slot: Slot, event: LifeEvent) {
        // There has never been news of a type whose life-cycle messages have no routes.
        let kind = self.world.nodes.kind(slot);
        if [LifeEvent::Added, LifeEvent::Removed].iter().any(|&it| self.registry.life_route(kind, it).is_some()) {
            self.note_news_of(self.world.nodes.id(slot), event);
        }
    }

    fn note_news_of(&mut self, id: ListenerId, event: LifeEvent) {
        let is_watched =
            [LifeEvent::Added, LifeEvent::Removed].iter().any(|&it| self.watched_life_route(id.kind, it).is_some());
        let is_gone = self.pending.news.note(id, event, is_watched);
        if let Some(slot) = self.world.nodes.any(id) {
            if is_gone {
                self.world.nodes.set(slot, Flags::ANNOUNCED, true);
            } else if self.pending.news.unhide(slot) {
                self.release(Some(slot));
            }
        }
    }

    /// The game that these were for is being replaced, but transient listeners have yet to hear of them.
    pub(super) fn turn_notices_into_news(&mut self, succession: &Succession) {
        for notice in self.pending.carried.take_notices() {
            let (id, event) = notice.about;
            if self.world.nodes.any(id).is_some_and(|slot| self.stays(slot, succession)) {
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
                    self.release_announced();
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

    pub(in crate::kernel) fn drop_news(&mut self) {
        for slot in mem::take(&mut self.pending.news).into_hidden() {
            self.unhide(slot);
        }
    }

    fn unhide(&mut self, slot: Slot) {
        self.world.nodes.set(slot, Flags::DROPPED, false);
        self.release(Some(slot));
        self.revisit(slot);
    }

    /// Tells the next piece of news, and says whether there was one.
    pub(in crate::kernel) fn tell_news(&mut self) -> bool {
        let Some(item) = self.pending.news.next() else { return false };
        match item {
            NewsItem::Life(id, event) => {
                if let Some(slot) = self.world.nodes.any(id).filter(|&slot| self.pending.news.unhide(slot)) {
                    self.unhide(slot);
                }
                if self.watched_life_route(id.kind, event).is_some() {
                    self.tell_transient((self.registry.listener_type(id.kind).announce)(event, id));
                }
            }
            NewsItem::Sticky(route) => self.replay_to_transient(route),
            NewsItem::Restored => self.tell_transient(Box::new(Restored)),
        }
        true
    }

    /// Delivers a message of the messenger's own to the transient listeners. No message may be on its way.
    pub(crate) fn tell_transient(&mut self, message: Box<dyn AnyMessage>) {
        self.deliver_as_follow_up(Address { marks: Marks::TO_TRANSIENT | Marks::NOTICE, ..Address::OPEN }, message);
    }

    fn replay_to_transient(&mut self, route: RouteId) {
        let nodes = &self.world.nodes;
        let transient = nodes.all().filter(|&slot| nodes.is_transient(slot) && !nodes.has_ended(slot));
        let listens = |slot| !nodes.has(slot, Flags::DISABLED) && self.heard_routes(slot).any(|it| it == route);
        for (id, listens) in transient.map(|slot| (nodes.id(slot), listens(slot))).collect::<Vec<_>>() {
            self.world.sticky.set_served(route, id, false);
            self.world.sticky.set_late(route, id, listens);
        }
        // The game's own late listeners wait for their usual turn, which is after its notices have been sent.
        let Some(value) = self.world.sticky.get(route).map(|kept| Rc::clone(&kept.value)) else { return };
        let is_in_the_game = |&id: &ListenerId| nodes.find(id, Flags::ENDED | Flags::TRANSIENT).is_some();
        let waiting: Vec<_> = self.world.sticky.late(route).filter(is_in_the_game).collect();
        waiting.iter().for_each(|&id| _ = self.world.sticky.set_late(route, id, false));
        let owe_again = |kernel: &mut Self| {
            if kernel.world.sticky.get(route).is_some_and(|kept| Rc::ptr_eq(&kept.value, &value)) {
                waiting.iter().for_each(|&id| _ = kernel.world.sticky.set_late(route, id, true));
            }
        };
        finally(self, owe_again).replay_now(route);
    }
}
