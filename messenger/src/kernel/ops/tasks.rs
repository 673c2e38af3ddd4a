//! Starting and ending tasks, and beginning and ending their waits.

use std::ptr;
use std::rc::Rc;

use crate::kernel::pending::{Change, Made, OuterChange, Work};
use crate::kernel::world::{Awaited, Flags, Phase, Role, Terms, WaitRecord};
use crate::kernel::{Kernel, Outcome, Receiver, TaskBody};
use crate::model::fault::{Loss, TASK};
use crate::model::id::ListenerId;
use crate::model::index::{Slot, TimerSlot, WaitNumber};
use crate::model::message::MessageType;
use crate::model::origin::{CallSite, Serial};
use crate::model::time::Nanos;

/// When a sleep ends.
#[derive(Clone, Copy)]
pub(crate) enum Until {
    After(Nanos),
    At(Nanos),
    NextFrame,
}

impl Kernel {
    /// Starts a task of the running listener, or else a child of `parent`. `body` is given its id.
    pub(crate) fn spawn(
        &mut self,
        parent: Option<Slot>,
        name: Option<Rc<str>>,
        is_transient: bool,
        line: CallSite,
        body: impl FnOnce(&Self, ListenerId) -> Rc<dyn TaskBody>,
    ) -> ListenerId {
        let (kind, owner) = (self.kind_of_role(Role::Task), parent.or(self.acting()));
        let has_ended = owner.is_some_and(|owner| self.world.nodes.has_ended(owner));
        if has_ended && parent.is_none() {
            self.report_loss(Loss::ListenerEnded, TASK, line, None);
        }
        if has_ended || !self.count_step(None, Some(line)) {
            let id = self.world.nodes.stale_id(kind);
            let is_transient = is_transient || owner.is_some_and(|owner| self.world.nodes.is_transient(owner));
            self.world.tasks.remember(id.stamp, false, is_transient);
            return id;
        }
        let slot = self.add_node(kind, Role::Task, owner, is_transient);
        let (id, listener) = (self.world.nodes.id(slot), parent.map_or(owner, |it| self.world.tasks.listener(it)));
        self.world.tasks.insert(slot, body(self, id).into(), listener, name);
        self.push_first_step(slot, line);
        if let Some(call) = self.current_call() {
            self.pending.fresh.add_task(Made { id, call, line });
            self.pending.signals.raise(Work::OUTER_CHANGES);
        }
        id
    }

    /// Ends a task whose body has returned.
    pub(crate) fn complete_task(&mut self, task: ListenerId) {
        if let Some(slot) = self.world.nodes.live(task) {
            self.note_lost_children(slot);
            self.world.nodes.set(slot, Flags::FINISHED, true);
            self.tell_joiners(slot, true);
            self.end(slot, None);
        }
    }

    /// Reports the children that a task has spawned since it last waited, which have never run.
    fn note_lost_children(&mut self, parent: Slot) {
        let nodes = &self.world.nodes;
        let made = self.current_call().into_iter().flat_map(|call| self.pending.fresh.tasks(call, true));
        let children = made.filter(|made| nodes.live(made.id).is_some_and(|it| nodes.owner(it) == Some(parent)));
        for child in children.collect::<Vec<_>>() {
            let fault = self.lost(self.world.tasks.listener(parent), Loss::ParentEnded, TASK, child.line);
            self.defer_outer(OuterChange::Report(Box::new(fault), None));
        }
    }

    /// Ends the tasks of a listener and of its parts, and says how many there were.
    pub(crate) fn abort_tasks(&mut self, id: ListenerId) -> usize {
        let nodes = &self.world.nodes;
        let tree = nodes.live(id).into_iter().flat_map(|root| nodes.tree(root, Flags::ENDED));
        let mut tasks: Vec<_> = tree.filter(|&slot| nodes.role(slot) == Role::Task).collect();
        tasks.sort_unstable_by_key(|&task| nodes.stamp(task));
        tasks.iter().for_each(|&task| self.end(task, None));
        tasks.len()
    }

    pub(super) fn end_task(&mut self, slot: Slot, is_event: bool) {
        let (nodes, tasks) = (&self.world.nodes, &mut self.world.tasks);
        tasks.end(slot);
        if is_event || nodes.is_transient(slot) {
            tasks.remember(nodes.stamp(slot), nodes.has(slot, Flags::FINISHED), nodes.is_transient(slot));
        }
        while let Some(wait) = { tasks.waits_of(slot).next() } {
            tasks.remove_wait(wait);
        }
        self.defer(Change::FinishTask(slot));
    }

    pub(in crate::kernel) fn finish_task(&mut self, slot: Slot) {
        self.tell_joiners(slot, false);
        if let Some(body) = self.world.tasks.body(slot).cloned() {
            body.finish(self);
        }
    }

    fn tell_joiners(&mut self, task: Slot, has_finished: bool) {
        let mut joiners: Vec<_> = self.world.tasks.waits_for(Awaited::Task(task)).collect();
        joiners.sort_unstable_by_key(|&wait| self.world.tasks.wait_handle(wait));
        for slot in joiners {
            let wait = self.world.tasks.remove_wait(slot);
            self.fulfil(wait.task, wait.number, Outcome::Joined { has_finished }, self.frame.last_serial());
        }
    }

    #[inline]
    pub(in crate::kernel) fn fulfil(&mut self, task: Slot, wait: WaitNumber, outcome: Outcome, cause: Option<Serial>) {
        if let Some(body) = self.world.tasks.body(task).cloned() {
            body.fulfil(self, wait, outcome, cause);
        }
    }

    #[inline]
    pub(crate) fn sleep_terms(&self, task: Slot, wait: WaitNumber, span: Nanos) -> Terms {
        Terms { owner: Some(task), count: wait.0, ..Terms::new(span, self.world.nodes.clock(task)) }
    }

    pub(crate) fn sleep(&mut self, task: Slot, wait: WaitNumber, until: Until, line: CallSite) {
        let clock = self.world.nodes.clock(task);
        let span = match until {
            Until::After(delay) => delay,
            Until::At(moment) => moment.since(self.clocks().now(clock)),
            Until::NextFrame => Nanos::ZERO,
        };
        let timer = self.add_timer(None, self.sleep_terms(task, wait, span), None, None, Some(line));
        match until {
            Until::After(_) | Until::At(_) => self.world.time.set_after(timer, span),
            Until::NextFrame => self.world.time.set(timer, Phase::NextFrame, Nanos::ZERO),
        }
    }

    /// Does nothing for a task that has ended.
    pub(crate) fn await_message(
        &mut self,
        task: ListenerId,
        number: WaitNumber,
        message: MessageType,
        receiver: Rc<dyn Receiver>,
    ) {
        if let Some(task) = self.world.nodes.live(task) {
            self.expect_waits(message);
            let wait = WaitRecord { task, number, awaited: Awaited::Message(message.route) };
            self.world.tasks.add_wait(None, wait, Some(receiver.into()));
            self.offer_to_indexes(task);
        }
    }

    /// As [`await_message`](Self::await_message) but far cheaper, if this receiver was the last to take one. Says whether it was.
    #[inline(always)]
    pub(crate) fn await_again(&mut self, receiver: &impl Receiver, number: WaitNumber) -> bool {
        let task = self.world.tasks.renew_retired(|known| ptr::addr_eq(&**known, receiver), number);
        task.map(|task| self.offer_to_indexes(task)).is_some()
    }

    /// Gives whether `other` ran to its end, if it has ended already.
    pub(crate) fn await_task(
        &mut self,
        task: Slot,
        number: WaitNumber,
        other: ListenerId,
        line: CallSite,
    ) -> Option<bool> {
        if let Some(other) = self.world.nodes.live(other) {
            self.world.tasks.add_wait(None, WaitRecord { task, number, awaited: Awaited::Task(other) }, None);
            return None;
        }
        self.world.tasks.outcome(other.stamp).or_else(|| {
            self.report(self.lost(self.world.tasks.listener(task), Loss::OutcomeForgotten, TASK, line));
            Some(false)
        })
    }

    /// The timer behind a task's sleep.
    pub(crate) fn sleep_timer(&self, task: Slot, wait: WaitNumber) -> Option<TimerSlot> {
        self.timers().owned_by(task).find(|&timer| self.timers().terms(timer).wait() == Some(wait))
    }

    pub(crate) fn cancel_wait(&mut self, task: Slot, number: WaitNumber) {
        let tasks = &mut self.world.tasks;
        if let Some(wait) = { tasks.waits_of(task).find(|&wait| tasks.wait(wait).number == number) } {
            tasks.remove_wait(wait);
        } else if let Some(timer) = self.sleep_timer(task, number) {
            self.end_timer(timer);
        }
    }
}
