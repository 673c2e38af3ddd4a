//! Those steps in a task's life that call its body: its start, the end of each wait, and its own end.

use std::rc::Rc;

use crate::kernel::world::Awaited;
use crate::kernel::world::image::AwaitedImage;
use crate::kernel::{Kernel, Outcome, TaskBody};
use crate::model::fault::{Loss, TASK};
use crate::model::id::{Handle, ListenerId};
use crate::model::index::{Slot, WaitNumber, WaitSlot};
use crate::model::origin::{CallSite, Serial};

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
        let slot = match self.editor().add_task(parent, is_transient, line) {
            Ok(slot) => slot,
            Err(aborted) => return aborted,
        };
        let id = self.world.nodes.id(slot);
        let body = body(self, id);
        self.editor().start_task(slot, parent, name, body, line);
        id
    }

    /// Has a task run once the current message has reached everyone.
    #[inline]
    pub(crate) fn make_ready(&mut self, task: ListenerId, cause: Option<Serial>) {
        if self.world.nodes.live(task).is_some() {
            self.make_live_ready(task, cause);
        }
    }

    #[inline]
    pub(crate) fn make_live_ready(&mut self, task: ListenerId, cause: Option<Serial>) {
        self.pending.make_ready(task, cause, self.frame.trail());
    }

    /// Ends a task whose body has returned.
    pub(crate) fn complete_task(&mut self, task: ListenerId) {
        if let Some(slot) = self.world.nodes.live(task) {
            self.editor().note_finished(slot);
            self.tell_joiners(slot, true);
            self.editor().end(slot, None);
        }
    }

    pub(super) fn finish_task(&mut self, slot: Slot) {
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
    pub(super) fn fulfil(&mut self, task: Slot, wait: WaitNumber, outcome: Outcome, cause: Option<Serial>) {
        if let Some(body) = self.world.tasks.body(task).cloned() {
            body.fulfil(self, wait, outcome, cause);
        }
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
            self.editor().await_task(task, number, other);
            return None;
        }
        self.world.tasks.outcome(other.stamp).or_else(|| {
            self.report(self.world.lost(self.world.tasks.listener(task), Loss::OutcomeForgotten, TASK, line));
            Some(false)
        })
    }

    /// Adds a wait that its task has already begun: under a new handle, or under one that it has had before.
    pub(crate) fn resume_wait(
        &mut self,
        handle: Option<Handle<WaitSlot>>,
        task: ListenerId,
        number: WaitNumber,
        awaited: AwaitedImage,
    ) {
        let Some(task) = self.world.nodes.live(task) else { return };
        if let Some(outcome) = self.editor().resume_wait(handle, task, number, awaited) {
            self.fulfil(task, number, outcome, None);
        }
    }
}
