//! Actions that take time, as plain `async` closures.
//!
//! The kernel owns each task and its waits, and ends them as it ends everything else. The future is polled here.

mod begun;
mod cell;
mod handle;
mod hub;
pub(crate) mod runner;
mod sources;
pub(crate) mod start;
mod wait;
pub(crate) mod wait_state;
mod waker;

use std::panic::Location;

pub use handle::Task;
pub use start::Overlap;
use start::Start;
pub use wait::Wait;

use crate::api::on_messenger_and_context;
use crate::kernel::Context;
use crate::model::id::{ListenerId, TaskId};

/// # Starting tasks
impl Context<'_> {
    /// Starts a task that belongs to the running listener, and is dropped with it. It first runs as a follow-up.
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # use std::time::Duration;
    /// struct Door { open: bool }
    ///
    /// let mut messenger = Messenger::new();
    /// let door = messenger.register(Door { open: false }, ());
    /// messenger.with(door, |_, cx| {
    ///     cx.spawn(async move |task| {
    ///         task.sleep(Duration::from_secs(2)).await;
    ///         task.with(door, |door, _| door.open = true).await;
    ///     })
    /// });
    /// messenger.advance(Duration::from_secs(2));
    /// assert!(messenger[door].open);
    /// ```
    #[track_caller]
    pub fn spawn(&mut self, body: impl AsyncFnOnce(Task) + 'static) -> TaskId {
        Start::at(Location::caller()).run_closure(self.edit(), body)
    }

    /// Starts a task that only shows the game, such as a fade. It is never saved, and goes on through a load or a rewind.
    #[track_caller]
    pub fn spawn_transient(&mut self, body: impl AsyncFnOnce(Task) + 'static) -> TaskId {
        Start { is_transient: true, ..Start::at(Location::caller()) }.run_closure(self.edit(), body)
    }

    /// Starts a task under a name. `overlap` says what happens while this listener's task of that name still runs.
    #[track_caller]
    pub fn spawn_as(
        &mut self,
        name: impl Into<String>,
        overlap: Overlap,
        body: impl AsyncFnOnce(Task) + 'static,
    ) -> TaskId {
        Start { name: Some((name.into(), overlap)), ..Start::at(Location::caller()) }.run_closure(self.edit(), body)
    }
}

on_messenger_and_context! {
    "Ending tasks"

    /// Ends a task, which is dropped and never resumed. Says whether it was still running.
    pub fn abort(&mut self, task: TaskId) -> bool {
        self.remove(task.0)
    }

    /// Ends the tasks of a listener and of its parts, and says how many there were.
    pub fn abort_tasks(&mut self, id: impl Into<ListenerId>) -> usize {
        let aborted = self.edit().editor().abort_tasks(id.into());
        self.done(aborted)
    }

    /// Whether a task has yet to end.
    #[must_use]
    pub fn is_running(&self, task: TaskId) -> bool {
        self.contains(task.0)
    }
}
