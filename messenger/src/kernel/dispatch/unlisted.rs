//! Broadcasts whose hearers need not be listed and sorted, although they are not only the members of a dispatch list.
//!
//! That is so when nobody hears, when one wire or one waiting task hears alone, as between two components, and when all
//! the wires for the message turn out to be from other senders.

use super::spans;
use super::walk::Arrival;
use crate::kernel::Kernel;
use crate::kernel::pending::Work;
use crate::kernel::raw::{self, Letter, Walk};
use crate::model::address::{Address, Marks};
use crate::model::hearers::Hearers;
use crate::model::index::{RouteId, Slot};
use crate::model::payload::AnyPayload;

// The plain walks of messages that no listener hears. Where more than one may hear, they leave it to the careful walk.
struct Nobody;
struct SenderWires;
struct OtherWires;
struct Waits;

impl Walk<Kernel> for Nobody {
    fn walk(kernel: &mut Kernel, _: Letter<'_>) -> usize {
        kernel.count_sole_hearer(false)
    }
}

impl Walk<Kernel> for SenderWires {
    #[inline(always)]
    fn walk(kernel: &mut Kernel, letter: Letter<'_>) -> usize {
        // Mostly the source is the sender itself, and has wires for one message type. The oldest then spares the hashing.
        let wires = &kernel.world.wires;
        if let Some(sender) = kernel.frame.address().sender
            && let Some(oldest) = wires.oldest_from(sender)
            && wires.ends(oldest).is_some_and(|ends| letter.is_of(ends.route))
            && kernel.is_only_source(sender)
        {
            return kernel.walk_sole_wire(oldest, letter);
        }
        kernel.walk_sender_wires(letter)
    }
}

impl Walk<Kernel> for OtherWires {
    #[inline(always)]
    fn walk(kernel: &mut Kernel, letter: Letter<'_>) -> usize {
        kernel.walk_wires_from(None, letter)
    }
}

impl Walk<Kernel> for Waits {
    #[inline(always)]
    fn walk(kernel: &mut Kernel, letter: Letter<'_>) -> usize {
        let (tasks, Some(route)) = (&kernel.world.tasks, letter.route()) else { return 0 };
        let Some(wait) = tasks.first_waiting(route) else { return kernel.count_sole_hearer(false) };
        if tasks.next_waiting(wait).is_some() {
            return 0;
        }
        let has_heard = kernel.is_listening(tasks.wait(wait).task) && kernel.offer(wait, letter);
        kernel.count_sole_hearer(has_heard)
    }
}

impl Kernel {
    /// Notes who hears a message type beside the members of its list, and chooses its plain walk.
    pub(super) fn set_hearers(&mut self, route: RouteId, others: Hearers) {
        self.arena.set_hearers(route, others);
        match self.arena.hearers(route) ^ Hearers::KNOWN {
            none if none.is_empty() => self.arena.leave_to::<Nobody>(route),
            Hearers::SENDER_WIRES => self.arena.leave_to::<SenderWires>(route),
            Hearers::OTHER_WIRES => self.arena.leave_to::<OtherWires>(route),
            Hearers::WAITS => self.arena.leave_to::<Waits>(route),
            _ => {}
        }
    }

    #[inline(never)]
    fn walk_sender_wires(&mut self, letter: Letter<'_>) -> usize {
        match self.next_source(self.frame.address().sender) {
            None => self.count_sole_hearer(false),
            Some(source) if self.is_only_source(source) => self.walk_wires_from(Some(source), letter),
            Some(_) => 0,
        }
    }

    /// Whether the current message surely counts as coming from a source, none of whose owners has wires.
    #[inline(always)]
    fn is_only_source(&self, source: Slot) -> bool {
        self.next_source(self.world.nodes.owner(source)).is_none()
            && !self.frame.address().marks.contains(Marks::POSTHUMOUS)
    }

    #[inline(never)]
    fn walk_wires_from(&mut self, source: Option<Slot>, letter: Letter<'_>) -> usize {
        match letter.route().and_then(|route| self.world.wires.first_hearing(route, source)) {
            Some(first) => self.walk_sole_wire(first, letter),
            None => self.count_sole_hearer(false),
        }
    }

    /// Gives the first of a source's wires its turn, unless there is a second.
    #[inline(always)]
    fn walk_sole_wire(&mut self, wire: Slot, letter: Letter<'_>) -> usize {
        // It may have lost its owner, which the careful walk would see, until the outer changes are made.
        if self.world.wires.next_hearing(wire).is_some() || self.pending.signals.has(Work::OUTER_CHANGES) {
            return 0;
        }
        let has_heard = self.is_listening(wire) && self.conduct_alone(wire, letter);
        self.count_sole_hearer(has_heard)
    }

    #[inline(always)]
    fn count_sole_hearer(&mut self, has_heard: bool) -> usize {
        if !has_heard {
            self.frame.set_unheard();
        }
        usize::from(has_heard)
    }

    /// Delivers the current message, which nobody has heard on the plain walk. Says how many heard.
    #[inline(never)]
    pub(super) fn walk_if_need_be(&mut self, message: &mut AnyPayload<'_>, arrival: &Arrival) -> usize {
        if !self.frame.is_unheard() {
            return self.walk_members_or_all(message, arrival);
        }
        if self.host.hooks.wants_unheard() { self.unheard(message) } else { 0 }
    }

    #[inline(never)]
    fn walk_members_or_all(&mut self, message: &mut AnyPayload<'_>, arrival: &Arrival) -> usize {
        if let Address { target: None, route: Some(route), marks, .. } = self.frame.address()
            && self.arena.hearers(route) == Hearers::MEMBERS_AND_SENDER_WIRES
            && !marks.intersects(Marks::UNUSUAL.union(Marks::POSTHUMOUS))
            && self.pending.last_words.has_no_hearers()
            && !spans::are_wanted()
        {
            let mut has_wire = false;
            self.each_sender_wire(route, |_| has_wire = true);
            if !has_wire {
                return raw::walk_plain::<_, false>(self, None, Letter::erased(message.reborrow()));
            }
        }
        self.walk(message.reborrow(), *arrival).heard
    }

    #[inline(never)]
    fn unheard(&mut self, message: &AnyPayload<'_>) -> usize {
        self.report_unheard(message.get(), false);
        0
    }
}
