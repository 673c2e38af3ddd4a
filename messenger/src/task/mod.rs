//! Actions that take time, as plain `async` closures.
//!
//! A task is a hidden listener that its own listener owns; a sleep is a timer that the task owns; a `next` is a hidden
//! listener that the task owns. So whatever ends a listener ends all of these, by the one path of removal.

mod bell;
mod handle;
mod hub;
mod runner;
mod sources;
mod wait;

pub use handle::Task;
pub use runner::Overlap;
pub use wait::Wait;

use crate::api::on_messenger_and_context;
use crate::id::TaskId;
use crate::state::Context;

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
        runner::spawn(&mut self.state, None, body)
    }

    /// Starts a task under a name. `overlap` says what happens while this listener's task of that name still runs.
    #[track_caller]
    pub fn spawn_as(
        &mut self,
        name: impl Into<String>,
        overlap: Overlap,
        body: impl AsyncFnOnce(Task) + 'static,
    ) -> TaskId {
        runner::spawn_as(&mut self.state, name.into(), overlap, body)
    }
}

on_messenger_and_context! {
    /// Ends a task, which is dropped and never resumed. Says whether it was still running.
    pub fn abort(&mut self, task: TaskId) -> bool {
        self.remove(task.0)
    }

    /// Whether a task has yet to end.
    #[must_use]
    pub fn is_running(&self, task: TaskId) -> bool {
        self.contains(task.0)
    }
}
