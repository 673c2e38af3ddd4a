//! Rebuilding a saved game's tasks, with their waits.

use std::collections::HashMap;

use super::Reader;
use super::outline::{Outline, What};
use crate::kernel::image::{AwaitedImage, WaitImage};
use crate::model::id::{Handle, ListenerId};
use crate::model::index::WaitNumber;
use crate::model::stamp::Stamps;
use crate::save::game::format::{Purpose, Ref};
use crate::save::problems::{At, numbered};
use crate::save::records::Awaits;
use crate::save::task::stored::Waiting;

impl<'a> Reader<'a> {
    /// Their waits, and those of them that are ready.
    pub(super) fn tasks(&mut self) -> (Vec<WaitImage>, Vec<ListenerId>) {
        let (mut saved, mut messages, mut ready) = (self.saved_waits(), HashMap::new(), Vec::new());
        for (at, reference) in numbered("ready", &self.game.ready) {
            ready.extend(self.running_task(reference, at).map(|position| self.ids.node(position)));
        }
        for position in Outline::tasks(self.game) {
            let node = &self.outline.nodes[position];
            let (&What::Task(task, function), id) = (&node.what, self.ids.node(position)) else { continue };
            let waits = saved.remove(&position).unwrap_or_default();
            match task.resume(function, (self.kernel, id), &waits, (node.entry.at(), self.line)) {
                Ok(resumed) => {
                    messages.extend(resumed.messages.into_iter().map(|(number, message)| ((id, number), message)));
                    self.contents.tasks.insert(id, resumed.body);
                    ready.extend(node.restarts().then_some(id));
                }
                Err(problem) => self.problems.add(problem),
            }
        }
        let (waits, kernel) = (numbered("waits", &self.game.waits), self.kernel);
        let handles = Stamps::draw_earliest(self.game.waits.len()).zip(kernel.tasks().vacant());
        let images = waits.zip(handles).filter_map(|((at, wait), (stamp, home))| {
            let (task, number) = (self.ids.node(self.running_task(&wait.task, at)?), WaitNumber(wait.number));
            let awaited = match &wait.awaits {
                Awaits::Message(_) => AwaitedImage::Message(*messages.get(&(task, number))?),
                Awaits::Task(other) => AwaitedImage::Task(self.joined(&Ref::from(&**other), at)?),
            };
            Some(WaitImage { handle: Handle { stamp, home }, task, number, awaited })
        });
        (images.collect(), ready)
    }

    /// The position of a task that goes on from its record. It is `None` with no problem if that is dropped or restarts.
    pub(super) fn running_task(&mut self, reference: &Ref, at: At) -> Option<usize> {
        let position = self.live_position(reference, at)?;
        let node = Some(&self.outline.nodes[position]).filter(|node| matches!(node.what, What::Task(..)));
        let node = self.problems.need(node, at, || format!("`{reference}` is not a task"))?;
        (!node.restarts()).then_some(position)
    }

    /// A task that another waits for, which may have ended.
    fn joined(&mut self, reference: &Ref, at: At) -> Option<ListenerId> {
        let is_task = |&it: &usize| !matches!(self.outline.nodes[it].what, What::Listener(..) | What::Wire(..));
        let position = self.outline.position(reference).filter(is_task);
        self.problems.need(position, at, || format!("`{reference}` is not a task")).map(|it| self.ids.node(it))
    }

    /// By the position of their task.
    fn saved_waits(&mut self) -> HashMap<usize, Vec<(WaitNumber, Waiting<'a>)>> {
        let sleeps = numbered("timers", &self.game.timers).filter_map(|(at, timer)| {
            let setup = self.game.setup_of(timer)?;
            let Purpose::Wake(number) = setup.does else { return None };
            Some((at, &timer.owner, number, Waiting::Time(setup.due(timer))))
        });
        let others =
            numbered("waits", &self.game.waits).map(|(at, it)| (at, &it.task, it.number, Waiting::For(&it.awaits)));
        let mut by_task = HashMap::<_, Vec<_>>::new();
        for (at, task, number, waiting) in sleeps.chain(others) {
            if let Some(task) = self.running_task(task, at) {
                by_task.entry(task).or_default().push((WaitNumber(number), waiting));
            }
        }
        by_task
    }
}
