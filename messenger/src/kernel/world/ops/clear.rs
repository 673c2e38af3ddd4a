//! Starting afresh, and giving back memory.

use super::editor::Editor;
use crate::kernel::pending::{LastWords, Work};
use crate::kernel::world::Outcomes;

impl Editor<'_> {
    /// Ends every listener, timer and task, and every message that waits or is kept. Their values are dropped later.
    pub(crate) fn clear(&mut self) {
        self.drop_messages();
        for slot in self.world.nodes.oldest_first() {
            self.end_one(slot, None, false);
            self.pending.revisit(slot);
        }
        let timers: Vec<_> = self.world.timers().all().collect();
        self.timing().discard_timers(timers);
        self.world.tasks.restore(Outcomes::default(), self.world.tasks.progress());
    }

    /// Drops all that wait or are kept, but for those of timers.
    pub(in crate::kernel::world) fn drop_messages(&mut self) {
        self.retain_queued(|_, _, _| false);
        self.drop_unfinished_work();
        self.drop_news();
        for route in self.world.sticky().iter().map(|kept| kept.route).collect::<Vec<_>>() {
            let kept = self.listening().forget(route);
            self.pending.discard(kept);
        }
        self.pending.signals.clear(Work::REPLAYS);
    }

    /// Drops the life-cycle messages that wait, and the follow-ups and messages that a panic has left.
    fn drop_unfinished_work(&mut self) {
        if self.pending.signals.has(Work::CASCADE | Work::NOTICES) {
            self.drop_cascade();
            let pending = &mut *self.pending;
            let dropped = (pending.carried.take_stranded(), pending.carried.take_notices());
            pending.discard(dropped);
            pending.release_announced();
            pending.cascade.reset();
            pending.signals.clear(Work::RUNAWAY | Work::NOTICES | Work::CASCADE | Work::READY | Work::STRANDED);
        }
    }

    /// Drops the waiting follow-ups, and ends the tasks that wait for a step. Says how many there were.
    pub(in crate::kernel) fn drop_cascade(&mut self) -> usize {
        let follow_ups = &mut self.pending.follow_ups;
        let mut tasks: Vec<_> = std::iter::from_fn(|| follow_ups.pop_ready()).map(|(task, ..)| task).collect();
        let first_steps = follow_ups.addresses().filter(|address| address.route.is_none());
        tasks.extend(first_steps.filter_map(|address| address.target).map(|task| self.world.nodes.id(task)));
        let messages = follow_ups.addresses().filter(|address| address.route.is_some()).count();
        let dropped = follow_ups.take();
        self.pending.discard(dropped);
        messages + tasks.into_iter().filter(|&task| self.remove(task.handle())).count()
    }

    /// No message may be on its way.
    pub(crate) fn shrink_to_fit(&mut self) {
        self.world.forget_structure();
        self.world.nodes.shrink_to_fit();
        self.listening().shrink_to_fit();
        let (world, pending) = (&mut *self.world, &mut *self.pending);
        let end = world.nodes.end_of_slots();
        world.paths.shrink_to(end);
        world.part_index.clear();
        world.tasks.shrink_to(end);
        world.queue.shrink_to_fit();
        world.time.shrink_to_fit();
        pending.follow_ups.shrink_to_fit();
        pending.changes.shrink_to_fit();
        pending.endings.shrink_to_fit();
        pending.carried.shrink_to_fit();
        (pending.departures, pending.unreached, pending.fresh, pending.recipients, pending.gaps) = Default::default();
        if !pending.follow_ups.has_messages() {
            pending.last_words = LastWords::default();
        }
    }
}
