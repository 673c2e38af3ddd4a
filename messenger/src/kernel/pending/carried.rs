//! What one outer call leaves for the next that delivers. Each list is first in, first out.

use std::collections::VecDeque;
use std::mem;

use crate::model::address::Marks;
use crate::model::id::ListenerId;
use crate::model::lifecycle::LifeEvent;
use crate::model::message::AnyMessage;
use crate::model::origin::CallSite;
use crate::model::target::Target;

/// An `Added` or a `Removed` that waits for a delivering call.
pub(crate) struct Notice {
    /// The listener that it tells of.
    pub(crate) about: (ListenerId, LifeEvent),
    pub(crate) marks: Marks,
}

/// A message from the game loop whose call unwound before its turn came, because the work ahead of it panicked.
pub(crate) struct Stranded {
    pub(crate) message: Box<dyn AnyMessage>,
    pub(crate) target: Option<Target>,
    pub(crate) line: CallSite,
}

#[derive(Default)]
pub(crate) struct Carried {
    notices: VecDeque<Notice>,
    stranded: VecDeque<Stranded>,
    /// Tasks that outside futures have woken, and that a `process` or an `advance` has yet to run.
    woken: VecDeque<ListenerId>,
}

impl Carried {
    pub(in crate::kernel) fn notices(&self) -> &VecDeque<Notice> {
        &self.notices
    }

    pub(in crate::kernel) fn push_notice(&mut self, notice: Notice) {
        self.notices.push_back(notice);
    }

    pub(in crate::kernel) fn pop_notice(&mut self) -> Option<Notice> {
        self.notices.pop_front()
    }

    pub(in crate::kernel) fn take_notices(&mut self) -> VecDeque<Notice> {
        mem::take(&mut self.notices)
    }

    pub(in crate::kernel) fn stranded(&self) -> &VecDeque<Stranded> {
        &self.stranded
    }

    pub(in crate::kernel) fn push_stranded(&mut self, stranded: Stranded) {
        self.stranded.push_back(stranded);
    }

    pub(in crate::kernel) fn pop_stranded(&mut self) -> Option<Stranded> {
        self.stranded.pop_front()
    }

    /// Gives them for the caller to drop.
    pub(in crate::kernel) fn take_stranded(&mut self) -> VecDeque<Stranded> {
        mem::take(&mut self.stranded)
    }

    #[inline]
    pub(in crate::kernel) fn has_woken(&self) -> bool {
        !self.woken.is_empty()
    }

    pub(in crate::kernel) fn add_woken(&mut self, tasks: impl IntoIterator<Item = ListenerId>) {
        self.woken.extend(tasks);
    }

    #[inline]
    pub(in crate::kernel) fn pop_woken(&mut self) -> Option<ListenerId> {
        self.woken.pop_front()
    }

    pub(in crate::kernel) fn shrink_to_fit(&mut self) {
        self.notices.shrink_to_fit();
        self.stranded.shrink_to_fit();
        self.woken.shrink_to_fit();
    }
}
