//! What a saved task's function is given.

use std::fmt;
use std::future::{self, IntoFuture};
use std::panic::Location;
use std::rc::Rc;
use std::time::Duration;

use super::TaskCall;
use super::recorder::Recorder;
use crate::kernel::Context;
use crate::model::id::{Id, TaskId};
use crate::model::message::{Message, MessageType};
use crate::save::declared::{Storable, TaskArguments};
use crate::save::value::ValueType;
use crate::task::runner::Runner;
use crate::task::{Task, Wait};

/// The way to wait and to act for a [`#[task(save)]`](macro@crate::task) function. It has the calls of [`Task`].
///
/// What each call gives is recorded, so it needs `Clone` and serde's traits. A load runs the function again against that
/// record, so the function must learn of the world through these calls alone.
#[derive(Clone)]
pub struct SavedTask {
    task: Task,
    recorder: Rc<Recorder>,
}

impl SavedTask {
    pub(super) fn new(runner: &Rc<Runner>, recorder: Rc<Recorder>) -> Self {
        Self { task: Task::new(runner), recorder }
    }

    /// The id of this task.
    #[must_use]
    pub fn id(&self) -> TaskId {
        self.task.id()
    }

    /// As [`Task::sleep`].
    #[track_caller]
    pub fn sleep(&self, delay: Duration) -> Wait<()> {
        self.task.sleep(delay)
    }

    /// As [`Task::sleep_until`].
    #[track_caller]
    pub fn sleep_until(&self, moment: Duration) -> Wait<()> {
        self.task.sleep_until(moment)
    }

    /// As [`Task::next_frame`].
    #[track_caller]
    pub fn next_frame(&self) -> Wait<()> {
        self.task.next_frame()
    }

    /// As [`Task::next`].
    pub fn next<M: Message + Storable>(&self) -> Wait<M> {
        self.recorder.expect(MessageType::of::<M>(), ValueType::of::<M>());
        self.task.next()
    }

    /// As [`Task::next_where`]. `wanted` can keep no state, since that could not be saved.
    pub fn next_where<M: Message + Storable>(&self, wanted: impl Fn(&M) -> bool + Sync + 'static) -> Wait<M> {
        self.recorder.expect(MessageType::of::<M>(), ValueType::of::<M>());
        self.task.next_where(wanted)
    }

    /// As [`Task::join`].
    #[track_caller]
    pub fn join(&self, other: TaskId) -> Wait<bool> {
        self.task.join(other)
    }

    /// As [`Task::spawn`], for the call of another `#[task(save)]` function.
    #[track_caller]
    pub fn spawn(&self, call: TaskCall) -> Wait<TaskId> {
        self.task.start_child(Location::caller(), |start, kernel| call.start(start, kernel))
    }

    /// As [`Task::tween`]. `change` can keep no state, since that could not be saved.
    #[track_caller]
    pub fn tween<L: 'static>(
        &self,
        id: Id<L>,
        duration: Duration,
        change: impl Fn(&mut L, f32) + Sync + 'static,
    ) -> impl Future<Output = ()> {
        let line = Location::caller();
        async move {
            self.task.tween_until_end(id, duration, &change, line).await;
            self.with(id, move |listener, _| change(listener, 1.0)).await;
        }
    }

    /// As [`Task::timeout`].
    #[track_caller]
    pub fn timeout<F: IntoFuture>(
        &self,
        limit: Duration,
        future: F,
    ) -> impl Future<Output = Option<F::Output>> + use<F> {
        self.task.timeout(limit, future)
    }

    /// As [`Task::with`]. `work` is called once, however often the task is loaded, so it cannot borrow from the task.
    pub async fn with<L: 'static, R: Storable>(
        &self,
        id: Id<L>,
        work: impl FnOnce(&mut L, &mut Context<'_>) -> R + 'static,
    ) -> Option<R> {
        self.step(self.task.with(id, work)).await
    }

    /// As [`Task::run`]. `work` is called once, however often the task is loaded, so it cannot borrow from the task.
    pub async fn run<R: Storable>(&self, work: impl FnOnce(&mut Context<'_>) -> R + 'static) -> R {
        self.step(self.task.run(work)).await
    }

    async fn step<R: Storable>(&self, live: impl Future<Output = R>) -> R {
        if self.recorder.is_replaying() {
            let recorded = self.task.runner().and_then(|it| self.recorder.replay_step(&it, ValueType::of::<R>()));
            return match recorded.and_then(|value| value.downcast().ok()) {
                Some(value) => *value,
                None => future::pending().await,
            };
        }
        let number = self.task.runner().filter(|_| self.recorder.note_poll()).map(|it| it.next_number().get());
        let result = live.await;
        if let Some((runner, number)) = self.task.runner().zip(number) {
            // The closure is not called again, so any waits that it began must not count.
            runner.next_number().set(number);
            self.recorder.note_step(&result, ValueType::of::<R>());
        }
        result
    }

    #[doc(hidden)]
    #[must_use]
    pub fn __is_in_loop(&self) -> bool {
        self.recorder.is_in_loop()
    }

    #[doc(hidden)]
    pub async fn __round<A: TaskArguments>(&self, arguments: A) {
        if !self.task.runner().is_some_and(|runner| self.recorder.begin_round(&runner, Rc::new(arguments))) {
            future::pending().await
        }
    }
}

impl fmt::Debug for SavedTask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SavedTask").field(&self.id()).finish()
    }
}
