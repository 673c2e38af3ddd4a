//! What happens between one message and the next: deferred changes, replays, woken tasks, follow-ups, then the ended.

use super::walk::Arrival;
use crate::kernel::pending::{Change, FollowUps, OuterChange, Sent, Stranded, Trail, Work};
use crate::kernel::world::Flags;
use crate::kernel::{Activity, Kernel};

/// What goes ahead of the next follow-up.
pub(super) const URGENT: Work = Work::GUARDS
    .union(Work::CHANGES)
    .union(Work::RUNAWAY)
    .union(Work::REPLAYS)
    .union(Work::READY)
    .union(Work::SUPERVISED);

#[must_use = "give it to `end_accepting`"]
pub(crate) struct Accepting {
    has_ended_any: bool,
}

impl Kernel {
    /// Sees to everything that waits outside the queue.
    #[inline(always)]
    pub(crate) fn settle(&mut self) {
        if self.pending.signals.has_any() {
            self.settle_all();
        }
    }

    /// The last act of every outer call that delivers.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn end_outer_call(&mut self) {
        if self.pending.signals.has_any() {
            self.settle_and_raise();
        }
    }

    #[inline(never)]
    #[track_caller]
    fn settle_and_raise(&mut self) {
        if !self.deliver_follow_ups() {
            self.settle_rest_and_raise();
        }
    }

    #[inline(never)]
    #[track_caller]
    fn settle_rest_and_raise(&mut self) {
        if !self.resume_tasks() {
            self.settle_with_care();
            self.supervise(Activity::Called);
            self.raise_unhandled_fault();
        }
    }

    #[inline(never)]
    fn settle_all(&mut self) {
        if !self.deliver_follow_ups() && !self.resume_tasks() {
            self.settle_with_care();
        }
    }

    /// Delivers follow-ups for as long as nothing else waits. Says whether that was all there was to do.
    #[inline]
    fn deliver_follow_ups(&mut self) -> bool {
        while self.pending.signals.has_only(Work::CASCADE) {
            if !FollowUps::deliver_first(self, |kernel| &mut kernel.pending.follow_ups) {
                self.end_cascade();
                self.pending.signals.clear(Work::CASCADE);
                return true;
            }
        }
        false
    }

    /// The same for woken tasks, and their follow-ups.
    #[inline(always)]
    fn resume_tasks(&mut self) -> bool {
        while self.pending.signals.has_only(Work::CASCADE.union(Work::READY)) {
            self.resume_next_task();
            if self.deliver_follow_ups() {
                return true;
            }
        }
        false
    }

    #[inline]
    fn end_cascade(&mut self) {
        self.pending.cascade.reset();
        self.next_call(Trail::NONE);
    }

    #[inline(never)]
    fn settle_with_care(&mut self) {
        loop {
            if self.pending.signals.has(URGENT.union(Work::OUTER_CHANGES).union(Work::NOTICES)) && self.do_urgent_work()
                || FollowUps::deliver_first(self, |kernel| &mut kernel.pending.follow_ups)
            {
                continue;
            }
            if self.pending.signals.has(Work::ENDED) {
                self.drop_ended();
                continue;
            }
            self.end_cascade();
            let Some(stranded) = self.pending.carried.pop_stranded() else {
                return self.pending.signals.clear(Work::CASCADE | Work::STRANDED);
            };
            self.deliver_stranded(stranded);
        }
    }

    /// Sees to what a nested message has caused, or to what must go ahead of it.
    #[inline]
    pub(super) fn settle_nested(&mut self) {
        if self.pending.signals.has(URGENT) || self.pending.follow_ups.has_messages() {
            self.settle_all_nested();
        }
    }

    /// A runaway is left for the outer call to cut off.
    #[inline(never)]
    fn settle_all_nested(&mut self) {
        while !self.pending.signals.has(Work::RUNAWAY)
            && (self.pending.signals.has(URGENT) && self.do_urgent_work()
                || FollowUps::deliver_first(self, |kernel| &mut kernel.pending.follow_ups))
        {}
    }

    /// Makes the deferred changes, and then takes one step that goes ahead of follow-ups. Says whether there was one.
    #[inline(never)]
    fn do_urgent_work(&mut self) -> bool {
        self.make_changes();
        let signals = &self.pending.signals;
        if signals.has(Work::RUNAWAY) {
            self.cut_off_runaway();
        } else if signals.has(Work::NOTICES) && self.frame.depth() == 0 {
            if !self.tell_news() {
                self.editor().send_notices();
            }
        } else if signals.has(Work::REPLAYS) {
            self.replay_next();
        } else {
            return self.resume_next_task() || self.let_supervisors_interject();
        }
        true
    }

    /// Ends an outer call that delivers nothing.
    #[inline]
    #[track_caller]
    pub(crate) fn tidy(&mut self) {
        if self.pending.signals.has_any() {
            self.tidy_all();
        }
    }

    #[inline(never)]
    #[track_caller]
    fn tidy_all(&mut self) {
        self.finish_changes();
        self.raise_unhandled_fault();
    }

    #[inline]
    pub(super) fn finish_changes(&mut self) {
        self.frame.set_serial(None);
        self.make_changes();
        // Only a panic leaves follow-ups for a later call, and they may be for those who have ended.
        while self.pending.signals.has(Work::ENDED) && !self.pending.follow_ups.has_messages() {
            self.drop_ended();
            self.make_changes();
        }
    }

    #[inline(never)]
    fn drop_ended(&mut self) {
        self.editor().drop_ended();
    }

    /// Removes the listeners whose guards have been dropped. Every call that can change the messenger begins with it.
    #[inline(always)]
    pub(crate) fn see_to_guards(&mut self) {
        if self.pending.signals.has(Work::GUARDS) {
            self.remove_unguarded();
        }
    }

    #[cold]
    fn remove_unguarded(&mut self) {
        self.end_unguarded();
        self.finish_unguarded();
    }

    #[cold]
    fn finish_unguarded(&mut self) {
        if !self.frame.is_delivering() {
            self.make_changes();
        }
    }

    /// The first half of [`see_to_guards`](Self::see_to_guards), for a call that takes a message. Nothing is dropped until
    /// it has, since a `Drop` may panic.
    #[inline]
    pub(crate) fn begin_accepting(&mut self) -> Accepting {
        let has_ended_any = self.pending.signals.has(Work::GUARDS);
        if has_ended_any {
            self.end_unguarded();
        }
        Accepting { has_ended_any }
    }

    #[inline]
    pub(crate) fn end_accepting(&mut self, accepting: Accepting) {
        if accepting.has_ended_any {
            self.finish_unguarded();
        }
    }

    #[cold]
    pub(super) fn end_unguarded(&mut self) {
        if !self.frame.is_delivering() {
            // The last message has not caused this.
            self.frame.set_serial(None);
        }
        self.editor().end_unguarded();
    }

    #[inline]
    pub(super) fn make_changes(&mut self) {
        if self.pending.signals.has(Work::CHANGES.union(Work::OUTER_CHANGES).union(Work::GUARDS)) {
            self.make_all_changes();
        }
    }

    #[inline(never)]
    fn make_all_changes(&mut self) {
        let is_outermost = self.frame.depth() == 0;
        loop {
            if let Some(change) = self.pending.changes.pop() {
                self.make_change(change);
            } else if let Some(change) = is_outermost.then(|| self.pending.changes.pop_outer()).flatten() {
                self.make_outer_change(change);
            } else if let Some(id) = self.pending.signals.next_dropped_guard() {
                self.editor().end_for_guard(id);
            } else {
                break;
            }
        }
        self.pending.signals.clear(Work::CHANGES | Work::GUARDS);
        if is_outermost {
            self.pending.signals.clear(Work::OUTER_CHANGES);
            self.pending.fresh.clear();
            self.listening().forget_departures();
        }
    }

    fn make_change(&mut self, change: Change) {
        match change {
            Change::Prioritise(id, priority) => {
                // One that has ended since may yet hear last words.
                if let Some(slot) = self.world.nodes.find(id, Flags::DROPPED) {
                    self.listening().apply_priority(slot, Some(priority));
                }
            }
            Change::FinishTask(task) => self.finish_task(task),
            Change::DropValue(id) => self.editor().drop_value_early(id),
            Change::DropReplaced(values) => self.pending.drop_replaced(values),
            discarded @ (Change::Discard(_) | Change::DiscardTimer(_)) => drop(discarded),
        }
    }

    fn make_outer_change(&mut self, change: OuterChange) {
        match change {
            OuterChange::Join(route) => self.listening().admit_joining(route),
            OuterChange::Refresh(route) => self.listening().refresh(route),
            OuterChange::Compact(route) => self.listening().compact(route),
            OuterChange::EndIfOrphan { wire, owner, by } => self.editor().end_or_spare(wire, owner, by),
            OuterChange::EndIdleWires => self.editor().end_idle_wires(),
            OuterChange::Report(fault, unless_ended) => {
                if unless_ended.is_none_or(|listener| self.world.nodes.live(listener).is_some()) {
                    self.report(*fault);
                }
            }
        }
    }

    #[cold]
    fn deliver_stranded(&mut self, Stranded { message, target, line }: Stranded) {
        let route = self.world.routing.route(&*message);
        self.deliver_boxed(self.address(route, target), Sent::Now, message, Arrival::Call(line));
    }

    /// Says whether one had been woken.
    #[inline(always)]
    fn resume_next_task(&mut self) -> bool {
        let next = self.pending.follow_ups.pop_ready();
        if !self.pending.follow_ups.has_ready() {
            self.pending.signals.clear(Work::READY);
        }
        let Some((task, cause, trail)) = next else { return false };
        self.next_call(trail);
        match self.world.nodes.live(task) {
            Some(slot) if self.count_task_step() => self.step_task(slot, cause),
            Some(slot) => self.editor().end(slot, None),
            None => {}
        }
        true
    }

    #[cold]
    fn cut_off_runaway(&mut self) {
        if self.frame.depth() > 0 {
            return;
        }
        let dropped = self.pending.cascade.refused() + self.editor().drop_cascade();
        let is_reported = self.pending.cascade.is_reported();
        let fault = self.runaway(&self.pending.cascade.culprits(), dropped);
        self.pending.cascade.reset();
        self.pending.signals.clear(Work::RUNAWAY);
        if !is_reported {
            self.report(fault);
        }
    }
}
