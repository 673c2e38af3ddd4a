//! All that is alive in a messenger: listeners, and tasks with what they wait for.

use std::fmt;
use std::rc::Rc;
use std::time::Duration;

use super::clock_name::ClockName;
use super::listener_name::ListenerName;
use crate::api::Messenger;
use crate::kernel::{Awaited, Flags, Kernel, Role};
use crate::model::id::{ListenerId, TaskId, TimerId};
use crate::model::index::Slot;

/// A listener, wire, tap or observer, as it stood when it was [listed](Messenger::listeners).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ListenerInfo {
    /// Its id.
    pub id: ListenerId,
    /// The number by which reports name it, as in `Health #4`.
    pub number: u64,
    /// Its type, with module paths.
    pub type_name: &'static str,
    /// Its direct owner.
    pub owner: Option<ListenerId>,
    /// Its own key, which is the last part of its path.
    pub key: Option<Rc<str>>,
    /// Whether it and all its owners are switched on.
    pub enabled: bool,
    /// Whether it is transient, itself or through an owner.
    pub transient: bool,
}

/// A task, as it stood when it was [listed](Messenger::tasks).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TaskInfo {
    /// Its id.
    pub id: TaskId,
    /// How reports name it, with the listener that it acts for.
    pub label: ListenerName,
    /// The name given to `spawn_as` or `start_as`.
    pub name: Option<String>,
    /// The stable name of its function, if it is a saved task.
    pub function: Option<&'static str>,
    /// What it waits for. It is empty for a task that is about to run, or that waits for an outside future.
    pub waits: Vec<TaskWait>,
}

/// One thing that a task waits for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TaskWait {
    /// The message with this stable name.
    Message(&'static str),
    /// The end of another task.
    Task(ListenerName),
    /// So much more time on a clock. With none, it waits for that clock's next frame.
    Time(Duration, ClockName),
}

impl fmt::Display for TaskWait {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Message(name) => write!(f, "`{name}`"),
            Self::Task(task) => write!(f, "the end of {task}"),
            Self::Time(Duration::ZERO, clock) => write!(f, "the next frame of {clock}"),
            Self::Time(Duration::MAX, clock) => write!(f, "ever, on {clock}"),
            Self::Time(left, clock) => write!(f, "{left:.2?} on {clock}"),
        }
    }
}

/// # Listing what is alive
impl Messenger {
    /// Every listener, wire, tap and observer, oldest first.
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # struct Health;
    /// # let mut messenger = Messenger::new();
    /// let orc = messenger.group();
    /// messenger.register_in(orc, Health, ());
    /// let health = &messenger.listeners()[1];
    /// assert_eq!(health.owner, Some(orc.into()));
    /// assert_eq!(messenger.name_of(health.id).unwrap().type_name, "Health");
    /// ```
    #[must_use]
    pub fn listeners(&self) -> Vec<ListenerInfo> {
        let (kernel, nodes) = (&self.kernel, self.kernel.nodes());
        let info = |slot| ListenerInfo {
            id: nodes.id(slot),
            number: nodes.stamp(slot).serial(),
            type_name: kernel.world().type_name(slot),
            owner: nodes.owner(slot).map(|owner| nodes.id(owner)),
            key: kernel.paths().key(slot).cloned(),
            enabled: !nodes.has(slot, Flags::DISABLED),
            transient: nodes.is_transient(slot),
        };
        nodes.oldest_first().into_iter().filter(|&slot| nodes.role(slot) != Role::Task).map(info).collect()
    }

    /// How reports name a listener, unless it has been removed.
    #[must_use]
    pub fn name_of(&self, id: impl Into<ListenerId>) -> Option<ListenerName> {
        self.kernel.nodes().live(id.into()).map(|slot| ListenerName::of(self.kernel.world(), slot))
    }

    /// Every task, oldest first. Each is described only when the iterator reaches it.
    pub fn tasks(&self) -> impl ExactSizeIterator<Item = TaskInfo> {
        let mut slots = self.kernel.nodes().oldest_first();
        slots.retain(|&slot| self.kernel.nodes().role(slot) == Role::Task);
        slots.into_iter().map(|slot| task_info(&self.kernel, slot))
    }

    /// The listener with which a timer ends, if it has one.
    #[must_use]
    pub fn timer_owner(&self, id: TimerId) -> Option<ListenerId> {
        let timers = self.kernel.timers();
        timers.terms(timers.find(id)?).owner.map(|owner| self.kernel.nodes().id(owner))
    }
}

fn task_info(kernel: &Kernel, task: Slot) -> TaskInfo {
    let (tasks, timers) = (kernel.tasks(), kernel.timers());
    let waits = tasks.waits_of(task).map(|wait| match tasks.wait(wait).awaited {
        Awaited::Message(route) => TaskWait::Message(kernel.registry().name(route)),
        Awaited::Task(other) => TaskWait::Task(ListenerName::of(kernel.world(), other)),
    });
    let sleeps = timers.owned_by(task).filter(|&timer| timers.terms(timer).wait().is_some()).map(|timer| {
        TaskWait::Time(kernel.time().remaining(timer).as_delay(), ClockName::of(kernel, timers.terms(timer).clock))
    });
    #[cfg(feature = "serde")]
    let function = crate::save::shown::function_of(kernel, kernel.nodes().id(task));
    #[cfg(not(feature = "serde"))]
    let function = None;
    TaskInfo {
        id: TaskId(kernel.nodes().id(task)),
        label: ListenerName::of(kernel.world(), task),
        name: tasks.name(task).map(ToString::to_string),
        function,
        waits: waits.chain(sleeps).collect(),
    }
}
