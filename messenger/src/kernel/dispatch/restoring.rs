//! Emptying a fork, putting an image back, and telling transient listeners how that has changed the game.

use std::mem;
use std::rc::Rc;

use crate::defer::finally;
use crate::kernel::Kernel;
use crate::kernel::pending::{NewsItem, Work};
use crate::kernel::state::{Pending, World};
use crate::kernel::world::Flags;
use crate::kernel::world::image::{Audience, Contents, Image, Numbering, Succession};
use crate::model::address::{Address, Marks};
use crate::model::id::ListenerId;
use crate::model::index::RouteId;
use crate::model::lifecycle::Restored;
use crate::model::message::AnyMessage;

impl Kernel {
    /// Replaces all that is saved. Nothing may be undeclared or [clash](World::clashing_paths), and the messenger must be
    /// tidy and know the image's listener types.
    pub(crate) fn put_back(
        &mut self,
        image: &Image,
        mut contents: Contents,
        succession: &Succession,
        audience: Audience,
    ) {
        let changed = mem::take(&mut contents.changed);
        self.editor().put_back(image, contents, succession);
        image.waits.iter().for_each(|wait| self.resume_wait(Some(wait.handle), wait.task, wait.number, wait.awaited));
        self.editor().finish_putting_back(image, changed, audience);
    }

    /// Drops all the users' values of a fork, and says whether the rest can serve for another. If so, it can only be
    /// [refilled](crate::kernel::Editor::refill) and given an image, or dropped.
    pub(crate) fn empty(&mut self, forked_at: Numbering) -> bool {
        if self.world.nodes.has_moved() || self.pending.signals.has(Work::SUPERVISED) {
            return false;
        }
        // Its hooks and monitors are told nothing, and are dropped last.
        let host = mem::take(&mut self.host);
        self.editor().end_unusable(forked_at);
        self.finish_changes();
        self.editor().empty();
        drop(host);
        // Work that is left, a guard that is still held or a task that has been woken would act on the next fork.
        let Pending { signals, carried, .. } = &self.pending;
        !signals.has_any() && Rc::weak_count(signals) == 0 && !carried.has_woken()
    }

    /// Tells the next piece of news, and says whether there was one.
    pub(super) fn tell_news(&mut self) -> bool {
        let Some(item) = self.editor().next_news() else { return false };
        match item {
            NewsItem::Life(id, event) if self.world.watched_life_route(id.kind, event).is_some() => {
                self.tell_transient((self.registry().listener_type(id.kind).announce)(event, id));
            }
            NewsItem::Life(..) => {}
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
        let World { nodes, routing, .. } = &mut self.world;
        for slot in nodes.transient() {
            let is_hearing = routing.would_hear(nodes, slot, route);
            routing.sticky.set_served(route, nodes.id(slot), false);
            routing.sticky.set_late(route, nodes.id(slot), is_hearing);
        }
        // The game's own late listeners wait for their usual turn, which is after its notices have been sent.
        let Some(value) = routing.sticky.get(route).map(|kept| Rc::clone(&kept.value)) else { return };
        let is_in_the_game = |&id: &ListenerId| nodes.find(id, Flags::ENDED | Flags::TRANSIENT).is_some();
        let waiting: Vec<_> = routing.sticky.late(route).filter(is_in_the_game).collect();
        waiting.iter().for_each(|&id| _ = routing.sticky.set_late(route, id, false));
        let owe_again = |kernel: &mut Self| {
            let sticky = &mut kernel.world.routing.sticky;
            if sticky.get(route).is_some_and(|kept| Rc::ptr_eq(&kept.value, &value)) {
                waiting.iter().for_each(|&id| _ = sticky.set_late(route, id, true));
            }
        };
        finally(self, owe_again).replay_now(route);
    }
}
