//! Telling supervisors what the game does, and what is done to it from outside. With none, each of these is one test.

use std::rc::Rc;

use super::settle::Accepting;
use crate::defer::finally;
use crate::kernel::image::Standing;
use crate::kernel::pending::Work;
use crate::kernel::world::{Awaited, Persistence};
use crate::kernel::{Activity, Kernel, OuterCall};
use crate::model::address::{Address, Marks};
use crate::model::id::TimerId;
use crate::model::index::{RouteId, Slot};
use crate::model::message::{AnyMessage, Message};
use crate::model::origin::Via;
use crate::model::timer::Timer;

impl Kernel {
    #[inline]
    pub(super) fn is_supervised(&self) -> bool {
        self.pending.signals.has(Work::SUPERVISED)
    }

    #[inline]
    pub(super) fn supervise(&self, activity: Activity) {
        if self.is_supervised() {
            self.tell_supervisors(activity);
        }
    }

    #[cold]
    fn tell_supervisors(&self, activity: Activity) {
        self.host.supervisors.iter().for_each(|supervisor| supervisor.see(self, activity));
    }

    /// Guards are seen to first, so that what they remove is not taken for the call's doing.
    #[inline]
    pub(super) fn begin_outer_call(&mut self, call: impl FnOnce(&Self) -> OuterCall) {
        if self.pending.signals.has(const { Work::GUARDS.union(Work::SUPERVISED) }) {
            self.prepare_outer_call();
            self.tell_supervisors(Activity::Calling(call(self)));
        }
    }

    #[cold]
    fn prepare_outer_call(&mut self) {
        self.end_unguarded();
        // Supervisors must see the changes before the call. A `Drop` may panic, and the call has yet to take its time.
        while self.is_supervised() && !self.postponing_panic(Self::make_changes) {}
        while let Some(unwanted) = self.host.supervisors.iter().find(|it| !it.is_wanted()).cloned() {
            self.set_supervising(unwanted, false);
        }
    }

    /// Whether the next delivering call has anything to deliver or run ahead of its own work.
    pub(crate) fn has_waiting_work(&self) -> bool {
        self.pending.signals.has(Work::NOTICES | Work::REPLAYS | Work::CASCADE)
    }

    /// Begins every call that can change the messenger, but for those that only send a message.
    #[inline]
    pub(crate) fn begin_edit(&mut self) {
        if self.pending.signals.has(Work::GUARDS.union(Work::SUPERVISED)) {
            self.supervise(Activity::Editing);
            self.see_to_guards();
        }
    }

    /// As [`begin_edit`](Self::begin_edit), for a call that [takes a message](Self::begin_accepting).
    #[inline]
    pub(crate) fn begin_accepting_edit(&mut self) -> Accepting {
        self.supervise(Activity::Editing);
        self.begin_accepting()
    }

    /// Must be called before a change that no node's revision shows. `is_saved` says whether it is to the game.
    #[inline]
    pub(crate) fn changing(&self, is_saved: impl FnOnce(&Self) -> bool) {
        self.host.changing(&self.frame, || is_saved(self));
    }

    /// Runs `work` for something outside the game. What it sends is given these marks.
    #[inline]
    pub(super) fn for_outsider<R>(&mut self, marks: Marks, work: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.frame.set_outside(marks);
        work(&mut finally(self, |kernel| _ = kernel.frame.set_outside(outer)))
    }

    /// The marks that the current message is to have.
    pub(super) fn screen(&mut self, message: &dyn AnyMessage, via: Via) {
        if self.is_supervised() {
            let is_probed =
                self.frame.route().is_some_and(|it| self.host.watch.monitors().iter().any(|monitor| monitor.hears(it)));
            if is_probed || self.frame.route().is_some_and(|route| self.may_reach_transient(route)) {
                self.frame.mark(Marks::WATCHED);
            }
            let marks = self.host.supervisors.iter().map(|supervisor| supervisor.screen(self, message, via)).collect();
            self.frame.mark(marks);
        }
    }

    /// Whether a probe is to collect the current message.
    pub(crate) fn shows_to_probe(&self, message: &dyn AnyMessage) -> bool {
        let is_shown = !self.frame.address().marks.contains(Marks::NOT_TO_TRANSIENT) && self.shows(None, message);
        if is_shown {
            self.supervise(Activity::Shown);
        }
        is_shown
    }

    pub(super) fn shows(&self, recipient: Option<Slot>, message: &dyn AnyMessage) -> bool {
        self.host.supervisors.iter().filter(|it| !it.shows(self, recipient, message)).count() == 0
    }

    pub(super) fn admits_stop(&self, message: &dyn AnyMessage) -> bool {
        self.host.supervisors.iter().filter(|it| !it.admits_stop(self, message)).count() == 0
    }

    pub(super) fn may_keep(&self, address: Address, message: &dyn AnyMessage, via: Via) -> bool {
        !self.is_supervised() || !self.host.supervisors.iter().any(|it| it.bars_keeping(self, address, message, via))
    }

    /// It errs towards yes.
    fn may_reach_transient(&self, route: RouteId) -> bool {
        let registry = self.registry();
        let hears = |kind| {
            registry.find_binding(kind, route).is_some()
                && registry.listener_type(kind).persistence != Persistence::Saved
                && self.world.nodes.of_kind(kind).next().is_some()
        };
        registry.kinds().any(hears)
            || self.world.routing.plans.has_sourced_wires(route)
            || self.world.routing.plans.has_unsourced_wires(route)
            || self.world.tasks.waits_for(Awaited::Message(route)).next().is_some()
            || self.world.routing.taps.covering(registry.category(route)).next().is_some()
    }

    /// The address that a message is to be queued with, or `None` if it is not to be.
    #[inline]
    pub(super) fn screen_queued(&mut self, mut address: Address, message: &dyn AnyMessage) -> Option<Address> {
        for at in 0..self.host.supervisors.len() {
            address.marks |= Rc::clone(&self.host.supervisors[at]).queueing(self, address, message)?;
        }
        Some(address)
    }

    /// Sets a timer, unless a supervisor refuses it.
    #[inline]
    #[track_caller]
    pub(crate) fn schedule<M: Message>(&mut self, message: M, timer: Timer) -> TimerId {
        let mut replaced = None;
        let id = self.editor().schedule(message, timer, &mut replaced);
        if self.is_supervised() {
            self.screen_timer(id);
        }
        id
    }

    #[cold]
    fn screen_timer(&mut self, id: TimerId) {
        let Some(timer) = self.timers().find(id) else { return };
        let is_saved = self.world.standing_of_timer(timer) == Standing::Saved;
        let is_from_transient = self.frame.outside().contains(Marks::FROM_TRANSIENT);
        let may_stay = !(is_saved && is_from_transient) || self.host.supervisors.iter().all(|it| it.admits_timers());
        self.changing(|_| is_saved && may_stay);
        self.tell_supervisors(Activity::Scheduled(timer));
        if !may_stay {
            self.timing().end_timer(timer);
        }
    }

    /// Says whether one has delivered a message of its own.
    pub(super) fn let_supervisors_interject(&mut self) -> bool {
        (0..self.host.supervisors.len()).any(|at| Rc::clone(&self.host.supervisors[at]).interject(self))
    }
}
