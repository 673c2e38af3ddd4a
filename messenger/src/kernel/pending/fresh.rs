//! The timers and tasks that the current outer message has made, so that one that ends at once can be reported.

use super::frame::Call;
use crate::model::id::{ListenerId, TimerId};
use crate::model::origin::CallSite;

#[derive(Clone, Copy)]
pub(crate) struct Made<I> {
    pub(crate) id: I,
    pub(crate) call: Call,
    pub(crate) line: CallSite,
}

/// Each list is in the order made, which is that of its ids.
#[derive(Default)]
pub(crate) struct Fresh {
    timers: Vec<Made<TimerId>>,
    tasks: Vec<Made<ListenerId>>,
}

/// A call's own are the last, but for those of the calls that it has nested. A task may act for others in between.
fn made_in<I: Copy>(all: &[Made<I>], call: Call, is_task: bool) -> impl Iterator<Item = Made<I>> {
    let is_recent =
        |it: &&Made<I>| it.call == call || it.call.number > call.number || is_task && it.call.number == call.number;
    all[all.len() - all.iter().rev().take_while(is_recent).count()..].iter().filter(move |it| it.call == call).copied()
}

impl Fresh {
    pub(crate) fn timers(&self, call: Call, is_task: bool) -> impl Iterator<Item = Made<TimerId>> {
        made_in(&self.timers, call, is_task)
    }

    pub(crate) fn tasks(&self, call: Call, is_task: bool) -> impl Iterator<Item = Made<ListenerId>> {
        made_in(&self.tasks, call, is_task)
    }

    pub(crate) fn timer(&self, id: TimerId) -> Option<Made<TimerId>> {
        self.timers.binary_search_by_key(&id, |made| made.id).ok().map(|at| self.timers[at])
    }

    #[inline]
    pub(crate) fn add_timer(&mut self, made: Made<TimerId>) {
        self.timers.push(made);
    }

    pub(crate) fn add_task(&mut self, made: Made<ListenerId>) {
        self.tasks.push(made);
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.timers.clear();
        self.tasks.clear();
    }
}
