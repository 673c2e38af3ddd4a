//! In which frame the game queued each transient message that still waits.

use std::collections::VecDeque;

use crate::kernel::Kernel;
use crate::model::address::Marks;

/// In the order of the queue, as of the end of the last frame.
#[derive(Default)]
pub(super) struct Queued(VecDeque<u64>);

impl Queued {
    /// Forgets those that have left the queue unseen. Any that are new were queued in `frame`.
    pub(super) fn update(&mut self, kernel: &Kernel, frame: u64) {
        let waiting = kernel.queue().iter().filter(|(address, ..)| address.marks.contains(Marks::PLAYED)).count();
        self.0.drain(..self.0.len().saturating_sub(waiting));
        self.0.resize(waiting, frame);
    }

    /// The frame of the one that leaves the queue during `frame`.
    pub(super) fn leave(&mut self, frame: u64) -> u64 {
        self.0.pop_front().unwrap_or(frame)
    }

    /// Drops those of `frame` and later from the queue.
    pub(super) fn undo(&mut self, kernel: &mut Kernel, frame: u64) {
        self.update(kernel, frame);
        self.0.retain(|&queued_in| queued_in < frame);
        let mut earlier = self.0.iter();
        kernel
            .editor()
            .retain_queued(|_, address, _| !address.marks.contains(Marks::PLAYED) || earlier.next().is_some());
    }
}
