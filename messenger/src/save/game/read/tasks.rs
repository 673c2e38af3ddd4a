//! Rebuilding a saved game's tasks, and checking that each then waits for what it was saved waiting for.

use std::collections::{BTreeMap, HashMap};
use std::convert::Infallible;
use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;

use super::Reader;
use super::outline::What;
use crate::kernel::image::{AwaitedImage, WaitImage};
use crate::model::id::{Handle, ListenerId};
use crate::model::index::WaitNumber;
use crate::model::stamp::Stamps;
use crate::save::error::RestoreProblem;
use crate::save::game::format::{Awaits, Due, Purpose, Task};
use crate::save::inventory::TaskFunction;
use crate::save::names::Named;
use crate::save::problems::{At, numbered};
use crate::save::task::record::{Record, Value};
use crate::save::task::recorder::Rebuilt;
use crate::task::runner::WaitKind;

/// What a task was saved waiting for.
#[derive(Clone, Copy)]
enum Saved<'a> {
    Sleep,
    Frame,
    /// With its place among the waits.
    Wait(usize, &'a Awaits),
}

/// A function may well panic when it is given arguments or a record that it never made.
pub(super) fn catching<T, E: Display>(work: impl FnOnce() -> Result<T, E>) -> Result<T, String> {
    let result = panic::catch_unwind(AssertUnwindSafe(work)).map_err(|_| "its function panics".to_owned())?;
    result.map_err(|error| error.to_string())
}

impl<'a> Reader<'a> {
    /// Their waits, and those of them that are ready.
    pub(super) fn tasks(&mut self) -> (Vec<WaitImage>, Vec<ListenerId>) {
        let mut saved = self.saved_waits();
        let (mut waits, mut ready) = (BTreeMap::new(), Vec::new());
        for (at, reference) in numbered("ready", &self.game.ready) {
            ready.extend(self.running_task(reference, at).map(|position| self.ids.node(position)));
        }
        for (position, node) in self.outline.nodes.iter().enumerate() {
            let (&What::Task(task, function), id) = (&node.what, self.ids.node(position)) else { continue };
            let Some(record) = self.record(task, function, node.restarts(), node.at) else { continue };
            let saved = saved.remove(&position).unwrap_or_default();
            let fitted = catching(|| Rebuilt::new(self.kernel, id, Rc::new(record))).and_then(|rebuilt| {
                let awaited = self.match_waits(&rebuilt, saved).ok_or("it now waits for other things")?;
                Ok((rebuilt, awaited))
            });
            match fitted {
                Ok((rebuilt, awaited)) => {
                    waits.extend(awaited.into_iter().map(|(place, number, awaited)| (place, (id, number, awaited))));
                    self.contents.tasks.insert(id, rebuilt.into_body());
                    ready.extend(node.restarts().then_some(id));
                }
                Err(reason) => {
                    self.problems.add(RestoreProblem::TaskChanged {
                        task: function.naming().name,
                        version: function.version,
                        reason,
                    });
                }
            }
        }
        let handles = Stamps::draw_earliest(waits.len()).zip(self.kernel.tasks().vacant());
        let image = |((stamp, home), (task, number, awaited))| WaitImage {
            handle: Handle { stamp, home },
            task,
            number,
            awaited,
        };
        (handles.zip(waits.into_values()).map(image).collect(), ready)
    }

    /// The position of a task that goes on from its record. It is `None` with no problem if that is dropped or restarts.
    pub(super) fn running_task(&mut self, reference: &str, at: At) -> Option<usize> {
        let position = self.live_position(reference, at)?;
        let node = Some(&self.outline.nodes[position]).filter(|node| matches!(node.what, What::Task(..)));
        self.problems
            .need(node, at, || format!("`{reference}` is not a task"))
            .filter(|it| !it.restarts())
            .map(|_| position)
    }

    /// By the position of their task.
    fn saved_waits(&mut self) -> HashMap<usize, Vec<(WaitNumber, Saved<'a>)>> {
        let sleeps = numbered("timers", &self.game.timers).filter_map(|(at, timer)| {
            let Purpose::Wake(number) = timer.does else { return None };
            Some((
                at,
                &timer.owner,
                number,
                if matches!(timer.due, Due::NextFrame(_)) { Saved::Frame } else { Saved::Sleep },
            ))
        });
        let others = numbered("waits", &self.game.waits)
            .map(|(at, it)| (at, &it.task, it.number, Saved::Wait(at.1, &it.awaits)));
        let mut by_task = HashMap::<_, Vec<_>>::new();
        for (at, task, number, saved) in sleeps.chain(others) {
            if let Some(task) = self.running_task(task, at) {
                by_task.entry(task).or_default().push((WaitNumber(number), saved));
            }
        }
        by_task
    }

    fn record(&mut self, task: &Task, function: &'static TaskFunction, restarts: bool, at: At) -> Option<Record> {
        let name = function.naming().name;
        let arguments = self.problems.read(((function.arguments)().read)(&task.arguments), at, name);
        let (saved, present) = (task.version, function.version);
        if saved > present {
            self.problems.invalid(
                at,
                format!("`{name}` was saved at version {saved}, which is newer than this program's ({present})"),
            );
            return None;
        }
        if task.record.len() > Record::MOST_ENTRIES {
            self.problems.invalid(at, format!("its record has more than {} entries", Record::MOST_ENTRIES));
            return None;
        }
        let mut record = Record::new(function, arguments?, self.line);
        if !restarts {
            let unread = |text: &String| Ok::<_, Infallible>(Value::Unread(Rc::from(&**text)));
            (record.is_in_loop, record.entries) =
                (task.in_loop, task.record.iter().flat_map(|it| it.try_map(unread)).collect());
        }
        Some(record)
    }

    /// Gives the waits that are not sleeps, each with its place, if the task has begun just those that were saved.
    fn match_waits(
        &mut self,
        task: &Rebuilt,
        mut saved: Vec<(WaitNumber, Saved<'_>)>,
    ) -> Option<Vec<(usize, WaitNumber, AwaitedImage)>> {
        let (mut begun, mut awaited) = (task.waits(), Vec::new());
        begun.sort_unstable_by_key(|it| it.0);
        saved.sort_unstable_by_key(|it| it.0);
        begun.iter().map(|it| it.0).eq(saved.iter().map(|it| it.0)).then_some(())?;
        for ((number, kind), (_, saved)) in begun.into_iter().zip(saved) {
            match (kind, saved) {
                (WaitKind::Sleep, Saved::Sleep) | (WaitKind::Frame | WaitKind::Tick, Saved::Frame) => {}
                (WaitKind::Join, Saved::Wait(place, Awaits::Task(other))) => {
                    let other = self.any(other, At("waits", place)).unwrap_or(ListenerId::NOBODY);
                    awaited.push((place, number, AwaitedImage::Task(other)));
                }
                (_, Saved::Wait(place, Awaits::Message(name))) => {
                    awaited.push((place, number, AwaitedImage::Message(task.message(kind, name)?)));
                }
                _ => return None,
            }
        }
        Some(awaited)
    }
}
