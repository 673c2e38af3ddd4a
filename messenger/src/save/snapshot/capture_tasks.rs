//! Writing saved tasks, and what they wait for.

use rustc_hash::FxHashMap;

use super::format::{SavedSleep, SavedTask, SavedTasks, SavedWait, TaskOwner};
use super::paths::SnapshotPaths;
use super::payloads::{Payloads, path_of, task_text};
use crate::kernel::Awaited;
use crate::model::id::TimerId;
use crate::model::index::Slot;
use crate::save::error::SaveError;
use crate::save::names::Named;
use crate::save::records::{Awaits, Due};
use crate::save::task::recorder::complete_record;
use crate::save::task::stored::Task;

/// `tasks` and the snapshot's `timers` are oldest first.
pub(super) fn records(
    paths: &SnapshotPaths<'_>,
    payloads: &Payloads,
    tasks: &[Slot],
    timers: &[TimerId],
) -> Result<SavedTasks, SaveError> {
    let (kernel, numbers): (_, FxHashMap<_, _>) = (paths.kernel, tasks.iter().copied().zip(0..).collect());
    let (mut running, mut sleeps, mut waits) = (Vec::new(), Vec::new(), Vec::new());
    for (&slot, task) in tasks.iter().zip(0..) {
        let record = complete_record(kernel, kernel.nodes().id(slot))?;
        let name = record.function.naming().name;
        let owner = match kernel.nodes().owner(slot).map(|owner| (owner, numbers.get(&owner))) {
            None => TaskOwner::Nobody,
            Some((_, Some(&parent))) => TaskOwner::Task(parent),
            Some((listener, None)) => TaskOwner::Listener(path_of(paths, listener, name, "the task's listener")?),
        };
        let called = kernel.tasks().name(slot).map(|name| &**name);
        running.push(SavedTask {
            owner,
            task: Task::of(task, called, &record, |of, it| payloads.write_value(paths, of, it))?,
        });
        for timer in kernel.timers().owned_by(slot) {
            let (all, id) = (kernel.timers(), kernel.timers().id(timer));
            sleeps.extend(all.terms(timer).wait().map(|wait| {
                let due = Due::new(all.phase(timer), kernel.time().remaining(timer), all.frames_waited(timer));
                let (older_timers, span) = (timers.partition_point(|&it| it < id) as u32, all.terms(timer).span.into());
                (id, SavedSleep { task, wait: wait.0, older_timers, span, due, paused: all.is_paused(timer) })
            }));
        }
        for place in kernel.tasks().waits_of(slot) {
            let wait = kernel.tasks().wait(place);
            let awaits = match wait.awaited {
                Awaited::Message(route) => Awaits::Message(kernel.registry().name(route).to_owned()),
                Awaited::Task(other) => {
                    Awaits::Task(task_text(*numbers.get(&other).ok_or_else(|| SaveError::Payload {
                        message: name,
                        reason: "it waits for a task that is not saved with it".to_owned(),
                    })? as usize))
                }
            };
            waits.push((kernel.tasks().wait_handle(place), SavedWait { task, wait: wait.number.0, awaits }));
        }
    }
    sleeps.sort_unstable_by_key(|it| it.0);
    waits.sort_unstable_by_key(|it| it.0);
    Ok(SavedTasks {
        running,
        sleeps: sleeps.into_iter().map(|it| it.1).collect(),
        waits: waits.into_iter().map(|it| it.1).collect(),
        ready: kernel.ready_tasks().filter_map(|task| numbers.get(&kernel.nodes().live(task)?).copied()).collect(),
    })
}
