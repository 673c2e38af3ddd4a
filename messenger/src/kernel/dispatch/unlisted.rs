//! Broadcasts whose hearers need not be listed and sorted, although the plain walk has been ruled out for them.
//!
//! That is so when one wire or one waiting task hears alone, as between two components, and when all the wires for the
//! message turn out to be from other senders.

use super::spans;
use super::walk::Arrival;
use crate::kernel::Kernel;
use crate::kernel::raw::{self, Letter};
use crate::kernel::world::Awaited;
use crate::model::address::{Address, Marks};
use crate::model::hearers::Hearers;
use crate::model::index::{RouteId, Slot};
use crate::model::payload::AnyPayload;

impl Kernel {
    /// Delivers the current message, which nobody has heard on the plain walk. Says how many heard.
    #[inline(never)]
    pub(super) fn walk_if_need_be(&mut self, message: &mut AnyPayload<'_>, arrival: &Arrival) -> usize {
        const WIRES: Hearers = Hearers::KNOWN.union(Hearers::SENDER_WIRES);
        const WAITS: Hearers = Hearers::KNOWN.union(Hearers::WAITS);
        let Address { target: None, route: Some(route), marks, .. } = self.frame.address() else {
            return self.walk_and_count(message, arrival);
        };
        if marks.intersects(Marks::UNUSUAL.union(Marks::POSTHUMOUS))
            || !self.pending.last_words.has_no_hearers()
            || spans::are_wanted()
        {
            return self.walk_and_count(message, arrival);
        }
        match self.arena.hearers(route) {
            WIRES => self.walk_wires(route, message, arrival),
            WAITS => self.walk_waits(route, message, arrival),
            hearers => self.walk_others(route, hearers, message, arrival),
        }
    }

    /// Only wires from a source may hear.
    #[inline(never)]
    fn walk_wires(&mut self, route: RouteId, message: &mut AnyPayload<'_>, arrival: &Arrival) -> usize {
        let Some(source) = self.next_source(self.frame.address().sender) else { return self.unheard(message) };
        let (first, is_alone) = self.first_wire(route, Some(source));
        if !is_alone || self.next_source(self.world.nodes.owner(source)).is_some() {
            return self.walk_and_count(message, arrival);
        }
        if first.is_some_and(|wire| self.conduct_alone(wire, message.reborrow())) { 1 } else { self.unheard(message) }
    }

    /// Only waiting tasks may hear.
    #[inline(never)]
    fn walk_waits(&mut self, route: RouteId, message: &mut AnyPayload<'_>, arrival: &Arrival) -> usize {
        let tasks = &self.world.tasks;
        let mut waits = tasks.waits_for(Awaited::Message(route));
        let (first, second) = (waits.next(), { waits }.next());
        let Some(wait) = first else { return self.unheard(message) };
        if second.is_some() {
            return self.walk_and_count(message, arrival);
        }
        let is_on = self.is_listening(tasks.wait(wait).task);
        if is_on && self.offer(wait, message.get()) { 1 } else { self.unheard(message) }
    }

    #[inline(never)]
    fn walk_others(
        &mut self,
        route: RouteId,
        hearers: Hearers,
        message: &mut AnyPayload<'_>,
        arrival: &Arrival,
    ) -> usize {
        if hearers == Hearers::KNOWN {
            return self.unheard(message);
        }
        if hearers == Hearers::KNOWN | Hearers::OTHER_WIRES
            && let (first, true) = self.first_wire(route, None)
        {
            let has_acted = first.is_some_and(|wire| self.conduct_alone(wire, message.reborrow()));
            return if has_acted { 1 } else { self.unheard(message) };
        }
        let mut has_wire = false;
        if hearers.is_plain() {
            self.each_sender_wire(route, |_| has_wire = true);
        }
        // A plain plan that comes this far has members, and wires from some source.
        match hearers.is_plain() && !has_wire {
            true => raw::walk_plain::<_, false>(self, None, Letter::erased(message.reborrow())),
            false => self.walk_and_count(message, arrival),
        }
    }

    /// The first wire for a message type from a source, if that is listening, and whether there is no second.
    #[inline(always)]
    fn first_wire(&self, route: RouteId, source: Option<Slot>) -> (Option<Slot>, bool) {
        let Some(wire) = self.world.wires.first_hearing(route, source) else { return (None, true) };
        (Some(wire).filter(|&wire| self.is_listening(wire)), self.world.wires.next_hearing(wire).is_none())
    }

    #[inline(never)]
    fn walk_and_count(&mut self, message: &mut AnyPayload<'_>, arrival: &Arrival) -> usize {
        self.walk(message.reborrow(), *arrival).heard
    }

    #[inline(never)]
    fn unheard(&mut self, message: &AnyPayload<'_>) -> usize {
        self.report_unheard(message.get(), false);
        0
    }
}
