//! Cancelling, pausing, changing and reading the timers that a selection picks out.

use std::time::Duration;

use crate::kernel::Kernel;
use crate::kernel::image::Standing;
use crate::kernel::world::{Flags, Phase, Round};
use crate::model::id::TimerId;
use crate::model::index::{RouteId, TimerSlot};
use crate::model::time::Nanos;
use crate::model::timer::{Among, TimerInfo, Timers, ZERO_PERIOD};

impl Kernel {
    /// The timers that a selection picks, tasks' sleeps included.
    pub(crate) fn select(&self, selection: &Timers) -> Vec<TimerSlot> {
        let (timers, key, route) = (self.timers(), selection.key.as_deref(), selection.kind.map(RouteId::of));
        let fits = |&slot: &TimerSlot| {
            route.is_none_or(|route| timers.terms(slot).route == Some(route))
                && key.is_none_or(|key| timers.key(slot).is_some_and(|it| **it == *key))
        };
        let nodes = &self.world.nodes;
        let owners = |owner| nodes.live(owner).into_iter().flat_map(|owner| nodes.tree(owner, Flags::ENDED));
        match (selection.among, key) {
            (Among::One(id), _) => timers.find(id).into_iter().filter(fits).collect(),
            (Among::All, Some(key)) => timers.all_keyed(key).filter(fits).collect(),
            (Among::All, None) => timers.all().filter(fits).collect(),
            (Among::OwnedBy(owner), Some(key)) => {
                owners(owner).filter_map(|it| timers.keyed(Some(it), key)).filter(fits).collect()
            }
            (Among::OwnedBy(owner), None) => owners(owner).flat_map(|it| timers.owned_by(it)).filter(fits).collect(),
        }
    }

    /// Those of a selection that send messages, in the order first scheduled.
    pub(crate) fn select_messages(&self, selection: &Timers) -> Vec<TimerSlot> {
        let mut slots = self.select(selection);
        slots.retain(|&slot| !self.is_sleep(slot));
        slots.sort_unstable_by_key(|&slot| self.timers().id(slot));
        slots
    }

    #[inline]
    fn changing_timers(&self, selection: &Timers) {
        self.changing(|kernel| {
            kernel.select(selection).into_iter().any(|it| kernel.standing_of_timer(it) == Standing::Saved)
        });
    }

    fn is_sleep(&self, slot: TimerSlot) -> bool {
        self.timers().terms(slot).route.is_none()
    }

    #[inline]
    pub(crate) fn cancel(&mut self, selection: &Timers) -> usize {
        self.changing_timers(selection);
        if let Some(id) = selection.only() {
            return self.timers().find(id).map(|slot| self.end_timer(slot)).is_some().into();
        }
        let values: Vec<_> = self.select_messages(selection).into_iter().map(|slot| self.end_timer(slot)).collect();
        values.len()
    }

    pub(crate) fn set_paused(&mut self, selection: &Timers, paused: bool) -> usize {
        self.changing_timers(selection);
        let change =
            |kernel: &mut Self, slot| usize::from(kernel.world.time.set_paused(slot, paused) && !kernel.is_sleep(slot));
        match selection.only() {
            Some(id) => self.timers().find(id).map_or(0, |slot| change(self, slot)),
            None => self.select(selection).into_iter().map(|slot| change(self, slot)).sum(),
        }
    }

    /// Gives a timer a new delay or period. It starts over, unless it `keeps_elapsed`.
    #[track_caller]
    pub(crate) fn set_span(&mut self, id: TimerId, span: Duration, keeps_elapsed: bool) -> bool {
        let Some(slot) = self.timers().find(id) else { return false };
        self.changing_timers(&id.into());
        assert!(self.timers().terms(slot).repeat.is_none() || !span.is_zero(), "{ZERO_PERIOD}");
        let (span, round) = (Nanos::from(span), self.timers().round(slot));
        let overdue = if let Round::Overdue(by) = round { by } else { Nanos::ZERO };
        let elapsed = self.timers().terms(slot).span - self.world.time.remaining(slot) + overdue;
        let timers = self.world.time.timers_mut();
        timers.set_span(slot, span);
        // A zero delay always waits for the next `advance`, so that no chain of timers can go on while time stands still.
        if !keeps_elapsed || span == Nanos::ZERO && (elapsed == Nanos::ZERO || round.first_delay().is_some()) {
            timers.set_round(slot, Round::Plain);
            self.world.time.set_after(slot, span);
        } else if round.first_delay().is_none() {
            // One whose time is already up is due now. It is no zero delay, which would depend on the frame rate.
            let spare = if span == Nanos::NEVER { elapsed } else { elapsed - span };
            timers.set_round(slot, if spare > Nanos::ZERO { Round::Overdue(spare) } else { Round::Plain });
            self.world.time.set(slot, Phase::Moment, span.since(elapsed));
        }
        true
    }

    /// How much of its delay or period has passed, from 0 to 1.
    pub(crate) fn progress_of(&self, slot: TimerSlot) -> f32 {
        let span = self.timers().round(slot).first_delay().unwrap_or(self.timers().terms(slot).span);
        if span == Nanos::ZERO {
            1.0
        } else {
            ((span - self.world.time.remaining(slot)).0 as f64 / span.0 as f64) as f32
        }
    }

    pub(crate) fn timer_info(&self, slot: TimerSlot) -> Option<TimerInfo> {
        let timers = self.timers();
        Some(TimerInfo {
            id: timers.id(slot),
            message: self.registry.name(timers.terms(slot).route?),
            remaining: self.world.time.remaining(slot).as_delay(),
            progress: self.progress_of(slot),
            paused: timers.is_paused(slot),
        })
    }
}
