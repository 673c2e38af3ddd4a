//! Tasks, what each waits for, and how the latest ones ended. A sleep is a timer, and is not here.

use std::collections::VecDeque;
use std::rc::Rc;

use crate::collections::{Chains, Keys, Slab, Table};
use crate::model::id::{Handle, ListenerId};
use crate::model::index::{RouteId, Slot, WaitNumber, WaitSlot};
use crate::model::stamp::{Progress, Stamp};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Awaited<T = Slot> {
    Message(RouteId),
    /// The end of another task.
    Task(T),
}

#[derive(Clone, Copy)]
pub(crate) struct WaitRecord {
    pub(crate) task: Slot,
    pub(crate) number: WaitNumber,
    pub(crate) awaited: Awaited,
}

impl Default for WaitRecord {
    fn default() -> Self {
        let nobody = ListenerId::NOBODY.home;
        Self { task: nobody, number: WaitNumber::default(), awaited: Awaited::Task(nobody) }
    }
}

/// How the latest tasks ended, oldest first. A copy costs nothing until either changes.
#[derive(Clone, Default)]
pub(crate) struct Outcomes(Option<Rc<VecDeque<(Stamp, bool)>>>);

impl Outcomes {
    pub(crate) const KEPT: usize = 4096;

    /// Whether the task ran to its end, unless that has been forgotten.
    pub(crate) fn get(&self, task: Stamp) -> Option<bool> {
        self.iter().rfind(|&(ended, _)| ended == task).map(|(_, has_finished)| has_finished)
    }

    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = (Stamp, bool)> {
        self.0.iter().flat_map(|all| all.iter().copied())
    }

    pub(crate) fn push(&mut self, task: Stamp, has_finished: bool) {
        let all = Rc::make_mut(self.0.get_or_insert_default());
        if all.len() == Self::KEPT {
            all.pop_front();
        }
        all.push_back((task, has_finished));
    }
}

/// `B` is the code of one, and `R` what takes a message for one of its waits.
pub(crate) struct Tasks<B, R> {
    /// Each task's code, and the listener that it acts for.
    records: Table<Slot, Option<(B, Option<Slot>)>>,
    names: Keys<Slot, Slot>,
    waits: Slab<WaitSlot, (WaitRecord, Option<R>)>,
    by_task: Chains<Slot, WaitSlot>,
    by_route: Chains<RouteId, WaitSlot>,
    by_joined: Chains<Slot, WaitSlot>,
    /// The last wait to have had its message, if that is the newest of its task. It is hidden but still linked, since the
    /// task often waits for the same again.
    retired: Option<WaitSlot>,
    /// Those of transient tasks are apart, so that they cannot make the game forget its own.
    outcomes: Outcomes,
    transient_outcomes: Outcomes,
}

impl<B, R> Default for Tasks<B, R> {
    fn default() -> Self {
        Self {
            records: Table::default(),
            names: Keys::default(),
            waits: Slab::default(),
            by_task: Chains::default(),
            by_route: Chains::default(),
            by_joined: Chains::default(),
            retired: None,
            outcomes: Outcomes::default(),
            transient_outcomes: Outcomes::default(),
        }
    }
}

impl<B, R> Tasks<B, R> {
    #[inline]
    pub(crate) fn body(&self, task: Slot) -> Option<&B> {
        self.records.find(task).map(|(body, _)| body)
    }

    /// Whether there has been no task since it was made or shrunk.
    pub(super) fn is_unused(&self) -> bool {
        self.records.items().next().is_none()
    }

    #[inline]
    pub(crate) fn listener(&self, task: Slot) -> Option<Slot> {
        self.records.find(task)?.1
    }

    pub(crate) fn name(&self, task: Slot) -> Option<&Rc<str>> {
        self.names.key(task)
    }

    pub(crate) fn named(&self, listener: Option<Slot>, name: &str) -> Option<Slot> {
        self.names.find(listener, name)
    }

    #[inline]
    pub(crate) fn wait(&self, slot: WaitSlot) -> WaitRecord {
        self.waits[slot].0
    }

    #[inline]
    pub(in crate::kernel) fn receiver(&self, slot: WaitSlot) -> Option<&R> {
        self.waits[slot].1.as_ref()
    }

    #[inline]
    pub(crate) fn wait_handle(&self, slot: WaitSlot) -> Handle<WaitSlot> {
        self.waits.handle(slot)
    }

    /// That of the wait in this slot, if there is one.
    #[inline]
    pub(in crate::kernel) fn wait_stamp(&self, slot: WaitSlot) -> Option<Stamp> {
        self.waits.get(slot).filter(|_| self.is_current(slot)).map(|_| self.waits.stamp(slot))
    }

    #[inline]
    pub(crate) fn waits_of(&self, task: Slot) -> impl Iterator<Item = WaitSlot> {
        self.by_task.iter(task).filter(|&it| self.is_current(it))
    }

    #[inline]
    fn is_current(&self, wait: WaitSlot) -> bool {
        self.retired != Some(wait)
    }

    /// The oldest wait for a message type.
    #[inline]
    pub(in crate::kernel) fn first_waiting(&self, route: RouteId) -> Option<WaitSlot> {
        self.current_from(self.by_route.first(route)?)
    }

    /// The next wait for the same message type.
    #[inline]
    pub(in crate::kernel) fn next_waiting(&self, wait: WaitSlot) -> Option<WaitSlot> {
        self.current_from(self.by_route.next(wait)?)
    }

    #[inline]
    fn current_from(&self, wait: WaitSlot) -> Option<WaitSlot> {
        if self.is_current(wait) { Some(wait) } else { self.by_route.next(wait) }
    }

    #[inline]
    pub(crate) fn waits_for(&self, awaited: Awaited) -> impl Iterator<Item = WaitSlot> {
        let (by_route, first) = match awaited {
            Awaited::Message(route) => (true, self.by_route.first(route)),
            Awaited::Task(task) => (false, self.by_joined.first(task)),
        };
        let chains = move |&it: &WaitSlot| if by_route { self.by_route.next(it) } else { self.by_joined.next(it) };
        std::iter::successors(first, chains).filter(|&it| self.is_current(it))
    }

    pub(in crate::kernel) fn waits(&self) -> impl Iterator<Item = (WaitSlot, WaitRecord)> {
        self.waits.iter().filter(|&(slot, _)| self.is_current(slot)).map(|(slot, &(wait, _))| (slot, wait))
    }

    /// The slots for waits that are not in use, without end.
    pub(crate) fn vacant(&self) -> impl Iterator<Item = WaitSlot> {
        self.waits.vacant()
    }

    pub(crate) fn outcomes(&self) -> &Outcomes {
        &self.outcomes
    }

    pub(crate) fn outcome(&self, task: Stamp) -> Option<bool> {
        self.outcomes.get(task).or_else(|| self.transient_outcomes.get(task))
    }

    pub(crate) fn progress(&self) -> Progress {
        self.waits.stamps().progress()
    }

    /// Its name, if it has one, must be free.
    pub(super) fn insert(&mut self, task: Slot, body: B, listener: Option<Slot>, name: Option<Rc<str>>) {
        *self.records.entry(task) = Some((body, listener));
        if let Some(name) = name {
            self.names.insert(task, listener, name);
        }
    }

    /// Gives its former code.
    pub(super) fn replace_body(&mut self, task: Slot, body: B) -> B {
        std::mem::replace(&mut self.records[task].0, body)
    }

    /// The new listener must have no task with its name.
    pub(super) fn set_listener(&mut self, task: Slot, listener: Slot) {
        self.records[task].1 = Some(listener);
        if let Some(name) = self.names.remove(task) {
            self.names.insert(task, Some(listener), name);
        }
    }

    /// Frees its name.
    pub(super) fn end(&mut self, task: Slot) {
        self.remove_retired();
        self.names.remove(task);
    }

    pub(super) fn remember(&mut self, task: Stamp, has_finished: bool, is_transient: bool) {
        if is_transient { &mut self.transient_outcomes } else { &mut self.outcomes }.push(task, has_finished);
    }

    pub(super) fn remove(&mut self, task: Slot) -> Option<B> {
        self.records.take(task).map(|(body, _)| body)
    }

    /// Adds a wait: under a new handle, or under one that it has had before.
    pub(super) fn add_wait(&mut self, handle: Option<Handle<WaitSlot>>, wait: WaitRecord, receiver: Option<R>) {
        self.remove_retired();
        let slot = match handle {
            Some(handle) => self.waits.insert_as(handle, (wait, receiver)),
            None => self.waits.insert((wait, receiver)),
        };
        self.by_task.push(wait.task, slot);
        match wait.awaited {
            Awaited::Message(route) => self.by_route.push(route, slot),
            Awaited::Task(task) => self.by_joined.push(task, slot),
        }
    }

    /// As [`remove_wait`](Self::remove_wait), for one that has had its message.
    #[inline(always)]
    pub(in crate::kernel) fn retire_wait(&mut self, slot: WaitSlot) {
        self.remove_retired();
        match self.by_task.next(slot) {
            None => self.retired = Some(slot),
            Some(_) => _ = self.remove_wait(slot),
        }
    }

    /// Adds a wait in place of the retired one, if that had the receiver which `is_wanted`. Gives its task.
    #[inline]
    pub(super) fn renew_retired(&mut self, is_wanted: impl FnOnce(&R) -> bool, number: WaitNumber) -> Option<Slot> {
        let slot = self.retired.filter(|&slot| self.receiver(slot).is_some_and(is_wanted))?;
        self.retired = None;
        let (wait, _) = self.waits.renew(slot);
        wait.number = number;
        Some(wait.task)
    }

    /// Must be called before it is noted that no task waits for a message type, since a renewal would not change that.
    pub(in crate::kernel) fn remove_retired_for(&mut self, route: RouteId) {
        if self.retired.is_some_and(|slot| self.wait(slot).awaited == Awaited::Message(route)) {
            self.remove_retired();
        }
    }

    #[inline]
    fn remove_retired(&mut self) {
        if let Some(slot) = self.retired {
            self.retired = None;
            self.remove_wait(slot);
        }
    }

    #[inline(never)]
    pub(in crate::kernel) fn remove_wait(&mut self, slot: WaitSlot) -> WaitRecord {
        let (wait, _) = self.waits.remove(slot);
        self.by_task.remove(wait.task, slot);
        match wait.awaited {
            Awaited::Message(route) => self.by_route.remove(route, slot),
            Awaited::Task(task) => self.by_joined.remove(task, slot),
        };
        wait
    }

    /// Takes on the memory and the numbering of a checkpoint.
    pub(super) fn restore(&mut self, outcomes: Outcomes, progress: Progress) {
        self.outcomes = outcomes;
        self.waits.stamps_mut().overtake(progress);
    }

    pub(super) fn shrink_to(&mut self, end: Slot) {
        self.remove_retired();
        self.records.shrink_to_fit();
        self.names.shrink_to(end);
        self.waits.shrink_to_fit();
        self.by_task.shrink_to(self.waits.end());
        self.by_route.shrink_to(self.waits.end());
        self.by_joined.shrink_to(self.waits.end());
    }
}
