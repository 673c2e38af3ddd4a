//! Finding and making clocks, and how long nothing will happen on them.

use std::time::Duration;

use crate::clock::Clock;
use crate::id::ClockId;
use crate::index::{ClockSlot, Index, Slot};
use crate::state::State;
use crate::store::signals::Work;
use crate::store::timers::Phase;

impl State {
    pub(crate) fn add_clock(&mut self, name: &str) -> ClockId {
        let clocks = &mut self.clocks;
        clocks.by_name.get(name).copied().unwrap_or_else(|| {
            let id = ClockId { slot: ClockSlot::at(clocks.all.len()), stamp: clocks.stamps.draw() };
            clocks.all.push((id, Clock::new(name.to_owned())));
            clocks.by_name.insert(name.to_owned(), id);
            id
        })
    }

    #[inline]
    #[track_caller]
    pub(crate) fn clock_slot(&self, id: ClockId) -> ClockSlot {
        let is_ours = self.clocks.all.get(id.slot.position()).is_some_and(|(known, _)| *known == id);
        assert!(is_ours, "{id:?} is a clock of another messenger");
        id.slot
    }

    #[inline]
    pub(crate) fn clock_of(&self, listener: Option<Slot>) -> ClockSlot {
        listener.map(|slot| self.default_clocks.get(slot)).unwrap_or_default()
    }

    pub(crate) fn next_due(&self) -> Option<Duration> {
        let is_busy = self.signals.has(Work::GUARDS | Work::REPLAYS | Work::CASCADE)
            || self.queue.len() > 0
            || self.has_parcels()
            || self.doorbell.has_woken()
            || !self.woken.is_empty();
        if is_busy {
            return Some(Duration::ZERO);
        }
        let running = self.clocks.all.iter().filter(|(_, clock)| !clock.paused);
        let waits = running.filter_map(|(id, clock)| {
            let waits_for = |phase| self.timers.first(id.slot, phase);
            if clock.is_behind() || waits_for(Phase::NextAdvance).or(waits_for(Phase::NextFrame)).is_some() {
                return Some(Duration::ZERO);
            }
            clock.wait_until(waits_for(Phase::Moment)?)
        });
        waits.min()
    }
}
