//! The careful walk, for whatever a plain one cannot do: taps, wires, tasks, parts, last words, replays, caught panics
//! and monitors. It is compiled once, not for each message type.
//!
//! It lists those recipients who are not in the dispatch list, and walks the list in runs between them. Only where each
//! listener's turn must be seen to does it list the listeners too.

use super::spans;
use crate::defer::on_panic;
use crate::kernel::pending::{Call, Failures, Moment, OuterChange, Recipient, Way};
use crate::kernel::raw::{self, Cursor, Letter};
use crate::kernel::{Event, Kernel};
use crate::model::address::{Address, Marks};
use crate::model::hearers::Hearers;
use crate::model::index::RouteId;
use crate::model::message::AnyMessage;
use crate::model::origin::{CallSite, Origin, Via};
use crate::model::outcome::Delivery;
use crate::model::payload::AnyPayload;
use crate::model::stamp::Progress;

/// How a message has come to its turn.
#[derive(Clone, Copy)]
pub(super) enum Arrival {
    Call(CallSite),
    /// With the number of the call that sent it.
    FollowUp(u32),
    /// As a follow-up, though no call sent it.
    Interjected,
    Nested(u32, Origin),
    Queue,
    Timer,
    Replay(Origin),
}

/// What holds for one message from the start of its walk to the end.
#[derive(Clone, Copy)]
pub(super) struct Walk {
    pub(super) route: RouteId,
    pub(super) began: Moment,
    /// How far waits had been numbered.
    pub(super) waits: Progress,
    /// The call whose last words it is, if that has removed anyone.
    pub(super) last_words_of: Option<Call>,
    pub(super) catches_panics: bool,
    pub(super) failures: Failures,
    pub(super) heard: usize,
}

impl Kernel {
    /// The call that sent a message, if that has removed anyone who might hear it or pass it upward.
    #[inline(always)]
    pub(super) fn last_words_of(&self, address: Address, arrival: Arrival) -> Option<Call> {
        let (Arrival::FollowUp(number) | Arrival::Nested(number, _)) = arrival else { return None };
        let call = Call { number, actor: address.sender };
        (address.marks.contains(Marks::UPWARD) || self.pending.last_words.has_hearers(call)).then_some(call)
    }

    /// Delivers the current message.
    #[inline(never)]
    pub(super) fn walk(&mut self, mut message: AnyPayload<'_>, arrival: Arrival) -> Delivery {
        let route = match self.frame.route() {
            Some(route) if self.registry().knows_route(route) => route,
            _ => self.world.routing.route(message.get()),
        };
        self.frame.set_route(route);
        let _span = spans::delivery(self, route);
        if self.host.watch.is_on() {
            self.announce(message.get(), arrival);
        }
        let mut walk = Walk {
            route,
            began: self.pending.departures.now(),
            waits: self.world.tasks.progress(),
            last_words_of: self.last_words_of(self.frame.address(), arrival),
            catches_panics: self.host.watch.catches_panics(),
            failures: self.frame.failures(),
            heard: 0,
        };
        let is_replay = matches!(arrival, Arrival::Replay(_));
        let mut recipients = self.pending.recipients.take();
        if is_replay {
            self.replay(&mut walk, &mut recipients, message.reborrow());
        } else if self.frame.address().is_broadcast() {
            self.walk_broadcast(&mut walk, &mut recipients, message.reborrow());
        } else {
            self.list_addressees(&walk, &mut recipients);
            recipients.iter().for_each(|&recipient| self.visit(&mut walk, recipient, message.reborrow()));
        }
        self.pending.recipients.put_back(recipients);
        if walk.heard == 0 && !is_replay {
            self.report_unheard(message.get(), walk.catches_panics);
        }
        self.frame.outcome(walk.heard, walk.failures)
    }

    pub(super) fn describe(&self, arrival: Arrival) -> (Via, Origin) {
        match arrival {
            Arrival::Call(line) => (Via::Call, Origin::outside(line)),
            Arrival::FollowUp(_) => (Via::FollowUp, self.pending.follow_ups.last_origin()),
            Arrival::Interjected => (Via::FollowUp, Origin::default()),
            Arrival::Nested(_, origin) => (Via::Nested, origin),
            Arrival::Queue => (Via::Queue, self.world.queue.last_origin()),
            Arrival::Timer => (Via::Timer, self.timers().last_origin()),
            Arrival::Replay(origin) => (Via::Replay, origin),
        }
    }

    /// Tells the supervisors and the monitors that a delivery begins.
    fn announce(&mut self, message: &dyn AnyMessage, arrival: Arrival) {
        let (via, origin) = self.describe(arrival);
        self.screen(message, via);
        if !self.host.watch.monitors().iter().all(|monitor| monitor.is_wanted()) {
            self.drop_unwanted_monitors();
        }
        if !self.host.watch.monitors().is_empty() {
            let serial = self.host.watch.next_serial();
            self.frame.set_serial(Some(serial));
            self.tell_monitors(Event::Began { message, serial, via, origin });
        }
    }

    fn walk_broadcast(&mut self, walk: &mut Walk, recipients: &mut Vec<Recipient>, mut message: AnyPayload<'_>) {
        let route = walk.route;
        // An open list needs no preparing, and has no hearers beside it but wires from a source.
        let is_open = self.world.routing.arena().hearers(route).is_plain();
        let is_walkable = is_open || self.prepare(route);
        let is_sticky = !is_open && self.world.routing.sticky.get(route).is_some();
        let is_screened =
            self.frame.address().marks.intersects(Marks::TO_TRANSIENT | Marks::NOT_TO_TRANSIENT | Marks::WATCHED);
        let is_one_by_one =
            !is_walkable || is_sticky || is_screened || self.host.watch.sees_each_turn() || spans::are_wanted();
        match is_open && !is_one_by_one && walk.last_words_of.is_none() {
            true => self.list_sender_wires(route, recipients),
            false => self.list_hearers(walk, is_one_by_one, recipients),
        }
        if is_sticky {
            return self.walk_sticky(walk, recipients, message);
        }
        let has_runs = !is_one_by_one && self.world.routing.arena().has_members(route);
        let mut cursor = if has_runs { Cursor::START } else { Cursor::END };
        if has_runs {
            // Before anyone hears, since a nested call may give listeners new priorities.
            recipients.iter_mut().for_each(|it| it.cursor = self.cursor_before(route, *it));
        }
        for &recipient in recipients.iter() {
            if recipient.cursor > cursor {
                walk.heard += raw::walk_between(self, Letter::erased(message.reborrow()), cursor, recipient.cursor);
                cursor = recipient.cursor;
            }
            self.visit(walk, recipient, message.reborrow());
        }
        if cursor != Cursor::END {
            walk.heard += raw::walk_between(self, Letter::erased(message), cursor, Cursor::END);
        }
    }

    fn cursor_before(&self, route: RouteId, recipient: Recipient) -> Cursor {
        match recipient.way {
            Way::Tap => Cursor::START,
            Way::Wait(_) | Way::Observer => Cursor::END,
            Way::Handler(_) | Way::Wire => {
                let (routing, nodes) = (self.routing(), self.nodes());
                routing.arena().cursor(route, recipient.rank, |slot, it| routing.rank(nodes, slot, it))
            }
        }
    }

    fn walk_sticky(&mut self, walk: &mut Walk, recipients: &[Recipient], mut message: AnyPayload<'_>) {
        let route = walk.route;
        let mark_all = |kernel: &mut Self, is_unreached| {
            recipients.iter().for_each(|it| kernel.world.routing.sticky.set_unreached(route, it.slot, is_unreached));
        };
        mark_all(self, true);
        let visit_all = |kernel: &mut Self| {
            for &recipient in recipients {
                kernel.world.routing.sticky.set_unreached(route, recipient.slot, false);
                kernel.visit(walk, recipient, message.reborrow());
            }
        };
        on_panic(self, visit_all, |kernel| mark_all(kernel, false));
    }

    /// Brings a message type's plan up to date before a broadcast, and opens the plain walk if that will do from now
    /// on. Says whether its dispatch list can be walked as it stands.
    #[inline]
    fn prepare(&mut self, route: RouteId) -> bool {
        let routing = &self.world.routing;
        let is_fresh = routing.arena().is_fresh(route) && !routing.plans.is_reordered(route);
        let mut is_walkable = is_fresh && routing.plans.joining(route).is_empty();
        if !is_walkable && self.frame.depth() == 0 {
            self.listening().refresh(route);
            is_walkable = true;
        } else if !is_walkable {
            if !is_fresh {
                self.pending.defer_outer(OuterChange::Refresh(route));
            }
            is_walkable = self.listening().refresh_nested(route);
        }
        self.world.routing.plan_taps(&self.world.nodes, route);
        let needs_care = self.world.routing.plans.taps(route).is_some_and(|taps| !taps.is_empty())
            || !self.world.routing.plans.joining(route).is_empty()
            || self.host.watch.is_on()
            || self.registry().message(route).info.options.sticky;
        if is_walkable && !needs_care {
            let mut others = Hearers::empty();
            others.set(Hearers::SENDER_WIRES, self.world.routing.plans.has_sourced_wires(route));
            others.set(Hearers::OTHER_WIRES, self.world.routing.plans.has_unsourced_wires(route));
            self.world.tasks.remove_retired_for(route);
            others.set(Hearers::WAITS, self.world.tasks.first_waiting(route).is_some());
            self.set_hearers(route, others);
        }
        is_walkable
    }

    #[inline]
    pub(super) fn tell_monitors(&self, event: Event<'_>) {
        for monitor in self.host.watch.monitors() {
            monitor.see(self, event);
        }
    }
}
