//! Putting an image back. Nothing here fails or runs a user's code: what is replaced is dropped once the world is whole.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::records::{Image, Messages, Numbering};
use super::succession::Succession;
use crate::kernel::pending::Work;
use crate::kernel::state::TaskBody;
use crate::kernel::value::TimerValue;
use crate::kernel::world::Phase;
use crate::kernel::world::ops::editor::Editor;
use crate::model::address::{Address, Marks};
use crate::model::id::ListenerId;
use crate::model::index::RouteId;
use crate::model::message::AnyMessage;

/// The values of some listeners of one type.
pub(crate) trait Values {
    /// Hands them over with [`Editor::put_values`].
    fn put(self: Box<Self>, editor: &mut Editor<'_>);
}

/// The users' values that go with an image, made beforehand so that a panic in a `Clone` changes nothing.
#[derive(Default)]
pub(crate) struct Contents {
    pub(crate) values: Vec<Box<dyn Values>>,
    pub(crate) messages: Messages<TimerValue, Box<dyn AnyMessage>>,
    /// The code of each task that is not running as the image has it.
    pub(crate) tasks: FxHashMap<ListenerId, Rc<dyn TaskBody>>,
    /// The sticky values that differ from the present ones.
    pub(crate) changed: Vec<RouteId>,
}

/// What transient listeners are to hear of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Audience {
    /// There are none, as in a fork.
    Nobody,
    /// The difference, and then `Restored`.
    Told,
    /// The difference, once the news is [released](Editor::release_news).
    Waiting,
}

impl Editor<'_> {
    /// Replaces all that is saved, but for the tasks' waits. Those must follow, and then
    /// [`finish_putting_back`](Self::finish_putting_back).
    pub(in crate::kernel) fn put_back(&mut self, image: &Image, contents: Contents, succession: &Succession) {
        let Contents { values, messages, mut tasks, .. } = contents;
        if succession.is_load {
            self.world.forget_structure();
            self.renew_named_clocks(image);
        }
        self.host.tell_of_meddling();
        self.drop_leftovers();
        self.turn_notices_into_news(succession);
        let staying = self.end_other_timers(image, succession);
        self.end_waits(succession);
        self.unqueue_saved(image, succession);
        let outgoing = self.forget_saved_sticky(image, succession);
        self.remove_other_clocks(image, succession);

        let (differing, renewed) =
            if succession.is_load { self.renew_nodes(image) } else { (self.world.differing_nodes(image), Vec::new()) };
        if differing.is_empty() && image.ended.is_empty() && self.world.has_clocks(image) {
            values.into_iter().for_each(|values| values.put(self));
        } else {
            // The counts that queued messages keep depend on who has ended and who owns whom.
            let queued: Vec<Address> = self.world.queue.iter().map(|(address, ..)| address).collect();
            queued.iter().for_each(|&address| self.release_address(address));
            let placed = self.place_nodes(differing, image, succession);
            values.into_iter().for_each(|values| values.put(self));
            self.fit_nodes(&placed, &mut |task| tasks.remove(&task));
            self.fit_ended(&placed, image);
            let reclocked = self.arrange_clocks(image);
            self.settle_nodes(&placed, reclocked, image);
            self.move_timers_of_heirs(succession);
            queued.iter().for_each(|&address| self.retain_address(address));
        }
        renewed.into_iter().for_each(|kind| self.world.nodes.sort_kind(kind));
        match !succession.is_load && image.unguarded.is_empty() && !self.has_lost_wires(image) {
            true => self.world.remember_structure(&image.structure),
            false => self.world.forget_structure(),
        }
        for (&task, code) in &mut tasks {
            if let Some(slot) = self.world.nodes.live(task) {
                *code = self.world.tasks.replace_body(slot, Rc::clone(code).into()).to_rc();
            }
        }

        self.put_clocks(image);
        for (timer, remaining) in staying {
            self.world
                .timers()
                .find(timer)
                .into_iter()
                .for_each(|slot| self.world.time.set(slot, Phase::Moment, remaining));
        }
        let replaced = self.put_timers(image, messages.timers);
        self.put_task_outcomes(image);
        self.put_queue(image, messages.queue);
        self.put_sticky(image, messages.sticky, &outgoing, succession);
        image.notices.iter().for_each(|&about| self.pending.add_notice(about, Marks::NOT_TO_TRANSIENT));
        self.overtake(image.numbering);
        if replaced.iter().any(Option::is_some) {
            self.pending.discard(replaced);
        }
        if !tasks.is_empty() {
            self.pending.discard(tasks);
        }
    }

    /// Gives each listener its value.
    pub(crate) fn put_values<L: 'static>(&mut self, ids: &Rc<[ListenerId]>, mut values: Vec<L>) {
        self.world.routing.exchange_values(&self.world.nodes, ids, &mut values);
        self.pending.discard_each(values);
    }

    pub(in crate::kernel) fn finish_putting_back(&mut self, image: &Image, changed: Vec<RouteId>, audience: Audience) {
        self.post_news(changed, audience);
        if !image.unguarded.is_empty() {
            image.unguarded.iter().for_each(|&id| self.pending.signals.guard_dropped(id));
            // All at once, as the next call would have.
            self.end_unguarded();
        }
    }

    /// Makes all later ids of nodes, timers and clocks greater than those that another source has drawn.
    pub(crate) fn overtake(&mut self, numbering: Numbering) {
        self.world.nodes.overtake(numbering.nodes);
        self.world.time.overtake(numbering.timers, numbering.clocks);
    }

    /// Drops what a panic has left of the game that is being replaced. A transient task still gets its first step.
    fn drop_leftovers(&mut self) {
        if self.pending.follow_ups.has_messages() || !self.pending.carried.stranded().is_empty() {
            let first_steps = self.pending.follow_ups.addresses().filter(|address| address.route.is_none());
            let tasks: Vec<_> = first_steps.filter_map(|address| address.target).collect();
            let dropped = (self.pending.follow_ups.take(), self.pending.carried.take_stranded());
            self.pending.discard(dropped);
            for task in tasks.into_iter().filter(|&task| !self.world.nodes.has_ended(task)) {
                self.pending.make_ready(self.world.nodes.id(task), None, self.frame.trail());
            }
            self.pending.last_words.clear();
            self.pending.cascade.reset();
            self.pending.signals.clear(Work::RUNAWAY);
        }
    }
}
