//! Numbers that are never used twice in a process.
//!
//! One stamp serves as an id's version, as the mark of its messenger and as its place in the order of
//! registration. So no slot, however often it is reused, can revive a stale id.

use std::fmt;
use std::num::NonZeroU64;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::linking::note_ids;

/// Stamps are drawn from the process a block at a time, which keeps the atomic off the common path.
const BLOCK: u64 = 1 << 28;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Stamp(NonZeroU64);

impl Stamp {
    /// Belongs to the first block, which is never handed out.
    pub(crate) const NOBODY: Self = Self(NonZeroU64::MIN);

    #[inline(always)]
    pub(crate) fn get(self) -> u64 {
        self.0.get()
    }
}

/// Leaves out the block, so that a program prints the same numbers on every run.
impl fmt::Debug for Stamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::NOBODY => f.write_str("nobody"),
            Self(stamp) => write!(f, "#{}", stamp.get() % BLOCK),
        }
    }
}

/// A source of stamps, each greater than the last.
#[derive(Default)]
pub(crate) struct Stamps {
    next: u64,
    blocks: Vec<u64>,
}

impl Stamps {
    #[inline]
    pub(crate) fn draw(&mut self) -> Stamp {
        if self.next.is_multiple_of(BLOCK) {
            self.claim_block();
        }
        self.next += 1;
        Stamp(NonZeroU64::new(self.next - 1).expect("the first block is never claimed"))
    }

    pub(crate) fn issued(&self, stamp: Stamp) -> bool {
        self.blocks.binary_search(&(stamp.0.get() / BLOCK)).is_ok()
    }

    #[cold]
    fn claim_block(&mut self) {
        static NEXT_BLOCK: AtomicU64 = AtomicU64::new(1);
        note_ids();
        let block = NEXT_BLOCK.fetch_add(1, Ordering::Relaxed);
        self.next = block.checked_mul(BLOCK).expect("the process has run out of ids");
        self.blocks.push(block);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spent_block_does_not_run_into_another_source() {
        let (mut ours, mut theirs) = (Stamps::default(), Stamps::default());
        let first = ours.draw();
        let foreign = theirs.draw();
        ours.next += BLOCK - 2;
        let (last, renewed) = (ours.draw(), ours.draw());
        assert!(first < last && last < foreign && foreign < renewed);
        assert!(ours.issued(first) && ours.issued(renewed) && !ours.issued(foreign));
    }
}
