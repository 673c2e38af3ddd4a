//! Numbers that are never used twice in a process.
//!
//! One stamp serves as an id's version and as its place in the order of creation. So no slot, however often it is
//! reused or rewound, can revive a stale id.
//!
//! A stamp is a *block*, claimed from the process, and a *serial* within it. Which block a game gets depends on what else
//! the process has done, so only the order of a game's stamps and their serials may ever show.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::num::NonZeroU64;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::linking::number_of_copy;

/// That leaves 2³⁶ blocks. A fork claims one for each kind of thing that it makes.
const BLOCK: u64 = 1 << 28;
/// The least that [`middle`] can be, and how many bits may be added to that.
const LEAST_MIDDLE: u64 = 1 << 34;
const SPREAD: u32 = 33;

/// How many blocks have been claimed above the middle, and below it.
static RISEN: AtomicU64 = AtomicU64::new(0);
static FALLEN: AtomicU64 = AtomicU64::new(0);

/// Blocks rise from here for new things, and fall from here for loaded ones. A plugin's copy of the library has a middle
/// of its own, so that its ids are not taken for its host's.
fn middle() -> u64 {
    LEAST_MIDDLE + number_of_copy(SPREAD)
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Stamp(NonZeroU64);

impl Stamp {
    /// Belongs to the first block, which is never handed out.
    pub(crate) const NOBODY: Self = Self(NonZeroU64::MIN);

    #[inline]
    pub(crate) fn get(self) -> u64 {
        self.0.get()
    }

    /// The part that is the same on every run.
    pub(crate) fn serial(self) -> u64 {
        self.get() % BLOCK
    }

    /// Whether another copy of the library has drawn it.
    pub(crate) fn is_foreign(self) -> bool {
        let ours = middle() - FALLEN.load(Relaxed)..middle() + RISEN.load(Relaxed);
        self != Self::NOBODY && !ours.contains(&(self.get() / BLOCK))
    }

    #[inline]
    fn new(number: u64) -> Self {
        Self(NonZeroU64::new(number).expect("the first block is never claimed"))
    }
}

impl Hash for Stamp {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.serial().hash(state);
    }
}

impl fmt::Debug for Stamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::NOBODY { f.write_str("nobody") } else { write!(f, "#{}", self.serial()) }
    }
}

/// How far a source of stamps had got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Progress(u64);

impl Progress {
    /// Whether `stamp` was drawn after this point. That of something loaded comes before every point.
    #[inline]
    pub(crate) fn is_before(self, stamp: Stamp) -> bool {
        self.0.max(middle() * BLOCK) <= stamp.get()
    }
}

/// A source of stamps, each greater than the last.
#[derive(Default)]
pub(crate) struct Stamps {
    next: u64,
    /// The end of the block that is ours. With none, it equals `next`.
    end: u64,
}

impl Stamps {
    #[inline]
    pub(crate) fn draw(&mut self) -> Stamp {
        if self.next == self.end {
            self.claim_block();
        }
        self.next += 1;
        Stamp::new(self.next - 1)
    }

    pub(crate) fn progress(&self) -> Progress {
        Progress(self.next)
    }

    /// Makes all later stamps greater than those that another source had drawn.
    pub(crate) fn overtake(&mut self, other: Progress) {
        if other.0 > self.next {
            (self.next, self.end) = (other.0, other.0);
        }
    }

    /// Gives `count` rising stamps that are less than all that the process has drawn, so that what is loaded comes
    /// before whatever stays.
    #[cfg(any(test, feature = "serde"))]
    pub(crate) fn draw_earliest(count: usize) -> impl Iterator<Item = Stamp> {
        let blocks = (count as u64).div_ceil(BLOCK);
        let fallen = FALLEN.fetch_update(Relaxed, Relaxed, |it| Some(it + blocks).filter(|&it| it < LEAST_MIDDLE));
        let first = (middle() - fallen.expect("the process has run out of ids") - blocks) * BLOCK;
        (first..first + count as u64).map(Stamp::new)
    }

    #[cold]
    fn claim_block(&mut self) {
        let block = middle() + RISEN.fetch_add(1, Relaxed);
        self.end = (block + 1).checked_mul(BLOCK).expect("the process has run out of ids");
        self.next = block * BLOCK + self.next % BLOCK;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spent_block_does_not_run_into_another_source() {
        let (mut ours, mut theirs) = (Stamps::default(), Stamps::default());
        let (first, foreign) = (ours.draw(), theirs.draw());
        ours.next = ours.end - 1;
        let (last, renewed) = (ours.draw(), ours.draw());
        assert!(first < last && last < foreign && foreign < renewed);
    }

    #[test]
    fn a_fork_counts_on_from_its_original_and_shares_no_stamp_with_it() {
        let (mut original, mut fork) = (Stamps::default(), Stamps::default());
        let common = original.draw();
        fork.overtake(original.progress());
        let (forked, unforked) = (fork.draw(), original.draw());
        assert!(common < forked && forked != unforked && forked.serial() == unforked.serial());
        original.overtake(fork.progress());
        assert!(original.draw() > forked);
    }

    #[test]
    fn ten_billion_forks_that_each_make_every_kind_of_thing_have_ids_enough() {
        const SOURCES: u64 = 4;
        assert!((LEAST_MIDDLE + (1 << SPREAD) + 10_000_000_000 * SOURCES).checked_mul(BLOCK).is_some());
    }

    #[test]
    fn what_is_loaded_comes_first() {
        let (earlier, live) = (Stamps::draw_earliest(1).next().unwrap(), Stamps::default().draw());
        let loaded: Vec<_> = Stamps::draw_earliest(2).collect();
        assert!(Stamp::NOBODY < loaded[0] && loaded[0] < loaded[1] && loaded[1] < earlier && earlier < live);
        assert!(!Progress::default().is_before(earlier) && Progress::default().is_before(live));
    }
}
