//! The careful walk, for whatever a plain one cannot do: taps, wires, tasks, parts, last words, replays, caught panics
//! and monitors. It is compiled once, not for each message type.

use super::spans;
use crate::kernel::pending::{Call, Failures, Moment};
use crate::kernel::{Event, Kernel};
use crate::model::address::{Address, Marks};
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

    #[inline]
    pub(super) fn tell_monitors(&self, event: Event<'_>) {
        for monitor in self.host.watch.monitors() {
            monitor.see(self, event);
        }
    }
}
