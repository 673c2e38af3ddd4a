//! Reading a snapshot against a messenger, without changing that. Nothing in a snapshot is trusted.
//!
//! A check that fails notes its problem and goes on, so that one error lists them all.

use std::collections::{HashMap, HashSet};
use std::fmt;

use super::file::Snapshot;
use super::format::{Saved, SavedClock, SavedQueued, SavedSticky, SavedTimer};
use super::paths::Paths;
use super::payloads::Payloads;
use super::plan::{Loaded, Plan, Queued, Sticky, Timed, Timing, check_clock};
use crate::model::id::ListenerId;
use crate::model::index::{ClockSlot, Slot};
use crate::model::time::Nanos;
use crate::save::error::{RestoreError, RestoreProblem, declared_at};
use crate::save::types::{self, NameError};
use crate::state::State;
use crate::store::queue::Marks;

pub(super) fn plan<'s>(state: &State, object: Option<ListenerId>, of: &'s Snapshot) -> Result<Plan<'s>, RestoreError> {
    let saved = of.state()?;
    let paths = match object {
        Some(object) => Paths::within(state, object).ok_or(RestoreProblem::Gone)?,
        None => Paths::whole(state),
    };
    let mut check = Check {
        paths,
        payloads: Payloads::of_version(of.version()),
        clocks: HashMap::new(),
        found: Problems::default(),
    };
    let wrong_call = |reason: &str| RestoreProblem::Invalid { entry: "state".to_owned(), reason: reason.to_owned() };
    let plan = match (saved, check.paths.object()) {
        (Saved::Messenger { clocks, timers, queue, sticky }, None) => {
            check.room_for(queue)?;
            let now = check.clocks(clocks);
            let timers = check.timers(timers);
            Plan::Messenger { clocks, timers, queue: check.queue(queue, now), sticky: check.sticky(sticky, now) }
        }
        (Saved::Object { clocks, timers }, Some(object)) => {
            numbered("clocks", clocks).for_each(|(entry, name)| check.define_clock(entry, name, None));
            Plan::Object { object, clocks, timers: check.timers(timers) }
        }
        (Saved::Messenger { .. }, Some(_)) => Err(wrong_call("it was made by `save`, so it goes to `restore`"))?,
        (Saved::Object { .. }, None) => Err(wrong_call("it was made by `save_owned`, so it goes to `restore_owned`"))?,
    };
    if check.found.list.is_empty() { Ok(plan) } else { Err(RestoreError { problems: check.found.list }) }
}

/// A place in a snapshot.
#[derive(Clone, Copy)]
struct Entry(&'static str, usize);

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}]", self.0, self.1)
    }
}

fn numbered<'s, T>(list: &'static str, items: &'s [T]) -> impl Iterator<Item = (Entry, &'s T)> {
    items.iter().enumerate().map(move |(position, item)| (Entry(list, position), item))
}

#[derive(Default)]
struct Problems {
    list: Vec<RestoreProblem>,
    seen: HashSet<RestoreProblem>,
}

impl Problems {
    fn add(&mut self, problem: RestoreProblem) {
        if self.seen.insert(problem.clone()) {
            self.list.push(problem);
        }
    }

    fn invalid(&mut self, entry: impl fmt::Display, reason: impl Into<String>) {
        self.add(RestoreProblem::Invalid { entry: entry.to_string(), reason: reason.into() });
    }

    fn missing(&mut self, path: &str) {
        self.add(RestoreProblem::MissingPath { path: path.to_owned() });
    }
}

struct Check<'a, 's> {
    paths: Paths<'a>,
    payloads: Payloads,
    /// The clocks that the snapshot defines, with their times if it has those.
    clocks: HashMap<&'s str, Option<Nanos>>,
    found: Problems,
}

impl<'s> Check<'_, 's> {
    /// As in the queue itself, what a bridge has brought in does not count.
    fn room_for(&self, queue: &[SavedQueued]) -> Result<(), RestoreProblem> {
        let restored = queue.iter().filter(|saved| !(cfg!(feature = "nats") && saved.imported)).count();
        let state = self.paths.state;
        let staying = state.queue.iter().filter(|entry| !state.is_saved(entry)).count();
        let queued = restored + staying + state.inbox.as_ref().map_or(0, |inbox| inbox.waiting());
        let backlog = state.limits.backlog;
        if restored > 0 && queued > backlog { Err(RestoreProblem::Full { queued, backlog }) } else { Ok(()) }
    }

    /// Gives the time on the main clock.
    fn clocks(&mut self, clocks: &'s [SavedClock]) -> Nanos {
        for (entry, clock) in numbered("clocks", clocks) {
            self.define_clock(entry, &clock.name, Some(Nanos(clock.now_ns)));
            check_clock(clock, |reason| self.found.invalid(entry, reason));
        }
        let main = &self.paths.state.clocks[ClockSlot::MAIN].name;
        self.clock(main).unwrap_or(Nanos::NEVER)
    }

    fn define_clock(&mut self, entry: Entry, name: &'s str, now: Option<Nanos>) {
        if self.clocks.insert(name, now).is_some() {
            self.found.invalid(entry, format!("the clock `{name}` is defined twice"));
        }
    }

    fn clock(&mut self, name: &str) -> Option<Nanos> {
        self.clocks.get(name).copied().unwrap_or_else(|| {
            self.found.invalid("clocks", format!("the clock `{name}` is needed, and is not defined"));
            None
        })
    }

    fn timers(&mut self, timers: &'s [SavedTimer]) -> Vec<Timed<'s>> {
        let mut keys = HashSet::new();
        let timed = |(entry, saved): (Entry, &'s SavedTimer)| {
            let message = self.message(entry, &saved.message, &saved.payload, saved.sender.as_deref());
            let (target, owner) = (self.listener(saved.target.as_deref()), self.listener(saved.owner.as_deref()));
            let timing = Timing::check(saved, self.clock(&saved.clock), |reason| self.found.invalid(entry, reason));
            if owner.is_none() && saved.owner.is_some() {
                return None;
            }
            if self.paths.object().is_some() && !owner.is_some_and(|owner| self.paths.is_inside(owner)) {
                self.found.invalid(entry, "its owner is neither the object nor a part of it");
            }
            if let Some(key) = saved.key.as_deref().filter(|&key| !keys.insert((owner, key))) {
                self.found.invalid(entry, format!("its owner has another timer with the key `{key}`"));
            }
            Some(Timed { message: message?, target, owner, timing, saved })
        };
        numbered("timers", timers).filter_map(timed).collect()
    }

    fn queue(&mut self, queue: &[SavedQueued], now: Nanos) -> Vec<Queued> {
        let queued = |(entry, saved): (Entry, &SavedQueued)| {
            let message = self.message(entry, &saved.message, &saved.payload, saved.sender.as_deref());
            let (target, sent_at) = (self.listener(saved.target.as_deref()), self.sent_at(entry, saved.age_ns, now));
            let mut marks = Marks::empty();
            marks.set(Marks::WAITED, saved.waited);
            marks.set(Marks::IMPORTED, saved.imported);
            Some(Queued { message: message?, target, sent_at, marks })
        };
        numbered("queue", queue).filter_map(queued).collect()
    }

    fn sticky(&mut self, sticky: &[SavedSticky], now: Nanos) -> Vec<Sticky> {
        let mut routes = HashSet::new();
        let kept = |(entry, saved): (Entry, &SavedSticky)| {
            let message = self.message(entry, &saved.message, &saved.payload, saved.sender.as_deref());
            let (sent_at, message) = (self.sent_at(entry, saved.age_ns, now), message?);
            let name = message.value.name();
            if !message.value.message_type().info.options.sticky {
                self.found.invalid(entry, format!("`{name}` is not a `sticky` message"));
            } else if !routes.insert(message.route) {
                self.found.invalid(entry, format!("`{name}` has a second sticky value"));
            }
            Some(Sticky { message, sent_at })
        };
        numbered("sticky", sticky).filter_map(kept).collect()
    }

    fn message(&mut self, entry: Entry, name: &str, payload: &str, sender: Option<&str>) -> Option<Loaded> {
        let saved = types::in_snapshot(name, self.payloads.version()).map_err(|error| match error {
            NameError::Unknown => self.found.add(RestoreProblem::UnknownMessage { name: name.to_owned() }),
            NameError::Ambiguous(types) => {
                let types: Vec<_> = types.into_iter().map(declared_at).collect();
                self.found.invalid("state", format!("the message `{name}` could be {}", types.join(" or ")));
            }
        });
        let sender = self.listener(sender);
        let saved = saved.ok()?;
        let value = self.payloads.read(&self.paths, saved.calls(), payload, |path| self.found.missing(path));
        let unreadable = |reason| RestoreProblem::Payload { entry: entry.to_string(), message: saved.name(), reason };
        let value = value.map_err(|reason| self.found.add(unreadable(reason))).ok()?;
        Some(Loaded { route: saved.message.route, calls: saved.calls(), value, sender })
    }

    fn listener(&mut self, path: Option<&str>) -> Option<Slot> {
        let (path, slot) = path.map(|path| (path, self.paths.find(path)))?;
        if slot.is_none() {
            self.found.missing(path);
        }
        slot
    }

    fn sent_at(&mut self, entry: Entry, age: u64, now: Nanos) -> Nanos {
        if age > now.0 {
            self.found.invalid(entry, format!("its age of {age} ns is more than the main clock's {} ns", now.0));
        }
        now - Nanos(age)
    }
}
