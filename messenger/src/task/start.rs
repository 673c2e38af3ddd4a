//! Starting a task.

use std::rc::Rc;

use super::handle::Task;
use super::runner::Runner;
use crate::kernel::{Kernel, TaskBody};
use crate::model::id::{ListenerId, TaskId};
use crate::model::index::Slot;
use crate::model::origin::CallSite;

/// What [`spawn_as`](crate::Context::spawn_as) does while the listener's task of that name still runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Overlap {
    /// Aborts the old task, and starts the new one.
    Restart,
    /// Lets the old task go on, and gives its id.
    Skip,
}

/// How a task is started, whatever its body.
pub(crate) struct Start {
    pub(crate) line: CallSite,
    pub(crate) name: Option<(String, Overlap)>,
    pub(crate) parent: Option<Slot>,
    pub(crate) is_transient: bool,
}

impl Start {
    pub(crate) fn at(line: CallSite) -> Self {
        Self { line, name: None, parent: None, is_transient: false }
    }

    pub(crate) fn run(self, kernel: &mut Kernel, runner: impl FnOnce(&Kernel, ListenerId) -> Rc<Runner>) -> TaskId {
        if let Some((name, overlap)) = &self.name
            && let Some(namesake) = kernel.tasks().named(kernel.acting(), name)
        {
            match overlap {
                Overlap::Skip => return TaskId(kernel.nodes().id(namesake)),
                Overlap::Restart => kernel.editor().end(namesake, None),
            }
        }
        let name = self.name.map(|(name, _)| Rc::from(name));
        TaskId(kernel.spawn(self.parent, name, self.is_transient, self.line, |kernel, id| {
            runner(kernel, id) as Rc<dyn TaskBody>
        }))
    }

    pub(super) fn run_closure(self, kernel: &mut Kernel, body: impl AsyncFnOnce(Task) + 'static) -> TaskId {
        let line = self.line;
        self.run(kernel, |kernel, id| {
            let runner = Runner::new(kernel, id, line, None);
            let task = Task::new(&runner);
            runner.set_future(Box::pin(async move { body(task).await }));
            runner
        })
    }
}
