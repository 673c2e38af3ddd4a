//! What a task's body is given.

use std::fmt;
use std::future::{self, IntoFuture};
use std::panic::Location;
use std::pin::{Pin, pin};
use std::rc::{Rc, Weak};
use std::task::Poll;
use std::time::Duration;

use super::cell::{AnyWaitCell as _, WaitCell, WaitSource};
use super::hub::Hub;
use super::runner::Runner;
use super::sources::{Elapses, Given, Hears, HearsAny, Joins};
use super::start::Start;
use super::wait::Wait;
use super::wait_state::WaitKind;
use crate::kernel::{Context, Kernel, Receiver, Until};
use crate::linking::Mark;
use crate::model::id::{Id, ListenerId, TaskId};
use crate::model::index::{Slot, WaitNumber};
use crate::model::message::{Message, MessageType, route_of};
use crate::model::origin::CallSite;

/// A task's way to wait and to act. [`Context::spawn`] gives one to the task's body.
///
/// A task holds no borrow across an `await`, so its listener goes on hearing messages. Any other future may be awaited
/// too; when that is woken, from whatever thread, the task runs in the next `advance` or `process`.
#[derive(Clone)]
pub struct Task {
    id: ListenerId,
    runner: Weak<Runner>,
    hub: Weak<Hub>,
    mark: Mark,
}

impl Task {
    pub(crate) fn new(runner: &Rc<Runner>) -> Self {
        Self { id: runner.id(), runner: Rc::downgrade(runner), hub: Rc::downgrade(runner.hub()), mark: Mark::here() }
    }

    #[inline]
    pub(crate) fn runner(&self) -> Option<Rc<Runner>> {
        self.mark.check();
        self.runner.upgrade()
    }

    /// The id of this task.
    #[must_use]
    pub fn id(&self) -> TaskId {
        TaskId(self.id)
    }

    /// Waits for `delay` on the listener's clock, counted from this call. A loop of sleeps does not drift.
    #[track_caller]
    pub fn sleep(&self, delay: Duration) -> Wait<()> {
        self.wait_for_time(None, WaitKind::Sleep, Until::After(delay.into()), Location::caller())
    }

    /// Waits until the listener's clock reads `moment`. If that has passed, it waits for the next `advance` to start.
    #[track_caller]
    pub fn sleep_until(&self, moment: Duration) -> Wait<()> {
        self.wait_for_time(None, WaitKind::Sleep, Until::At(moment.into()), Location::caller())
    }

    /// Waits until after the timers of the next `advance` in which the listener's clock runs.
    #[track_caller]
    pub fn next_frame(&self) -> Wait<()> {
        self.wait_for_time(None, WaitKind::Frame, Until::NextFrame, Location::caller())
    }

    /// Waits for a clone of the next `M` that is broadcast, or sent to the task's listener. It listens from this call,
    /// and hears after all listeners.
    #[inline]
    pub fn next<M: Message + Clone>(&self) -> Wait<M> {
        self.wait_for_message::<M, HearsAny>(|_| {})
    }

    /// As [`next`](Self::next), for the first message that is `wanted`.
    pub fn next_where<M: Message + Clone>(&self, wanted: impl FnMut(&M) -> bool + 'static) -> Wait<M> {
        fn want<M: Message + Clone, F: FnMut(&M) -> bool + 'static>(task: &Task, wanted: F) -> Wait<M> {
            task.wait_for_message::<M, Hears<F>>(|cell| cell.source::<Hears<F>>().want(wanted))
        }
        want(self, wanted)
    }

    /// Waits for another task to end, and gives whether it ran to its end: `false` if it is or was cut short.
    ///
    /// The messenger remembers how the last 4,096 tasks ended. Joining one from before those gives `false`, with a
    /// [`Fault::Lost`](crate::Fault::Lost).
    #[track_caller]
    pub fn join(&self, other: TaskId) -> Wait<bool> {
        let (line, runner) = (Location::caller(), self.runner.clone());
        self.wait::<_, Joins>(None, WaitKind::Join, move |kernel, task, number| {
            if let Some((has_finished, runner)) = kernel.await_task(task, number, other.0, line).zip(runner.upgrade()) {
                runner.fulfil_at_once(kernel, number, Box::new(has_finished));
            }
        })
    }

    /// Starts a child task, which acts for the same listener and ends with this one. It first runs as a follow-up.
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # use std::time::Duration;
    /// # let mut messenger = Messenger::new();
    /// let cast = messenger.run(|cx| {
    ///     cx.spawn(async |task| {
    ///         let glow = task.spawn(async |task| task.sleep(Duration::from_secs(1)).await).await;
    ///         assert!(task.join(glow).await);
    ///     })
    /// });
    /// messenger.advance(Duration::from_secs(1));
    /// assert!(!messenger.is_running(cast));
    /// ```
    #[track_caller]
    pub fn spawn(&self, body: impl AsyncFnOnce(Task) + 'static) -> Wait<TaskId> {
        self.start_child(Location::caller(), |start, kernel| start.run_closure(kernel, body))
    }

    pub(crate) fn start_child(
        &self,
        line: CallSite,
        run: impl FnOnce(Start, &mut Kernel) -> TaskId + 'static,
    ) -> Wait<TaskId> {
        let runner = self.runner.clone();
        self.wait::<_, Given>(None, WaitKind::Spawn, move |kernel, task, number| {
            let child = run(Start { parent: Some(task), ..Start::at(line) }, kernel);
            runner.upgrade().inspect(|runner| runner.fulfil_at_once(kernel, number, Box::new(child)));
        })
    }

    /// Calls `change` with a listener at the end of each frame for `duration` on this task's clock. It is given how much
    /// of that time has passed, which is exactly 1 in the last call.
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # use std::time::Duration;
    /// struct Door { angle: f32 }
    ///
    /// let mut messenger = Messenger::new();
    /// let door = messenger.register(Door { angle: 0.0 }, ());
    /// messenger.with(door, |_, cx| {
    ///     cx.spawn(async move |task| task.tween(door, Duration::from_secs(2), |door, t| door.angle = 90.0 * t).await)
    /// });
    /// messenger.advance(Duration::from_secs(1));
    /// assert_eq!(messenger[door].angle, 45.0);
    /// ```
    #[track_caller]
    pub fn tween<L: 'static>(
        &self,
        id: Id<L>,
        duration: Duration,
        mut change: impl FnMut(&mut L, f32),
    ) -> impl Future<Output = ()> {
        let line = Location::caller();
        async move {
            self.tween_until_end(id, duration, &mut change, line).await;
            self.with(id, |listener, _| change(listener, 1.0)).await;
        }
    }

    /// All of a tween but its last call.
    pub(crate) async fn tween_until_end<L: 'static>(
        &self,
        id: Id<L>,
        duration: Duration,
        mut change: impl FnMut(&mut L, f32),
        line: CallSite,
    ) {
        let mut deadline = self.wait_for_time(None, WaitKind::Sleep, Until::After(duration.into()), line);
        // Every frame's wait has one number, so that a tween is no longer to record than a sleep.
        let (sleep, tick) = (deadline.number(), self.runner().map(|runner| runner.draw_number()));
        loop {
            let mut frame = self.wait_for_time(tick, WaitKind::Tick, Until::NextFrame, line);
            let is_over = future::poll_fn(|cx| match Pin::new(&mut deadline).poll(cx) {
                Poll::Ready(()) => Poll::Ready(true),
                Poll::Pending => Pin::new(&mut frame).poll(cx).map(|()| false),
            });
            if is_over.await {
                return;
            }
            self.step(|kernel, task| {
                let timer = kernel.world().sleep_timer(task, sleep)?;
                // Only the last call is given 1, however near the end a frame falls.
                let progress = kernel.world().progress_of(timer).min(1.0_f32.next_down());
                kernel.act_as(kernel.nodes().live(id.into())?, |listener, _| change(listener, progress))
            })
            .await;
        }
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
        self.step(|kernel, _| kernel.act_as(kernel.nodes().live(id.into())?, work)).await
    }

    /// Acts for the task's listener, which [`Context::get_mut`] reaches, with no message let in first.
    ///
    /// # Panics
    ///
    /// If it is awaited outside a task of its messenger.
    pub async fn run<R>(&self, work: impl FnOnce(&mut Context<'_>) -> R) -> R {
        self.step(|kernel, task| kernel.act_for(kernel.tasks().listener(task), work)).await
    }

    fn wait_for_time(&self, number: Option<WaitNumber>, kind: WaitKind, until: Until, line: CallSite) -> Wait<()> {
        self.wait::<_, Elapses>(number, kind, move |kernel, task, number| {
            kernel.editor().sleep(task, number, until, line)
        })
    }

    /// `begin` must have the kernel end the wait.
    #[inline]
    fn wait<T: 'static, S: WaitSource<T> + Default>(
        &self,
        number: Option<WaitNumber>,
        kind: WaitKind,
        begin: impl FnOnce(&mut Kernel, Slot, WaitNumber) + 'static,
    ) -> Wait<T> {
        let Some(runner) = self.runner() else { return Wait::new(None) };
        let (id, number) = (self.id, number.unwrap_or_else(|| runner.draw_number()));
        let cell = runner.begin::<T, S>(number, || kind);
        // A sleep and a wait for a frame share cells.
        cell.state().set_kind(kind);
        let wait = Wait::new(Some(cell));
        if runner.goes_to_kernel(number) {
            runner.hub().act(move |kernel| {
                if let Some(task) = kernel.nodes().live(id) {
                    begin(kernel, task, number);
                }
            });
        }
        wait
    }

    #[inline]
    fn wait_for_message<M: Message, S: WaitSource<M> + Default>(&self, prepare: impl FnOnce(&WaitCell<M>)) -> Wait<M> {
        let Some(runner) = self.runner() else { return Wait::new(None) };
        let number = runner.draw_number();
        let cell = runner.begin::<M, S>(number, || WaitKind::Message(route_of::<M>()));
        prepare(&cell);
        if runner.goes_to_kernel(number)
            && runner.hub().enter(|kernel| kernel.editor().await_again(&*cell, number)) != Some(true)
        {
            await_message(&runner, cell.clone(), number, MessageType::of::<M>);
        }
        Wait::new(Some(cell))
    }

    /// Never finishes if the task has ended, before `work` or through it: an ended task is not resumed.
    async fn step<R>(&self, work: impl FnOnce(&mut Kernel, Slot) -> R) -> R {
        self.mark.check();
        let outcome = self.hub.upgrade().and_then(|hub| {
            hub.enter(|kernel| {
                let task = kernel.nodes().live(self.id)?;
                if !kernel.count_step(None, None) {
                    kernel.editor().end(task, None);
                    return None;
                }
                let result = work(kernel, task);
                hub.run_errands(kernel);
                kernel.nodes().live(self.id).map(|_| result)
            })
        });
        match outcome.expect("`with` and `run` must be awaited by a task of the messenger that they come from") {
            Some(result) => result,
            None => future::pending().await,
        }
    }
}

#[inline(never)]
fn await_message(runner: &Runner, receiver: Rc<dyn Receiver>, number: WaitNumber, message: fn() -> MessageType) {
    let task = runner.id();
    runner.hub().act(move |kernel| kernel.editor().await_message(task, number, message(), receiver));
}

impl fmt::Debug for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Task").field(&self.id()).finish()
    }
}
