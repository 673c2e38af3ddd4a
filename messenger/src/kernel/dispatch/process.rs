//! Delivering the queue.

use std::rc::Rc;

use crate::defer::finally;
use crate::kernel::world::Queue;
use crate::kernel::{Activity, Kernel, OuterCall};
use crate::model::outcome::Report;

impl Kernel {
    /// An outer call: delivers a batch. It is not generic, so it is compiled once.
    pub(crate) fn process_all(&mut self) -> Report {
        self.process_batch(|kernel| while kernel.deliver_queued() {})
    }

    /// An outer call: delivers a batch until it is done or `is_spent` says so.
    pub(crate) fn process(&mut self, is_spent: &mut dyn FnMut() -> bool) -> Report {
        self.process_batch(|kernel| {
            let mut expired = 0;
            while kernel.deliver_queued() {
                // Expiring costs no budget.
                if std::mem::replace(&mut expired, kernel.world.queue.expired()) == expired && is_spent() {
                    break;
                }
                // The budget's closure may have dropped a guard.
                kernel.settle();
            }
        })
    }

    /// An outer call: lets no more than `count` messages leave the queue.
    pub(crate) fn process_first(&mut self, count: usize) {
        self.process_batch(|kernel| {
            let mut left = count;
            while left > 0 && kernel.deliver_queued() {
                left -= 1;
            }
        });
    }

    /// Delivers the next message of the batch, with all that it causes. Says whether there was one.
    #[inline(always)]
    fn deliver_queued(&mut self) -> bool {
        let has_any = Queue::deliver_next(self, |kernel| &mut kernel.world.queue);
        if has_any {
            self.settle();
        }
        has_any
    }

    #[inline]
    fn process_batch(&mut self, deliver: impl FnOnce(&mut Self)) -> Report {
        self.see_to_guards();
        self.unload_inboxes();
        self.begin_outer_call(|_| OuterCall::Process);
        let (coalesced, taken_before) = (self.world.queue.begin_batch(), self.world.queue.taken());
        let mut kernel = finally(self, |kernel| kernel.world.queue.end_batch());
        kernel.catch_up();
        deliver(&mut kernel);
        drop(kernel);
        let taken = (self.world.queue.taken() - taken_before) as usize;
        self.supervise(Activity::Processed(taken));
        self.settle();
        let (expired, remaining) = (self.world.queue.expired(), self.world.queue.len());
        Report { delivered: taken - expired, expired, coalesced, remaining }
    }

    #[inline]
    pub(super) fn has_to_catch_up(&self) -> bool {
        self.pending.signals.has_any() || self.host.inboxes.has_woken_tasks() || self.pending.carried.has_woken()
    }

    /// Begins a `process` or an `advance`: sees to what waits, then runs the tasks that outside futures have woken.
    #[inline]
    pub(super) fn catch_up(&mut self) {
        if self.host.inboxes.has_woken_tasks() {
            self.pending.carried.add_woken(self.host.inboxes.wakeups().take_woken());
        }
        self.settle();
        while let Some(task) = self.pending.carried.pop_woken() {
            self.make_ready(task, None);
            self.settle();
        }
    }

    /// Queues what other threads have sent so far.
    #[inline]
    pub(crate) fn unload_inboxes(&mut self) {
        if !self.host.inboxes.all().is_empty() {
            // A message that coalesces has been counted as queued, even if its `merge` or a `Drop` then panics.
            let mut kernel = finally(self, |kernel| kernel.publish_queued());
            for at in 0..kernel.host.inboxes.all().len() {
                Rc::clone(&kernel.host.inboxes.all()[at]).unload(&mut kernel);
            }
            kernel.host.inboxes.retain(|inbox| inbox.is_open());
        }
    }
}
