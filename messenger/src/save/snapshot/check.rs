//! Reading a snapshot against a messenger, without changing that. Nothing in a snapshot is trusted.
//!
//! A check that fails notes its problem and goes on, so that one error lists them all.

use std::collections::HashSet;

use super::check_clocks::ClockCheck;
use super::check_tasks::{self, NewIds};
use super::format::{Saved, SavedQueued, SavedSticky, SavedTimer};
use super::paths::{Sender, SnapshotPaths};
use super::payloads::Payloads;
use super::plan::{Loaded, Outgoing, PlannedSticky, PlannedTiming, Queued, RestorePlan, Timed, reach};
use crate::kernel::{Kernel, Outcomes};
use crate::model::address::Marks;
use crate::model::id::{ListenerId, TimerId};
use crate::model::index::{Kind, Slot};
use crate::model::origin::CallSite;
use crate::model::time::Nanos;
use crate::save::copy::copy_message;
use crate::save::error::{RestoreError, RestoreProblem};
use crate::save::problems::{At, Problems, numbered};
use crate::save::types;

pub(super) fn plan<'s>(
    kernel: &Kernel,
    object: Option<ListenerId>,
    (saved, version): (&'s Saved, u32),
    kind_of_tasks: Kind,
    line: CallSite,
) -> Result<RestorePlan<'s>, RestoreError> {
    let paths = SnapshotPaths::new(kernel, object).ok_or(RestoreProblem::Gone)?;
    let wrong_call = |reason: &str| RestoreProblem::Invalid { entry: "state".to_owned(), reason: reason.to_owned() };
    let (clocks, timers, queue, sticky, tasks) = match (saved, object) {
        (Saved::Messenger { clocks, timers, queue, sticky, tasks }, None) => {
            (clocks, timers, queue, &sticky[..], tasks)
        }
        (Saved::Object { clocks, timers, queue, tasks }, Some(_)) => (clocks, timers, queue, &[][..], tasks),
        (Saved::Messenger { .. }, Some(_)) => Err(wrong_call("it was made by `save`, so it goes to `restore`"))?,
        (Saved::Object { .. }, None) => Err(wrong_call("it was made by `save_owned`, so it goes to `restore_owned`"))?,
    };
    let (replaced, mut found) = (Outgoing::find(&paths), Problems::default());
    check_room(kernel, queue, &replaced)?;
    paths.undeclared().into_iter().flatten().for_each(|thing| found.add(RestoreProblem::Undeclared(thing)));
    if paths.is_interrupted() {
        found.add(RestoreProblem::Interrupted);
    }
    let clocks = ClockCheck::new(clocks, &paths, &mut found);
    let mut check = Check { paths, payloads: Payloads::of_version(version), clocks, found };
    let ids = NewIds::draw(kernel, kind_of_tasks, timers.len(), tasks);
    check.payloads.introduce(ids.tasks.iter().copied(), &ids.timers, &Outcomes::default());
    let (timers, queue, sticky) = (check.timers(timers, &ids.timers), check.queue(queue), check.sticky(sticky));
    let mut tasks = check_tasks::plan(tasks, (&check.paths, &check.payloads, &ids), line, &mut check.found);
    tasks.outcomes.extend(check.payloads.outcomes());
    check.found.check()?;
    Ok(RestorePlan {
        version,
        is_object: object.is_some(),
        replaced,
        clocks: check.clocks.into_plan(),
        timers,
        queue,
        sticky,
        tasks,
        numbering: ids.numbering,
    })
}

/// As in the queue itself, what a bridge has brought in does not count.
fn check_room(kernel: &Kernel, queue: &[SavedQueued], replaced: &Outgoing) -> Result<(), RestoreProblem> {
    let restored = queue.iter().filter(|saved| !(cfg!(feature = "nats") && saved.imported)).count();
    let staying = replaced.queued.iter().filter(|&&goes| !goes).count();
    let (queued, backlog) = (restored + staying + kernel.incoming(), kernel.limits().backlog);
    if restored > 0 && queued > backlog { Err(RestoreProblem::Full { queued, backlog }) } else { Ok(()) }
}

struct Check<'a, 's> {
    paths: SnapshotPaths<'a>,
    payloads: Payloads,
    clocks: ClockCheck<'s>,
    found: Problems,
}

impl<'s> Check<'_, 's> {
    fn timers(&mut self, timers: &'s [SavedTimer], ids: &[TimerId]) -> Vec<Timed<'s>> {
        let mut keys = HashSet::new();
        let timed = |(entry, saved): (At, &'s SavedTimer)| {
            let message = self.message(entry, &saved.message, &saved.payload, saved.sender.as_deref());
            let (target, owner) = (self.listener(saved.target.as_deref()), self.listener(saved.owner.as_deref()));
            let clock = self.clocks.find(&saved.clock, &self.paths, &mut self.found);
            let now = clock.and_then(|clock| self.clocks.time(clock));
            let timing = PlannedTiming::check(saved, now, |reason| self.found.invalid(entry, reason));
            if owner.is_none() && saved.owner.is_some() {
                return None;
            }
            if self.is_outside(owner) && self.is_outside(target) && target.is_some() == saved.target.is_some() {
                self.found.invalid(entry, "its owner is neither the object nor a part of it, and nor is its target");
            }
            match saved.key.as_deref() {
                Some(key) if !keys.insert((owner, key)) || self.is_neighbours_key(owner, key) => {
                    self.found.invalid(entry, format!("its owner has another timer with the key `{key}`"));
                }
                _ => {}
            }
            let message = message?;
            if timing.repeat.is_some()
                && message.value.is_mutable()
                && let Err(reason) = copy_message(&*message.value)
            {
                self.found.invalid(entry, format!("its message cannot be copied for each firing: {reason}"));
            }
            Some(Timed { id: ids[entry.1], message, target, owner, clock: clock?, timing, saved })
        };
        numbered("timers", timers).filter_map(timed).collect()
    }

    /// Whether only one object is restored, and this is no part of it.
    fn is_outside(&self, node: Option<Slot>) -> bool {
        self.paths.object().is_some() && !node.is_some_and(|node| self.paths.is_inside(node))
    }

    /// Whether taking this key would end a timer that has nothing to do with the object.
    fn is_neighbours_key(&self, owner: Option<Slot>, key: &str) -> bool {
        let timers = self.paths.kernel.timers();
        self.is_outside(owner) && timers.keyed(owner, key).is_some_and(|it| self.is_outside(timers.terms(it).target))
    }

    fn queue(&mut self, queue: &[SavedQueued]) -> Vec<Queued> {
        let queued = |(entry, saved): (At, &SavedQueued)| {
            let message = self.message(entry, &saved.message, &saved.payload, saved.sender.as_deref());
            let (target, age) = (self.listener(saved.target.as_deref()), self.age(entry, saved.age_ns));
            if self.is_outside(target) && target.is_some() == saved.target.is_some() {
                self.found.invalid(entry, "its target is neither the object nor a part of it");
            }
            let mut marks = if target.is_some() { reach(saved.reach).into() } else { Marks::empty() };
            marks.set(Marks::WAITED, saved.waited);
            marks.set(Marks::IMPORTED, saved.imported);
            marks.set(Marks::SEALED, saved.sealed);
            Some(Queued { message: message?, target, age, marks })
        };
        numbered("queue", queue).filter_map(queued).collect()
    }

    fn sticky(&mut self, sticky: &[SavedSticky]) -> Vec<PlannedSticky> {
        let mut routes = HashSet::new();
        let kept = |(entry, saved): (At, &SavedSticky)| {
            let message = self.message(entry, &saved.message, &saved.payload, saved.sender.as_deref());
            let (age, message) = (self.age(entry, saved.age_ns), message?);
            let (name, kind) = (message.value.name(), message.value.message_type());
            if !kind.info.options.sticky {
                self.found.invalid(entry, format!("`{name}` is not a `sticky` message"));
            } else if !routes.insert(kind.route) {
                self.found.invalid(entry, format!("`{name}` has a second sticky value"));
            }
            // One that the game has not rebuilt has nothing to hear.
            let find = |paths: &[String]| paths.iter().filter_map(|path| self.paths.find(path)).collect();
            Some(PlannedSticky { message, age, owed_to: find(&saved.owed_to), heard_by: find(&saved.heard_by) })
        };
        numbered("sticky", sticky).filter_map(kept).collect()
    }

    fn message(&mut self, entry: At, name: &str, payload: &str, sender: Option<&str>) -> Option<Loaded> {
        let saved =
            types::in_snapshot(name, self.payloads.version()).map_err(|error| self.found.add(error.problem(name)));
        let sender: Option<Sender> =
            sender.and_then(|it| self.paths.find_sender(it).map_err(|path| self.found.missing(path)).ok());
        let saved = saved.ok()?;
        let value = self.payloads.read(&self.paths, saved.calls(), payload, |path| self.found.missing(path));
        let unreadable = |reason| RestoreProblem::Payload { entry: entry.to_string(), message: saved.name(), reason };
        Some(Loaded { value: value.map_err(|reason| self.found.add(unreadable(reason))).ok()?, sender })
    }

    fn listener(&mut self, path: Option<&str>) -> Option<Slot> {
        path.and_then(|path| self.paths.find(path).ok_or_else(|| self.found.missing(path)).ok())
    }

    fn age(&mut self, entry: At, age: u64) -> Nanos {
        if let Some(Nanos(now)) = self.clocks.main_time().filter(|now| age > now.0) {
            self.found.invalid(entry, format!("its age of {age} ns is more than the main clock's {now} ns"));
        }
        Nanos(age)
    }
}
