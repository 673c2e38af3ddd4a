//! Tasks that are saved.

use super::declared::TaskArguments;

/// The handle of a [`#[task(save)]`](macro@crate::task) function.
#[derive(Clone, Debug)]
pub struct SavedTask(());

impl SavedTask {
    #[doc(hidden)]
    pub fn __is_in_loop(&self) -> bool {
        false
    }

    #[doc(hidden)]
    pub async fn __round<A: TaskArguments>(&self, _arguments: A) {}
}

/// A call of a [`#[task(save)]`](macro@crate::task) function.
#[derive(Debug)]
#[must_use = "a task does nothing until it is given to `start`"]
pub struct TaskCall(());

impl TaskCall {
    #[doc(hidden)]
    pub fn __new<A: TaskArguments>(_arguments: A) -> Self {
        Self(())
    }
}
