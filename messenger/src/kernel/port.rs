//! How the layers above read the game, and set what the program has asked for.

use std::any::Any;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use super::host::{FaultHook, UnheardHook};
use super::inbox::{Backlog, Wakeups};
use super::pending::{Cascade, Frame, Signals, Work};
use super::raw::DirectRc;
use super::state::Routing;
use super::value::TimerValue;
use super::world::image::{Borrowed, Image, Obstacle};
use super::world::{Clocks, Nodes, Paths, Queue, Registry, Sticky, Taps, Tasks, Time, TimerStore, Wires};
use super::{Inbox, Kernel, Monitor, Receiver, Supervisor, TapBody, TaskBody, WireBody, World};
use crate::model::address::Marks;
use crate::model::id::ListenerId;
use crate::model::index::{Kind, Slot};
use crate::model::limits::Limits;
use crate::model::message::MessageType;

/// The stores that lie deeper, to read.
impl World {
    #[inline]
    pub(crate) fn registry(&self) -> &Registry<Kernel> {
        &self.routing.registry
    }

    #[inline]
    pub(crate) fn wires(&self) -> &Wires<DirectRc<dyn WireBody>> {
        &self.routing.wires
    }

    #[inline]
    pub(crate) fn sticky(&self) -> &Sticky {
        &self.routing.sticky
    }

    #[inline]
    pub(crate) fn clocks(&self) -> &Clocks {
        self.time.clocks()
    }

    #[inline]
    pub(crate) fn timers(&self) -> &TimerStore<TimerValue> {
        self.time.timers()
    }
}

/// The stores, to read.
impl Kernel {
    #[inline]
    pub(crate) fn world(&self) -> &World {
        &self.world
    }

    #[inline]
    pub(crate) fn routing(&self) -> &Routing {
        &self.world.routing
    }

    #[inline]
    pub(crate) fn nodes(&self) -> &Nodes {
        &self.world.nodes
    }

    pub(crate) fn paths(&self) -> &Paths {
        &self.world.paths
    }

    pub(crate) fn wires(&self) -> &Wires<DirectRc<dyn WireBody>> {
        &self.world.routing.wires
    }

    pub(crate) fn taps(&self) -> &Taps<Rc<TapBody>> {
        &self.world.routing.taps
    }

    #[inline]
    pub(crate) fn tasks(&self) -> &Tasks<DirectRc<dyn TaskBody>, DirectRc<dyn Receiver>> {
        &self.world.tasks
    }

    pub(crate) fn sticky(&self) -> &Sticky {
        &self.world.routing.sticky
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
        &self.world.routing.registry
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
        self.world.routing.arena().hearers(route).is_plain()
    }
}

/// The work that waits.
impl Kernel {
    pub(crate) fn next_due(&self) -> Option<Duration> {
        const BUSY: Work = Work::GUARDS.union(Work::REPLAYS).union(Work::CASCADE).union(Work::NOTICES);
        let is_busy = self.pending.signals.has(BUSY)
            || self.world.queue.len() > 0
            || self.inboxes_with_mail() > 0
            || self.host.inboxes.has_woken_tasks()
            || self.pending.carried.has_woken();
        if is_busy { Some(Duration::ZERO) } else { self.world.time.next_due() }
    }

    /// An image of the game, with the work of it that waits. No message may be on its way.
    pub(crate) fn capture(&self) -> Result<(Image, Borrowed<'_>), Obstacle> {
        self.world.capture(&self.pending)
    }

    /// The tasks that run in the next delivering call.
    pub(crate) fn ready_tasks(&self) -> impl Iterator<Item = ListenerId> {
        self.pending.follow_ups.ready()
    }

    /// The type and the target of each message that a panic has left on its way, unless it is for one who is gone.
    pub(crate) fn interrupted(&self) -> impl Iterator<Item = (MessageType, Option<Slot>)> {
        let follow_ups = self.pending.follow_ups.messages().filter(|it| !it.0.marks.contains(Marks::UNDELIVERABLE));
        let follow_ups = follow_ups.map(|(address, message)| (message.message_type(), address.target));
        follow_ups.chain(self.pending.carried.stranded().iter().filter_map(|stranded| {
            let target = self.world.nodes.all_live(stranded.target.map(|target| target.id)).ok()?;
            Some((stranded.message.message_type(), target))
        }))
    }

    /// How many inboxes have messages that have yet to be queued.
    pub(crate) fn inboxes_with_mail(&self) -> usize {
        self.host.inboxes.all().iter().filter(|inbox| inbox.has_mail()).count()
    }

    /// Drops a user's value once the world is whole.
    pub(crate) fn discard(&mut self, value: impl Any) {
        self.pending.discard(value);
    }
}

/// Listeners' values. None of these gives the one that is lent out.
impl Kernel {
    #[inline]
    pub(crate) fn value<L: 'static>(&self, slot: Slot) -> Option<&L> {
        self.world.routing.arena().get(slot)
    }

    #[inline]
    pub(crate) fn value_mut<L: 'static>(&mut self, slot: Slot) -> Option<&mut L> {
        self.changing(|kernel| !kernel.world.nodes.is_transient(slot));
        self.world.routing.value_mut(slot)
    }

    /// The live ones of one type, oldest first.
    pub(crate) fn values_mut<L: 'static>(&mut self, kind: Kind) -> impl Iterator<Item = (ListenerId, &mut L)> {
        self.changing(|kernel| kernel.registry().knows_kind(kind) && kernel.routing().is_saved_kind(kind));
        let nodes = &self.world.nodes;
        self.world.routing.values_mut(nodes.of_kind(kind)).map(|(slot, value)| (nodes.id(slot), value))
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
        self.world.routing.invalidate_all();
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
        self.world.routing.invalidate_all();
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
        self.world.routing.invalidate_all();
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
