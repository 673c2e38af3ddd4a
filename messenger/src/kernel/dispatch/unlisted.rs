//! Broadcasts whose hearers need not be listed and sorted, although the plain walk has been ruled out for them.
//!
//! That is so when one wire or one waiting task hears alone, as between two components, and when all the wires for the
//! message turn out to be from other senders.

use std::iter;

use super::spans;
use super::walk::Arrival;
use crate::kernel::Kernel;
use crate::kernel::raw::{self, Letter};
use crate::kernel::world::{Awaited, Flags};
use crate::model::address::Marks;
use crate::model::index::{RouteId, Slot, WaitSlot};
use crate::model::payload::AnyPayload;

#[derive(Clone, Copy)]
enum Hearers {
    /// Only the members of the dispatch list.
    Members,
    Wire(Slot),
    Wait(WaitSlot),
    /// Or whatever else needs care.
    Several,
}

impl Hearers {
    #[inline]
    fn and(self, one: Self) -> Self {
        if let Self::Members = self { one } else { Self::Several }
    }
}

impl Kernel {
    /// Delivers the current message, on the careful walk unless it can do without. Says how many heard.
    #[inline(never)]
    pub(super) fn walk_if_need_be(&mut self, mut message: AnyPayload<'_>, arrival: &Arrival) -> usize {
        let route = self.frame.route().expect("a message has a route");
        let heard = match self.hearers(route) {
            Hearers::Members => raw::walk_plain::<_, false>(self, route, None, Letter::erased(message.reborrow())),
            Hearers::Wire(wire) => Some(self.conduct_alone(wire, message.reborrow()).into()),
            Hearers::Wait(wait) => Some(self.offer(wait, message.get()).into()),
            Hearers::Several => None,
        };
        match heard {
            Some(0) => self.conclude_unheard(message.get()),
            Some(heard) => heard,
            None => self.walk(message, *arrival).heard,
        }
    }

    #[inline]
    fn hearers(&self, route: RouteId) -> Hearers {
        let address = self.frame.address();
        if address.target.is_some()
            || address.marks.intersects(Marks::UNUSUAL.union(Marks::POSTHUMOUS))
            || !self.pending.last_words.has_no_hearers()
            || spans::are_wanted()
        {
            return Hearers::Several;
        }
        // An open list has no hearers beside it but wires from a source.
        let is_open = self.arena.is_open(route);
        let mut hearers = if is_open { Hearers::Members } else { self.hearers_of_any_sender(route) };
        let nodes = &self.world.nodes;
        let mut sources =
            iter::successors(address.sender, |&it| nodes.owner(it)).filter(|&it| nodes.has(it, Flags::HAS_WIRES));
        if let Some(source) = sources.next() {
            let mut wires = self.world.wires.hearing(route, Some(source));
            let first = wires.next();
            if sources.next().is_some() || wires.next().is_some() {
                return Hearers::Several;
            }
            if let Some(wire) = first.filter(|&it| !nodes.has(it, Flags::DISABLED | Flags::UNLISTENED)) {
                hearers = hearers.and(Hearers::Wire(wire));
            }
        }
        match hearers {
            Hearers::Wire(_) if self.arena.has_members(route) => Hearers::Several,
            hearers => hearers,
        }
    }

    #[inline(never)]
    fn hearers_of_any_sender(&self, route: RouteId) -> Hearers {
        if self.arena.has_members(route)
            || !self.plans.has_no_taps_or_joiners(route)
            || self.host.watch.is_on()
            || self.world.sticky.get(route).is_some()
        {
            return Hearers::Several;
        }
        let (tasks, mut hearers) = (&self.world.tasks, Hearers::Members);
        self.each_unsourced_wire(route, |wire| hearers = hearers.and(Hearers::Wire(wire)));
        for wait in tasks.waits_for(Awaited::Message(route)).take(2) {
            let is_on = !self.world.nodes.has(tasks.wait(wait).task, Flags::DISABLED);
            hearers = if is_on { hearers.and(Hearers::Wait(wait)) } else { Hearers::Several };
        }
        hearers
    }
}
