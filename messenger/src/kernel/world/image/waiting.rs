//! Putting back what waits: timers, tasks' waits, queued messages and sticky values.

use std::rc::Rc;

use super::records::{AwaitedImage, Image, StickyImage, TimerImage};
use super::standing::Standing;
use super::succession::Succession;
use crate::kernel::events::Outcome;
use crate::kernel::pending::Work;
use crate::kernel::state::World;
use crate::kernel::value::TimerValue;
use crate::kernel::world::ops::editor::Editor;
use crate::kernel::world::ops::timers::Timing;
use crate::kernel::world::{Awaited, Flags, Kept, Phase, WaitRecord};
use crate::model::address::{Address, Marks};
use crate::model::id::{Handle, ListenerId, TimerId};
use crate::model::index::{ClockSlot, Index, RouteId, Slot, TimerSlot, WaitNumber, WaitSlot};
use crate::model::message::AnyMessage;
use crate::model::time::Nanos;

/// A saved sticky value that has been taken out, with the listeners that stay and are owed it or have had it.
pub(super) struct Outgoing {
    route: RouteId,
    late: Vec<ListenerId>,
    served: Vec<ListenerId>,
}

impl World {
    /// Out of line, so that the compiler knows that writing the images changes nothing that is read for them.
    #[inline(never)]
    pub(super) fn timer_images(&self, slots: impl Iterator<Item = TimerSlot>) -> Vec<TimerImage> {
        slots.map(|slot| self.timer_image(slot)).collect()
    }

    /// Inlined, it writes the record in place, which saves a tenth of a checkpoint.
    #[inline(always)]
    pub(super) fn timer_image(&self, slot: TimerSlot) -> TimerImage {
        let timers = self.timers();
        let terms = *timers.terms(slot);
        TimerImage {
            id: timers.id(slot),
            terms: terms.map(|it| Some(self.nodes.id(it)), self.imaged_clock(terms.clock)),
            key: timers.key(slot).cloned(),
            phase: timers.phase(slot),
            remaining: self.time.remaining(slot),
            round: timers.round(slot),
            frames_waited: timers.frames_waited(slot),
            is_paused: timers.is_paused(slot),
            has_default_clock: timers.has_default_clock(slot),
            origin: timers.origin(slot),
        }
    }
}

impl Timing<'_> {
    #[inline(always)]
    pub(super) fn set_timer(&mut self, slot: TimerSlot, timer: &TimerImage) {
        let time = &mut *self.time;
        // One that is set for a moment is not paused, and has waited for no frame.
        if timer.is_paused || !time.is_set_for(slot, timer.phase, timer.remaining) {
            time.set_paused(slot, timer.is_paused);
            time.set(slot, timer.phase, timer.remaining);
            time.timers_mut().set_frames_waited(slot, timer.frames_waited);
        }
        let timers = time.timers_mut();
        timers.set_round(slot, timer.round);
        timers.set_has_default_clock(slot, timer.has_default_clock);
        timers.set_origin(slot, timer.origin);
    }
}

impl Editor<'_> {
    /// Ends the saved timers that the image does not have. Gives the time that each which stays has left.
    pub(super) fn end_other_timers(&mut self, image: &Image, succession: &Succession) -> Vec<(TimerId, Nanos)> {
        let timers = self.world.timers();
        let mut is_wanted = vec![false; timers.end().position()];
        let found = image.timers.iter().filter_map(|timer| timers.find(timer.id));
        if found.map(|slot| is_wanted[slot.position()] = true).count() == timers.len() {
            return Vec::new();
        }
        let others = timers.all().filter(|&timer| !is_wanted[timer.position()]);
        let (staying, surplus): (Vec<_>, Vec<_>) = others.partition(|&timer| self.world.timer_stays(timer, succession));
        let staying = staying.into_iter().filter(|&timer| timers.phase(timer) == Phase::Moment);
        let staying = staying.map(|timer| (timers.id(timer), self.world.time.remaining(timer))).collect();
        self.timing().discard_timers(surplus);
        staying
    }

    /// Gives back the messages that it has replaced.
    pub(super) fn put_timers(&mut self, image: &Image, values: Vec<TimerValue>) -> Vec<Option<TimerValue>> {
        let mut values: Vec<_> = values.into_iter().map(Some).collect();
        let (mut unused, mut none) = (values.iter_mut(), None);
        for timer in &image.timers {
            let value = timer.terms.route.and_then(|_| unused.next()).unwrap_or(&mut none);
            let clock = self.world.clock_of(timer.terms.clock, image);
            let slot = match self.world.timers().find(timer.id) {
                // One that has stayed through a load has passed from one sender to another.
                Some(slot)
                    if timer
                        .terms
                        .sender
                        .is_some_and(|it| self.world.nodes.any(it) != self.world.timers().terms(slot).sender) =>
                {
                    self.timing().discard_timers([slot]);
                    self.add_timer_again(timer, clock, value.take())
                }
                Some(slot) => {
                    if self.world.time.timers_mut().exchange(slot, timer.terms.span, timer.terms.count, value) != clock
                    {
                        self.world.time.move_to_clock(slot, clock);
                    }
                    slot
                }
                None => self.add_timer_again(timer, clock, value.take()),
            };
            self.timing().set_timer(slot, timer);
        }
        values
    }

    #[inline(never)]
    fn add_timer_again(&mut self, timer: &TimerImage, clock: ClockSlot, value: Option<TimerValue>) -> TimerSlot {
        let nodes = &self.world.nodes;
        let mut terms = timer.terms.map(|id| nodes.any(id), clock);
        terms.owner.take_if(|owner| nodes.has_ended(*owner));
        // A key belongs to its owner, so it goes with a transient one that is gone.
        let key = timer.key.clone().filter(|_| terms.owner.is_some() || timer.terms.owner.is_none());
        let holder = key.as_ref().and_then(|key| self.world.timers().keyed(terms.owner, key));
        self.timing().discard_timers(holder);
        value.iter().for_each(|value| _ = self.world.routing.route(value.message()));
        self.timing().add_timer(Some(timer.id), terms, key, value, None)
    }

    /// Calls off what the tasks that do not stay are waiting for, but for their sleeps.
    pub(super) fn end_waits(&mut self, succession: &Succession) {
        let waits: Vec<_> =
            self.world.tasks.waits().filter(|&(_, wait)| !self.world.stays(wait.task, succession)).collect();
        waits.into_iter().for_each(|(slot, _)| _ = self.world.tasks.remove_wait(slot));
        let ready: Vec<_> = std::iter::from_fn(|| self.pending.follow_ups.pop_ready()).collect();
        for (task, cause, _) in ready {
            if self.world.nodes.live(task).is_some_and(|slot| self.world.stays(slot, succession)) {
                self.pending.make_ready(task, cause, self.frame.trail());
            }
        }
    }

    pub(super) fn put_task_outcomes(&mut self, image: &Image) {
        self.world.tasks.restore(image.outcomes.clone(), image.numbering.waits);
        for &task in image.ready.iter().filter(|&&task| self.world.nodes.live(task).is_some()) {
            self.pending.make_ready(task, None, self.frame.trail());
        }
    }

    /// Adds a wait that a live task has already begun, or else gives its outcome.
    pub(in crate::kernel) fn resume_wait(
        &mut self,
        handle: Option<Handle<WaitSlot>>,
        task: Slot,
        number: WaitNumber,
        awaited: AwaitedImage,
    ) -> Option<Outcome> {
        let awaited = match awaited {
            AwaitedImage::Message(message) => {
                self.world.routing.expect_waits(message);
                Awaited::Message(message.route)
            }
            AwaitedImage::Task(other) => match self.world.nodes.live(other) {
                Some(other) => Awaited::Task(other),
                // It was transient, or a load has left it out.
                None => {
                    let has_finished = self.world.tasks.outcome(other.stamp) == Some(true);
                    return Some(Outcome::Joined { has_finished });
                }
            },
        };
        let receiver = self.world.tasks.body(task).and_then(|body| body.receiver(number));
        self.world.tasks.add_wait(handle, WaitRecord { task, number, awaited }, receiver.map(Into::into));
        self.world.offer_to_indexes(task);
        None
    }

    /// Drops the saved messages. The others keep their ages.
    pub(super) fn unqueue_saved(&mut self, image: &Image, succession: &Succession) {
        let (then, now) = (self.world.time.main_now(), image.now());
        self.retain_queued(|world, address, sent_at| {
            *sent_at = now - (then - *sent_at);
            world.queued_stays(address, succession)
        });
    }

    pub(super) fn put_queue(&mut self, image: &Image, messages: Vec<Box<dyn AnyMessage>>) {
        for (queued, message) in image.queue.iter().zip(messages) {
            let nodes = &self.world.nodes;
            let (sender, target) =
                (queued.sender.and_then(|id| nodes.any(id)), queued.target.and_then(|id| nodes.live(id)));
            let lost = if target.is_some() == queued.target.is_some() { Marks::empty() } else { Marks::UNDELIVERABLE };
            // One whose target has ended since must not seal its sender's others now. `append` knows if its type coalesces.
            let marks = queued.marks | lost | Marks::COALESCES;
            self.append(Address { sender, target, route: None, marks }, queued.sent_at, message, None);
        }
    }

    /// Drops the saved values. The others keep their ages.
    pub(super) fn forget_saved_sticky(&mut self, image: &Image, succession: &Succession) -> Vec<Outgoing> {
        let sticky = &self.world.routing.sticky;
        let stays = |&id: &ListenerId| self.world.nodes.live(id).is_some_and(|slot| self.world.stays(slot, succession));
        let saved =
            sticky.iter().map(|kept| kept.route).filter(|&it| self.world.standing_of_message(it) == Standing::Saved);
        let outgoing = saved.map(|route| Outgoing {
            route,
            late: sticky.late(route).filter(stays).collect(),
            served: sticky.served(route).filter(stays).collect(),
        });
        let outgoing: Vec<_> = outgoing.collect();
        for &Outgoing { route, .. } in &outgoing {
            let kept = self.listening().forget(route);
            self.pending.discard(kept);
        }
        self.world.routing.sticky.shift(self.world.time.main_now(), image.now());
        outgoing
    }

    /// The listeners must be in place. Those of the image hear nothing of the values that have stayed.
    pub(super) fn put_sticky(
        &mut self,
        image: &Image,
        values: Vec<Box<dyn AnyMessage>>,
        outgoing: &[Outgoing],
        succession: &Succession,
    ) {
        for route in self.world.routing.sticky.iter().map(|kept| kept.route).collect::<Vec<_>>() {
            let late: Vec<_> = self.world.routing.sticky.late(route).filter(|&id| image.node(id).is_some()).collect();
            late.into_iter().for_each(|id| _ = self.world.routing.sticky.set_late(route, id, false));
        }
        if succession.is_load {
            // A listener that has been renewed owes nothing to what its slot had heard.
            self.world.routing.sticky.retain(|&id| self.world.nodes.live(id).is_some() && image.node(id).is_none());
        }
        for (StickyImage { sender, sent_at, origin, late, served, .. }, value) in image.sticky.iter().zip(values) {
            let (route, sender) = (self.world.routing.route(&*value), sender.and_then(|id| self.world.nodes.any(id)));
            self.listening().keep(Kept { route, value: Rc::from(value), sender, sent_at: *sent_at, origin: *origin });
            let before = outgoing.iter().find(|it| it.route == route);
            for &id in late.iter().chain(before.into_iter().flat_map(|it| &it.late)) {
                // A saved wire's function may have been changed to hear something else.
                if self
                    .world
                    .nodes
                    .live(id)
                    .is_some_and(|slot| self.world.routing.listens_to(&self.world.nodes, slot, route))
                {
                    self.world.routing.sticky.set_late(route, id, true);
                    self.pending.signals.raise(Work::REPLAYS);
                }
            }
            for &id in served.iter().chain(before.into_iter().flat_map(|it| &it.served)) {
                if self.world.nodes.find(id, Flags::ENDED).is_some() {
                    self.world.routing.sticky.set_served(route, id, true);
                }
            }
        }
    }
}
