//! Sending `Added` and `Removed`.

use super::editor::Editor;
use crate::kernel::entries::Rare;
use crate::kernel::pending::{Cause, Work};
use crate::kernel::world::Flags;
use crate::model::address::{Address, Marks};
use crate::model::id::ListenerId;
use crate::model::index::{Kind, Slot};
use crate::model::lifecycle::LifeEvent;

impl Editor<'_> {
    /// Sends a listener's `Added` or `Removed`, if anyone watches for it.
    #[inline]
    pub(super) fn announce_life(&mut self, slot: Slot, kind: Kind, event: LifeEvent) {
        if self.pending.news.is_held() || self.world.registry().tracks_kind(kind) {
            self.reborrow().send_life_message(slot, event);
        }
    }

    #[inline(never)]
    fn send_life_message(mut self, slot: Slot, event: LifeEvent) {
        if self.pending.news.is_held() {
            self.note_news(slot, event);
        }
        let id = self.world.nodes.id(slot);
        let Some(route) = self.world.watched_life_route(id.kind, event) else { return };
        // While frames are played again, transient listeners are told only of the difference at the end.
        let marks = if self.pending.news.is_held() { Marks::NOT_TO_TRANSIENT } else { Marks::empty() };
        let marks = marks | self.world.marks_for_notice(slot, route);
        if !self.frame.is_delivering() {
            self.world.nodes.set(slot, Flags::ANNOUNCED, true);
            self.pending.add_notice((id, event), marks);
        } else if self.pending.count_step(self.frame, &self.host.limits, Some(route), None) {
            let address = self.frame.sign(Address { marks, ..Address::OPEN }, self.world.routing.arena().running());
            self.push_notice(address, (id, event));
        }
    }

    /// Makes follow-ups of the notices. They do not count towards the cascade, since no message has caused them.
    pub(in crate::kernel) fn send_notices(&mut self) {
        self.pending.signals.clear(Work::NOTICES);
        while let Some(notice) = self.pending.carried.pop_notice() {
            if let Some(slot) = self.world.nodes.live(notice.about.0) {
                self.world.nodes.set(slot, Flags::ANNOUNCED, false);
            }
            self.push_notice(Address { marks: notice.marks, ..Address::OPEN }, notice.about);
        }
        self.pending.release_announced();
    }

    /// It is nobody's last word.
    fn push_notice(&mut self, address: Address, about: (ListenerId, LifeEvent)) {
        let message = (self.world.registry().listener_type(about.0.kind).announce)(about.1, about.0);
        let route = Some(self.world.routing.route(&*message));
        let address = Address { route, marks: address.marks | Marks::NOTICE, ..address };
        let item = (address, Cause { trail: self.frame.trail(), ..Cause::NONE }, Rare::Boxed(message));
        self.pending.signals.raise(Work::CASCADE);
        self.pending.follow_ups.push_notice(about, item, self.host.origin(self.frame, None));
    }
}
