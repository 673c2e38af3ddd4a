//! Making an image. It changes nothing, and runs no user's code.

use std::rc::Rc;
use std::slice;

use rustc_hash::{FxHashMap, FxHashSet};

use super::node::{Body, NodeImage};
use super::records::*;
use super::standing::{Standing, Stray};
use super::structure::Structure;
use crate::kernel::pending::Work;
use crate::kernel::state::{Pending, World};
use crate::kernel::value::TimerValue;
use crate::kernel::world::Persistence;
use crate::kernel::world::{Awaited, Flags};
use crate::model::address::Marks;
use crate::model::id::ListenerId;
use crate::model::index::Slot;
use crate::model::lifecycle::LifeEvent;
use crate::model::message::AnyMessage;

/// Why there can be no image.
pub(crate) enum Obstacle {
    Undeclared(Vec<Stray>),
    /// A panic has left follow-ups for the next delivering call.
    Interrupted,
}

pub(crate) type Borrowed<'a> = Messages<&'a TimerValue, &'a dyn AnyMessage>;

struct Capture<'a> {
    world: &'a World,
    pending: &'a Pending,
    /// Those that are about to be removed with a listener whose guard has been dropped.
    doomed: FxHashSet<Slot>,
    strays: Vec<Stray>,
    ended: FxHashMap<ListenerId, NodeImage>,
    messages: Borrowed<'a>,
}

impl World {
    /// No message may be on its way.
    pub(in crate::kernel) fn capture<'a>(&'a self, pending: &'a Pending) -> Result<(Image, Borrowed<'a>), Obstacle> {
        if pending.follow_ups.has_messages() || !pending.carried.stranded().is_empty() {
            return Err(Obstacle::Interrupted);
        }
        let guards = pending.signals.unguarded();
        let (nodes, mut unguarded, mut strays) = (&self.nodes, self.doomed(&guards), Vec::new());
        let doomed = unguarded.iter().copied().collect();
        let structure = self.capture_structure(&doomed, &mut strays);
        if !unguarded.is_empty() {
            self.keep_first_to_end(&mut unguarded, &doomed, &guards);
        }
        let mut capture = Capture {
            world: self,
            pending,
            doomed,
            strays,
            ended: FxHashMap::default(),
            messages: Messages::default(),
        };
        structure.ended.iter().filter_map(|&id| nodes.any(id)).for_each(|it| _ = capture.name(it));
        let (timers, queue, sticky, notices) = (capture.timers(), capture.queue(), capture.sticky(), capture.notices());
        if !capture.strays.is_empty() {
            return Err(Obstacle::Undeclared(capture.strays));
        }
        let mut ended: Vec<_> = capture.ended.into_values().collect();
        ended.sort_unstable_by_key(|node| node.id);
        let image = Image {
            family: self.clocks().family(),
            numbering: self.numbering(),
            clocks: self.clock_images(),
            waits: self.wait_images(&structure),
            ready: pending.follow_ups.ready().filter(|&task| structure.nodes.contains(task)).collect(),
            outcomes: self.tasks.outcomes().clone(),
            is_unsettled: !unguarded.is_empty() || pending.signals.has(Work::ENDED),
            unguarded: unguarded.into_iter().map(|slot| nodes.id(slot)).collect(),
            structure,
            ended,
            timers,
            queue,
            sticky,
            notices,
        };
        Ok((image, capture.messages))
    }

    /// The value of one of an image's listeners.
    #[inline]
    pub(crate) fn imaged_value<L: 'static>(&self, id: ListenerId) -> &L {
        self.nodes.any(id).and_then(|slot| self.routing.arena().get(slot)).expect("the image names it")
    }

    /// Shows `each` the values of some of an image's listeners, in order, as many at a time as lie side by side.
    pub(crate) fn each_value<L: 'static>(&self, ids: &Rc<[ListenerId]>, mut each: impl FnMut(&[L])) {
        match self.routing.arena().slices(ids, |id| self.nodes.any(id)) {
            Some(slices) => slices.for_each(each),
            None => ids.iter().for_each(|&id| each(slice::from_ref(self.imaged_value(id)))),
        }
    }

    /// A transient part is not in an image. Its nearest saved owner stands in, so that the wires from that still hear.
    pub(crate) fn saved_sender(&self, sender: Slot) -> Slot {
        self.nodes.lineage(sender).find(|&it| !self.nodes.is_transient(it)).unwrap_or(sender)
    }

    pub(crate) fn numbering(&self) -> Numbering {
        Numbering {
            nodes: self.nodes.progress(),
            timers: self.timers().progress(),
            clocks: self.clocks().progress(),
            waits: self.tasks.progress(),
        }
    }

    fn wait_images(&self, structure: &Structure) -> Vec<WaitImage> {
        let (nodes, tasks) = (&self.nodes, &self.tasks);
        let slots = structure.tasks.iter().filter_map(|&task| nodes.live(task)).flat_map(|task| tasks.waits_of(task));
        let image = |slot| {
            let wait = tasks.wait(slot);
            let awaited = match wait.awaited {
                Awaited::Message(route) => AwaitedImage::Message(self.registry().message(route)),
                Awaited::Task(other) => AwaitedImage::Task(nodes.id(other)),
            };
            WaitImage { handle: tasks.wait_handle(slot), task: nodes.id(wait.task), number: wait.number, awaited }
        };
        let mut waits: Vec<_> = slots.map(image).collect();
        waits.sort_unstable_by_key(|wait| wait.handle);
        waits
    }
}

impl Capture<'_> {
    /// Gives a node's id. One that has ended joins the image, with those of its owners that have.
    #[inline]
    fn name(&mut self, slot: Slot) -> ListenerId {
        if self.world.nodes.has_ended(slot) {
            self.add_ended(slot);
        }
        self.world.nodes.id(slot)
    }

    #[cold]
    fn add_ended(&mut self, slot: Slot) {
        let nodes = &self.world.nodes;
        let has_left_the_game = |&slot: &Slot| nodes.flags(slot) & (Flags::ENDED | Flags::TRANSIENT) == Flags::ENDED;
        for slot in nodes.lineage(slot).take_while(has_left_the_game) {
            if self.ended.contains_key(&nodes.id(slot)) {
                break;
            }
            // A wire acts for its owner, and so reads the clock that this had when it ended.
            let clock = self.world.owns_saved_wire(slot).then(|| nodes.clock(slot));
            let image = NodeImage { flags: Flags::DROPPED, ..self.world.node_image(slot, clock, Body::Ended) };
            self.ended.insert(nodes.id(slot), image);
        }
    }

    #[inline]
    fn is_saved(&mut self, standing: Standing, is_doomed: bool) -> bool {
        if let (Standing::Undeclared(stray), false) = (standing, is_doomed) {
            self.strays.push(stray);
        }
        standing == Standing::Saved
    }

    fn is_doomed(&self, slot: Option<Slot>) -> bool {
        slot.is_some_and(|slot| self.doomed.contains(&slot))
    }

    fn timers(&mut self) -> Vec<TimerImage> {
        let (world, timers) = (self.world, self.world.timers());
        let mut saved = Vec::with_capacity(timers.len());
        for (slot, stamp, terms) in timers.iter() {
            let is_saved = if !self.doomed.is_empty() && (self.is_doomed(terms.owner) || self.is_doomed(terms.target)) {
                // A task is in the image until it is removed, and cannot be rebuilt without its sleeps.
                let task = terms.owner.filter(|_| terms.route.is_none());
                task.is_some_and(|task| world.standing_of_node(task) == Standing::Saved)
            } else {
                self.is_saved(world.standing_of_terms(terms), false)
            };
            if is_saved {
                // An owner and a target are live, but a sender may have ended.
                terms.sender.into_iter().for_each(|sender| _ = self.name(sender));
                saved.push((stamp, slot));
            }
        }
        // They are mostly in order already, which this sort makes use of.
        saved.sort_by_key(|&(stamp, _)| stamp);
        self.messages.timers.reserve_exact(saved.len());
        self.messages.timers.extend(saved.iter().filter_map(|&(_, slot)| timers.value(slot)));
        world.timer_images(saved.iter().map(|&(_, slot)| slot))
    }

    fn queue(&mut self) -> Vec<QueuedImage> {
        let (world, mut queue) = (self.world, Vec::new());
        for (address, sent_at, message) in world.queue.iter() {
            if self.is_saved(world.standing_of_queued(address), self.is_doomed(address.target)) {
                let target = address.target.filter(|&target| !world.nodes.has_ended(target));
                let marks = match target == address.target && !address.marks.contains(Marks::UNDELIVERABLE) {
                    true => address.marks,
                    // How it would have travelled no longer matters, and a saved game does not say.
                    false => (address.marks | Marks::UNDELIVERABLE) - (Marks::ONLY | Marks::UPWARD | Marks::SEALED),
                };
                let [sender, target] = [address.sender.map(|it| world.saved_sender(it)), target]
                    .map(|slot| slot.map(|slot| self.name(slot)));
                queue.push(QueuedImage { sender, target, marks, sent_at });
                self.messages.queue.push(message);
            }
        }
        queue
    }

    fn sticky(&mut self) -> Vec<StickyImage> {
        let (world, mut sticky) = (self.world, Vec::new());
        let is_in_the_game = |&id: &ListenerId| world.nodes.find(id, Flags::ENDED | Flags::TRANSIENT).is_some();
        for kept in world.sticky().iter() {
            if self.is_saved(world.standing_of_message(kept.route), false) {
                sticky.push(StickyImage {
                    route: kept.route,
                    sender: kept.sender.map(|sender| self.name(world.saved_sender(sender))),
                    sent_at: kept.sent_at,
                    origin: kept.origin,
                    late: world.sticky().late(kept.route).filter(is_in_the_game).collect(),
                    served: world.sticky().served(kept.route).filter(is_in_the_game).collect(),
                });
                self.messages.sticky.push(&*kept.value);
            }
        }
        sticky
    }

    /// Those that only transient things watch for are no part of the game.
    fn notices(&mut self) -> Vec<(ListenerId, LifeEvent)> {
        let (world, mut notices) = (self.world, Vec::new());
        let for_the_game = self.pending.carried.notices().iter().filter(|it| !it.marks.contains(Marks::TO_TRANSIENT));
        for (id, event) in for_the_game.map(|notice| notice.about) {
            let persistence = world.registry().listener_type(id.kind).persistence;
            let slot = world.nodes.any(id);
            let is_transient = slot.is_some_and(|slot| world.nodes.is_transient(slot));
            if !is_transient && matches!(persistence, Persistence::Saved | Persistence::Group) {
                notices.push((id, event));
                if let Some(slot) = slot {
                    self.name(slot);
                    let has_value = world.routing.arena().pool_index(slot).is_some();
                    self.ended.entry(id).and_modify(|node| node.flags.set(Flags::DROPPED, !has_value));
                }
            }
        }
        notices
    }
}
