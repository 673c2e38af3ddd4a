//! The values of waiting messages, in one lane for each type, so that none is boxed.

use std::any::Any;
use std::collections::VecDeque;
use std::mem;

use crate::collections::PushGently;
use crate::defer::finally;
use crate::index::{RouteId, Slot};
#[cfg(feature = "serde")]
use crate::message::route_of;
use crate::message::{Message, MessageType};
use crate::origin::{Origin, Via};
use crate::payload::Payload;
use crate::raw::AnyBox;
use crate::state::{Actor, Context, Lane, State};
use crate::store::queue::Marks;

pub(super) type Then<M> = Box<dyn FnOnce(M, &mut Context<'_>)>;

pub(super) struct Values<M> {
    queued: VecDeque<M>,
    /// How many have ever left `queued`. Only coalescing needs it.
    dequeued: u64,
    pub(super) follow_ups: VecDeque<M>,
    /// One for each follow-up that is marked as asked.
    pub(super) thens: VecDeque<Then<M>>,
}

impl<M: Message> Values<M> {
    #[inline(always)]
    fn of(values: &mut AnyBox) -> &mut Self {
        values.get_mut().expect("a lane holds its own message type")
    }

    /// Says where the message stands.
    #[inline(always)]
    pub(super) fn enqueue(&mut self, message: M) -> u64 {
        self.queued.push_gently(message);
        if M::__OPTIONS.coalesce { self.dequeued + self.queued.len() as u64 - 1 } else { 0 }
    }

    pub(super) fn replace(&mut self, position: u64, message: M) -> M {
        mem::replace(&mut self.queued[(position - self.dequeued) as usize], message)
    }

    #[inline(always)]
    fn dequeue(&mut self) -> M {
        self.dequeued += u64::from(M::__OPTIONS.coalesce);
        self.queued.pop_front().expect("every entry has a value")
    }
}

impl State {
    /// The lane of `M`, if it has one.
    #[inline(always)]
    pub(super) fn find_lane<M: Message>(&mut self, route: RouteId) -> Option<&mut Values<M>> {
        self.lanes.peek_mut(route)?.values.get_mut()
    }

    /// The lane of `M`, made if need be.
    #[inline(always)]
    pub(super) fn lane<M: Message>(&mut self, route: RouteId) -> &mut Values<M> {
        if self.find_lane::<M>(route).is_none() {
            self.add_lane::<M>();
        }
        Values::of(&mut self.erased_lane(route).values)
    }

    #[inline(always)]
    pub(super) fn erased_lane(&mut self, route: RouteId) -> &mut Lane {
        self.lanes.peek_mut(route).expect("a waiting message has a lane")
    }

    #[cold]
    fn add_lane<M: Message>(&mut self) {
        let route = self.route(MessageType::of::<M>()).message.route;
        let (queued, follow_ups) = (VecDeque::new(), VecDeque::new());
        *self.lanes.entry(route) = Lane {
            values: AnyBox::new(Values::<M> { queued, dequeued: 0, follow_ups, thens: VecDeque::new() }),
            deliver_queued: Self::deliver_queued::<M>,
            deliver_follow_up: Self::deliver_follow_up::<M>,
            drop_first_queued: |values| drop(Values::<M>::of(values).dequeue()),
            take_queued: |values| Box::new(mem::take(&mut Values::<M>::of(values).queued)) as Box<dyn Any>,
            take_follow_ups: |values| {
                let values = Values::<M>::of(values);
                Box::new((mem::take(&mut values.follow_ups), mem::take(&mut values.thens)))
            },
        };
    }

    /// The queued messages of one type, first to last.
    #[cfg(feature = "serde")]
    pub(crate) fn queued_values<M: Message>(&self) -> impl Iterator<Item = &M> {
        let values = self.lanes.peek(route_of::<M>()).and_then(|lane| lane.values.get::<Values<M>>());
        values.into_iter().flat_map(|values| &values.queued)
    }

    /// The same, to remove those whose entries have been removed. No message may ever coalesce with one that stays.
    #[cfg(feature = "serde")]
    pub(crate) fn queued_values_mut<M: Message>(&mut self) -> &mut VecDeque<M> {
        &mut self.lane::<M>(route_of::<M>()).queued
    }

    fn deliver_queued<M: Message>(&mut self, route: RouteId, origin: Origin) {
        let message = Values::<M>::of(&mut self.erased_lane(route).values).dequeue();
        self.deliver_owned(route, message, Via::Queue, origin);
    }

    fn deliver_follow_up<M: Message>(&mut self, route: RouteId, origin: Origin) {
        let is_asked = M::__OPTIONS.mutable && self.envelope.address.marks.contains(Marks::ASKED);
        let values = Values::<M>::of(&mut self.erased_lane(route).values);
        let mut message = values.follow_ups.pop_front().expect("every follow-up has a value");
        let Some(then) = is_asked.then(|| values.thens.pop_front()).flatten() else {
            self.deliver_owned(route, message, Via::FollowUp, origin);
            return;
        };
        self.deliver(route, Payload::Unique(&mut message), Via::FollowUp, origin);
        self.do_chores();
        let asker = self.envelope.address.sender;
        if asker.is_none_or(|asker| !self.is_dead(asker)) {
            self.catching(asker, |state| state.act_for(asker, |cx| then(message, cx)));
        }
    }

    /// Runs `work` on behalf of a listener, or of nobody, without borrowing it.
    #[inline]
    pub(crate) fn act_for<R>(&mut self, actor: Option<Slot>, work: impl FnOnce(&mut Context<'_>) -> R) -> R {
        let ghost = actor.filter(|&slot| self.is_dead(slot));
        self.actor = ghost.map_or(Actor::Proxy(actor), Actor::Ghost);
        work(&mut Context::new(&mut finally(self, |state| state.actor = Actor::Running)))
    }
}
