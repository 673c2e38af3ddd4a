//! Broadcasts whose hearers need not be listed and sorted, although the plain walk has been ruled out for them.
//!
//! That is so when nobody hears, when one wire or one waiting task hears alone, as between two components, and when all
//! the wires for the message turn out to be from other senders.

use super::spans;
use super::walk::Arrival;
use crate::kernel::Kernel;
use crate::kernel::raw::{self, Letter};
use crate::kernel::world::Awaited;
use crate::model::address::{Address, Marks};
use crate::model::hearers::Hearers;
use crate::model::index::{RouteId, Slot};
use crate::model::payload::AnyPayload;

const NOBODY: Hearers = Hearers::KNOWN;
const SENDER_WIRES: Hearers = NOBODY.union(Hearers::SENDER_WIRES);
const OTHER_WIRES: Hearers = NOBODY.union(Hearers::OTHER_WIRES);
const WAITS: Hearers = NOBODY.union(Hearers::WAITS);
const MEMBERS_AND_SENDER_WIRES: Hearers = SENDER_WIRES.union(Hearers::MEMBERS);

/// Each says how many heard. They are not inlined, so that none pays for the registers of the others.
impl Kernel {
    /// Delivers the current message, which nobody has heard on the plain walk.
    #[inline(never)]
    pub(super) fn walk_if_need_be(&mut self, message: &mut AnyPayload<'_>, arrival: &Arrival) -> usize {
        let Address { target: None, route: Some(route), marks, .. } = self.frame.address() else {
            return self.walk_listed(message, arrival);
        };
        if marks.intersects(Marks::UNUSUAL.union(Marks::POSTHUMOUS))
            || !self.pending.last_words.has_no_hearers()
            || spans::are_wanted()
        {
            return self.walk_listed(message, arrival);
        }
        match self.arena.hearers(route) {
            NOBODY => self.unheard(message),
            SENDER_WIRES => self.walk_sender_wires(route, message, arrival),
            OTHER_WIRES => self.walk_other_wires(route, message, arrival),
            WAITS => self.walk_waits(route, message, arrival),
            MEMBERS_AND_SENDER_WIRES => self.walk_members(route, message, arrival),
            _ => self.walk_listed(message, arrival),
        }
    }

    #[inline(never)]
    fn walk_sender_wires(&mut self, route: RouteId, message: &mut AnyPayload<'_>, arrival: &Arrival) -> usize {
        match self.next_source(self.frame.address().sender) {
            None => self.unheard(message),
            Some(source) if self.next_source(self.world.nodes.owner(source)).is_none() => {
                self.walk_wires_from(Some(source), route, message, arrival)
            }
            Some(_) => self.walk_listed(message, arrival),
        }
    }

    #[inline(never)]
    fn walk_other_wires(&mut self, route: RouteId, message: &mut AnyPayload<'_>, arrival: &Arrival) -> usize {
        self.walk_wires_from(None, route, message, arrival)
    }

    #[inline(always)]
    fn walk_wires_from(
        &mut self,
        source: Option<Slot>,
        route: RouteId,
        message: &mut AnyPayload<'_>,
        arrival: &Arrival,
    ) -> usize {
        let Some(wire) = self.world.wires.first_hearing(route, source) else { return self.unheard(message) };
        if self.world.wires.next_hearing(wire).is_some() {
            return self.walk_listed(message, arrival);
        }
        if self.is_listening(wire) && self.conduct_alone(wire, message.reborrow()) { 1 } else { self.unheard(message) }
    }

    #[inline(never)]
    fn walk_waits(&mut self, route: RouteId, message: &mut AnyPayload<'_>, arrival: &Arrival) -> usize {
        let tasks = &self.world.tasks;
        let mut waits = tasks.waits_for(Awaited::Message(route));
        let (first, second) = (waits.next(), { waits }.next());
        let Some(wait) = first else { return self.unheard(message) };
        if second.is_some() {
            return self.walk_listed(message, arrival);
        }
        let is_listening = self.is_listening(tasks.wait(wait).task);
        if is_listening && self.offer(wait, message.get()) { 1 } else { self.unheard(message) }
    }

    #[inline(never)]
    fn walk_members(&mut self, route: RouteId, message: &mut AnyPayload<'_>, arrival: &Arrival) -> usize {
        let mut has_wire = false;
        self.each_sender_wire(route, |_| has_wire = true);
        match has_wire {
            true => self.walk_listed(message, arrival),
            false => raw::walk_plain::<_, false>(self, None, Letter::erased(message.reborrow())),
        }
    }

    #[inline(never)]
    fn walk_listed(&mut self, message: &mut AnyPayload<'_>, arrival: &Arrival) -> usize {
        self.walk(message.reborrow(), *arrival).heard
    }

    #[inline(never)]
    fn unheard(&mut self, message: &AnyPayload<'_>) -> usize {
        self.report_unheard(message.get(), false);
        0
    }
}
