//! Starting, polling and ending a task.

use std::panic::Location;
use std::pin::Pin;
use std::rc::{Rc, Weak};
use std::task;

use super::bell::Bell;
use super::handle::Task;
use super::hub::{Hub, Name};
use crate::id::TaskId;
use crate::linking::Mark;
use crate::state::{FollowUp, Job, State, Steps};

/// What [`spawn_as`](crate::Context::spawn_as) does while the listener's task of that name still runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Overlap {
    /// Aborts the old task, and starts the new one.
    Restart,
    /// Lets the old task go on, and gives its id.
    Skip,
}

#[track_caller]
pub(super) fn spawn_as(
    state: &mut State,
    name: String,
    overlap: Overlap,
    body: impl AsyncFnOnce(Task) + 'static,
) -> TaskId {
    let name = (state.acting().map(|slot| state.arena.id(slot)), name);
    let namesake = state.extension::<Hub>().named.borrow().get(&name).copied();
    match (namesake.filter(|&task| state.alive(task).is_some()), overlap) {
        (Some(task), Overlap::Skip) => return TaskId(task),
        (Some(task), Overlap::Restart) => drop(state.remove(task)),
        (None, _) => {}
    }
    spawn(state, Some(name), body)
}

#[track_caller]
pub(super) fn spawn(state: &mut State, name: Option<Name>, body: impl AsyncFnOnce(Task) + 'static) -> TaskId {
    let (listener, line) = (state.acting(), Location::caller());
    if listener.is_some_and(|slot| state.is_dead(slot)) || !state.count_step(None, Some(line)) {
        let kind = state.kind::<Job>();
        return TaskId(state.arena.stillborn(kind));
    }
    let (hub, slot) = (state.extension::<Hub>(), state.admit_hidden(listener, Job(None)));
    let id = state.arena.id(slot);
    let task = Task { id, hub: Rc::downgrade(&hub), mark: Mark::here() };
    hub.named.borrow_mut().extend(name.clone().map(|name| (name, id)));
    let future = Box::pin(async move { body(task).await });
    let runner = Runner { future, bell: Rc::new(Bell::new(id, state)), hub, name };
    *state.arena.get_mut(slot).expect("the job has just been added") = Job(Some(Box::new(runner)));
    state.follow_ups.push(FollowUp::FirstStep(id), state.origin(line));
    TaskId(id)
}

struct Runner {
    future: Pin<Box<dyn Future<Output = ()>>>,
    bell: Rc<Bell>,
    hub: Rc<Hub>,
    name: Option<Name>,
}

/// Ends the task after a step, unless that has left it waiting. So a task that panics ends.
struct Step<'a> {
    state: &'a mut State,
    hub: &'a Hub,
    is_waiting: bool,
}

impl Drop for Step<'_> {
    fn drop(&mut self) {
        if let Some(bell) = self.hub.polling.take().filter(|_| !self.is_waiting) {
            self.state.remove(bell.task());
        }
    }
}

impl Steps for Runner {
    fn step(&mut self, state: &mut State) {
        let Self { future, bell, hub, .. } = self;
        bell.rearm();
        hub.polling.replace(Some(Rc::clone(bell)));
        let mut step = Step { state, hub, is_waiting: false };
        hub.run_errands(step.state);
        let poll = || future.as_mut().poll(&mut task::Context::from_waker(&bell.waker));
        step.is_waiting = hub.portal.open(step.state, poll).is_pending();
        if !step.is_waiting {
            tell_joiners(hub, bell, true, step.state);
        }
    }

    fn end(self: Box<Self>, state: &mut State) {
        let Self { future, bell, hub, name } = *self;
        tell_joiners(&hub, &bell, false, state);
        if let Some(name) = name.filter(|name| hub.named.borrow().get(name) == Some(&bell.task())) {
            hub.named.borrow_mut().remove(&name);
        }
        drop(future);
        hub.run_errands(state);
    }
}

fn tell_joiners(hub: &Hub, ended: &Bell, completed: bool, state: &mut State) {
    let joiners = hub.joiners.borrow_mut().remove(&ended.task());
    for joiner in joiners.iter().flatten().filter_map(Weak::upgrade) {
        joiner.fire(completed, state, state.watch.cause);
    }
}
