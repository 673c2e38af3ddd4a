//! How much of the queue one `process_within` may deliver.

use std::fmt;
use std::time::Duration;

/// A limit for [`process_within`](crate::Messenger::process_within) other than real time.
///
/// It is checked after each queued message and its follow-ups, so at least one message is delivered.
#[derive(Clone, Copy)]
#[must_use]
pub struct Budget<F = fn() -> bool>(BudgetEnd<F>);

#[derive(Clone, Copy)]
enum BudgetEnd<F> {
    Delivered(usize),
    True(F),
}

impl Budget {
    /// Stops once `count` queued messages have been delivered.
    pub const fn messages(count: usize) -> Self {
        Self(BudgetEnd::Delivered(count))
    }
}

impl<F: FnMut() -> bool> Budget<F> {
    /// Stops as soon as `spent` returns true.
    pub const fn until(spent: F) -> Self {
        Self(BudgetEnd::True(spent))
    }
}

impl<F> fmt::Debug for Budget<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            BudgetEnd::Delivered(count) => write!(f, "Budget::messages({count})"),
            BudgetEnd::True(_) => f.write_str("Budget::until(..)"),
        }
    }
}

/// A [`Duration`] of real time, or a [`Budget`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a budget",
    note = "give a `Duration`, `Budget::messages(n)` or `Budget::until(|| ..)`"
)]
pub trait IntoBudget: sealed::Meter {}

impl IntoBudget for Duration {}

impl<F: FnMut() -> bool> IntoBudget for Budget<F> {}

pub(crate) mod sealed {
    pub trait Meter {
        /// Starts to measure. The result is called after each message, and says whether to stop.
        #[track_caller]
        fn start(self) -> impl FnMut() -> bool;
    }
}

impl<F: FnMut() -> bool> sealed::Meter for Budget<F> {
    fn start(mut self) -> impl FnMut() -> bool {
        move || match &mut self.0 {
            BudgetEnd::Delivered(left) => {
                *left = left.saturating_sub(1);
                *left == 0
            }
            BudgetEnd::True(spent) => spent(),
        }
    }
}

impl sealed::Meter for Duration {
    fn start(self) -> impl FnMut() -> bool {
        #[cfg(not(feature = "web"))]
        use std::time::Instant;
        #[cfg(feature = "web")]
        use web_time::Instant;

        if cfg!(all(target_family = "wasm", target_os = "unknown", not(feature = "web"))) {
            panic!("this target has no clock for a `Duration` budget: use `Budget::until`, or the feature `web`");
        }
        let began = Instant::now();
        move || began.elapsed() >= self
    }
}
