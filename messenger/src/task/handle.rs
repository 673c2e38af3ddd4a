//! What a task's body is given.

use std::fmt;
use std::future::{self, IntoFuture};
use std::panic::Location;
use std::pin::{Pin, pin};
use std::rc::{Rc, Weak};
use std::task::Poll;
use std::time::Duration;

use super::hub::{Hub, Signal};
use super::sources::{self, Until};
use super::wait::Wait;
use crate::id::{Id, ListenerId, TaskId};
use crate::index::Slot;
use crate::linking::Mark;
use crate::message::Message;
use crate::state::{Context, State};

/// A task's way to wait and to act. [`Context::spawn`] gives one to the task's body.
///
/// A task holds no borrow across an `await`, so its listener goes on hearing messages. Any other future may be awaited
/// too; when that is woken, from whatever thread, the task runs in the next `advance` or `process`.
#[derive(Clone)]
pub struct Task {
    pub(super) id: ListenerId,
    pub(super) hub: Weak<Hub>,
    pub(super) mark: Mark,
}

impl Task {
    /// The id of this task.
    #[must_use]
    pub fn id(&self) -> TaskId {
        TaskId(self.id)
    }

    /// Waits for `delay` on the listener's clock, counted from this call. A loop of sleeps does not drift.
    #[track_caller]
    pub fn sleep(&self, delay: Duration) -> Wait<()> {
        let line = Location::caller();
        self.wait(move |state, task, signal| sources::sleep(state, task, Until::After(delay.into()), line, signal))
    }

    /// Waits until the listener's clock reads `moment`. If that has passed, it waits for the next `advance` to start.
    ///
    /// A task that is spawned again after a load can so keep the deadline that it saved.
    #[track_caller]
    pub fn sleep_until(&self, moment: Duration) -> Wait<()> {
        let line = Location::caller();
        self.wait(move |state, task, signal| sources::sleep(state, task, Until::At(moment.into()), line, signal))
    }

    /// Waits until after the timers of the next `advance` in which the listener's clock runs.
    #[track_caller]
    pub fn next_frame(&self) -> Wait<()> {
        let line = Location::caller();
        self.wait(move |state, task, signal| sources::sleep(state, task, Until::NextFrame, line, signal))
    }

    /// Waits for a clone of the next `M` that is broadcast, or sent to the task's listener. It listens from this call,
    /// and hears after all listeners.
    pub fn next<M: Message + Clone>(&self) -> Wait<M> {
        self.next_where(|_| true)
    }

    /// As [`next`](Self::next), for the first message that is `wanted`.
    pub fn next_where<M: Message + Clone>(&self, wanted: impl FnMut(&M) -> bool + 'static) -> Wait<M> {
        self.wait(|state, task, signal| sources::next(state, task, Box::new(wanted), signal))
    }

    /// Waits for another task to end, and gives `false` if that is cut short. For one that had already ended, however
    /// it ended, it gives `true` at once.
    pub fn join(&self, other: TaskId) -> Wait<bool> {
        self.wait(move |state, _, signal| sources::join(state, other.0, &signal))
    }

    /// Gives the value of `future`, or `None` if `limit` passes first, counted from this call.
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # use std::time::Duration;
    /// # #[derive(Message, Clone)] struct Hit(u32);
    /// # let mut messenger = Messenger::new();
    /// let parry = messenger.run(|cx| {
    ///     cx.spawn(async |task| {
    ///         let hit = task.timeout(Duration::from_secs(1), task.next::<Hit>()).await;
    ///         assert!(hit.is_none());
    ///     })
    /// });
    /// messenger.advance(Duration::from_secs(1));
    /// assert!(!messenger.is_running(parry));
    /// ```
    #[track_caller]
    pub fn timeout<F: IntoFuture>(
        &self,
        limit: Duration,
        future: F,
    ) -> impl Future<Output = Option<F::Output>> + use<F> {
        let mut deadline = self.sleep(limit);
        async move {
            let mut future = pin!(future.into_future());
            future::poll_fn(move |cx| match future.as_mut().poll(cx) {
                Poll::Ready(value) => Poll::Ready(Some(value)),
                Poll::Pending => Pin::new(&mut deadline).poll(cx).map(|()| None),
            })
            .await
        }
    }

    /// Acts as a listener, by a handler's rules, with no message let in first. Gives `None` if it has been removed.
    ///
    /// # Panics
    ///
    /// If it is awaited outside a task of its messenger.
    pub async fn with<L: 'static, R>(&self, id: Id<L>, work: impl FnOnce(&mut L, &mut Context<'_>) -> R) -> Option<R> {
        self.step(|state, _| {
            let slot = state.alive(id.into())?;
            state.act_as(slot, work)
        })
        .await
    }

    /// Acts for the task's listener, which [`Context::get_mut`] reaches, with no message let in first.
    ///
    /// # Panics
    ///
    /// If it is awaited outside a task of its messenger.
    pub async fn run<R>(&self, work: impl FnOnce(&mut Context<'_>) -> R) -> R {
        self.step(|state, task| state.act_for(state.owners.head(task), work)).await
    }

    fn wait<T>(&self, arm: impl FnOnce(&mut State, Slot, Rc<Signal<T>>) + 'static) -> Wait<T> {
        let id = self.id;
        self.mark.check();
        Wait::new(&self.hub, move |state, signal| {
            if let Some(task) = state.alive(id) {
                arm(state, task, signal);
            }
        })
    }

    /// Never finishes if the task has ended, before `work` or through it: an ended task is not resumed.
    async fn step<R>(&self, work: impl FnOnce(&mut State, Slot) -> R) -> R {
        self.mark.check();
        let outcome = self.hub.upgrade().and_then(|hub| {
            let step = |state: &mut State| {
                let task = state.alive(self.id)?;
                if !state.count_step(None, None) {
                    state.end(task);
                    return None;
                }
                let result = work(state, task);
                hub.run_errands(state);
                state.alive(self.id).map(|_| result)
            };
            hub.portal.enter(step).ok()
        });
        match outcome.expect("`with` and `run` must be awaited by a task of the messenger that they come from") {
            Some(result) => result,
            None => future::pending().await,
        }
    }
}

impl fmt::Debug for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Task").field(&self.id()).finish()
    }
}
