//! Follow-ups and woken tasks. A nested call sets those that wait aside, and has a level of its own.

use std::collections::{BTreeMap, VecDeque};
use std::mem;

use super::frame::Trail;
use crate::collections::ShortQueue;
use crate::kernel::raw::{Fifo, Item};
use crate::model::address::Address;
use crate::model::id::ListenerId;
use crate::model::lifecycle::LifeEvent;
use crate::model::message::AnyMessage;
use crate::model::origin::{Origin, Serial};

struct Level<H: 'static> {
    fifo: Fifo<H>,
    /// Those of the follow-ups that were sent while recording, by position.
    origins: VecDeque<(u64, Origin)>,
    /// The position of each listener's `Added`, which may have left since.
    added: BTreeMap<ListenerId, u64>,
    /// Woken tasks, each with the delivery that woke it and the trail of that.
    ready: ShortQueue<(ListenerId, Option<Serial>, Trail)>,
}

impl<H> Default for Level<H> {
    fn default() -> Self {
        Self { fifo: Fifo::default(), origins: VecDeque::new(), added: BTreeMap::new(), ready: ShortQueue::default() }
    }
}

impl<H> Level<H> {
    fn push<I: Item<H>>(&mut self, item: I, origin: Option<Origin>) {
        let Self { fifo, origins, .. } = self;
        while origins.front().is_some_and(|&(position, _)| position + 1 < fifo.popped()) {
            origins.pop_front();
        }
        if let Some(origin) = origin {
            origins.push_back((fifo.pushed(), origin));
        }
        fifo.push(item);
        fifo.allow(usize::MAX);
    }

    fn has_added(&self, id: ListenerId) -> bool {
        self.added.get(&id).is_some_and(|&position| position >= self.fifo.popped())
    }
}

/// `H` is what they are given to.
pub(crate) struct FollowUps<H: 'static> {
    current: Level<H>,
    /// Those that nested calls have set aside, and after them empty ones that are kept for their memory.
    others: Vec<Level<H>>,
    set_aside: usize,
}

impl<H> Default for FollowUps<H> {
    fn default() -> Self {
        Self { current: Level::default(), others: Vec::new(), set_aside: 0 }
    }
}

impl<H> FollowUps<H> {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.current.fifo.len() == 0 && self.current.ready.is_empty()
    }

    #[inline]
    pub(crate) fn has_messages(&self) -> bool {
        self.current.fifo.len() > 0
    }

    pub(crate) fn addresses(&self) -> impl Iterator<Item = Address> {
        self.current.fifo.iter().map(|(_, address, ..)| address)
    }

    pub(crate) fn messages(&self) -> impl Iterator<Item = (Address, &dyn AnyMessage)> {
        self.current.fifo.iter().filter_map(|(_, address, message)| Some((address, message?)))
    }

    /// Hands the item back if it needs more than a push.
    #[inline(always)]
    pub(crate) fn try_push<I: Item<H>>(&mut self, item: I) -> Result<(), I> {
        self.current.fifo.try_push(item)
    }

    pub(crate) fn push<I: Item<H>>(&mut self, item: I, origin: Option<Origin>) {
        self.current.push(item, origin);
    }

    /// Pushes an `Added` or a `Removed`. The latter goes behind its `Added` even where that has been set aside.
    pub(crate) fn push_notice<I: Item<H>>(
        &mut self,
        (id, event): (ListenerId, LifeEvent),
        item: I,
        origin: Option<Origin>,
    ) {
        let current = &mut self.current;
        if event == LifeEvent::Added {
            while let Some(oldest) = current.added.first_entry().filter(|it| *it.get() < current.fifo.popped()) {
                oldest.remove();
            }
            current.added.insert(id, current.fifo.pushed());
        }
        let outer = self.others[..self.set_aside].iter_mut().find(|level| level.has_added(id));
        outer.unwrap_or(current).push(item, origin);
    }

    /// Gives the holder's first follow-up to the holder. Says whether there was one.
    #[inline(always)]
    pub(crate) fn deliver_first(holder: &mut H, follow_ups: impl FnOnce(&mut H) -> &mut Self) -> bool {
        Fifo::deliver_first(holder, |holder| &mut follow_ups(holder).current.fifo)
    }

    /// Where the follow-up that has just left came from.
    pub(crate) fn last_origin(&self) -> Origin {
        let Level { fifo, origins, .. } = &self.current;
        let found = origins.binary_search_by_key(&fifo.popped(), |&(position, _)| position + 1);
        found.map(|at| origins[at].1).unwrap_or_default()
    }

    #[inline]
    pub(crate) fn push_ready(&mut self, task: ListenerId, cause: Option<Serial>, trail: Trail) {
        self.current.ready.push((task, cause, trail));
    }

    #[inline]
    pub(crate) fn pop_ready(&mut self) -> Option<(ListenerId, Option<Serial>, Trail)> {
        self.current.ready.pop()
    }

    pub(crate) fn ready(&self) -> impl Iterator<Item = ListenerId> {
        self.current.ready.iter().map(|&(task, ..)| task)
    }

    #[inline]
    pub(crate) fn has_ready(&self) -> bool {
        !self.current.ready.is_empty()
    }

    /// Gives all the follow-ups, for the caller to drop.
    pub(crate) fn take(&mut self) -> Fifo<H> {
        self.current.origins.clear();
        self.current.added.clear();
        mem::take(&mut self.current.fifo)
    }

    /// Sets aside all that waits, and says whether there was any. If so, [`resume`](Self::resume) must follow.
    #[inline]
    pub(crate) fn set_aside(&mut self) -> bool {
        let has_any = !self.is_empty();
        if has_any {
            self.swap_in_empty();
        }
        has_any
    }

    #[inline(never)]
    fn swap_in_empty(&mut self) {
        if self.others.len() == self.set_aside {
            self.others.push(Level::default());
        }
        mem::swap(&mut self.current, &mut self.others[self.set_aside]);
        self.set_aside += 1;
    }

    /// Brings back what was set aside. Anything that the nested call has left undone goes after it.
    #[inline(never)]
    pub(crate) fn resume(&mut self) {
        self.set_aside -= 1;
        let nested = &mut self.others[self.set_aside];
        mem::swap(&mut self.current, nested);
        for (id, position) in mem::take(&mut nested.added) {
            let ahead = position.checked_sub(nested.fifo.popped());
            self.current.added.extend(ahead.map(|ahead| (id, self.current.fifo.pushed() + ahead)));
        }
        while nested.fifo.move_first_to(&mut self.current.fifo) {}
        while let Some(task) = nested.ready.pop() {
            self.current.ready.push(task);
        }
    }

    /// No call may be nested.
    pub(crate) fn shrink_to_fit(&mut self) {
        self.current.fifo.shrink_to_fit();
        self.current.origins = VecDeque::new();
        self.current.added.retain(|_, position| *position >= self.current.fifo.popped());
        self.current.ready.shrink_to_fit();
        self.others = Vec::new();
    }
}
