//! Tasks that can be saved: as a function, its arguments and a record of all that its waits and steps have given.

mod handle;
pub(crate) mod record;
pub(crate) mod recorder;
pub(crate) mod stored;

use std::fmt;
use std::panic::Location;
use std::rc::Rc;

pub use handle::SavedTask;
use record::Record;

use super::declared::TaskArguments;
use super::inventory::{TaskFunction, declare_task};
use super::names::Named;
use super::value::Shared;
use crate::kernel::{Context, Kernel};
use crate::model::id::TaskId;
use crate::task::Overlap;
use crate::task::start::Start;

/// A `#[task(save)]` function with its arguments, as calling one gives. [`Context::start`] runs it.
#[must_use = "a saved task does nothing until it is given to `cx.start`"]
#[derive(Clone)]
pub struct TaskCall {
    function: &'static TaskFunction,
    arguments: Shared,
}

impl TaskCall {
    #[doc(hidden)]
    pub fn __new<A: TaskArguments>(arguments: A) -> Self {
        Self { function: const { &declare_task::<A>() }, arguments: Rc::new(arguments) }
    }

    fn start(self, start: Start, kernel: &mut Kernel) -> TaskId {
        let record = Rc::new(Record::new(self.function, self.arguments, start.line));
        start.run(kernel, |kernel, id| recorder::runner(kernel, id, record).0)
    }
}

impl fmt::Debug for TaskCall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("TaskCall").field(&self.function.naming().name).finish()
    }
}

/// # Starting saved tasks
impl Context<'_> {
    /// Starts a [`#[task(save)]`](macro@crate::task) function as [`spawn`](Self::spawn) starts a closure. It needs the
    /// feature `serde`.
    #[track_caller]
    pub fn start(&mut self, call: TaskCall) -> TaskId {
        call.start(Start::at(Location::caller()), self.edit())
    }

    /// Starts a saved task under a name. `overlap` says what happens while this listener's task of that name still runs.
    #[track_caller]
    pub fn start_as(&mut self, name: impl Into<String>, overlap: Overlap, call: TaskCall) -> TaskId {
        call.start(Start { name: Some((name.into(), overlap)), ..Start::at(Location::caller()) }, self.edit())
    }
}
