//! Keeping transient time still while a frame is played again.

use super::standing::Standing;
use crate::kernel::Kernel;
use crate::model::id::{ClockId, TimerId};

/// Some timers and clocks.
#[derive(Default)]
pub(crate) struct TransientTime {
    timers: Vec<TimerId>,
    clocks: Vec<ClockId>,
}

impl Kernel {
    /// The timers, sleeps and clocks that are transient at present.
    pub(crate) fn transient_time(&self) -> TransientTime {
        let (timers, clocks) = (self.timers(), self.clocks());
        let transient_timers = timers.all().filter(|&timer| self.standing_of_timer(timer) == Standing::Transient);
        let transient_clocks = clocks.in_order().into_iter().filter(|&clock| self.is_transient_clock(clock));
        TransientTime {
            timers: transient_timers.map(|it| timers.id(it)).collect(),
            clocks: transient_clocks.map(|it| clocks.id(it)).collect(),
        }
    }

    /// Stops those that are still transient, and gives them.
    pub(crate) fn freeze(&mut self, time: &TransientTime) -> TransientTime {
        let is_transient_timer =
            |&id: &TimerId| self.timers().find(id).is_some_and(|it| self.standing_of_timer(it) == Standing::Transient);
        let is_transient_clock = |&id: &ClockId| self.clocks().find(id).is_some_and(|it| self.is_transient_clock(it));
        let frozen = TransientTime {
            timers: time.timers.iter().copied().filter(is_transient_timer).collect(),
            clocks: time.clocks.iter().copied().filter(is_transient_clock).collect(),
        };
        self.set_frozen(&frozen, true);
        frozen
    }

    pub(crate) fn thaw(&mut self, frozen: &TransientTime) {
        self.set_frozen(frozen, false);
    }

    fn set_frozen(&mut self, frozen: &TransientTime, is_frozen: bool) {
        for &timer in &frozen.timers {
            self.timers().find(timer).into_iter().for_each(|slot| self.world.time.set_frozen(slot, is_frozen));
        }
        frozen.clocks.iter().for_each(|&clock| self.clock_mut(clock).set_frozen(is_frozen));
    }
}
