//! Cancelling, pausing and reading the timers that a selection picks out.

use std::rc::Rc;
use std::time::Duration;

use crate::id::TimerId;
use crate::index::TimerSlot;
use crate::state::State;
use crate::store::timers::Repeat;
use crate::time::Nanos;
use crate::timer::{Among, TimerInfo, Timers, ZERO_PERIOD};

impl State {
    /// The timers that a selection picks, tasks' sleeps included.
    pub(crate) fn select(&self, selection: &Timers) -> Vec<TimerSlot> {
        let key = selection.key.as_deref().map(Rc::<str>::from);
        let fits = |&slot: &TimerSlot| {
            selection.kind.is_none_or(|kind| self.timers[slot].terms.route == Some(kind.route))
                && key.as_ref().is_none_or(|key| self.timers.keys.key(slot) == Some(key))
        };
        match selection.among {
            Among::One(id) => self.timers.find(id).into_iter().filter(fits).collect(),
            Among::All => self.timers.all().filter(fits).collect(),
            Among::OwnedBy(owner) => {
                let owners = self.alive(owner).into_iter().flat_map(|owner| self.owners.tree(owner));
                match &key {
                    Some(key) => owners.filter_map(|it| self.timers.keys.find(Some(it), key)).filter(fits).collect(),
                    None => owners.flat_map(|owner| self.timers.owned_by(owner)).filter(fits).collect(),
                }
            }
        }
    }

    /// Those of a selection that send messages, in the order first scheduled.
    pub(crate) fn select_messages(&self, selection: &Timers) -> Vec<TimerSlot> {
        let mut slots = self.select(selection);
        slots.retain(|&slot| !self.is_sleep(slot));
        slots.sort_unstable_by_key(|&slot| self.timers.id(slot));
        slots
    }

    fn is_sleep(&self, slot: TimerSlot) -> bool {
        self.timers[slot].terms.route.is_none()
    }

    #[inline]
    pub(crate) fn cancel(&mut self, selection: &Timers) -> usize {
        if let Some(id) = selection.only() {
            return self.timers.find(id).map(|slot| self.end_timer(slot)).is_some().into();
        }
        let alarms: Vec<_> = self.select_messages(selection).into_iter().map(|slot| self.end_timer(slot)).collect();
        alarms.len()
    }

    pub(crate) fn set_paused(&mut self, selection: &Timers, paused: bool) -> usize {
        let change = |state: &mut Self, slot| usize::from(state.pause_one(slot, paused) && !state.is_sleep(slot));
        match selection.only() {
            Some(id) => self.timers.find(id).map_or(0, |slot| change(self, slot)),
            None => self.select(selection).into_iter().map(|slot| change(self, slot)).sum(),
        }
    }

    /// Says whether anything changed.
    fn pause_one(&mut self, slot: TimerSlot, paused: bool) -> bool {
        let record = &mut self.timers[slot];
        let changed = std::mem::replace(&mut record.paused, paused) != paused;
        if changed {
            let now = self.clocks[record.terms.clock].now;
            let (phase, remaining) = (record.phase, record.remaining(now));
            self.timers.set(slot, phase, remaining, now);
        }
        changed
    }

    #[track_caller]
    pub(crate) fn reset(&mut self, id: TimerId, span: Duration) -> bool {
        let Some(slot) = self.timers.find(id) else { return false };
        let terms = &mut self.timers[slot].terms;
        assert!(terms.repeat == Repeat::Never || !span.is_zero(), "{ZERO_PERIOD}");
        terms.span = span.into();
        self.restart(slot);
        true
    }

    pub(crate) fn timer_info(&self, slot: TimerSlot) -> Option<TimerInfo> {
        let record = &self.timers[slot];
        let (span, remaining) = (record.terms.span, record.remaining(self.clocks[record.terms.clock].now));
        Some(TimerInfo {
            id: self.timers.id(slot),
            message: self.routes[record.terms.route?].name(),
            remaining: remaining.as_delay(),
            progress: if span == Nanos::ZERO { 1.0 } else { ((span - remaining).0 as f64 / span.0 as f64) as f32 },
            paused: record.paused,
        })
    }
}
