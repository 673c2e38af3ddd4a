//! Starting afresh, and giving back memory.

use crate::kernel::Kernel;
use crate::kernel::pending::{Departures, Fresh, LastWords, Recipients, Work};
use crate::kernel::world::Outcomes;

impl Kernel {
    /// Ends every listener, timer and task, and every message that waits or is kept. Their values are dropped later.
    pub(crate) fn clear(&mut self) {
        self.unload_inboxes();
        self.retain_queued(|_, _, _| false);
        self.drop_unfinished_work();
        self.drop_news();
        for route in self.world.sticky.iter().map(|kept| kept.route).collect::<Vec<_>>() {
            let kept = self.forget(route);
            self.discard(kept);
        }
        self.pending.signals.clear(Work::REPLAYS);
        for slot in self.world.nodes.oldest_first() {
            self.end_one(slot, None, false);
        }
        let timers: Vec<_> = self.timers().all().collect();
        let values: Vec<_> = timers.into_iter().map(|timer| self.end_timer(timer)).collect();
        self.discard(values);
        self.world.tasks.restore(Outcomes::default(), self.world.tasks.progress());
    }

    /// Drops the life-cycle messages that wait, and the follow-ups and messages that a panic has left.
    pub(in crate::kernel) fn drop_unfinished_work(&mut self) {
        if self.pending.signals.has(Work::CASCADE | Work::NOTICES) {
            self.drop_cascade();
            let dropped = (self.pending.carried.take_stranded(), self.pending.carried.take_notices());
            self.discard(dropped);
            self.release_announced();
            self.pending.cascade.reset();
            self.pending.signals.clear(Work::RUNAWAY | Work::NOTICES | Work::CASCADE | Work::READY | Work::STRANDED);
        }
    }

    /// No message may be on its way.
    pub(crate) fn shrink_to_fit(&mut self) {
        for route in self.registry.routes().collect::<Vec<_>>() {
            self.plans.set_reordered(route, true);
            self.refresh(route);
            *self.plans.joining_mut(route) = Vec::new();
        }
        self.forget_structure();
        let world = &mut self.world;
        self.arena.shrink_to_fit(|kind, end| {
            self.registry.bindings_of(kind).iter().for_each(|&binding| world.interests.shrink_to(binding, end));
        });
        world.nodes.shrink_to_fit();
        let end = world.nodes.end_of_slots();
        world.paths.shrink_to(end);
        world.choices.shrink_to(end);
        world.part_index.clear();
        world.wires.shrink_to(end);
        world.taps.shrink_to_fit();
        world.tasks.shrink_to(end);
        world.sticky.shrink_to_fit();
        world.queue.shrink_to_fit();
        world.time.shrink_to_fit();
        self.host.clock_names.shrink_to_fit();
        let pending = &mut self.pending;
        pending.follow_ups.shrink_to_fit();
        pending.changes.shrink_to_fit();
        pending.endings.shrink_to_fit();
        pending.carried.shrink_to_fit();
        (pending.departures, pending.fresh, pending.recipients) =
            (Departures::default(), Fresh::default(), Recipients::default());
        if !pending.follow_ups.has_messages() {
            pending.last_words = LastWords::default();
        }
    }
}
