//! Telling monitors, supervisors and other threads of a change to the world. With none, each of these is one test.

use super::pending::Frame;
use super::state::{Host, Kernel, World};
use super::world::{Nodes, Queue};
use crate::hints::unlikely;
use crate::model::index::{Slot, TimerSlot};
use crate::model::origin::{CallSite, Origin};

impl Host {
    /// What to keep with a message that is sent from `line` and delivered later.
    #[inline]
    pub(super) fn origin(&self, frame: &Frame, line: Option<CallSite>) -> Option<Origin> {
        self.watch.is_recording().then(|| Origin { line, cause: frame.serial() })
    }

    /// Must be called before a change that no node's revision shows. `is_saved` says whether it is to the game.
    #[inline]
    pub(super) fn changing(&self, frame: &Frame, is_saved: impl FnOnce() -> bool) {
        if !self.supervisors.is_empty() && !frame.outside().is_empty() && is_saved() {
            self.tell_of_meddling();
        }
    }

    #[cold]
    pub(super) fn tell_of_meddling(&self) {
        self.supervisors.iter().for_each(|supervisor| supervisor.see_meddling());
    }

    #[inline]
    pub(super) fn tell_of_node(&self, nodes: &Nodes, made: Slot) {
        for supervisor in &self.supervisors {
            supervisor.see_new_node(nodes, made);
        }
    }

    /// See [`Monitor::see_timer_end`](super::Monitor::see_timer_end).
    pub(super) fn tell_of_timer_end(&self, world: &World, frame: &Frame, timer: TimerSlot, with: Option<Slot>) {
        self.watch.monitors().iter().for_each(|monitor| monitor.see_timer_end(world, frame, timer, with));
    }

    /// Tells other threads how long the queue is.
    #[inline(always)]
    pub(super) fn publish(&self, queue: &Queue<Kernel>) {
        if let Some(backlog) = self.inboxes.backlog() {
            unlikely();
            backlog.set_queued(queue.own_len());
        }
    }
}
