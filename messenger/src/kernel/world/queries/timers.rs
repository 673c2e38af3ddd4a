//! Finding and reading timers.

use crate::kernel::state::World;
use crate::kernel::world::{Flags, Terms};
use crate::model::index::{RouteId, Slot, TimerSlot, WaitNumber};
use crate::model::time::Nanos;
use crate::model::timer::{Among, TimerInfo, Timers};

/// Rather than more than so many parts, so many timers with one key are looked at, with so many owners of each.
const FEW: usize = 32;

impl World {
    /// The timers that a selection picks, tasks' sleeps included.
    pub(in crate::kernel) fn select(&self, selection: &Timers) -> Vec<TimerSlot> {
        let (timers, key, route) = (self.timers(), selection.key.as_deref(), selection.kind.map(RouteId::of));
        let fits = |&slot: &TimerSlot| {
            route.is_none_or(|route| timers.terms(slot).route == Some(route))
                && key.is_none_or(|key| timers.key(slot).is_some_and(|it| **it == *key))
        };
        let owners = |owner| self.nodes.live(owner).into_iter().flat_map(|owner| self.nodes.tree(owner, Flags::ENDED));
        let lineage = |timer| timers.terms(timer).owner.into_iter().flat_map(|it| self.nodes.lineage(it));
        let is_rare = |key| {
            timers.all_keyed(key).enumerate().all(|(count, timer)| count < FEW && lineage(timer).nth(FEW).is_none())
        };
        match (selection.among, key) {
            (Among::One(id), _) => timers.find(id).into_iter().filter(fits).collect(),
            (Among::All, Some(key)) => timers.all_keyed(key).filter(fits).collect(),
            (Among::All, None) => route.map_or_else(|| timers.all().collect(), |route| timers.sending(route).collect()),
            (Among::OwnedBy(owner), Some(key)) if owners(owner).nth(FEW).is_some() && is_rare(key) => {
                let is_owned = |&timer: &TimerSlot| {
                    lineage(timer).take_while(|&it| !self.nodes.has_ended(it)).any(|it| self.nodes.id(it) == owner)
                };
                timers.all_keyed(key).filter(fits).filter(is_owned).collect()
            }
            (Among::OwnedBy(owner), Some(key)) => {
                owners(owner).filter_map(|it| timers.keyed(Some(it), key)).filter(fits).collect()
            }
            (Among::OwnedBy(owner), None) => owners(owner).flat_map(|it| timers.owned_by(it)).filter(fits).collect(),
        }
    }

    /// Those of a selection that send messages, in the order first scheduled.
    pub(crate) fn select_messages(&self, selection: &Timers) -> Vec<TimerSlot> {
        let mut slots = self.select(selection);
        slots.retain(|&slot| self.timers().terms(slot).route.is_some());
        slots.sort_unstable_by_key(|&slot| self.timers().id(slot));
        slots
    }

    /// How much of its delay or period has passed, from 0 to 1.
    pub(crate) fn progress_of(&self, slot: TimerSlot) -> f32 {
        let span = self.timers().round(slot).first_delay().unwrap_or(self.timers().terms(slot).span);
        if span == Nanos::ZERO { 1.0 } else { ((span - self.time.remaining(slot)).0 as f64 / span.0 as f64) as f32 }
    }

    pub(crate) fn timer_info(&self, slot: TimerSlot) -> Option<TimerInfo> {
        let timers = self.timers();
        Some(TimerInfo {
            id: timers.id(slot),
            message: self.registry().name(timers.terms(slot).route?),
            remaining: self.time.remaining(slot).as_delay(),
            progress: self.progress_of(slot),
            paused: timers.is_paused(slot),
        })
    }

    #[inline]
    pub(crate) fn sleep_terms(&self, task: Slot, wait: WaitNumber, span: Nanos) -> Terms {
        Terms { owner: Some(task), count: wait.0, ..Terms::new(span, self.nodes.clock(task)) }
    }

    /// The timer behind a task's sleep.
    pub(crate) fn sleep_timer(&self, task: Slot, wait: WaitNumber) -> Option<TimerSlot> {
        self.timers().owned_by(task).find(|&timer| self.timers().terms(timer).wait() == Some(wait))
    }
}
