//! Rebuilding a snapshot's tasks beside a messenger, and drawing the ids that they and its timers will have.

use std::collections::HashSet;
use std::rc::Rc;

use super::format::{SavedSleep, SavedTasks, TaskOwner};
use super::paths::SnapshotPaths;
use super::payloads::{Payloads, task_text};
use crate::kernel::image::{AwaitedImage, Numbering};
use crate::kernel::{Kernel, TaskBody};
use crate::model::id::{Handle, ListenerId, TimerId};
use crate::model::index::{Kind, Slot, WaitNumber};
use crate::model::origin::CallSite;
use crate::model::stamp::{Progress, Stamp, Stamps};
use crate::save::error::RestoreProblem;
use crate::save::inventory::TaskFunction;
use crate::save::problems::{At, Problems, numbered};
use crate::save::records::Awaits;
use crate::save::task::stored::Waiting;

/// Each comes after all that the messenger has, and each list is in the snapshot's order.
pub(super) struct NewIds {
    pub(super) tasks: Vec<ListenerId>,
    pub(super) timers: Vec<TimerId>,
    pub(super) sleeps: Vec<TimerId>,
    pub(super) numbering: Numbering,
}

pub(super) struct PlannedTask {
    pub(super) id: ListenerId,
    pub(super) listener: Option<Slot>,
    pub(super) parent: Option<ListenerId>,
    pub(super) name: Option<Rc<str>>,
    pub(super) body: Rc<dyn TaskBody>,
}

#[derive(Default)]
pub(super) struct PlannedTasks<'s> {
    /// Parents come before their children.
    pub(super) running: Vec<PlannedTask>,
    pub(super) sleeps: Vec<(TimerId, ListenerId, &'s SavedSleep)>,
    pub(super) waits: Vec<(ListenerId, WaitNumber, AwaitedImage)>,
    pub(super) ready: Vec<ListenerId>,
    /// Of tasks that had ended, and that something names: whether each ran to its end.
    pub(super) outcomes: Vec<(Stamp, bool)>,
}

impl NewIds {
    /// `kind` is that of tasks.
    pub(super) fn draw(kernel: &Kernel, kind: Kind, timers: usize, saved: &SavedTasks) -> Self {
        let after = |progress: Progress| {
            let mut stamps = Stamps::default();
            stamps.overtake(progress);
            stamps
        };
        let (mut of_nodes, mut of_timers) =
            (after(kernel.world().numbering().nodes), after(kernel.world().numbering().timers));
        let tasks = kernel.nodes().vacant().take(saved.running.len()).map(|home| ListenerId {
            stamp: of_nodes.draw(),
            home,
            kind,
        });
        let (tasks, mut homes, mut ids) = (tasks.collect(), kernel.timers().vacant(), [Vec::new(), Vec::new()]);
        let mut draw =
            || TimerId(Handle { stamp: of_timers.draw(), home: homes.next().expect("there is no end to them") });
        for older in saved.sleeps.iter().map(|sleep| Some(sleep.older_timers as usize)).chain([None]) {
            let missing = older.unwrap_or(timers).min(timers).saturating_sub(ids[0].len());
            ids[0].extend(std::iter::repeat_with(&mut draw).take(missing));
            ids[1].extend(older.map(|_| draw()));
        }
        let ([timers, sleeps], (nodes, of_timers)) = (ids, (of_nodes.progress(), of_timers.progress()));
        Self { tasks, timers, sleeps, numbering: Numbering { nodes, timers: of_timers, ..Numbering::default() } }
    }
}

pub(super) fn plan<'s>(
    saved: &'s SavedTasks,
    (paths, payloads, ids): (&SnapshotPaths<'_>, &Payloads, &NewIds),
    line: CallSite,
    found: &mut Problems,
) -> PlannedTasks<'s> {
    let mut waiting = vec![Vec::new(); saved.running.len()];
    let sleeps = numbered("sleeps", &saved.sleeps).map(|(at, it)| (at, it.task, it.wait, Waiting::Time(it.due)));
    for (at, task, wait, what) in
        sleeps.chain(numbered("waits", &saved.waits).map(|(at, it)| (at, it.task, it.wait, Waiting::For(&it.awaits))))
    {
        let waits = found.need(waiting.get_mut(task as usize), at, || format!("there is no task {task}"));
        waits.into_iter().for_each(|waits| waits.push((WaitNumber(wait), what)));
    }
    let (mut plan, mut names) = (PlannedTasks::default(), HashSet::new());
    // For each that goes on from its record, its listener and the messages that it waits for.
    let mut going_on: Vec<Option<(Option<Slot>, Vec<_>)>> = vec![None; saved.running.len()];
    for (at @ At(_, number), running) in numbered("tasks", &saved.running) {
        let (task, id) = (&running.task, ids.tasks[number]);
        let (listener, parent) = match running.owner {
            TaskOwner::Nobody => (None, None),
            TaskOwner::Listener(ref path) => (paths.find(path).ok_or_else(|| found.missing(path)).ok(), None),
            TaskOwner::Task(parent) => {
                match found.need(going_on[..number].get(parent as usize), at, || "its parent is not older".to_owned()) {
                    Some(Some((listener, _))) => (*listener, Some(ids.tasks[parent as usize])),
                    // A task that restarts loses its children.
                    _ => {
                        plan.outcomes.push((id.stamp, false));
                        continue;
                    }
                }
            }
        };
        let is_outside = paths.object().is_some() && !listener.is_some_and(|it| paths.is_inside(it));
        if is_outside
            || paths.is_transient(listener)
            || task.name.get().is_some_and(|name| !names.insert((listener, name)))
        {
            found.invalid(at, "its listener is transient, is outside the object, or has another task with its name");
        }
        let unknown = |_| found.add(RestoreProblem::UnknownType { name: task.function.clone() });
        let Ok(function) = TaskFunction::names().find(&task.function).map_err(unknown) else { continue };
        let (restarts, waits) = (task.restarts(function), &waiting[number]);
        let resume = || task.resume(function, (paths.kernel, id), if restarts { &[] } else { waits }, (at, line));
        let Ok(resumed) = payloads.with_paths(paths, |path| found.missing(path), resume).map_err(|it| found.add(it))
        else {
            continue;
        };
        plan.ready.extend(restarts.then_some(id));
        going_on[number] = (!restarts).then_some((listener, resumed.messages));
        plan.running.push(PlannedTask {
            id,
            listener,
            parent,
            name: task.name.get().map(|it| Rc::from(&**it)),
            body: resumed.body,
        });
    }
    let id_of = |task: u32| going_on.get(task as usize)?.as_ref().map(|_| ids.tasks[task as usize]);
    plan.ready.splice(..0, saved.ready.iter().filter_map(|&task| id_of(task)));
    plan.sleeps =
        saved.sleeps.iter().zip(&ids.sleeps).filter_map(|(it, &id)| Some((id, id_of(it.task)?, it))).collect();
    for (at, wait) in numbered("waits", &saved.waits) {
        let Some((task, (_, messages))) =
            id_of(wait.task).zip(going_on.get(wait.task as usize).and_then(Option::as_ref))
        else {
            continue;
        };
        let awaited = match &wait.awaits {
            Awaits::Message(_) => messages.iter().find(|it| it.0.0 == wait.wait).map(|it| AwaitedImage::Message(it.1)),
            Awaits::Task(other) => payloads.task(other).map(AwaitedImage::Task),
        };
        let awaited =
            found.need(awaited, at, || format!("it waits for nothing; a task is spelt like `{}`", task_text(0)));
        plan.waits.extend(awaited.map(|awaited| (task, WaitNumber(wait.wait), awaited)));
    }
    plan
}
