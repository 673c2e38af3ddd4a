//! Putting work off. Each method lists the work, and raises the flag by which the end of a message finds it.

use std::any::Any;
use std::collections::VecDeque;
use std::mem;

use super::entries::Rare;
use super::pending::{Cause, Change, Edge, Frame, Made, Notice, OuterChange, Replaced, Stranded, Trail, Work};
use super::state::Pending;
use super::world::Nodes;
use crate::defer::on_panic;
use crate::model::address::{Address, Marks};
use crate::model::id::{ListenerId, TimerId};
use crate::model::index::{RouteId, Slot};
use crate::model::lifecycle::LifeEvent;
use crate::model::limits::Limits;
use crate::model::origin::{CallSite, Origin, Serial};

impl Pending {
    #[inline]
    pub(super) fn defer(&mut self, change: Change) {
        self.changes.push(change);
        self.signals.raise(Work::CHANGES);
    }

    #[inline]
    pub(super) fn defer_outer(&mut self, change: OuterChange) {
        self.changes.push_outer(change);
        self.signals.raise(Work::OUTER_CHANGES);
    }

    #[cold]
    pub(super) fn defer_compaction(&mut self, route: RouteId) {
        self.defer_outer(OuterChange::Compact(route));
    }

    /// Drops a user's value once the world is whole.
    pub(super) fn discard(&mut self, value: impl Any) {
        self.defer(Change::Discard(Box::new(value)));
    }

    /// The same for many values of one type, each of which may panic.
    pub(super) fn discard_each<T: 'static>(&mut self, values: Vec<T>) {
        if mem::needs_drop::<T>() && !values.is_empty() {
            self.defer(Change::DropReplaced(Box::new(VecDeque::from(values))));
        }
    }

    /// After a panic, the next call drops the rest.
    pub(super) fn drop_replaced(&mut self, values: Box<dyn Replaced>) {
        let defer_rest =
            |rest: &mut Option<_>| rest.take().into_iter().for_each(|it| self.defer(Change::DropReplaced(it)));
        on_panic(&mut Some(values), |values| values.iter_mut().for_each(|it| it.drop_each()), defer_rest);
    }

    /// Has an ended node looked at once the follow-ups are done.
    #[inline]
    pub(super) fn revisit(&mut self, slot: Slot) {
        self.endings.push_ended(slot);
        self.signals.raise(Work::ENDED);
    }

    #[inline]
    pub(super) fn revisit_any(&mut self, slot: Option<Slot>) {
        if let Some(slot) = slot {
            self.revisit(slot);
        }
    }

    pub(super) fn revisit_if_ended(&mut self, nodes: &Nodes, slot: Option<Slot>) {
        self.revisit_any(slot.filter(|&slot| nodes.has_ended(slot)));
    }

    /// Lets go of those who were kept for the notices, which are now among the follow-ups.
    pub(super) fn release_announced(&mut self) {
        self.endings.take_announced().into_iter().for_each(|slot| self.revisit(slot));
    }

    /// Has an `Added` or a `Removed` go first in the next delivering call.
    pub(super) fn add_notice(&mut self, about: (ListenerId, LifeEvent), marks: Marks) {
        self.carried.push_notice(Notice { about, marks });
        self.signals.raise(Work::NOTICES);
    }

    pub(super) fn strand(&mut self, stranded: Stranded) {
        self.carried.push_stranded(stranded);
        self.signals.raise(Work::CASCADE | Work::STRANDED);
    }

    #[inline]
    pub(super) fn note_fresh_timer(&mut self, made: Made<TimerId>) {
        self.fresh.add_timer(made);
        self.signals.raise(Work::OUTER_CHANGES);
    }

    pub(super) fn note_fresh_task(&mut self, made: Made<ListenerId>) {
        self.fresh.add_task(made);
        self.signals.raise(Work::OUTER_CHANGES);
    }

    /// Has a live task run once the current message has reached everyone.
    #[inline]
    pub(super) fn make_ready(&mut self, task: ListenerId, cause: Option<Serial>, trail: Trail) {
        self.signals.raise(Work::READY | Work::CASCADE);
        self.follow_ups.push_ready(task, cause, trail);
    }

    /// The step must have been counted.
    pub(super) fn push_first_step(&mut self, task: Slot, trail: Trail, origin: Option<Origin>) {
        let address = Address { target: Some(task), ..Address::OPEN };
        self.follow_ups.push((address, Cause { trail, ..Cause::NONE }, Rare::FirstStep), origin);
    }

    /// Counts a follow-up, a nested message or a task's step, and says whether the cascade has room for it.
    #[inline]
    pub(super) fn count_step(
        &mut self,
        frame: &Frame,
        limits: &Limits,
        to: Option<RouteId>,
        line: Option<CallSite>,
    ) -> bool {
        self.signals.raise(Work::CASCADE);
        self.cascade.trace(frame.trail());
        let is_admitted = self.cascade.admit(limits.cascade, || Edge { from: frame.route(), to, line });
        if !is_admitted {
            self.signals.raise(Work::RUNAWAY);
        }
        is_admitted
    }
}
