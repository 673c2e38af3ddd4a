//! Telling the compiler which work is rare, so that it lays the usual path out straight.

/// Keeps rare work out of line.
#[cold]
#[inline(never)]
pub(crate) fn cold<R>(work: impl FnOnce() -> R) -> R {
    work()
}

/// Marks the branch that it stands in as the rare one.
#[cold]
#[inline(always)]
pub(crate) fn unlikely() {}
