//! How the layers above read the game, and set what the program has asked for.

use std::any::Any;
use std::rc::Rc;
use std::sync::Arc;

use super::host::{FaultHook, UnheardHook};
use super::inbox::{Backlog, Wakeups};
use super::pending::{Cascade, Frame, Signals, Work};
use super::raw::DirectRc;
use super::registry::Registry;
use super::value::TimerValue;
use super::world::{Clocks, Nodes, Paths, Queue, Sticky, Taps, Tasks, Time, TimerStore, Wires};
use super::{Inbox, Kernel, Monitor, Receiver, Supervisor, TapBody, TaskBody, WireBody};
use crate::model::index::{Kind, Slot};
use crate::model::limits::Limits;

/// The stores, to read.
impl Kernel {
    #[inline]
    pub(crate) fn nodes(&self) -> &Nodes {
        &self.world.nodes
    }

    pub(crate) fn paths(&self) -> &Paths {
        &self.world.paths
    }

    pub(crate) fn wires(&self) -> &Wires<DirectRc<dyn WireBody>> {
        &self.world.wires
    }

    pub(crate) fn taps(&self) -> &Taps<Rc<TapBody>> {
        &self.world.taps
    }

    #[inline]
    pub(crate) fn tasks(&self) -> &Tasks<DirectRc<dyn TaskBody>, DirectRc<dyn Receiver>> {
        &self.world.tasks
    }

    pub(crate) fn sticky(&self) -> &Sticky {
        &self.world.sticky
    }

    pub(crate) fn queue(&self) -> &Queue<Self> {
        &self.world.queue
    }

    #[inline]
    pub(crate) fn time(&self) -> &Time<TimerValue> {
        &self.world.time
    }

    #[inline]
    pub(crate) fn clocks(&self) -> &Clocks {
        self.world.time.clocks()
    }

    #[inline]
    pub(crate) fn timers(&self) -> &TimerStore<TimerValue> {
        self.world.time.timers()
    }

    #[inline]
    pub(crate) fn registry(&self) -> &Registry<Self> {
        &self.registry
    }

    #[inline]
    pub(crate) fn frame(&self) -> &Frame {
        &self.frame
    }

    pub(crate) fn cascade(&self) -> &Cascade {
        &self.pending.cascade
    }

    pub(crate) fn signals(&self) -> &Rc<Signals> {
        &self.pending.signals
    }

    /// Whether a broadcast would take the plain walk.
    #[cfg(test)]
    pub(crate) fn is_plain(&self, route: crate::model::index::RouteId) -> bool {
        self.arena.hearers(route).is_plain()
    }

    pub(crate) fn type_name(&self, slot: Slot) -> &'static str {
        self.registry.listener_type(self.world.nodes.kind(slot)).name
    }
}

/// Listeners' values. None of these gives the one that is lent out.
impl Kernel {
    #[inline]
    pub(crate) fn value<L: 'static>(&self, slot: Slot) -> Option<&L> {
        self.arena.get(slot)
    }

    #[inline]
    pub(crate) fn value_mut<L: 'static>(&mut self, slot: Slot) -> Option<&mut L> {
        self.changing(|kernel| !kernel.world.nodes.is_transient(slot));
        self.arena.get_mut(slot)
    }

    /// The live ones of one type, oldest first.
    pub(crate) fn values_mut<L: 'static>(
        &mut self,
        kind: Kind,
    ) -> impl Iterator<Item = (crate::model::id::ListenerId, &mut L)> {
        self.changing(|kernel| kernel.registry.knows_kind(kind) && kernel.is_saved_kind(kind));
        let nodes = &self.world.nodes;
        self.arena.each_mut(nodes.of_kind(kind)).map(|(slot, value)| (nodes.id(slot), value))
    }
}

/// The host.
impl Kernel {
    pub(crate) fn limits(&self) -> Limits {
        self.host.limits
    }

    pub(crate) fn set_limits(&mut self, limits: Limits) {
        self.host.limits = limits;
        self.pending.cascade.set_plain_limit(0);
        self.world.queue.set_plain_limit(0);
        self.host.inboxes.backlog().inspect(|backlog| backlog.set_limit(limits.backlog));
    }

    pub(crate) fn on_unheard(&mut self, hook: Box<UnheardHook>) {
        self.host.hooks.set_unheard(hook);
    }

    pub(crate) fn on_fault(&mut self, hook: Box<FaultHook>) {
        self.host.hooks.set_fault(hook);
    }

    pub(crate) fn data_faults(&self) -> u64 {
        self.host.hooks.data_faults()
    }

    pub(crate) fn catch_panics(&mut self, catch: bool) {
        self.host.watch.set_catches_panics(catch);
        self.invalidate_all();
    }

    /// Waiting messages carry their origins for as long as a monitor needs them.
    fn update_recording(&mut self) {
        let is_recording = self.host.watch.monitors().iter().any(|monitor| monitor.needs_origins());
        self.host.watch.set_recording(is_recording);
        self.pending.cascade.set_plain_limit(0);
        self.world.queue.set_plain_limit(0);
    }

    pub(crate) fn add_monitor(&mut self, monitor: Rc<dyn Monitor>) {
        self.host.watch.add(monitor);
        self.update_recording();
        self.invalidate_all();
    }

    pub(crate) fn drop_unwanted_monitors(&mut self) {
        self.host.watch.retain(|monitor| monitor.is_wanted());
        self.update_recording();
    }

    pub(crate) fn set_supervising(&mut self, supervisor: Rc<dyn Supervisor>, is_on: bool) {
        self.host.supervisors.retain(|other| !Rc::ptr_eq(other, &supervisor));
        self.host.supervisors.extend(is_on.then_some(supervisor));
        let is_supervised = !self.host.supervisors.is_empty();
        self.host.watch.set_supervised(is_supervised);
        self.world.queue.set_plain_limit(0);
        if is_supervised {
            self.pending.signals.raise(Work::SUPERVISED)
        } else {
            self.pending.signals.clear(Work::SUPERVISED)
        }
        self.invalidate_all();
    }

    pub(crate) fn add_inbox(&mut self, inbox: Rc<dyn Inbox>) {
        self.host.inboxes.add(inbox);
    }

    /// The count that remotes share with the queue.
    pub(crate) fn share_backlog(&mut self) -> Arc<Backlog> {
        let backlog = self.host.inboxes.share_backlog();
        backlog.set_limit(self.host.limits.backlog);
        self.publish_queued();
        backlog
    }

    /// How many messages remotes have sent that have yet to be queued.
    pub(crate) fn incoming(&self) -> usize {
        self.host.inboxes.backlog().map_or(0, Backlog::incoming)
    }

    pub(crate) fn wakeups(&self) -> &Arc<Wakeups> {
        self.host.inboxes.wakeups()
    }

    /// The state that a layer above keeps here, if it has any yet.
    pub(crate) fn find_extension<T: Any>(&self) -> Option<Rc<T>> {
        self.host.extensions.find()
    }

    pub(crate) fn extension<T: Any + Default>(&self) -> Rc<T> {
        self.extension_or(T::default)
    }

    pub(crate) fn extension_or<T: Any>(&self, make: impl FnOnce() -> T) -> Rc<T> {
        self.host.extensions.find_or_add(make)
    }
}
