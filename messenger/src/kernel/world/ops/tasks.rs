//! Starting and ending tasks, and beginning and calling off their waits.

use std::ptr;
use std::rc::Rc;

use super::editor::Editor;
use crate::kernel::pending::{Change, Made};
use crate::kernel::state::{Receiver, TaskBody};
use crate::kernel::world::{Awaited, Flags, Phase, Role, WaitRecord};
use crate::model::fault::{Loss, TASK};
use crate::model::id::ListenerId;
use crate::model::index::{Slot, WaitNumber};
use crate::model::message::MessageType;
use crate::model::origin::CallSite;
use crate::model::time::Nanos;

/// When a sleep ends.
#[derive(Clone, Copy)]
pub(crate) enum Until {
    After(Nanos),
    At(Nanos),
    NextFrame,
}

impl Editor<'_> {
    /// Adds the node of a task of the running listener, or else of a child of `parent`, which must then be
    /// [started](Self::start_task). If it cannot run, gives the id of one that has been aborted.
    pub(in crate::kernel) fn add_task(
        &mut self,
        parent: Option<Slot>,
        is_transient: bool,
        line: CallSite,
    ) -> Result<Slot, ListenerId> {
        let (kind, owner) = (self.kind_of_role(Role::Task), parent.or(self.acting()));
        let has_ended = owner.is_some_and(|owner| self.world.nodes.has_ended(owner));
        if has_ended && parent.is_none() {
            self.report_loss(Loss::ListenerEnded, TASK, line, None);
        }
        if has_ended || !self.pending.count_step(self.frame, &self.host.limits, None, Some(line)) {
            let id = self.world.nodes.stale_id(kind);
            let is_transient = is_transient || owner.is_some_and(|owner| self.world.nodes.is_transient(owner));
            self.world.tasks.remember(id.stamp, false, is_transient);
            return Err(id);
        }
        Ok(self.add_node(kind, Role::Task, owner, is_transient))
    }

    pub(in crate::kernel) fn start_task(
        &mut self,
        slot: Slot,
        parent: Option<Slot>,
        name: Option<Rc<str>>,
        body: Rc<dyn TaskBody>,
        line: CallSite,
    ) {
        let listener = parent.map_or(self.world.nodes.owner(slot), |it| self.world.tasks.listener(it));
        self.world.tasks.insert(slot, body.into(), listener, name);
        self.pending.push_first_step(slot, self.frame.trail(), self.host.origin(self.frame, Some(line)));
        if let Some(call) = self.current_call() {
            self.pending.note_fresh_task(Made { id: self.world.nodes.id(slot), call, line });
        }
    }

    /// Notes that the body of a live task has returned. It must then be ended.
    pub(in crate::kernel) fn note_finished(&mut self, task: Slot) {
        self.note_lost_children(task);
        self.world.nodes.set(task, Flags::FINISHED, true);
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
        self.pending.defer(Change::FinishTask(slot));
    }

    pub(crate) fn sleep(&mut self, task: Slot, wait: WaitNumber, until: Until, line: CallSite) {
        let span = match until {
            Until::After(delay) => delay,
            Until::At(moment) => moment.since(self.world.clocks().now(self.world.nodes.clock(task))),
            Until::NextFrame => Nanos::ZERO,
        };
        let terms = self.world.sleep_terms(task, wait, span);
        let timer = self.timing().add_timer(None, terms, None, None, Some(line));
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
            self.world.routing.expect_waits(message);
            let wait = WaitRecord { task, number, awaited: Awaited::Message(message.route) };
            self.world.tasks.add_wait(None, wait, Some(receiver.into()));
            self.world.offer_to_indexes(task);
        }
    }

    /// As [`await_message`](Self::await_message) but far cheaper, if this receiver was the last to take one. Says whether it was.
    #[inline]
    pub(crate) fn await_again(&mut self, receiver: &impl Receiver, number: WaitNumber) -> bool {
        let task = self.world.tasks.renew_retired(|known| ptr::addr_eq(&**known, receiver), number);
        task.map(|task| self.world.offer_to_indexes(task)).is_some()
    }

    /// Both tasks must be live.
    pub(in crate::kernel) fn await_task(&mut self, task: Slot, number: WaitNumber, other: Slot) {
        self.world.tasks.add_wait(None, WaitRecord { task, number, awaited: Awaited::Task(other) }, None);
    }

    pub(crate) fn cancel_wait(&mut self, task: Slot, number: WaitNumber) {
        let tasks = &mut self.world.tasks;
        if let Some(wait) = { tasks.waits_of(task).find(|&wait| tasks.wait(wait).number == number) } {
            tasks.remove_wait(wait);
        } else if let Some(timer) = self.world.sleep_timer(task, number) {
            self.timing().end_timer(timer);
        }
    }
}
