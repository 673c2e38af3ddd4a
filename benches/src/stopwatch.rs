//! Measures the part of a round that counts, leaving out its preparation and its checksum.

use std::time::{Duration, Instant};

use crate::allocator;

/// Adds up the time and the allocations of the work that it is given.
#[derive(Default)]
pub struct Stopwatch {
    pub elapsed: Duration,
    pub allocations: u64,
}

impl Stopwatch {
    /// Runs `work` and measures it. Never inlined, so that a profiler can find it by name.
    #[inline(never)]
    pub fn time<R>(&mut self, work: impl FnOnce() -> R) -> R {
        let allocations = allocator::allocations();
        let start = Instant::now();
        let result = work();
        self.elapsed += start.elapsed();
        self.allocations += allocator::allocations() - allocations;
        result
    }

    /// Runs `work`, and measures it only if it is the phase that the row is about.
    pub fn time_if<R>(&mut self, counts: bool, work: impl FnOnce() -> R) -> R {
        if counts { self.time(work) } else { work() }
    }
}
