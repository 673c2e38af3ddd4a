//! Keeping the latest broadcast of a sticky message, and replaying it to listeners that come later.

use std::any::Any;
use std::collections::BTreeSet;
use std::mem;
use std::rc::Rc;

use crate::index::{RouteId, Slot};
use crate::message::{AnyMessage, Message, route_of};
use crate::origin::{Origin, Via};
use crate::outcome::Delivery;
use crate::payload::Payload;
use crate::state::State;
use crate::store::queue::{Address, Marks};
use crate::store::routes::Kept;
use crate::store::signals::Work;
use crate::time::Nanos;

impl State {
    pub(super) fn keep_and_deliver<M: Message>(&mut self, message: M, via: Via, origin: Origin) -> Delivery {
        let kept = self.routes.find_mut(route_of::<M>()).and_then(|route| route.kept.as_mut());
        // The new value moves into the old one's allocation, unless a repeating timer shares that.
        if let Some(kept) = kept
            && let Some(room) = Rc::get_mut(&mut kept.value).and_then(|value| (value as &mut dyn Any).downcast_mut())
        {
            let _replaced: M = mem::replace(room, message);
            let value = Rc::clone(&kept.value);
            return self.keep_and_deliver_shared(value, via, origin);
        }
        self.keep_and_deliver_shared(Rc::new(message), via, origin)
    }

    /// It is kept first, so that neither a `stop` nor a panic loses it.
    pub(crate) fn keep_and_deliver_shared(&mut self, value: Rc<dyn AnyMessage>, via: Via, origin: Origin) -> Delivery {
        let sent_at = self.envelope.sent_at.min(self.main_time());
        let _replaced = self.keep(value.clone(), self.envelope.address.sender, sent_at, origin);
        let heard = self.deliver_with_care(Payload::Shared(&*value), via, origin);
        let stopped = self.envelope.stopped;
        if heard == 0 {
            self.report_unheard(&*value);
        }
        Delivery { heard, stopped }
    }

    /// Gives the message that it replaces, for the caller to drop.
    pub(crate) fn keep(
        &mut self,
        value: Rc<dyn AnyMessage>,
        sender: Option<Slot>,
        sent_at: Nanos,
        origin: Origin,
    ) -> Option<Kept> {
        let message = value.message_type();
        self.pin(sender);
        let replaced = self.forget(message.route);
        let (late, served) = (BTreeSet::new(), BTreeSet::new());
        self.route(message).kept = Some(Kept { value, sender, sent_at, origin, late, served });
        self.sticky.push(message.route);
        replaced
    }

    /// Gives the kept message, for the caller to drop.
    pub(crate) fn forget(&mut self, route: RouteId) -> Option<Kept> {
        let kept = self.routes.find_mut(route)?.kept.take()?;
        self.sticky.retain(|&other| other != route);
        self.unpin(kept.sender);
        Some(kept)
    }

    pub(crate) fn latest<M: Message>(&self) -> Option<&M> {
        self.routes.find(route_of::<M>())?.kept.as_ref()?.value.downcast_ref()
    }

    /// Replays the earliest kept message that anyone is owed.
    pub(super) fn replay_next(&mut self) {
        let mut kept = self.sticky.iter().filter_map(|&route| Some((route, self.routes[route].kept.as_ref()?)));
        let Some((route, kept)) = kept.find(|(_, kept)| !kept.late.is_empty()) else {
            return self.signals.clear(Work::REPLAYS);
        };
        let (value, sent_at, origin) = (Rc::clone(&kept.value), kept.sent_at, kept.origin);
        self.open(Some(route), Address { sender: kept.sender, target: None, marks: Marks::REPLAYED });
        self.envelope.sent_at = sent_at;
        self.deliver_with_care(Payload::Shared(&*value), Via::Replay, origin);
    }
}
