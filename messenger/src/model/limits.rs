//! The bounds that turn an endless loop into a fault.

/// How much work may pile up before it is a [`Fault`](crate::Fault).
///
/// ```
/// # use messenger::{Limits, Messenger};
/// let mut messenger = Messenger::new();
/// messenger.set_limits(Limits::default().with_cascade(10_000).with_backlog(50_000));
/// assert_eq!(messenger.limits().backlog, 50_000);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Limits {
    /// How many follow-ups and task steps one outer message may cause. The default is 2,000,000.
    pub cascade: usize,
    /// How many messages may be queued, and how many repeats and chained firings one clock may make in one
    /// `advance`. The default is 10,000,000.
    pub backlog: usize,
    /// How deep [`resolve`](crate::Context::resolve) and [`ask`](crate::Context::ask) may nest. The default is 64.
    pub depth: usize,
}

impl Limits {
    pub(crate) const DEFAULT: Self = Self { cascade: 2_000_000, backlog: 10_000_000, depth: 64 };

    /// Sets [`cascade`](Self::cascade).
    #[must_use]
    pub const fn with_cascade(self, cascade: usize) -> Self {
        Self { cascade, ..self }
    }

    /// Sets [`backlog`](Self::backlog).
    #[must_use]
    pub const fn with_backlog(self, backlog: usize) -> Self {
        Self { backlog, ..self }
    }

    /// Sets [`depth`](Self::depth). Each level takes room on the thread's stack.
    #[must_use]
    pub const fn with_depth(self, depth: usize) -> Self {
        Self { depth, ..self }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::DEFAULT
    }
}
