//! The game as a value in memory.

use std::fmt;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::kernel::image::{Audience, Contents, Image, Messages, Obstacle, Succession};
use crate::kernel::{Flags, Kernel, TaskBody, TimerValue};
use crate::model::id::ListenerId;
use crate::model::index::WaitNumber;
use crate::model::message::AnyMessage;
use crate::save::column::Column;
use crate::save::copy::{copy_message, copy_timer_through_serde};
use crate::save::error::SaveError;
use crate::save::inventory::ListenerType;
use crate::save::names::Named;
use crate::save::strays::undeclared;
use crate::save::task::record::Record;
use crate::save::task::recorder::{Rebuilt, complete_record, present_record};

/// All that is saved in a messenger, at one moment. [`Messenger::checkpoint`](crate::Messenger::checkpoint) makes one, and
/// [`rewind`](crate::Messenger::rewind) goes to it. It lives only in memory; a [`SavedGame`](crate::SavedGame) goes to a file.
pub struct Checkpoint {
    pub(super) image: Image,
    /// Those of the live listeners come first, in the order of the image's kinds.
    pub(super) values: Vec<(&'static ListenerType, Box<dyn Column>)>,
    pub(super) messages: Messages<TimerValue, Box<dyn AnyMessage>>,
    /// In the order of the image's tasks.
    pub(super) records: Vec<Rc<Record>>,
}

impl Checkpoint {
    pub(crate) fn image(&self) -> &Image {
        &self.image
    }

    /// `spare` gives up its buffers.
    pub(super) fn take(kernel: &Kernel, spare: Option<Self>) -> Result<Self, SaveError> {
        let mut checkpoint = Self::without_listeners(kernel)?;
        let mut spares = spare.map(|spare| spare.values).unwrap_or_default();
        checkpoint.values.reserve_exact(checkpoint.image.structure.kinds.len());
        each_type(&checkpoint.image, |of, ids| {
            let spare = spares.iter().position(|(spare, _)| std::ptr::eq(*spare, of));
            let mut column = spare.map_or_else(of.column, |at| spares.swap_remove(at).1);
            column.refill(kernel, Rc::clone(ids));
            checkpoint.values.push((of, column));
        });
        Ok(checkpoint)
    }

    #[inline]
    fn without_listeners(kernel: &Kernel) -> Result<Self, SaveError> {
        let (image, messages) = kernel.capture().map_err(|obstacle| match obstacle {
            Obstacle::Undeclared(strays) => SaveError::Undeclared(undeclared(kernel, strays)),
            Obstacle::Interrupted => SaveError::Interrupted,
        })?;
        let mut records = Vec::with_capacity(image.structure.tasks.len());
        image.structure.tasks.iter().try_for_each(|&task| complete_record(kernel, task).map(|it| records.push(it)))?;
        Ok(Self { values: Vec::new(), messages: copy(&messages, |it| *it, |it| *it)?, records, image })
    }

    /// Gives the game of `original` to a kernel of its family that is new or has been emptied. Each value is cloned once.
    pub(super) fn fork(original: &Kernel, fork: &mut Kernel) -> Result<(), SaveError> {
        let checkpoint = Self::without_listeners(original)?;
        let mut values = Vec::new();
        each_type(&checkpoint.image, |of, ids| values.extend((of.fork)(original, ids, fork)));
        fork.editor().end_refill();
        checkpoint.introduce_types(fork);
        let tasks = checkpoint.rebuild_tasks(fork)?;
        let contents = Contents { values, messages: checkpoint.messages, tasks, changed: Vec::new() };
        fork.put_back(&checkpoint.image, contents, &Succession::default(), Audience::Nobody);
        fork.tidy();
        Ok(())
    }

    /// Copies of its values, for a messenger that may already be running some of its tasks as they are here.
    pub(super) fn contents(&self, kernel: &Kernel) -> Result<Contents, SaveError> {
        Ok(Contents {
            values: self.values.iter().map(|(_, column)| column.duplicate() as _).collect(),
            messages: copy(&self.messages, |it| it, |it| &**it)?,
            tasks: self.rebuild_tasks(kernel)?,
            changed: Vec::new(),
        })
    }

    pub(super) fn introduce_types(&self, kernel: &mut Kernel) {
        let ended = self.image.ended.iter().map(|node| node.id).chain(self.image.notices.iter().map(|it| it.0));
        self.image.structure.kinds.iter().map(|it| it.0).chain(ended.map(|id| id.kind)).for_each(|kind| {
            if !kernel.registry().knows_kind(kind) {
                ListenerType::of(kind).inspect(|of| _ = (of.introduce)(kernel));
            }
        });
    }

    fn rebuild_tasks(&self, kernel: &Kernel) -> Result<FxHashMap<ListenerId, Rc<dyn TaskBody>>, SaveError> {
        let (mut bodies, mut waits) = (FxHashMap::default(), None);
        for (&task, record) in self.image.structure.tasks.iter().zip(&self.records) {
            if present_record(kernel, task).is_some_and(|present| Rc::ptr_eq(&present, record)) {
                continue;
            }
            let misfit = |why: String| SaveError::Payload {
                message: record.function.naming().name,
                reason: format!(
                    "the task does not do the same when it is run again: {why}. It must learn of the world only through \
                     its arguments, waits and steps"
                ),
            };
            let rebuilt = Rebuilt::new(kernel, task, Rc::clone(record)).map_err(misfit)?;
            let all: &Vec<_> = waits.get_or_insert_with(|| self.waits());
            let expected = &all[all.partition_point(|it| it.0 < task)..all.partition_point(|it| it.0 <= task)];
            if !rebuilt.waits().iter().map(|it| it.0).eq(expected.iter().map(|it| it.1)) {
                return Err(misfit("it now waits for other things".to_owned()));
            }
            bodies.insert(task, rebuilt.into_body());
        }
        Ok(bodies)
    }

    /// Every task's waits and sleeps, sorted.
    fn waits(&self) -> Vec<(ListenerId, WaitNumber)> {
        let sleeps = self.image.timers.iter().filter_map(|timer| timer.terms.owner.zip(timer.terms.wait()));
        let mut waits: Vec<_> = self.image.waits.iter().map(|wait| (wait.task, wait.number)).chain(sleeps).collect();
        waits.sort_unstable();
        waits
    }
}

/// Visits the listeners that have values: the live ones in the order of the image's kinds, and then each that has ended.
#[inline]
fn each_type(image: &Image, mut visit: impl FnMut(&'static ListenerType, &Rc<[ListenerId]>)) {
    let of = |kind| ListenerType::of(kind).expect("`#[listener(save)]` lists a type in both inventories");
    image.structure.kinds.iter().for_each(|(kind, ids)| visit(of(*kind), ids));
    let readable = image.ended.iter().filter(|node| !node.flags.contains(Flags::DROPPED));
    readable.for_each(|node| visit(of(node.id.kind), &Rc::from([node.id])));
}

fn copy<T, M>(
    messages: &Messages<T, M>,
    timer: impl Fn(&T) -> &TimerValue,
    message: impl Fn(&M) -> &dyn AnyMessage,
) -> Result<Messages<TimerValue, Box<dyn AnyMessage>>, SaveError> {
    let mut timers = Vec::with_capacity(messages.timers.len());
    for value in &messages.timers {
        if !timer(value).copy_into(&mut timers) {
            timers.push(copy_timer_through_serde(timer(value))?);
        }
    }
    let mut copies = Messages { timers, ..Messages::default() };
    for (list, copies) in [(&messages.queue, &mut copies.queue), (&messages.sticky, &mut copies.sticky)] {
        copies.reserve_exact(list.len());
        list.iter().try_for_each(|it| copy_message(message(it)).map(|copy| copies.push(copy)))?;
    }
    Ok(copies)
}

impl fmt::Debug for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checkpoint")
            .field("now", &std::time::Duration::from(self.image.now()))
            .field("listeners", &(self.image.structure.nodes.len() - self.records.len()))
            .field("tasks", &self.records.len())
            .field("timers", &self.messages.timers.len())
            .field("queued", &self.image.queue.len())
            .finish_non_exhaustive()
    }
}
