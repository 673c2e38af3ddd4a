//! Reporting the timers and tasks that end in the very call that made them.

use super::editor::Editor;
use crate::kernel::pending::{Call, Made, OuterChange};
use crate::model::fault::{Loss, TASK};
use crate::model::id::{ListenerId, TimerId};
use crate::model::index::{Slot, TimerSlot};
use crate::model::origin::CallSite;

impl Editor<'_> {
    /// Reports what a call has made for its own listener, which it is about to remove.
    pub(super) fn note_losses(&mut self, call: Call) {
        let owned = |made: Made<TimerId>| Some((self.world.timers().find(made.id)?, made.line));
        let is_task = self.frame.route().is_none();
        let timers: Vec<_> = self.pending.fresh.timers(call, is_task).filter_map(owned).collect();
        for (timer, line) in timers {
            if self.world.timers().terms(timer).owner == call.actor {
                self.report_lost_timer(Loss::OwnerEnded, timer, line);
            }
        }
        let tasks: Vec<_> =
            self.pending.fresh.tasks(call, is_task).filter(|made| self.world.nodes.live(made.id).is_some()).collect();
        tasks.into_iter().for_each(|made| self.report_loss(Loss::ListenerEnded, TASK, made.line, None));
    }

    /// Reports the children that a task has spawned since it last waited, which have never run.
    pub(super) fn note_lost_children(&mut self, parent: Slot) {
        let nodes = &self.world.nodes;
        let made = self.current_call().into_iter().flat_map(|call| self.pending.fresh.tasks(call, true));
        let children = made.filter(|made| nodes.live(made.id).is_some_and(|it| nodes.owner(it) == Some(parent)));
        for child in children.collect::<Vec<_>>() {
            let fault = self.world.lost(self.world.tasks.listener(parent), Loss::ParentEnded, TASK, child.line);
            self.pending.defer_outer(OuterChange::Report(Box::new(fault), None));
        }
    }

    pub(super) fn target_of(&self, timer: TimerSlot) -> Option<ListenerId> {
        self.world.timers().terms(timer).target.map(|target| self.world.nodes.id(target))
    }

    pub(super) fn report_lost_timer(&mut self, loss: Loss, timer: TimerSlot, line: CallSite) {
        let message = self.world.timers().terms(timer).route.map_or(TASK, |route| self.world.registry().name(route));
        self.report_loss(loss, message, line, self.target_of(timer));
    }

    /// It is reported once the message is done, unless `target` has ended by then.
    pub(super) fn report_loss(
        &mut self,
        loss: Loss,
        message: &'static str,
        line: CallSite,
        target: Option<ListenerId>,
    ) {
        let fault = self.world.lost(self.acting(), loss, message, line);
        self.pending.defer_outer(OuterChange::Report(Box::new(fault), target));
    }
}
