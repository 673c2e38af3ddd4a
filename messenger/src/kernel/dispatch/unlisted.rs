//! Broadcasts whose hearers need not be listed and sorted, although they are not only the members of a dispatch list.
//!
//! That is so when nobody hears, when one wire or one waiting task hears alone, as between two components, and when all
//! the wires for the message turn out to be from other senders.

use std::rc::Rc;

use super::spans;
use super::walk::Arrival;
use crate::kernel::Kernel;
use crate::kernel::pending::Work;
use crate::kernel::raw::{self, Letter, WalkOthers};
use crate::model::address::{Address, Marks};
use crate::model::hearers::Hearers;
use crate::model::index::{RouteId, Slot};
use crate::model::payload::AnyPayload;

// The plain walks of messages that no listener hears. Where more than one may hear, they run no user's code and give 0
// without `end_plain_walk`, which leaves the message to the careful walk.
struct Nobody;
struct SenderWires;
struct OtherWires;
struct Waits;

impl WalkOthers<Kernel> for Nobody {
    fn walk(kernel: &mut Kernel, _: Letter<'_>) -> usize {
        kernel.end_plain_walk(false)
    }
}

impl WalkOthers<Kernel> for SenderWires {
    #[inline]
    fn walk(kernel: &mut Kernel, letter: Letter<'_>) -> usize {
        // Mostly the source is the sender itself, and has one wire.
        if let Some(sender) = kernel.frame.address().sender
            && let Some(wire) =
                kernel.world.routing.wires.sole_from(sender).filter(|wire| letter.is_of(wire.ends.route))
            && kernel.is_only_source(sender)
            && kernel.is_listening(wire.wire)
            && !kernel.may_have_orphans()
        {
            let has_heard = kernel.conduct_alone(Rc::clone(wire), letter);
            return kernel.end_plain_walk(has_heard);
        }
        kernel.walk_sender_wires(letter)
    }
}

impl WalkOthers<Kernel> for OtherWires {
    #[inline]
    fn walk(kernel: &mut Kernel, letter: Letter<'_>) -> usize {
        kernel.walk_wires_from(None, letter)
    }
}

impl WalkOthers<Kernel> for Waits {
    #[inline]
    fn walk(kernel: &mut Kernel, letter: Letter<'_>) -> usize {
        let (tasks, Some(route)) = (&kernel.world.tasks, letter.route()) else { return 0 };
        let Some(wait) = tasks.first_waiting(route) else { return kernel.end_plain_walk(false) };
        if tasks.next_waiting(wait).is_some() {
            return 0;
        }
        let has_heard = kernel.is_listening(tasks.wait(wait).task) && kernel.offer(wait, letter);
        kernel.end_plain_walk(has_heard)
    }
}

impl Kernel {
    /// Notes who hears a message type beside the members of its list, and chooses its plain walk.
    pub(super) fn set_hearers(&mut self, route: RouteId, others: Hearers) {
        self.world.routing.set_hearers(route, others);
        match self.world.routing.arena().hearers(route) ^ Hearers::KNOWN {
            none if none.is_empty() => self.world.routing.leave_to::<Nobody>(route),
            Hearers::SENDER_WIRES => self.world.routing.leave_to::<SenderWires>(route),
            Hearers::OTHER_WIRES => self.world.routing.leave_to::<OtherWires>(route),
            Hearers::WAITS => self.world.routing.leave_to::<Waits>(route),
            _ => {}
        }
    }

    #[inline(never)]
    fn walk_sender_wires(&mut self, letter: Letter<'_>) -> usize {
        match self.next_source(self.frame.address().sender) {
            None => self.end_plain_walk(false),
            Some(source) if self.is_only_source(source) => self.walk_wires_from(Some(source), letter),
            Some(_) => 0,
        }
    }

    /// Whether none of a source's owners has wires.
    #[inline]
    fn is_only_source(&self, source: Slot) -> bool {
        self.next_source(self.world.nodes.owner(source)).is_none()
    }

    /// A wire that has lost its owner lasts until the outer changes are made, and only the careful walk passes it over.
    #[inline]
    fn may_have_orphans(&self) -> bool {
        self.pending.signals.has(Work::OUTER_CHANGES)
    }

    #[inline(never)]
    fn walk_wires_from(&mut self, source: Option<Slot>, letter: Letter<'_>) -> usize {
        let wires = &self.world.routing.wires;
        let first = letter.route().and_then(|route| wires.first_hearing(route, source));
        let has_heard = match first.and_then(|wire| wires.record(wire)) {
            None => false,
            Some(first) if wires.next_hearing(first.wire).is_some() || self.may_have_orphans() => return 0,
            Some(only) => self.is_listening(only.wire) && self.conduct_alone(Rc::clone(only), letter),
        };
        self.end_plain_walk(has_heard)
    }

    /// Says how many heard, and keeps the message from the careful walk even if nobody did.
    #[inline]
    fn end_plain_walk(&mut self, has_heard: bool) -> usize {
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
            && self.world.routing.arena().hearers(route) == Hearers::MEMBERS_AND_SENDER_WIRES
            && !marks.intersects(Marks::UNUSUAL)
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

#[cfg(test)]
mod tests {
    use crate::model::message::route_of;
    use crate::prelude::*;

    #[derive(Message, Clone)]
    struct Bell;

    #[test]
    fn a_wait_that_has_had_its_message_does_not_keep_that_from_the_plain_walk() {
        struct Ear;
        #[handler]
        impl OnBell for Ear {
            fn _on_bell(&mut self, _: &Bell, _: &mut Context) {}
        }
        let mut messenger = Messenger::new();
        messenger.register(Ear, All);
        messenger.run(|cx| {
            cx.spawn(async |task| {
                task.next::<Bell>().await;
                task.next_frame().await;
            })
        });
        assert_eq!([(); 2].map(|()| messenger.broadcast(Bell).heard), [2, 1]);
        assert!(messenger.kernel.world.routing.arena().hearers(route_of::<Bell>()).is_plain());
    }
}
